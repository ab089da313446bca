// ?present=1 gives large type and no chrome; &controls=a,b keeps only those controls.
/** @import { Board } from "../board.js" */

/** @param {string} name */
const parameter = (name) => new URLSearchParams(location.search).get(name);

export const isPresenting = () => ["1", "true"].includes(parameter("present") ?? "");

/**
 * Returns the names of the controls to keep, or null to keep all.
 * @param {HTMLElement} root @param {Board} board
 * @returns {string[] | null}
 */
export function present(root, { tools, state, messages }) {
  if (!isPresenting()) return null;
  root.classList.add("presenting");
  document.documentElement.classList.add("kmeot-presenting");
  const kept = parameter("controls")
    ?.split(",")
    .map((name) => name.trim().toLowerCase());
  if (!kept) return null;
  tools.node.hidden = !kept.includes("tools");
  for (const drawer of root.querySelectorAll("details")) {
    drawer.replaceWith(...drawer.querySelectorAll(":scope > :not(summary)"));
  }
  const unknown = kept.filter((name) => name && name !== "tools" && !state.settings.has(name));
  messages.notify(unknown.map((name) => `controls: this page has no “${name.slice(0, 30)}”.`));
  return kept;
}
