// The bar above a lesson: Back, Contents, Glossary and Next.
/** @import { StepsData } from "../wire" */
import { isPresenting } from "../controls/presenting.js";
import { button, element, setHidden, setText } from "../dom.js";
import { glossaryList, glossaryTip } from "./glossary.js";
import { tickFor } from "./progress.js";
import { aim, CONTENTS, goTo, lessonLink } from "./travel.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
// A presenter's clicker sends these. Otherwise they scroll the text.
/** @type {Record<string, number>} */
const PAGE_KEYS = { PageUp: -1, PageDown: 1 };
const USES_KEYS = 'input, select, textarea, canvas, dialog, [role="dialog"], [role="menu"]';
const TAKES_LETTERS = 'input:not([type="range"], [type="checkbox"]), select, textarea';

class Steps {
  /** @param {StepsData} data */
  constructor(data) {
    this.data = data;
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.back = lessonLink("← Back");
    this.next = lessonLink("Next →");
    this.text = button("Text (T)", () => this.#toggleText(), {
      "aria-pressed": "false",
      "aria-keyshortcuts": "T",
    });
    this.place = element("small");
    this.list = element("ol");
    const contents = element("summary", {}, "Contents ", this.place);
    this.menus = [
      element("details", { ontoggle: () => this.#list() }, contents, this.list),
      element("details", {}, element("summary", {}, "Glossary"), glossaryList(data.glossary)),
    ];
    const parts = [
      this.back,
      ...this.menus,
      this.text,
      this.next,
      glossaryTip(data.glossary, signal),
    ];
    this.node = element("nav", { class: "course steps", "aria-label": "Course" }, ...parts);
    document.addEventListener("keydown", (event) => this.#press(event), { signal, capture: true });
    for (const type of ["click", "focusin"])
      document.addEventListener(type, (event) => this.#leaveMenus(event), { signal });
  }

  get #names() {
    return this.data.parts.flatMap(([, lessons]) => lessons.map(([name]) => name));
  }

  /** @param {number} offset From the open lesson. @returns {string | undefined} */
  #lesson(offset) {
    return this.#names[this.#names.indexOf(this.data.current) + offset];
  }

  /** The links stay the same elements, so that the keyboard keeps its place. @param {StepsData} data */
  show(data) {
    this.data = data;
    aim(this.back, this.#lesson(-1));
    aim(this.next, this.#lesson(1));
    const names = this.#names;
    for (const part of [this.back, this.next, this.menus[0]]) setHidden(part, !names.length);
    setText(this.place, `${1 + names.indexOf(data.current)}/${names.length}`);
  }

  /** While presenting, a lesson's text and questions are hidden until they are asked for. */
  #toggleText() {
    this.text.ariaPressed = String(document.documentElement.classList.toggle("kmeot-text"));
  }

  #list() {
    const row = (/** @type {[string, string]} */ [name, title]) => {
      const link = aim(lessonLink(title), name);
      if (name === this.data.current) link.ariaCurrent = "page";
      return element("li", {}, link, tickFor(name));
    };
    const rows = this.data.parts.flatMap(([title, lessons]) => [
      element("li", { class: "part" }, title),
      ...lessons.map(row),
    ]);
    this.list.replaceChildren(row([CONTENTS, "The whole course, in pictures"]), ...rows);
    const current = this.list.querySelector("[aria-current]");
    if (current instanceof HTMLElement)
      this.list.scrollTop = current.offsetTop - this.list.clientHeight / 2;
  }

  /** @param {HTMLDetailsElement} menu */
  #close(menu) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.open = false;
  }

  /** @param {Event} event */
  #leaveMenus({ target, type }) {
    if (!(target instanceof Element)) return;
    const isChoice = type === "click" && target.closest("a");
    for (const menu of this.menus)
      if (menu.open && (isChoice || !menu.contains(target))) this.#close(menu);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!this.node.isConnected) return this.listening.abort();
    const { key, target } = event;
    const menu = this.menus.find(({ open }) => open);
    if (menu && key === "Escape") {
      event.preventDefault();
      this.#close(menu);
    }
    if (menu || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const isTyping = target instanceof Element && target.matches(TAKES_LETTERS);
    if (key.toLowerCase() === "t" && isPresenting() && !isTyping) return this.#toggleText();
    const isTaken = target instanceof Element && target.closest(USES_KEYS);
    const offset = (isPresenting() && PAGE_KEYS[key]) || (!isTaken && ARROWS[key]);
    if (!offset) return;
    event.preventDefault();
    const lesson = this.#lesson(offset);
    if (lesson === undefined) return;
    this.show({ ...this.data, current: lesson }); // The next press may come before the server's answer.
    goTo(lesson);
  }
}

/** @type {Steps | undefined} */
let steps;

/** @param {{ data: StepsData, parentElement: HTMLElement }} component */
export function mount({ data, parentElement }) {
  if (!steps || steps.node.parentElement !== parentElement) {
    steps?.listening.abort();
    steps = new Steps(data);
    parentElement.replaceChildren(steps.node);
  }
  steps.show(data);
}
