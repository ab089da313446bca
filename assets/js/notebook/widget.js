// A board's view in a notebook. The board lives in a frame, so that it has a window of the
// notebook's width to itself, and neither's styles or keys reach the other.

const LOOK_MS = 250;
// The board's other views, and a reloaded notebook, get the settings once a drag pauses.
const SHARE_AFTER_MS = 400;
// The board's arrangements begin at these widths. It shrinks a little to keep the wider one.
const WIDTHS = [900, 640];
// An output whose height the notebook limits has about this much around the board.
const MARGIN = 20;
const LEAST_SCALE = 0.85;
const [LEAST_HEIGHT, MOST_HEIGHT, SHARE_OF_THE_WINDOW] = [480, 700, 0.82];

/**
 * The part of anywidget's model that is used here.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: string) => void} set
 * @property {() => void} save_changes
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (message: any) => void) => void} on
 * @property {(event: string, listener: (message: any) => void) => void} off
 */

/**
 * What the frame's script gives its view.
 * @typedef {object} Inside
 * @property {(text: string) => void} receive
 * @property {(values: string) => void} open
 * @property {() => string} values
 */

const probe = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);

/** The styles of an element and of all around it, the nearest first. @param {Node | null} node */
function* stylesAround(node) {
  for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode)
    if (node instanceof Element) yield getComputedStyle(node);
}

/** Notebooks name their themes in many ways, so the colour behind the view decides. @param {Node} view */
function themeAround(view) {
  for (const { backgroundColor } of stylesAround(view)) {
    probe.clearRect(0, 0, 1, 1);
    probe.fillStyle = backgroundColor;
    probe.fillRect(0, 0, 1, 1);
    const [, green, , opacity] = probe.getImageData(0, 0, 1, 1).data;
    if (opacity > 128) return green < 128 ? "dark" : "light";
  }
  return "light";
}

/** @param {HTMLElement} box @param {HTMLElement} frame */
function fit(box, frame) {
  const room = box.clientWidth;
  if (!room) return;
  const width = Math.max(room, ...WIDTHS.filter((each) => room >= LEAST_SCALE * each));
  // Where each output has a window of its own, that window is as high as the output.
  const allowed = window.top === window ? SHARE_OF_THE_WINDOW * innerHeight : MOST_HEIGHT;
  const limits = [...stylesAround(box)]
    .filter(({ maxHeight }) => maxHeight.endsWith("px"))
    .map(({ maxHeight }) => parseFloat(maxHeight) - MARGIN);
  const height = Math.round(Math.max(Math.min(allowed, MOST_HEIGHT, ...limits), LEAST_HEIGHT));
  box.style.height = `${height}px`;
  Object.assign(frame.style, {
    width: `${width}px`,
    height: `${(height * width) / room}px`,
    scale: String(room / width),
  });
}

/** @param {Document} page @param {string} tag @param {string} text */
const add = (page, tag, text) =>
  page.body.append(Object.assign(page.createElement(tag), { textContent: text }));

/** @param {{ styles: string, script: string }} contents @param {Model} model @param {HTMLElement} el */
function render({ styles, script }, model, el) {
  const frame = document.createElement("iframe");
  frame.title = "kmeot";
  frame.srcdoc = '<!doctype html><html lang="en"><title>kmeot</title><main></main>';
  frame.style.cssText = "position: absolute; max-width: none; border: 0; transform-origin: 0 0";
  const box = document.createElement("div");
  box.style.cssText = `position: relative; box-sizing: content-box; overflow: clip;
    border: 1px solid rgb(128 128 150 / 35%); border-radius: 8px`;
  box.append(frame);
  /** @type {Inside | undefined} */
  let inside;
  let view = "";
  /** This view's settings, as they were when it last agreed with the board's other views. */
  let shared = "";
  /** Those of its last request. */
  let asked = "";
  let sharing = 0;

  const share = () => {
    if (!inside || inside.values() === shared) return;
    shared = inside.values();
    model.set("_latest", shared);
    model.save_changes();
  };
  const send = (/** @type {string} */ text) => {
    model.send({ view, text });
    if (inside?.values() === asked) return;
    asked = inside?.values() ?? "";
    clearTimeout(sharing);
    sharing = setTimeout(share, SHARE_AFTER_MS);
  };

  const follow = () => {
    const [root, theme] = [frame.contentDocument?.documentElement, themeAround(el)];
    if (root && root.dataset.theme !== theme) root.dataset.theme = theme;
    fit(box, frame);
  };
  // A frame loads afresh whenever the notebook moves its cell.
  frame.onload = () => {
    const page = /** @type {Document} */ (frame.contentDocument);
    const values = inside?.values() ?? model.get("_latest");
    view = Math.random().toString(36).slice(2);
    follow();
    add(page, "style", styles);
    add(page, "script", script);
    inside = Reflect.get(frame.contentWindow ?? {}, "startBoard")(model.get("_page"), values, send);
    shared = inside?.values() ?? "";
  };

  /** @type {Record<string, (message: any) => void>} */
  const listeners = {
    "msg:custom": (message) => {
      if (message.isClosed) close();
      else if (message.view === view) inside?.receive(message.text);
    },
    "change:_latest": () => {
      if (!inside || model.get("_latest") === shared) return;
      inside.open(model.get("_latest"));
      shared = inside.values();
    },
  };
  const timer = setInterval(follow, LOOK_MS);
  function close() {
    clearInterval(timer);
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
    box.remove();
  }
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  el.append(box);
  return close;
}

/** @param {{ styles: string, script: string }} contents Of the frame. */
export const widgetFor = (contents) => ({
  render: (/** @type {{ model: Model, el: HTMLElement }} */ { model, el }) =>
    render(contents, model, el),
});
