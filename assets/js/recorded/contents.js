// The script of a recorded course's first page.
import { tickFor } from "../course/progress.js";
import { startThemeButton } from "./theme_button.js";

startThemeButton();
for (const row of document.querySelectorAll("[data-lesson]")) {
  row.querySelector("a")?.append(tickFor(row.getAttribute("data-lesson") ?? ""));
}
