import { element } from "./dom.js";
import { titled } from "./panel.js";

let loading;

export function loadPlotly(path) {
  loading ??= new Promise((resolve, reject) => {
    const onerror = () => {
      loading = null;
      reject();
    };
    document.head.append(element("script", { src: path, onload: () => resolve(window.Plotly), onerror }));
  });
  return loading;
}

function coloured(value, theme, key = "") {
  if (key === "colorscale") return theme.colourScale(value);
  if (Array.isArray(value)) return value.map((member) => coloured(member, theme, key));
  if (value?.constructor !== Object) return key.endsWith("color") ? theme.translucent(value) : value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, coloured(member, theme, name)]));
}

/** A copy of a figure in the theme's font and colours. */
export function themed(figure, theme, size) {
  const look = { paper_bgcolor: "paper", plot_bgcolor: "paper", font: { family: theme.font, size, color: "ink" } };
  return coloured({ data: figure.data, layout: { ...figure.layout, ...look } }, theme);
}

/** The place of a Plotly chart. Plotly is slow to draw, so the server sends these only at rest. */
export class Plot {
  constructor(part, board) {
    this.board = board;
    this.chart = element("div");
    this.area = element("div", { class: "plot", "data-name": part.name }, this.chart);
    this.heading = titled(this.area);
    this.node = this.heading.node;
    new ResizeObserver(() => this.redraw()).observe(this.area);
  }

  show(item) {
    this.node.hidden = item.kind === "Absent";
    this.figure = item.figure;
    this.heading.show(item);
    this.redraw();
  }

  async redraw() {
    if (!this.figure) return;
    const plotly = await loadPlotly(this.board.data.plotly).catch(() => null);
    const [width, height] = [this.area.clientWidth, this.area.clientHeight];
    if (!plotly || !this.figure || width < 40 || height < 40) return;
    const { data, layout } = themed(this.figure, this.board.theme, 12 * this.board.theme.scale);
    plotly.react(this.chart, data, { ...layout, width, height }, { displayModeBar: false });
  }
}
