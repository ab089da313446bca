// A few words beside whatever the pointer or the keyboard is on. The pointer can move onto them,
// and Escape dismisses them.
import { element } from "../dom.js";

const MARGIN_PIXELS = 8;
// The pointer has this long to cross the gap to the tip.
const GRACE_MS = 200;

/** @typedef {{ anchor: Element, words: (Node | string)[], isBeside?: boolean }} Subject */

export class Tip {
  /**
   * @param {string} id @param {(target: Element) => Subject | null} subjectAt
   * @param {AbortSignal} signal Removes its listeners.
   */
  constructor(id, subjectAt, signal) {
    this.subjectAt = subjectAt;
    this.node = element("p", { id, class: "kmeot-tip", role: "tooltip", hidden: "" });
    /** @type {Subject | null} */
    this.subject = null;
    /** What the tip describes. @type {Element | null} */
    this.target = null;
    /** This anchor gets no tip until the visitor has left it. @type {Element | undefined} */
    this.dismissed = undefined;
    this.timer = 0;
    // A lesson's text comes and goes, so the listeners are on the document.
    const options = { signal, capture: true };
    for (const type of ["pointerover", "focusin"])
      document.addEventListener(type, ({ target }) => this.#follow(target), options);
    document.addEventListener("scroll", () => this.#place(), options);
    document.addEventListener("input", () => this.#dismiss(), options);
    document.addEventListener("keydown", (event) => this.#press(event), options);
  }

  /** @param {EventTarget | null} target */
  #follow(target) {
    clearTimeout(this.timer);
    if (!(target instanceof Element) || this.node.contains(target)) return;
    const subject = this.subjectAt(target);
    if (subject && subject.anchor === this.dismissed) return;
    this.dismissed = undefined;
    if (subject) this.#show(subject, target);
    else this.timer = setTimeout(() => this.#show(null, null), GRACE_MS);
  }

  /** @param {Subject | null} subject @param {Element | null} target */
  #show(subject, target) {
    this.target?.removeAttribute("aria-describedby");
    [this.subject, this.target, this.node.hidden] = [subject, target, !subject];
    target?.setAttribute("aria-describedby", this.node.id);
    this.node.replaceChildren(...(subject?.words ?? []));
    this.#place();
  }

  /** Puts the tip right of its subject if `isBeside`, else below it, or failing that above it. */
  #place() {
    if (!this.subject) return;
    const [at, { width, height }] = [this.subject.anchor, this.node].map((each) =>
      each.getBoundingClientRect(),
    );
    const [rightmost, lowest] = [innerWidth - width, innerHeight - height].map(
      (room) => room - MARGIN_PIXELS,
    );
    const [left, top] =
      this.subject.isBeside && at.right + MARGIN_PIXELS < rightmost
        ? [at.right + MARGIN_PIXELS, Math.min(at.top, lowest)]
        : [Math.min(at.left, rightmost), at.bottom < lowest ? at.bottom + 4 : at.top - height - 4];
    Object.assign(this.node.style, { left: `${left}px`, top: `${top}px` });
  }

  #dismiss() {
    if (!this.subject) return;
    this.dismissed = this.subject.anchor;
    this.#show(null, null);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key !== "Escape" || !this.subject) return;
    event.preventDefault();
    this.#dismiss();
  }
}
