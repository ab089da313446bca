// As much of a canvas's context as the painter uses, writing SVG instead of pixels.
import { measured, shape } from "../dom.js";

const ANCHORS = { left: "start", center: "middle", right: "end" };
// Some programs blur every image, so a plan's cells are enlarged to at least this many pixels.
const SHARP_PIXELS = 600;
// XML cannot hold these, and a label from a file can.
const NOT_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

/** @param {number} value */
export const rounded = (value) => Math.round(100 * value) / 100;

/**
 * One line of type, which keeps its length in a program that lacks its font.
 * @param {string} text @param {number} length @param {Record<string, string | number>} attributes
 */
export function typeset(text, length, attributes) {
  const node = shape("text", {
    ...attributes,
    textLength: rounded(length),
    lengthAdjust: "spacingAndGlyphs",
  });
  node.textContent = text.replace(NOT_XML, "");
  return node;
}

/** @param {HTMLCanvasElement} canvas */
function enlarged(canvas) {
  const factor = Math.ceil(SHARP_PIXELS / Math.max(canvas.width, canvas.height));
  const size = { width: factor * canvas.width, height: factor * canvas.height };
  const larger = Object.assign(document.createElement("canvas"), size);
  const context = /** @type {CanvasRenderingContext2D} */ (larger.getContext("2d"));
  context.imageSmoothingEnabled = false;
  context.drawImage(canvas, 0, 0, size.width, size.height);
  return larger;
}

export class SvgContext {
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  lineJoin = "miter";
  globalAlpha = 1;
  font = "10px sans-serif";
  /** @type {keyof ANCHORS} */
  textAlign = "left";
  imageSmoothingEnabled = true;
  /** @type {number[]} */
  dashes = [];
  transform = "";
  /** @type {object[]} */
  #saved = [];
  #path = "";
  #into;

  /** @param {Element} into */
  constructor(into) {
    this.#into = into;
  }

  save() {
    this.#saved.push({ ...this });
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.transform += `translate(${rounded(x)} ${rounded(y)})`;
  }

  /** @param {number} angle */
  rotate(angle) {
    this.transform += `rotate(${rounded((180 * angle) / Math.PI)})`;
  }

  /** @param {number[]} dashes */
  setLineDash(dashes) {
    this.dashes = dashes;
  }

  beginPath() {
    this.#path = "";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#path += `M${rounded(x)} ${rounded(y)}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#path += `${this.#path ? "L" : "M"}${rounded(x)} ${rounded(y)}`;
  }

  /** The painter draws only whole circles. @param {number} x @param {number} y @param {number} radius */
  arc(x, y, radius) {
    const r = rounded(radius);
    this.moveTo(x - r, y);
    this.#path += `a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  rect(x, y, width, height) {
    this.moveTo(x, y);
    this.#path += `H${rounded(x + width)}V${rounded(y + height)}H${rounded(x)}z`;
  }

  fill() {
    this.#add(shape("path", { d: this.#path, ...this.#filling }));
  }

  stroke() {
    this.#add(shape("path", { d: this.#path, ...this.#stroking }));
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  fillRect(x, y, width, height) {
    this.#add(shape("rect", { x, y, width, height, ...this.#filling }));
  }

  /** @param {string} text */
  measureText(text) {
    return measured(text, this.font);
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y, room = Infinity) {
    this.#write(text, x, y, room, this.#filling);
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.#write(text, x, y, Infinity, this.#stroking);
  }

  /**
   * @param {HTMLCanvasElement | HTMLImageElement} image
   * @param {number} x @param {number} y @param {number} width @param {number} height
   */
  drawImage(image, x, y, width, height) {
    const isPhoto = image instanceof HTMLImageElement;
    const href = isPhoto
      ? image.src
      : (this.imageSmoothingEnabled ? image : enlarged(image)).toDataURL();
    const node = shape("image", {
      x,
      y,
      width,
      height,
      opacity: this.globalAlpha,
      preserveAspectRatio: "none",
    });
    node.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", href);
    this.#add(node);
  }

  get #filling() {
    return { fill: this.fillStyle, "fill-opacity": rounded(this.globalAlpha) };
  }

  get #stroking() {
    return {
      fill: "none",
      stroke: this.strokeStyle,
      "stroke-width": rounded(this.lineWidth),
      "stroke-opacity": rounded(this.globalAlpha),
      ...(this.lineJoin === "round" && { "stroke-linejoin": "round" }),
      ...(this.dashes.length && { "stroke-dasharray": this.dashes.join() }),
    };
  }

  /**
   * The painter's y is that of the letters' middle.
   * @param {string} text @param {number} x @param {number} y @param {number} room
   * @param {Record<string, string | number>} look
   */
  #write(text, x, y, room, look) {
    const size = parseFloat(this.font);
    const place = {
      x: rounded(x),
      y: rounded(y + 0.32 * size),
      "text-anchor": ANCHORS[this.textAlign],
    };
    const length = Math.min(this.measureText(text).width, room);
    this.#add(typeset(text, length, { ...place, ...look, "font-size": rounded(size) }));
  }

  /** @param {Element} node */
  #add(node) {
    if (this.transform) node.setAttribute("transform", this.transform);
    this.#into.append(node);
  }
}
