// Shows HTML of kmeot_ui/course/ in the live app. A recorded page holds the same from the start.
import { fromHtml } from "../dom.js";

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/** @param {{ data: { html: string }, parentElement: HTMLElement }} component */
export function mount({ data: { html }, parentElement }) {
  if (shown.get(parentElement) === html) return; // Its folds stay as they are.
  shown.set(parentElement, html);
  parentElement.replaceChildren(fromHtml("div", html));
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}
