/** Build an element. Children are nodes or strings, and a string is never read as HTML. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);

/** Setting an attribute restyles the subtree even if its value stays the same. */
export function setData(node, name, value) {
  if (node.dataset[name] !== value) node.dataset[name] = value;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Make `node` like `model` by changing only what differs, which spares most of a new layout. */
export function morph(node, model) {
  const [children, wanted] = [[...node.childNodes], [...model.childNodes]];
  if (children.length !== wanted.length) return node.replaceChildren(...wanted);
  children.forEach((child, index) => {
    const other = wanted[index];
    if (child.isEqualNode(other)) return;
    if (child.nodeName !== other.nodeName || child.attributes?.length !== other.attributes?.length) return child.replaceWith(other);
    if (child.nodeType === Node.TEXT_NODE) return void (child.data = other.data);
    for (const { name, value } of other.attributes) if (child.getAttribute(name) !== value) child.setAttribute(name, value);
    morph(child, other);
  });
}
