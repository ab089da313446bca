// Shows the HTML from kmeot_ui/course/ in the live app. A recorded page has that HTML built in.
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
