// A recorded page's theme: that of its address, the last that this tab chose, or the system's.
import { parameter } from "../state/address.js";
import { permittedStorage } from "../state/document.js";

const KEY = "kmeot-theme";

export function startThemeButton() {
  const [root, toggle] = [document.documentElement, document.getElementById("theme")];
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = [parameter("theme")?.toLowerCase(), permittedStorage()?.getItem(KEY)].find(
    (each) => each === "light" || each === "dark",
  );
  const show = () => {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    if (chosen) permittedStorage()?.setItem(KEY, chosen);
    toggle?.replaceChildren(root.dataset.theme === "dark" ? "Light" : "Dark");
  };
  toggle?.addEventListener("click", () => {
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    show();
  });
  system.addEventListener("change", show);
  show();
}
