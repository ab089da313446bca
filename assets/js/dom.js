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
