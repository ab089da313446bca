// A word's meaning, while the pointer or the keyboard is on its link in the lesson's text.
/** @import { Term } from "../wire" */
import { element } from "../dom.js";

const MARGIN_PIXELS = 8;

/** @param {Term[]} terms */
export function glossaryList(terms) {
  const entries = terms.flatMap(({ word, meaning }) => [
    element("dt", {}, word),
    element("dd", {}, meaning),
  ]);
  return element("dl", { tabindex: 0, "aria-label": "Glossary" }, ...entries);
}

export class Tip {
  /** @param {Term[]} terms @param {AbortSignal} signal Ends its listening. */
  constructor(terms, signal) {
    this.terms = new Map(terms.map((term) => [`#${term.anchor}`, term]));
    this.node = element("p", { id: "kmeot-tip", class: "tip", role: "tooltip", hidden: "" });
    // Streamlit owns the text, so the listeners are on the document.
    const options = { signal, capture: true };
    for (const type of ["pointerover", "focusin", "click"])
      document.addEventListener(type, (event) => this.#follow(event), options);
    document.addEventListener("scroll", () => this.#place(), options);
    document.addEventListener("keydown", (event) => this.#dismiss(event), options);
    /** @type {Element | null} */
    this.link = null;
  }

  /** @param {Event} event */
  #follow(event) {
    const { target } = event;
    const link = target instanceof Element ? target.closest(".st-key-lesson-words a") : null;
    const term = this.terms.get(link?.getAttribute("href") ?? "");
    this.link?.removeAttribute("aria-describedby");
    this.link = term ? link : null;
    this.node.hidden = !term;
    if (!term) return;
    if (event.type === "click") event.preventDefault();
    link?.setAttribute("aria-describedby", this.node.id);
    this.node.replaceChildren(element("b", {}, term.word), ` ${term.meaning}`);
    this.#place();
  }

  /** Under its word, or above it at the foot of the screen. */
  #place() {
    if (!this.link) return;
    const [word, { width, height }] = [this.link, this.node].map((each) =>
      each.getBoundingClientRect(),
    );
    const fitsBelow = word.bottom + height + MARGIN_PIXELS < innerHeight;
    this.node.style.left = `${Math.min(word.left, innerWidth - width - MARGIN_PIXELS)}px`;
    this.node.style.top = `${fitsBelow ? word.bottom + 4 : word.top - height - 4}px`;
  }

  /** @param {KeyboardEvent} event */
  #dismiss(event) {
    if (event.key === "Escape" && !this.node.hidden) event.preventDefault();
    if (event.key !== "Enter") this.node.hidden = true;
  }
}
