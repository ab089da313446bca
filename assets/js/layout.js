// Builds a page's controls and panels from the parts of kmeot_ui/engine/layout.py.
/** @import { Board } from "./board.js" */
/** @import { Control } from "./controls/controls.js" */
/** @import { Button, Column, Item, Link, Part, Place, When } from "./wire" */
import { control, tabs } from "./controls/controls.js";
import { Guide } from "./controls/guide.js";
import { button, element, isInFrame, setHidden, unknownKind } from "./dom.js";
import { downloadButton, enlargeButton } from "./panels/inspect.js";
import { Picture } from "./pictures/picture.js";
import { Plot } from "./panels/plot.js";
import { prose, Words } from "./panels/words.js";

const PROBE = "-probe";
const RESULTS = /^(finding|findings|finding-.*|scores|verdict|sweep|.*-title|.*-score)$/;
const OUT_OF_SIGHT = ".when[hidden], details:not([open]) .text";

export class Layout {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.declared = new Map(board.page.panels.map((panel) => [panel.name, panel]));
    /** @type {Map<string, Picture | Plot | Words | Guide>} */
    this.panels = new Map();
    /** @type {Picture[]} */
    this.pictures = [];
    /** @type {(Control & { name: string, whenActive: boolean, shown?: string })[]} */
    this.controls = [];
    /** @type {(When & { node: HTMLElement })[]} */
    this.conditions = [];
    /** By name, the panels and columns that can fill the screen. @type {Map<string, HTMLElement>} */
    this.focusable = new Map();
    /** To the whole page. @type {HTMLAnchorElement | null} */
    this.link = null;
  }

  /** @param {Part[]} parts @returns {HTMLElement[]} */
  build(parts) {
    return parts.map((part) => this.#built(part));
  }

  /** The names of the panels that the current choices show. */
  get onScreen() {
    // The first frame says which controls there are, and should bring their curves along.
    const unseen = this.board.frame ? `${OUT_OF_SIGHT}, .control[hidden]` : OUT_OF_SIGHT;
    const shown = [...this.panels].filter(([, { node }]) => !node.closest(unseen));
    return shown.map(([name]) => name);
  }

  /** The scores and findings on screen, each method's after its name. */
  get results() {
    const names = this.onScreen.filter((name) => RESULTS.test(name));
    const texts = names.map((name) => this.panels.get(name)?.node.innerText.trim());
    return texts.filter(Boolean).join("\n");
  }

  /** Ends once every chart shows its newest figure. Pictures need no waiting for. */
  async chartsDrawn() {
    for (const panel of this.panels.values()) if (panel instanceof Plot) await panel.drawing;
  }

  /** The settings whose controls the current choices show, if need be in a drawer. */
  get controlsInUse() {
    const { frame, state } = this.board;
    const inUse = this.controls.filter(
      ({ name, node, whenActive }) =>
        !node.closest(".when[hidden]") && (!whenActive || frame?.active.includes(name)),
    );
    return [...new Set(inUse.map(({ name }) => state.setting(name)))];
  }

  /**
   * A lesson shows only some of its page's panels, and the items for the others are dropped.
   * @param {string} name @param {Item} item
   */
  show(name, item) {
    const isProbe = name.endsWith(PROBE);
    const panel = this.panels.get(
      this.#declaration(isProbe ? name.slice(0, -PROBE.length) : name).name,
    );
    if (!isProbe) panel?.show(item);
    else if (panel instanceof Picture) panel.showProbe(item);
  }

  /** Brings the controls, and what depends on a choice, up to date. */
  showControls({ all = false } = {}) {
    const { board } = this;
    const { state, frame, presenter } = board;
    for (const { node, name, options } of this.conditions)
      setHidden(node, !options.includes(board.choice(name)));
    for (const control of this.controls) {
      const { name, whenActive } = control;
      const hidden = (whenActive && !frame?.active.includes(name)) || !presenter.allows(name);
      // Touching a control makes the browser lay it out again, so only those that changed are.
      const shown = [
        hidden,
        board.choice(name),
        state.isSet(name),
        board.number(name),
        frame?.automatic[name],
        frame?.offered[name],
      ].join();
      if (shown === control.shown && !all) continue;
      control.shown = shown;
      control.node.hidden = hidden;
      control.show();
    }
  }

  /** @param {string} name */
  #declaration(name) {
    const declared = this.declared.get(name);
    if (!declared) throw new ReferenceError(`The page has no panel ${name}.`);
    return declared;
  }

  /** @param {Part} part @returns {HTMLElement} */
  #built(part) {
    const { board } = this;
    switch (part.kind) {
      case "Box":
        return element("div", { class: part.style }, ...this.build(part.children));
      case "Column":
        return this.#column(part);
      case "When": {
        const node = element("div", { class: "when" }, ...this.build(part.children));
        this.conditions.push({ ...part, node });
        return node;
      }
      case "Drawer": {
        const node = drawer(part.title, this.build(part.children));
        // Some numbers are worked out only while they can be seen.
        if (node.querySelector(".text")) node.ontoggle = () => node.open && board.refresh();
        return node;
      }
      case "Link":
        return this.#link(part);
      case "Tools":
        return board.tools.groups[part.group];
      case "Heading":
        return element("h2", {}, part.text, element("small", {}, part.aside));
      case "Prose":
        return prose(part.text);
      case "Button":
        return button(part.label, () => this.#act(part.action), { "data-action": part.action });
      case "Download":
        return downloadButton(part, board);
      case "Tabs": {
        const made = tabs(board.state.setting(part.name), part.shown, board);
        this.controls.push({ name: part.name, whenActive: false, ...made });
        return made.node;
      }
      case "Controls": {
        const made = part.names.map((name) => ({
          name,
          whenActive: part.when_active,
          ...control(board.state.setting(name), this.#guide(name), board),
        }));
        this.controls.push(...made);
        return element("div", { class: "controls" }, ...made.map(({ node }) => node));
      }
      case "Place": {
        const panel = this.#panel(part);
        this.panels.set(part.name, panel);
        if (panel instanceof Picture) this.pictures.push(panel);
        if (!(panel instanceof Words)) this.focusable.set(part.name, panel.node);
        return panel.node;
      }
      default:
        return unknownKind(part);
    }
  }

  /** @param {Button["action"]} action */
  #act(action) {
    const { board } = this;
    if (action === "reset") board.reset();
    else if (action === "present") board.presenter.present();
    else if (action === "match") board.matchSmoothing();
    else board.openDialog(action);
  }

  /** @param {Column} column */
  #column({ name, children }) {
    const enlarge = element(
      "div",
      { class: "corner" },
      enlargeButton(name, "Enlarge all", this.board),
    );
    const node = element(
      "section",
      { class: "column", "data-column": name },
      ...this.build(children),
      enlarge,
    );
    this.focusable.set(name, node);
    return node;
  }

  /** From a slide, a link opens a tab of its own. @param {Link} link */
  #link({ label }) {
    this.link = element("a", { target: isInFrame ? "_blank" : "_self" }, label);
    return this.link;
  }

  /** @param {string} setting */
  #guide(setting) {
    const declared = this.board.page.panels.find(
      (panel) => panel.kind === "Guide" && panel.setting === setting,
    );
    if (!declared) return null;
    const guide = new Guide(declared.name);
    this.panels.set(declared.name, guide);
    return guide;
  }

  /** @param {Place} place */
  #panel(place) {
    const declared = this.#declaration(place.name);
    switch (declared.kind) {
      case "Picture":
        return new Picture(declared, place, this.board);
      case "Plot":
        return new Plot(declared.name, this.board);
      case "Words":
        return new Words(declared.name, this.board);
      case "Guide":
        throw new TypeError(`The panel ${declared.name} goes with its slider.`);
      default:
        return unknownKind(declared);
    }
  }
}

/** @param {string} title @param {HTMLElement[]} children */
function drawer(title, children) {
  const reveal = () =>
    requestAnimationFrame(() => node.open && node.scrollIntoView({ block: "nearest" }));
  const summary = element("summary", { onclick: reveal }, title);
  const node = element("details", {}, summary, element("div", { class: "drawer" }, ...children));
  return node;
}
