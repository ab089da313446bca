/** @typedef {Record<string, string | number | ((event: any) => void)>} Attributes */

/**
 * Build an element. A child that is a string is never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/**
 * An element with HTML that kmeot's own Python has written, and in which it has escaped all text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} html @param {Attributes} attributes
 */
export const fromHtml = (tag, html, attributes = {}) =>
  Object.assign(element(tag, attributes), { innerHTML: html });

/** An element of an SVG drawing. @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} label @param {() => void} onclick @param {Attributes} attributes */
export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);

/** @param {Record<string, string>} texts By value. @param {Attributes} attributes */
export function menu(texts, attributes) {
  const options = Object.entries(texts).map(([value, text]) => element("option", { value }, text));
  return element("select", attributes, ...options);
}

/**
 * Setting an attribute restyles the subtree even if its value stays the same.
 * @param {HTMLElement} node @param {string} name @param {string} value
 */
export function setData(node, name, value) {
  if (node.dataset[name] !== value) node.dataset[name] = value;
}

/** @param {HTMLElement} node @param {boolean} isHidden */
export function setHidden(node, isHidden) {
  if (node.hidden !== isHidden) node.hidden = isHidden;
}

/**
 * A new text node would have every :has() rule above it matched again, so the old one is reused.
 * @param {Node} node @param {string} text
 */
export function setText(node, text) {
  if (node.textContent === text) return;
  const { firstChild, lastChild } = node;
  if (text && firstChild === lastChild && firstChild instanceof Text) firstChild.data = text;
  else node.textContent = text;
}

/**
 * Make `node` like `model` by changing only what differs, which spares most of a new layout.
 * @param {Element} node @param {Element} model
 */
export function morph(node, model) {
  const [children, wanted] = [[...node.childNodes], [...model.childNodes]];
  if (children.length !== wanted.length) return node.replaceChildren(...wanted);
  children.forEach((child, index) => {
    const other = wanted[index];
    if (child.isEqualNode(other)) return;
    if (child instanceof Text && other instanceof Text) child.data = other.data;
    else if (child instanceof Element && other instanceof Element && areAlike(child, other)) {
      for (const { name, value } of other.attributes) {
        if (child.getAttribute(name) !== value) child.setAttribute(name, value);
      }
      // Once it has been typed in, a box no longer follows its attribute.
      if (child instanceof HTMLInputElement) child.value = child.defaultValue;
      morph(child, other);
    } else child.replaceWith(other);
  });
}

/** @param {Element} one @param {Element} other */
const areAlike = (one, other) =>
  one.nodeName === other.nodeName && one.attributes.length === other.attributes.length;

/**
 * Ends a switch over kinds: tsc checks that no kind is left over, and an unknown one throws.
 * @param {never} thing
 * @returns {never}
 */
export function unknownKind(thing) {
  throw new TypeError(`Nothing is known of the kind ${/** @type {any} */ (thing).kind}.`);
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @param {string} text @param {string} font As CSS spells it. */
export function measured(text, font) {
  ruler.font = font;
  return ruler.measureText(text);
}

/** Hands the visitor a file. @param {string} name @param {Blob} contents */
export function save(name, contents) {
  const href = URL.createObjectURL(contents);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const isInFrame = window.top !== window;
