// What a board shows, as one figure: laid out again at its own width, and painted by the same painter.
/** @import { Board } from "../board.js" */
/** @import { Key } from "../wire" */
import { markFocus } from "../controls/presenting.js";
import { settingsInWords } from "../controls/setting_words.js";
import { element, menu, shape } from "../dom.js";
import { Picture } from "../pictures/picture.js";
import { Plot } from "../panels/plot.js";
import { loadPlotly, PLOTLY_FAILED } from "../panels/plotly.js";
import { COMMON_FONT, Theme } from "../panels/theme.js";
import { legend } from "../panels/words.js";
import { SvgContext } from "./svg_context.js";
import { placeOf, traced } from "./tracing.js";

// ROOM sets the type a little smaller than on screen. Below NARROWEST the columns would be stacked.
const [ROOM, NARROWEST, WIDEST] = [1.35, 660, 1280];
const OF_THE_APP = ["--st-text-color", "--st-secondary-background-color", "--st-border-color"];
// The widest figure fits a slide, and narrower ones are relatively taller.
const SLIDE_SHAPE = 9 / 16;
const POLL_MS = 20;

/** Waits until the board has all its results. @param {Board} board @param {AbortSignal} signal */
export async function finished({ root }, signal) {
  do {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    signal.throwIfAborted();
    if (root.dataset.state === "offline") throw new Error("No answer from the server. Try again.");
    if (root.dataset.state === "failed") throw new Error("These settings could not be solved.");
  } while (root.dataset.state !== "settled");
}

/** Offers all that is on screen, or one method or picture of it. @param {Board} board */
export function partMenu({ layout, presenter }) {
  const shown = [...layout.focusable].filter(([, node]) => !node.closest("[hidden]"));
  const titles = shown.map(([name, node]) => [
    name,
    node.querySelector(node.dataset.column ? ".sentence b" : "figcaption span")?.textContent,
  ]);
  const options = {
    "": "all that is on screen",
    ...Object.fromEntries(titles.filter(([, title]) => title)),
  };
  return Object.assign(menu(options, { "aria-label": "Show" }), { value: presenter.focus });
}

/** @param {Board} board */
function caption(board) {
  const settings = settingsInWords(board).join(" · ");
  return element("p", { class: "figure-caption" }, `Drawn with these settings. ${settings}.`);
}

/** The legend for Play and Pin, which a figure's reader has not seen pressed. @param {Board} board */
function keyToTools({ tools, layout, theme }) {
  const flow = layout.pictures
    .flatMap(({ scene }) => scene?.layers ?? [])
    .find((layer) => layer.kind === "Flow");
  /** @type {Key[]} */
  const keys = [];
  if (tools.time && flow) {
    const label = `strong dots: the mass, ${Math.round(100 * tools.time)}% of its way from source to target`;
    keys.push({ kind: "Key", label, colour: "ink", marker: "dot" });
  }
  if (tools.isPinned) {
    const label = "purple: pinned at earlier settings";
    keys.push({ kind: "Key", label, colour: "accent", marker: "line" });
  }
  return keys.length ? element("div", { class: "tools-key" }, legend(keys, theme)) : "";
}

