// Copies laid-out HTML into SVG: its words where they stand, its fills and its borders.
import { measured, shape } from "../dom.js";
import { rounded, typeset } from "./svg_context.js";

const SIDES = /** @type {const} */ (["top", "right", "bottom", "left"]);
const OF_DRAWINGS = ["fill", "stroke", "stroke-width", "opacity", "vector-effect"];
const TRANSPARENT = "rgba(0, 0, 0, 0)";

/** @typedef {Map<Element, Element>} Drawings For some elements, the SVG that takes their place. */

/** @param {DOMRect} box */
export const placeOf = ({ x, y, width, height }) => ({
  x: rounded(x),
  y: rounded(y),
  width: rounded(width),
  height: rounded(height),
});

/** Splits a colour from its opacity, since not every program reads rgba(). @param {string} colour @param {string} role */
function inColour(colour, role) {
  const [red, green, blue, opacity = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  const full = colour.startsWith("color(") ? 255 : 1;
  const channels = [red, green, blue].map((channel) => Math.round(full * channel));
  return {
    [role]: `rgb(${channels})`,
    [role === "stop-color" ? "stop-opacity" : `${role}-opacity`]: opacity,
  };
}

/** The lines into which the browser has broken a text. @param {Text} text */
function linesOf(text) {
  const range = text.ownerDocument.createRange();
  /** @type {{ words: string, first: DOMRect, right: number }[]} */
  const lines = [];
  for (const { 0: letters, index } of text.data.matchAll(/\s*\S/gu)) {
    const letter = letters.trimStart();
    range.setStart(text, index + letters.length - letter.length);
    range.setEnd(text, index + letters.length);
    const [box, line] = [[...range.getClientRects()].at(-1), lines.at(-1)];
    if (!box) continue;
    if (!line || box.top > line.first.top + line.first.height / 2)
      lines.push({ words: letter, first: box, right: box.right });
    else Object.assign(line, { words: line.words + letters, right: box.right });
  }
  return lines;
}

/** @param {Text} text @param {CSSStyleDeclaration} style */
function words(text, style) {
  const { fontBoundingBoxAscent: ascent } = measured("x", `${style.fontSize} ${style.fontFamily}`);
  const look = {
    "font-size": rounded(parseFloat(style.fontSize)),
    "font-weight": Number(style.fontWeight) > 500 ? "bold" : "normal",
    ...(style.textTransform === "math-auto" && text.length === 1 && { "font-style": "italic" }),
    ...inColour(style.color, "fill"),
  };
  return linesOf(text).map(({ words, first, right }) =>
    typeset(words, right - first.left, {
      x: rounded(first.left),
      y: rounded(first.top + ascent),
      ...look,
    }),
  );
}

/** @param {DOMRect} box @param {CSSStyleDeclaration} style */
function background(box, style) {
  const place = { ...placeOf(box), rx: cornerOf(box, style) };
  const colours = style.backgroundImage.match(/rgba?\(.*?\)/g);
  if (!colours) {
    const hasFill = style.backgroundColor !== TRANSPARENT;
    return hasFill ? [shape("rect", { ...place, ...inColour(style.backgroundColor, "fill") })] : [];
  }
  const id = `ramp-${Math.round(box.x)}-${Math.round(box.y)}`;
  const stops = colours.map((colour, index) =>
    shape("stop", { offset: index / (colours.length - 1), ...inColour(colour, "stop-color") }),
  );
  return [
    shape("linearGradient", { id }, ...stops),
    shape("rect", { ...place, fill: `url(#${id})` }),
  ];
}

/** @param {DOMRect} box @param {CSSStyleDeclaration} style */
const cornerOf = (box, style) => Math.min(parseFloat(style.borderTopLeftRadius), box.height / 2);

/** @param {DOMRect} box @param {CSSStyleDeclaration} style */
function borders(box, style) {
  const { left, right, top, bottom } = box;
  const sides = SIDES.filter((side) => parseFloat(style.getPropertyValue(`border-${side}-width`)));
  const pen = (/** @type {string} */ side) => ({
    fill: "none",
    ...inColour(style.getPropertyValue(`border-${side}-color`), "stroke"),
  });
  if (sides.length === SIDES.length)
    return [shape("rect", { ...placeOf(box), rx: cornerOf(box, style), ...pen("top") })];
  return sides.map((side) => {
    const isLevel = side === "top" || side === "bottom";
    const d = isLevel ? `M${left} ${box[side]}H${right}` : `M${box[side]} ${top}V${bottom}`;
    return shape("path", { d, ...pen(side) });
  });
}

/** A small drawing among the words, with the look that the style sheets gave it. @param {Element} svg */
function drawing(svg) {
  const parts = [...svg.children].map((part) => {
    const [copy, style] = [/** @type {Element} */ (part.cloneNode()), getComputedStyle(part)];
    for (const name of OF_DRAWINGS) copy.setAttribute(name, style.getPropertyValue(name));
    return copy;
  });
  const frame = {
    viewBox: svg.getAttribute("viewBox") ?? "",
    preserveAspectRatio: "none",
    overflow: "visible",
  };
  return shape("svg", { ...placeOf(svg.getBoundingClientRect()), ...frame }, ...parts);
}

/** @param {Element} node @param {Drawings} drawings @returns {Element[]} */
export function traced(node, drawings) {
  const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
  if (style.display === "none" || style.visibility === "hidden") return [];
  const ready = drawings.get(node) ?? (node.localName === "svg" ? drawing(node) : null);
  if (ready) return [ready];
  const inside = [...node.childNodes].flatMap((child) =>
    child.nodeType === Node.TEXT_NODE
      ? words(/** @type {Text} */ (child), style)
      : traced(/** @type {Element} */ (child), drawings),
  );
  const parts = [...background(box, style), ...inside, ...borders(box, style)];
  return style.opacity === "1" ? parts : [shape("g", { opacity: style.opacity }, ...parts)];
}
