// The script in a notebook's frame, which does for the board what Streamlit does in the app.
/** @import { Inside } from "./widget.js" */
/** @import { Line } from "../state/line.js" */
import { Board } from "../board.js";
import { blank, StateDocument } from "../state/document.js";
import { openPython } from "./python.js";

// A kernel answers every request in turn, so more would queue up behind a slow frame.
const IN_FLIGHT = 3;
const PATIENCE_MS = 4000;
const NO_KERNEL = "Waiting for the notebook's kernel. If it was restarted, run this cell again.";

/**
 * Only text passes between the frame and the notebook, whose objects are of another window.
 * @param {string} about The page, and the receipt for any points.
 * @param {string} latest The settings that the board has come to. It is empty at first.
 * @param {(text: string) => void} send
 * @returns {Inside}
 */
function startBoard(about, latest, send) {
  const { page, uploads } = JSON.parse(about);
  const opened = (/** @type {string} */ values) => ({
    ...page.preset,
    values: values ? JSON.parse(values) : page.preset.values,
  });
  let silence = 0;
  /** @type {Line} */
  const line = {
    readyState: WebSocket.OPEN,
    send(text) {
      silence ||= setTimeout(() => board.messages.showWork(NO_KERNEL), PATIENCE_MS);
      send(text);
    },
    close() {},
    onopen: null,
    onanswer() {},
    onclose: null,
  };
  /** @type {Promise<string> | undefined} */
  let plotly;
  const fetchPlotly = async () => {
    const { code } = await board.server.errand({ plotly: true });
    return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  };
  /** @type {Board} */
  const board = new Board({
    data: { ...page, lesson: "", outcome: null, preset: opened(latest) },
    parentElement: /** @type {HTMLElement} */ (document.querySelector("main")),
    setStateValue: () => openPython(board),
    host: {
      document: new StateDocument({ ...blank(), uploads }, null),
      connect: () => line,
      depth: IN_FLIGHT,
      plotly: () => (plotly ??= fetchPlotly()),
    },
  });
  board.page.preset = page.preset; // Reset leads back to what `explore` was given.
  const narrow = matchMedia("(width < 900px)");
  narrow.onchange = () => board.presenter.setCompact(narrow.matches);
  board.presenter.setCompact(narrow.matches);
  return {
    receive(text) {
      clearTimeout(silence);
      silence = 0;
      line.onanswer(text);
    },
    open(values) {
      board.state.open(opened(values));
      board.changed();
    },
    values: () => JSON.stringify(board.state.values),
  };
}

Object.assign(window, { startBoard });
