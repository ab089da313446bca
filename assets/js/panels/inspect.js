// Opens a panel as a Plotly figure, and saves it as a picture or as a page of its own.
/** @import { Board } from "../board.js" */
/** @import { Figure } from "../wire" */
import { button, element } from "../dom.js";
import { loadPlotly, PLOTLY_FAILED, themed } from "./plotly.js";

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
  const href = URL.createObjectURL(new Blob(page, { type: "text/html" }));
  element("a", { href, download: `${name}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} name @param {Board} board */
async function inspect(name, board) {
  const plotlyPath = board.page.plotly;
  const [plotly, answer] = await Promise.all([
    loadPlotly(plotlyPath),
    board.connection.figure(name),
  ]);
  if ("error" in answer) return board.messages.notify([answer.error]);
  if (!plotly) return board.messages.notify([PLOTLY_FAILED]);
  const figure = themed(answer.figure, board.theme, 14);
  const original = structuredClone(figure); // Plotly writes into what it draws.
  const [chart, filename] = [element("div"), `kmeot-${name}`];
  /** @param {string} format @param {number} scale */
  const picture = (format, scale) => () => plotly.downloadImage(chart, { format, filename, scale });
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

/** @param {string} name @param {Board} board */
export function inspectButton(name, board) {
  return button("⤢", () => inspect(name, board), {
    class: "inspect",
    title: "Zoom and save",
    "aria-label": `Open ${name} as a figure`,
  });
}
