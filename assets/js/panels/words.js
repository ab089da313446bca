// The items of kmeot_ui/drawing/items.py that are words and numbers.
/** @import { Board } from "../board.js" */
/** @import { Entry, Formula, Grid, Item, Key, Menus, Ranking, Refusal, Score, Sentence, Suggestion, Symbols } from "../wire" */
/** @import { Theme } from "./theme.js" */
import { button, element, fromHtml, morph, setHidden, setText } from "../dom.js";
import { matrix, steppers, typedStep } from "./figuring.js";
import { bar, comparison, profiles } from "./tables.js";

const MARKERS = {
  dot: "●",
  ring: "○",
  cross: "✕",
  line: "―",
  dashes: "╌",
  area: "■",
  arrow: "→",
  beyond: "›",
  glow: "",
  ramp: "",
  hint: "",
  none: "",
};

/** @param {string} name @param {Item} item @returns {never} */
export function cannotShow(name, item) {
  throw new TypeError(`The panel ${name} cannot show a ${item.kind}.`);
}

/** @param {Refusal} item @param {Board} board */
export function refusal(item, board) {
  const offers = Object.entries(item.offers).map(([label, values]) =>
    button(label, () => board.set(values)),
  );
  return element(
    "div",
    { class: "refusal" },
    element("p", { class: item.tone }, item.message),
    ...offers,
  );
}

/**
 * A title and a finding above a picture.
 * @param {HTMLElement} picture @param {boolean} always Or else only while it fills the screen.
 */
export function titled(picture, always) {
  const [titleNode, remarkNode, hintNode] = [
    element("span"),
    element("b"),
    element("b", { class: "hint" }),
  ];
  const caption = element(
    "figcaption",
    {},
    element("div", {}, titleNode, " ", remarkNode, " ", hintNode),
  );
  return {
    node: element("figure", { class: always ? "titled" : "bare" }, caption, picture),
    /** @param {string} title */
    show(title, remark = "", hint = "") {
      setText(titleNode, title);
      setText(remarkNode, remark);
      setText(hintNode, hint);
    },
  };
}

/** @param {string} text In which [these words](source) take a colour, or are a hint. */
export function prose(text) {
  const pieces = text.split(/(\[.*?\]\(\w+\))/).map((piece) => {
    const [, words, colour] = piece.match(/^\[(.*)\]\((\w+)\)$/) ?? [];
    if (colour === "hint") return element("span", { class: "hint" }, words);
    return words ? element("b", { style: `color: var(--${colour})` }, words) : piece;
  });
  return element("p", { class: "prose" }, ...pieces);
}

/** @param {Formula} item */
function formula({ title, lines }) {
  const typeset = lines.map((line) => fromHtml("div", line));
  return element("div", { class: "formula" }, title && element("strong", {}, title), ...typeset);
}

/** @param {Symbols} item */
function symbols({ entries }) {
  const rows = entries.map(([symbol, meaning]) =>
    element("div", {}, fromHtml("dt", symbol), fromHtml("dd", meaning)),
  );
  return element("dl", { class: "symbols" }, ...rows);
}

/** @param {Entry} entry */
const entry = ({ label, value, help, tone }) =>
  element("div", { title: help, class: tone }, element("dt", {}, label), element("dd", {}, value));

/** @param {Key} key @param {Theme} theme */
function key({ label, colour, marker }, theme) {
  const look =
    marker === "ramp"
      ? { class: "ramp", style: `background: var(--ramp-${colour})` }
      : { class: marker, style: `color: ${theme.css(colour)}` };
  const mark = element("i", { ...look, "aria-hidden": "true" }, MARKERS[marker]);
  return element("li", { class: marker === "hint" ? "hint" : "" }, mark, label);
}

/** @param {Key[]} keys @param {Theme} theme */
export const legend = (keys, theme) =>
  element("ul", { class: "legend" }, ...keys.map((each) => key(each, theme)));

/** @param {Sentence} sentence */
const sentence = ({ lead, text, tone, hint }) =>
  element(
    "p",
    { class: `sentence ${tone}` },
    element("b", {}, lead),
    " ",
    element("span", {}, text),
    hint && element("span", { class: "hint" }, ` ${hint}`),
  );

/** @param {Suggestion} item */
function suggestion({ text, label, values, is_taken }) {
  const attributes = { "data-values": JSON.stringify(values), "aria-pressed": String(is_taken) };
  const load =
    Object.keys(values).length && element("button", { type: "button", ...attributes }, label);
  return element("div", { class: "suggestion" }, element("p", {}, text), load || "");
}

