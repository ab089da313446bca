/** @import { Board } from "../board.js" */
/** @import { Theme } from "./theme.js" */
/** @import { Figure, Item } from "../wire" */
import { element, setText } from "../dom.js";
import { cornerButtons } from "./inspect.js";
import { loadPlotly, PLOTLY_FAILED, roomForNames, themed } from "./plotly.js";
import { cannotShow, titled } from "./words.js";

// Plotly refuses to draw in less room than this.
const LEAST_PIXELS = 40;
const NARROW_PIXELS = 480;
const NAME_SHARE = 0.072;
const FOOT_PIXELS = 50;

/** The place of a Plotly chart. Plotly is slow to draw, so the server sends these only at rest. */
export class Plot {
  /** @param {string} name @param {Board} board */
  constructor(name, board) {
    this.name = name;
    this.board = board;
    /** @type {Figure | null} */
    this.figure = null;
    this.chart = element("div", { role: "img", tabindex: 0, "aria-label": "Not yet drawn" });
    this.standIn = element("p", { class: "stand-in" }, "The chart is on its way.");
    this.area = element("div", { class: "plot", "data-name": name }, this.standIn, this.chart);
    /** It ends once the newest figure is on screen. */
    this.drawing = Promise.resolve();
    this.heading = titled(this.area, true);
    this.node = this.heading.node;
    this.node.append(cornerButtons(name, board));
    new ResizeObserver(() => this.redraw()).observe(this.area);
  }

  /** @param {Item} item */
  show(item) {
    if (item.kind !== "Chart" && item.kind !== "Absent") cannotShow(this.name, item);
    this.node.hidden = item.kind === "Absent";
    this.figure = item.kind === "Chart" ? item.figure : null;
    this.heading.show(item.kind === "Chart" ? item.title : "");
    if (item.kind === "Chart") this.chart.ariaLabel = `${item.title}. ${item.description}`;
    this.redraw();
  }

  redraw() {
    if (this.figure) this.drawing = this.#draw();
  }

  async #draw() {
    await null; // The frame that brought the figure may also bring it into view.
    if (!this.area.clientWidth) return;
    const { theme } = this.board;
    const plotly = await loadPlotly(await this.board.plotlyAddress());
    if (!plotly) return setText(this.standIn, PLOTLY_FAILED);
    const fitted = this.fittedTo(
      { width: this.area.clientWidth, height: this.area.clientHeight },
      theme,
    );
    if (!fitted) return;
    await plotly.react(this.chart, fitted.data, fitted.layout, { displayModeBar: false });
    this.standIn.remove();
  }

  /** @param {{ width: number, height: number }} size @param {Theme} theme */
  fittedTo({ width, height }, theme) {
    if (!this.figure || Math.min(width, height) < LEAST_PIXELS) return null;
    const growth = theme.scale * (width < NARROW_PIXELS ? 0.92 : 1.17);
    const { data, layout } = themed(this.figure, theme, 12 * growth);
    // Lines' names are kept apart by a share of the height, which must hold their type.
    const nameSize = Math.min(12 * growth, NAME_SHARE * (height - FOOT_PIXELS * growth));
    for (const name of layout.annotations ?? []) name.font.size = nameSize;
    // The margins hold labels, which grow with the type.
    const margin = Object.fromEntries(
      Object.entries(layout.margin).map(([side, room]) => [side, room * growth]),
    );
    margin.r = Math.max(margin.r, roomForNames(layout, nameSize, theme.font));
    return { data, layout: { ...layout, margin, width, height } };
  }
}
