// A word's meaning, while the pointer or the keyboard is on its link in the lesson's text.
/** @import { Term } from "../wire" */
import { Tip } from "../controls/tip.js";
import { element, fromHtml } from "../dom.js";

/** @param {Term[]} terms */
export function glossaryList(terms) {
  const entries = terms.flatMap(({ word, meaning }) => [
    element("dt", {}, word),
    fromHtml("dd", meaning),
  ]);
  return element("dl", { tabindex: 0, "aria-label": "Glossary" }, ...entries);
}

/** @param {Term[]} terms @param {AbortSignal} signal Removes the tip's listeners. */
export function glossaryTip(terms, signal) {
  const byAnchor = new Map(terms.map((term) => [`#${term.anchor}`, term]));
  /** @param {Element} target */
  const subjectAt = (target) => {
    const anchor = target.closest(".lesson-words a");
    const term = byAnchor.get(anchor?.getAttribute("href") ?? "");
    if (!anchor || !term) return null;
    return { anchor, words: [element("b", {}, term.word), " ", fromHtml("span", term.meaning)] };
  };
  /** A click on a glossary link must not navigate. @param {Event} event */
  const stay = (event) =>
    event.target instanceof Element && subjectAt(event.target) && event.preventDefault();
  document.addEventListener("click", stay, { signal, capture: true });
  return new Tip("kmeot-tip", subjectAt, signal).node;
}
