// A panel's own buttons: to enlarge it, to open it as a Plotly figure, and to save it.
/** @import { Board } from "../board.js" */
/** @import { Download, Figure, Numbers } from "../wire" */
import { button, element, save, shape } from "../dom.js";
import { bytesOf } from "../state/arrays.js";
import { loadPlotly, PLOTLY_FAILED, roomForNames, themed } from "./plotly.js";
import { COMMON_FONT } from "./theme.js";

const [TYPE_PIXELS, KEY_PIXELS] = [14, 22];
const CORNERS = "M1 4V1H4M8 1H11V4M11 8V11H8M4 11H1V8";
const CONFIG = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
};

/** @param {Figure} figure @param {string} plotlyPath @param {string} name */
async function saveHtml(figure, plotlyPath, name) {
  const library = await (await fetch(plotlyPath)).text();
  // No "<" in the figure, so that no label can end the script.
  const json = JSON.stringify({ ...figure, config: CONFIG }).replaceAll("<", "\\u003c");
  const page = [
    '<!doctype html><meta charset="utf-8"><title>kmeot</title>',
    '<body style="margin:0"><div id="figure" style="height:100vh"></div>',
    `<script>${library}</script><script>Plotly.newPlot("figure", ${json})</script>`,
  ];
  save(`${name}.html`, new Blob(page, { type: "text/html" }));
}

/** @param {Numbers} xy @param {Numbers | null} pairs @param {number} end 0 or 1. */
function endsOf(xy, pairs, end) {
  const rows = Array.from({ length: (pairs ?? xy).shape[0] }, (_, i) => pairs?.[2 * i + end] ?? i);
  return rows.map((row) => [xy[2 * row], xy[2 * row + 1]]);
}

/** What is on a picture that the server knows nothing of. @param {string} name @param {Board} board */
function overlayOn(name, { layout, tools }) {
  const pinned = layout.pictures.find((picture) => picture.name === name)?.ghost ?? [];
  const ghost = pinned.map(({ start, end, pairs, arrows }) => ({
    start: endsOf(start, pairs, 0),
    end: endsOf(end, pairs, 1),
    arrows,
  }));
  return { ghost, time: tools.time };
}

/** @param {string} name @param {Board} board */
async function inspect(name, board) {
  const plotlyPath = await board.plotlyAddress();
  const [plotly, answer] = await Promise.all([
    loadPlotly(plotlyPath),
    board.server.figure(name, overlayOn(name, board)),
  ]);
  if ("error" in answer) return board.messages.notify([answer.error]);
  if (!plotly) return board.messages.notify([PLOTLY_FAILED]);
  const figure = themed(answer.figure, board.theme, TYPE_PIXELS, COMMON_FONT);
  const { margin } = figure.layout;
  margin.r = Math.max(margin.r, roomForNames(figure.layout, TYPE_PIXELS, COMMON_FONT));
  // On screen a long legend scrolls, but in a picture it would be cut.
  const keys = figure.data.filter(({ showlegend }) => showlegend).length;
  const leastHeight = margin.t + margin.b + (keys + 1) * KEY_PIXELS;
  const original = structuredClone(figure); // Plotly writes into what it draws.
  const [chart, filename] = [element("div"), `kmeot-${name}`];
  /** @param {string} format @param {number} scale */
  const picture = (format, scale) => () => {
    const [width, height] = [chart.clientWidth, Math.max(chart.clientHeight, leastHeight)];
    plotly.downloadImage(chart, { format, filename, scale, width, height });
  };
  const actions = [
    button("PNG", picture("png", 2)),
    button("SVG", picture("svg", 1)),
    button("HTML for slides", () => saveHtml(original, plotlyPath, filename)),
    button("Close", () => dialog.close()),
  ];
  const onclose = () => {
    plotly.purge(chart);
    dialog.remove();
  };
  const dialog = element(
    "dialog",
    { onclose, "aria-label": "Figure" },
    element("div", { class: "actions" }, ...actions),
    chart,
  );
  board.root.append(dialog);
  dialog.showModal();
  await plotly.newPlot(chart, { ...figure, config: CONFIG });
}

/** @param {string} name Of a panel or a column. @param {string} label @param {Board} board */
export const enlargeButton = (name, label, board) =>
  element(
    "button",
    {
      type: "button",
      onclick: () => board.presenter.fillScreen(name),
      class: "enlarge",
      title: `${label}: fill the screen, and stay live`,
      "aria-label": `${label}: ${name}`,
    },
    shape("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, shape("path", { d: CORNERS })),
  );

/** They show while the pointer or the keyboard is on the panel. @param {string} name @param {Board} board */
export function cornerButtons(name, board) {
  const open = button("Save", () => inspect(name, board), {
    title: "Zoom in, or save as a picture",
    "aria-label": `Save or zoom: open ${name} as a figure`,
  });
  const buttons = [enlargeButton(name, "Enlarge", board), board.recording ? "" : open];
  return element("div", { class: "corner" }, ...buttons);
}

/** @param {Download} download @param {Board} board */
export function downloadButton({ label, file }, board) {
  const fetchAndSave = async () => {
    if (node.ariaBusy) return;
    node.ariaBusy = "true";
    let answer = await board.server.file(file);
    while ("unfinished" in answer) answer = await board.server.file(file);
    node.ariaBusy = null;
    if ("error" in answer) board.messages.notify([answer.error]);
    else save(`kmeot-${file}`, new Blob([bytesOf(answer.file)]));
  };
  const node = button(label, fetchAndSave, { "aria-label": `${label} ${file}` });
  return node;
}
