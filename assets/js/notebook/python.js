// Show the Python, for a board that has no server to make the export dialog.
/** @import { Board } from "../board.js" */
import { button, element, setHidden, setText } from "../dom.js";

/** @typedef {{ library: string, code: string, notes: string[] }} Script */

/** @param {Board} board */
export async function openPython(board) {
  const tabs = element("div", { class: "tabs" });
  const [units, notes] = [element("p", { class: "about" }), element("p", { class: "about" })];
  const code = element("pre", { tabindex: 0 }, "Finishing the solve…");
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard?.writeText(code.innerText);
  });
  const bar = element(
    "div",
    { class: "toolbar" },
    element("b", {}, "This problem in Python"),
    tabs,
    copy,
    button("Close", () => dialog.close()),
  );
  const attributes = { class: "python", "aria-label": "Python", onclose: () => dialog.remove() };
  const dialog = element("dialog", attributes, bar, units, notes, code);
  board.root.append(dialog);
  dialog.showModal();

  let answer;
  do answer = await board.server.errand({ ...board.request(), scripts: true });
  while (answer.unfinished && dialog.open);
  if (!answer.scripts) return setText(code, answer.error ?? "");

  /** @param {Script} script */
  const show = (script) => {
    for (const tab of tabs.children) tab.ariaPressed = String(tab.textContent === script.library);
    setText(code, script.code);
    setText(notes, script.notes.join(" "));
    for (const part of [code, copy]) setHidden(part, !script.code);
  };
  setText(units, answer.units);
  for (const script of answer.scripts) tabs.append(button(script.library, () => show(script)));
  show(answer.scripts[0]);
}
