// The items of kmeot_ui/drawing/scene.py that are words and numbers.
/** @import { Board } from "../board.js" */
/** @import { Entry, Grid, Item, Key, Refusal, Sentence } from "../wire" */
/** @import { Theme } from "./theme.js" */
import { button, element, morph, setText } from "../dom.js";

const MARKERS = { dot: "●", ring: "○", cross: "✕", line: "―", arrow: "→", none: "" };

/** @param {string} name @param {Item} item @returns {never} */
export function cannotShow(name, item) {
  throw new TypeError(`The panel ${name} cannot show a ${item.kind}.`);
}

/** @param {Refusal} item @param {Board} board */
export function refusal(item, board) {
  const offers = Object.entries(item.offers).map(([label, values]) =>
    button(label, () => board.set(values)),
  );
  return element("div", { class: "refusal" }, element("p", {}, item.message), ...offers);
}

/** A title and a finding above a picture. @param {HTMLElement} picture */
export function titled(picture) {
  const [titleNode, remarkNode] = [element("span"), element("b")];
  return {
    node: element("figure", {}, element("figcaption", {}, titleNode, remarkNode), picture),
    /** @param {string} title */
    show(title, remark = "") {
      titleNode.title = title;
      setText(titleNode, title);
      setText(remarkNode, remark);
    },
  };
}

/** @param {string} line In which _{...} is a subscript and *{...} a current value. */
function formulaLine(line) {
  const pieces = line.split(/([_*]\{.*?\})/).map((piece, index) => {
    const isMarked = index % 2 === 1;
    return isMarked ? element(piece[0] === "_" ? "sub" : "b", {}, piece.slice(2, -1)) : piece;
  });
  return element("div", {}, ...pieces);
}

/** @param {Entry} entry */
const entry = ({ label, value, help, tone }) =>
  element("div", { title: help, class: tone }, element("dt", {}, label), element("dd", {}, value));

/** @param {Key} key @param {Theme} theme */
function key({ label, colour, marker }, theme) {
  return element(
    "li",
    {},
    element("i", { style: `color: ${theme.css(colour)}` }, MARKERS[marker]),
    label,
  );
}

/** @param {Sentence} sentence */
function sentence({ text, tone, progress }) {
  const bar =
    progress === null ? "" : element("progress", { max: 1, value: progress, "aria-label": text });
  return element("p", { class: `sentence ${tone}` }, bar, text);
}

/** A row's third cell, its tuning, is also its class. @param {Grid} grid */
function grid({ header, rows }) {
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const line = (tag, cells) =>
    element("tr", { class: cells[2] }, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, line("th", header), ...rows.map((cells) => line("td", cells)));
}

export class Words {
  /** @param {string} name @param {Board} board */
  constructor(name, board) {
    this.name = name;
    this.board = board;
    this.node = element("div", { class: "text", "data-name": name });
    this.kind = "";
  }

  /** @param {Item} item */
  show(item) {
    // A refusal's buttons have listeners, which morphing would not carry over.
    if (item.kind !== this.kind || item.kind === "Refusal") this.node.replaceChildren();
    this.kind = item.kind;
    morph(this.node, element("div", {}, this.#built(item)));
  }

  /** Its colours are CSS variables, which follow the theme by themselves. */
  redraw() {}

  /** @param {Item} item */
  #built(item) {
    switch (item.kind) {
      case "Absent":
        return "";
      case "Formula":
        return element("div", { class: "formula" }, ...item.lines.map(formulaLine));
      case "Grid":
        return grid(item);
      case "Legend":
        return element(
          "ul",
          { class: "legend" },
          ...item.keys.map((each) => key(each, this.board.theme)),
        );
      case "Readout":
        return element("dl", { class: "readout" }, ...item.entries.map(entry));
      case "Refusal":
        return refusal(item, this.board);
      case "Sentence":
        return sentence(item);
      default:
        return cannotShow(this.name, item);
    }
  }
}
