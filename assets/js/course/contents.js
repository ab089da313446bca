// The page of contents: each lesson's small picture, and a tick once its questions are answered.
/** @import { Scene, Thumbnails } from "../wire" */
import { Theme } from "../panels/theme.js";
import { decodePhotos } from "../pictures/images.js";
import { clear, paint } from "../pictures/paint.js";
import { viewOf } from "../pictures/view.js";
import { decode } from "../state/arrays.js";
import { tickFor } from "./progress.js";
import { followInPlace } from "./travel.js";

const WATCH_MS = 250;

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Theme} theme */
async function draw(canvas, scene, theme) {
  await Promise.all(decodePhotos(scene));
  const size = canvas.getBoundingClientRect();
  const view = viewOf(scene, size, theme.scale);
  paint({ context: clear(canvas, size), view: { ...view, marks: 0.55 }, theme }, scene);
}

/** @param {HTMLElement} root @param {Thumbnails} thumbnails */
export function illustrate(root, { scenes, palettes }) {
  const theme = new Theme(root, palettes);
  /** @type {[HTMLCanvasElement, Scene][]} */
  const pictures = [];
  for (const link of root.querySelectorAll("a")) {
    const [{ lesson }, canvas] = [link.dataset, link.previousElementSibling];
    if (lesson === undefined) continue;
    link.onclick = followInPlace;
    if (!(canvas instanceof HTMLCanvasElement)) continue;
    link.append(tickFor(lesson));
    if (scenes[lesson]) pictures.push([canvas, scenes[lesson]]);
  }
  const drawAll = () => pictures.forEach(([canvas, scene]) => draw(canvas, scene, theme));
  new ResizeObserver(drawAll).observe(root);
  // Streamlit does not tell a component when the theme changes.
  const watch = setInterval(() => {
    if (!root.isConnected) clearInterval(watch);
    else if (theme.refresh()) drawAll();
  }, WATCH_MS);
}

/** Streamlit may mount this before the words that it belongs to. @param {{ data: Thumbnails, parentElement: HTMLElement }} component */
export function mount(component) {
  const root = document.querySelector(".contents");
  if (root instanceof HTMLElement) {
    if (!root.dataset.theme) illustrate(root, decode(component.data));
  } else if (component.parentElement.isConnected) requestAnimationFrame(() => mount(component));
}