/** Streamlit's style elements hold rules but no text, so their rules are copied. @param {HTMLStyleElement} style */
function copyOf({ textContent, sheet }) {
  const rules = () => [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("");
  return element("style", {}, textContent || rules());
}

/** A copy of the stage in an iframe, so that the style sheets see its width and not the screen's. */
export class StageCopy {
  /** @param {Board} board @param {number} pixels The figure's width. @param {string} part From `partMenu`. */
  constructor(board, pixels, part) {
    this.board = board;
    this.part = part;
    this.width = Math.round(Math.min(Math.max(ROOM * pixels, NARROWEST), WIDEST));
    const size = {
      width: this.width,
      height: Math.round(((this.width + WIDEST) / 2) * SLIDE_SHAPE),
    };
    this.frame = element("iframe", { class: "kmeot-stage-copy", inert: "", ...size });
    document.body.append(this.frame);
    this.document = /** @type {Document} */ (this.frame.contentDocument);
    this.document.write("<!doctype html><html class='kmeot-figure'>");
    this.document.close();
    this.document.head.append(...[...document.querySelectorAll("style")].map(copyOf));
  }

  close() {
    this.frame.remove();
  }

  /** @param {HTMLElement | null} heading Stands above the pictures. */
  async drawn(heading = null) {
    const root = this.#laidOut(heading);
    const theme = new Theme(root, this.board.page.palettes);
    /** @type {Map<Element, Element>} */
    const drawings = new Map();
    for (const place of root.querySelectorAll(".panel > canvas, .plot > [role='img']")) {
      const [box, area] = [place.getBoundingClientRect(), place.parentElement];
      if (box.width && area) drawings.set(place, await this.#drawing(area, box, theme));
    }
    const [width, height] = [this.width, Math.ceil(root.getBoundingClientRect().height)];
    const paper = shape("rect", { width, height, fill: theme.named.paper });
    const frame = { viewBox: `0 0 ${width} ${height}`, width, height, "font-family": theme.font };
    return shape("svg", frame, paper, ...traced(root, drawings));
  }

  /** @param {HTMLElement | null} heading */
  #laidOut(heading) {
    const { board } = this;
    const root = /** @type {HTMLElement} */ (board.root.cloneNode());
    const stage = /** @type {HTMLElement} */ (board.root.querySelector(".stage")?.cloneNode(true));
    // Only text nodes are traced, so each input's value becomes one.
    for (const box of stage.querySelectorAll(".stepper input"))
      box.replaceWith(element("output", {}, box.getAttribute("value") ?? ""));
    for (const name of OF_THE_APP)
      root.style.setProperty(name, getComputedStyle(board.root).getPropertyValue(name));
    root.style.setProperty("--st-font", COMMON_FONT);
    for (const stale of stage.querySelectorAll(".plot > [role='img'] > *")) stale.remove();
    stage.prepend(heading ?? "", board.tools.areInView ? keyToTools(board) : "");
    stage.append(caption(board));
    root.append(stage);
    markFocus(
      root,
      root.querySelector(`[data-column="${this.part}"], figure:has(> [data-name="${this.part}"])`),
    );
    this.document.body.replaceChildren(root);
    return root;
  }

  /** @param {HTMLElement} area A panel's element. @param {DOMRect} box @param {Theme} theme */
  async #drawing(area, box, theme) {
    const [panel, svg] = [
      this.board.layout.panels.get(area.dataset.name ?? ""),
      shape("svg", placeOf(box)),
    ];
    const context = /** @type {any} */ (new SvgContext(svg));
    if (panel instanceof Picture)
      area.querySelector(".caption")?.replaceChildren(panel.paintOn({ context, theme }, box));
    const chart = panel instanceof Plot && panel.fittedTo(box, theme);
    if (!chart) return svg;
    const plotly = await loadPlotly(await this.board.plotlyAddress());
    if (!plotly) throw new Error(PLOTLY_FAILED);
    const options = { format: "svg", width: box.width, height: box.height, imageDataOnly: true };
    const text = await plotly.toImage(chart, options);
    svg.append(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
    return svg;
  }
}

/** @param {SVGElement} svg */
export function svgFile(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/** A figure's height over its width. @param {SVGElement} svg */
export const aspectOf = (svg) =>
  /** @type {SVGSVGElement} */ (svg).viewBox.baseVal.height /
  /** @type {SVGSVGElement} */ (svg).viewBox.baseVal.width;

/**
 * A figure that is too tall for this size is made smaller, and never cut.
 * @param {SVGElement} svg @param {number} width @param {number} height @returns {Promise<Blob>}
 */
export async function pngFile(svg, width, height) {
  svg.setAttribute("width", String(width));
  svg.setAttribute("height", String(height));
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgFile(svg)) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = svg.firstElementChild?.getAttribute("fill") ?? "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) =>
      png ? resolve(png) : reject(new Error("The picture is too large for this browser.")),
    ),
  );
}
