// Loads Plotly when it is first wanted, and gives its figures the theme's colours.
/** @import { Figure } from "../wire" */
/** @import { Theme } from "./theme.js" */
import { element, measured } from "../dom.js";

/**
 * The part of Plotly's interface that is used here.
 * @typedef {object} Plotly
 * @property {(node: HTMLElement, figure: object) => Promise<void>} newPlot
 * @property {(node: HTMLElement, data: object[], layout: object, config: object) => Promise<void>} react
 * @property {(node: HTMLElement, options: object) => void} downloadImage
 * @property {(figure: object, options: object) => Promise<string>} toImage
 * @property {(node: HTMLElement) => void} purge
 */

export const PLOTLY_FAILED = "The script that draws charts could not be loaded. Reload the page.";

/** @type {Promise<Plotly | null> | null} */
let loading = null;

/** Null if it could not be loaded. The next call then tries again. @param {string} path */
export function loadPlotly(path) {
  const loaded = () => Reflect.get(window, "Plotly");
  loading ??= new Promise((resolve) => {
    if (loaded()) return resolve(loaded()); // A recorded page brings its own.
    const onload = () => resolve(loaded());
    const onerror = () => {
      loading = null;
      resolve(null);
    };
    document.head.append(element("script", { src: path, onload, onerror }));
  });
  return loading;
}

/** @param {any} value @param {Theme} theme @returns {any} */
function coloured(value, theme, key = "") {
  if (key === "colorscale") return theme.colourScale(value);
  if (Array.isArray(value)) return value.map((member) => coloured(member, theme, key));
  if (value?.constructor !== Object)
    return key.endsWith("color") ? theme.translucent(value) : value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, coloured(member, theme, name)]),
  );
}

/**
 * A copy of a figure in the theme's font and colours.
 * @param {Figure} figure @param {Theme} theme @param {number} size Of the type.
 * @returns {Figure}
 */
export function themed(figure, theme, size, family = theme.font) {
  const look = {
    paper_bgcolor: "paper",
    plot_bgcolor: "paper",
    font: { family, size, color: "ink" },
  };
  return coloured({ data: figure.data, layout: { ...figure.layout, ...look } }, theme);
}

/**
 * The right margin that holds the names at the ends of a chart's lines.
 * @param {Figure["layout"]} layout @param {number} size Of their type. @param {string} family
 */
export function roomForNames({ annotations = [] }, size, family) {
  const names = annotations.filter(({ xref }) => xref === "paper");
  const texts = names.map(({ text }) => text.replaceAll(/<.*?>/g, ""));
  return Math.max(
    0,
    ...texts.map((text) => measured(text, `bold ${size}px ${family}`).width + size / 2),
  );
}
