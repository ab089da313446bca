// Builds a page's controls and panels from the parts of kmeot_ui/engine/layout.py.
/** @import { Board } from "./board.js" */
/** @import { Control } from "./controls/controls.js" */
/** @import { Item, Part, Place } from "./wire" */
import { control } from "./controls/controls.js";
import { button, element, unknownKind } from "./dom.js";
import { Picture } from "./panels/picture.js";
import { Plot } from "./panels/plot.js";
import { Words } from "./panels/words.js";

const PROBE = "-probe";

export class Layout {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.declared = new Map(board.page.panels.map((panel) => [panel.name, panel]));
    /** @type {Map<string, Picture | Plot | Words>} */
    this.panels = new Map();
    /** @type {Picture[]} */
    this.pictures = [];
    /** @type {(Control & { name: string, whenActive: boolean, shown?: string })[]} */
    this.controls = [];
    /** @type {HTMLAnchorElement | null} */
    this.link = null;
  }

  /** @param {Part[]} parts @returns {HTMLElement[]} */
  build(parts) {
    return parts.map((part) => this.#built(part));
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

  /** @param {string} name */
  #declaration(name) {
    const declared = this.declared.get(name);
    if (!declared) throw new ReferenceError(`The page has no panel ${name}.`);
    return declared;
  }

  /** @param {Part} part */
  #built(part) {
    const { board } = this;
    switch (part.kind) {
      case "Box":
        return element("div", { class: part.style }, ...this.build(part.children));
      case "Drawer":
        return element(
          "details",
          {},
          element("summary", {}, part.title),
          ...this.build(part.children),
        );
      case "Link":
        return (this.link = element("a", { class: "whole-page", target: "_top" }, part.label));
      case "Tools":
        return board.tools.node;
      case "Heading":
        return element("h2", {}, part.text, element("small", {}, part.aside));
      case "Button":
        return button(part.label, () =>
          part.action === "reset" ? board.reset() : board.openDialog(part.action),
        );
      case "Controls": {
        const made = part.names.map((name) => ({
          name,
          whenActive: part.when_active,
          ...control(board.state.setting(name), board),
        }));
        this.controls.push(...made);
        return element("div", { class: "controls" }, ...made.map(({ node }) => node));
      }
      case "Place": {
        const panel = this.#panel(part);
        this.panels.set(part.name, panel);
        if (panel instanceof Picture) this.pictures.push(panel);
        return panel.node;
      }
      default:
        return unknownKind(part);
    }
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
      default:
        return unknownKind(declared);
    }
  }
}
