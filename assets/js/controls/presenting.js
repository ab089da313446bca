// ?present=1 gives large type and no chrome, &controls=a,b keeps only those controls, and
// &focus=name lets one panel or one method's column fill the screen.
/** @import { Board } from "../board.js" */
import { button, isInFrame, setHidden } from "../dom.js";
import { parameter } from "../state/address.js";

export const isPresenting = () => ["1", "true"].includes(parameter("present") ?? "");

/**
 * Marks the focused element and its ancestors for the style sheets.
 * @param {HTMLElement} root @param {Element | null | undefined} focused
 */
export function markFocus(root, focused) {
  for (const node of root.querySelectorAll(".focused, .holds-focus"))
    node.classList.remove("focused", "holds-focus");
  focused?.classList.add("focused");
  for (let node = focused?.parentElement; node && node !== root; node = node.parentElement)
    node.classList.add("holds-focus");
}

export class Presenter {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.isOn = isPresenting();
    /** The name of what fills the screen, if anything does. */
    this.focus = "";
    /** The only controls to show, if the address names some. */
    this.kept = this.isOn
      ? (parameter("controls")
          ?.toLowerCase()
          .split(",")
          .map((name) => name.trim()) ?? null)
      : null;
    /** Whether the controls stand in one strip for lack of room. */
    this.isCompact = false;
    /** In a slide, the page that embeds the app decides how it looks. */
    this.isFixed = this.isOn && isInFrame;
    this.back = button("", () => this.#stepBack(), {
      class: "back",
      title: "Escape does the same",
    });
    /** @param {KeyboardEvent} event */
    this.onkeydown = (event) => {
      const hasDialog = document.querySelector('dialog[open], [role="dialog"]');
      if (event.key === "Escape" && !event.defaultPrevented && !hasDialog) this.#stepBack();
    };
  }

  /** Applies the address's parameters. The board must be built first. */
  start() {
    const { state, messages, layout, root } = this.board;
    const unknown = (this.kept ?? []).filter(
      (name) => name && name !== "tools" && !state.settings.has(name),
    );
    messages.notify(unknown.map((name) => `controls: this page has no “${name.slice(0, 30)}”.`));
    const focus = parameter("focus") ?? "";
    if (layout.focusable.has(focus)) this.focus = focus;
    else if (focus) messages.notify([`focus: this page has no “${focus.slice(0, 30)}”.`]);
    if (this.kept)
      for (const drawer of root.querySelectorAll(".rail details")) drawer.setAttribute("open", "");
    document.addEventListener("keydown", this.onkeydown);
    this.#show();
  }

  close() {
    document.removeEventListener("keydown", this.onkeydown);
    // Between two lessons there is no board for a moment.
    if (!document.querySelector(".kmeot.presenting") && !isPresenting())
      document.documentElement.classList.remove("kmeot-presenting", "kmeot-focused");
  }

  present() {
    this.isOn = true;
    this.#change();
  }

  /** @param {boolean} isCompact */
  setCompact(isCompact) {
    this.isCompact = isCompact;
    this.#show();
  }

  /** @param {string} name The name of a panel or a column. */
  fillScreen(name) {
    this.focus = name;
    this.#change();
  }

  /** Whether a control is to be shown. @param {string} name */
  allows(name) {
    // A keyword such as ridge also names a method's own setting, otlin_ridge.
    if (this.kept) return this.kept.some((each) => `_${name}`.endsWith(`_${each}`));
    const byColumn = this.board.frame?.settingsOf ?? {};
    const column = this.#focused?.closest("[data-column]")?.getAttribute("data-column");
    if (!column || !(column in byColumn)) return true;
    return byColumn[column].includes(name) || !Object.values(byColumn).flat().includes(name);
  }

  get #focused() {
    return this.board.layout.focusable.get(this.focus);
  }

  #stepBack() {
    const drawer = this.board.root.querySelector(".strip .rail details[open]");
    if (drawer && !this.kept) return drawer.removeAttribute("open");
    if (this.focus) this.focus = "";
    else if (this.isOn && !this.isFixed) [this.isOn, this.kept] = [false, null];
    else return;
    this.#change();
  }

  #change() {
    const { address, root } = this.board;
    address.setParameters({
      present: this.isOn ? "1" : null,
      controls: this.kept?.join() ?? null,
      focus: this.focus || null,
    });
    // In the strip an open drawer would lie over the pictures.
    if (!this.kept) root.querySelector(".rail details[open]")?.removeAttribute("open");
    this.#show();
    this.board.changed();
    // The button that was pressed has gone, and the keyboard must not lose its place.
    const next = this.back.hidden ? root.querySelector('[data-action="present"]') : this.back;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  #show() {
    const [{ root, page }, focused] = [this.board, this.#focused];
    const isLarge = this.isOn || focused !== undefined;
    document.documentElement.classList.toggle("kmeot-presenting", isLarge);
    document.documentElement.classList.toggle("kmeot-focused", focused !== undefined);
    root.classList.toggle("presenting", isLarge);
    root.classList.toggle("strip", isLarge || this.isCompact || page.lesson !== "");
    root.classList.toggle("only-kept", this.kept !== null);
    markFocus(root, focused);
    this.back.textContent = focused ? "Show all" : "Stop presenting";
    setHidden(this.back, !focused && (!this.isOn || this.isFixed));
  }
}