/** @param {Score} score */
function score({ figure, comparison: beside, tone, bar: length, verdict }) {
  const numbers = [element("b", {}, figure), " ", element("span", { class: tone }, beside)];
  return element(
    "div",
    { class: "score" },
    element("p", {}, ...numbers),
    length ? bar(length) : "",
    sentence(verdict),
  );
}

/** @param {Ranking} ranking */
function ranking({ rows }) {
  const cells = rows.flatMap(([name, length, number]) => [
    element("span", {}, name),
    bar(length),
    element("b", {}, number),
  ]);
  return element("div", { class: "ranking" }, ...cells);
}

/** A row's third cell, its tuning, is also its class. @param {Grid} grid */
function grid({ header, rows }) {
  /** @param {"th" | "td"} tag @param {string[]} cells */
  const line = (tag, cells) =>
    element("tr", { class: cells[2] }, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, line("th", header), ...rows.map((cells) => line("td", cells)));
}

/** @param {Menus} item */
function menus({ options, menus: settings }) {
  const labels = settings.map(([name, label]) => {
    const listed = options.map((text) => element("option", {}, text));
    const select = element(
      "select",
      { name, "aria-label": `Column drawn ${label.toLowerCase()}` },
      ...listed,
    );
    return element("label", { class: "choice" }, element("span", {}, label), select);
  });
  return element("div", { class: "controls" }, element("h2", {}, "The columns to draw"), ...labels);
}

export class Words {
  /** @param {string} name @param {Board} board */
  constructor(name, board) {
    this.name = name;
    this.board = board;
    this.node = element("div", { class: "text", "data-name": name });
    this.kind = "";
    // Morphing would not carry listeners over, so they are on the panel itself.
    this.node.addEventListener("click", ({ target }) => {
      const values =
        target instanceof Element && target.closest("[data-values]")?.getAttribute("data-values");
      if (values) board.set(JSON.parse(values));
      if (target instanceof HTMLElement && target.dataset.step) board.addStep(target.dataset.step);
    });
    this.node.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) return this.#takeTyped(target);
      if (!(target instanceof HTMLSelectElement)) return;
      const selects = [...this.node.querySelectorAll("select")];
      // The first option is for all menus at once.
      const valueOf = (/** @type {HTMLSelectElement} */ each) =>
        target.selectedIndex ? each.selectedIndex : 0;
      board.set(Object.fromEntries(selects.map((each) => [each.name, valueOf(each)])));
    });
  }

  /** @param {HTMLInputElement} box */
  #takeTyped(box) {
    const step = typedStep(box);
    if (step) return this.board.addStep(step);
    box.value = box.defaultValue;
    this.board.refuse("Type a whole number of at most four digits.");
  }

  /** @param {Item} item */
  show(item) {
    // A refusal's buttons have listeners, which morphing would not carry over.
    if (item.kind !== this.kind || item.kind === "Refusal") this.node.replaceChildren();
    this.kind = item.kind;
    setHidden(this.node, item.kind === "Absent");
    morph(this.node, element("div", {}, this.#built(item)));
    if (item.kind !== "Menus") return;
    this.node
      .querySelectorAll("select")
      .forEach((each, index) => (each.selectedIndex = item.menus[index][2]));
  }

  /** Its colours are CSS variables, which follow the theme by themselves. */
  redraw() {}

  /** @param {Item} item */
  #built(item) {
    switch (item.kind) {
      case "Absent":
        return "";
      case "Comparison":
        return comparison(item);
      case "Matrix":
        return element("div", { class: "figuring" }, sentence(item.title), matrix(item));
      case "Steppers":
        return element("div", { class: "figuring" }, sentence(item.title), steppers(item));
      case "Menus":
        return menus(item);
      case "Profiles":
        return profiles(item);
      case "Formula":
        return formula(item);
      case "Symbols":
        return symbols(item);
      case "Grid":
        return grid(item);
      case "Legend":
        return legend(item.keys, this.board.theme);
      case "Readout":
        return element("dl", { class: "readout" }, ...item.entries.map(entry));
      case "Refusal":
        return refusal(item, this.board);
      case "Ranking":
        return ranking(item);
      case "Score":
        return score(item);
      case "Sentence":
        return sentence(item);
      case "Suggestion":
        return suggestion(item);
      default:
        return cannotShow(this.name, item);
    }
  }
}
