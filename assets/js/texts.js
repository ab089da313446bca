// The items of kmeot_ui/scene.py that are words and numbers.
import { element, morph } from "./dom.js";
import { refusal } from "./panel.js";

const MARKERS = { dot: "●", ring: "○", cross: "✕", line: "―", arrow: "→", none: "" };

function formulaLine(line) {
  const pieces = line.split(/([_*]\{.*?\})/).map((piece, index) => {
    return index % 2 ? element(piece[0] === "_" ? "sub" : "b", {}, piece.slice(2, -1)) : piece;
  });
  return element("div", {}, ...pieces);
}

const entry = ({ label, value, help, tone }) =>
  element("div", { title: help, class: tone }, element("dt", {}, label), element("dd", {}, value));

function key({ label, colour, marker }, theme) {
  return element("li", {}, element("i", { style: `color: ${theme.css(colour)}` }, MARKERS[marker]), label);
}

function sentence({ text, tone, progress }) {
  const bar = progress === null ? "" : element("progress", { max: 1, value: progress, "aria-label": text });
  return element("p", { class: `sentence ${tone}` }, bar, text);
}

function grid({ header, rows }) {
  const line = (tag, cells) => element("tr", { class: cells[2] }, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, line("th", header), ...rows.map((cells) => line("td", cells)));
}

const BUILDERS = {
  Grid: grid,
  Absent: () => "",
  Formula: (item) => element("div", { class: "formula" }, ...item.lines.map(formulaLine)),
  Readout: (item) => element("dl", { class: "readout" }, ...item.entries.map(entry)),
  Legend: (item, board) => element("ul", { class: "legend" }, ...item.keys.map((each) => key(each, board.theme))),
  Sentence: sentence,
  Refusal: refusal,
};

export function textPlace(part, board) {
  const node = element("div", { class: "text", "data-name": part.name });
  let kind;
  const show = (item) => {
    // A refusal's buttons have listeners, which morphing would not carry over.
    if (item.kind !== kind || kind === "Refusal") node.replaceChildren();
    kind = item.kind;
    morph(node, element("div", {}, BUILDERS[kind](item, board)));
  };
  return { node, show };
}
