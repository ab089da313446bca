// The script of a recorded page or lesson, which does for the board what Streamlit does live.
/** @import { Frame, Recorded } from "../wire" */
import { Board } from "../board.js";
import { settingsInWords } from "../controls/setting_words.js";
import { mount as mountQuiz } from "../course/quiz.js";
import { mount as mountSteps } from "../course/steps.js";
import { button, element, setHidden, setText } from "../dom.js";
import { figureForm } from "../export/figure_form.js";
import { Pack, unzipped } from "./pack.js";
import { Recording } from "./recording.js";
import { startThemeButton } from "./theme_button.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Starts the page's own copy of Plotly, if it has charts. */
async function startPlotly() {
  const code = await unzipped("plotly")?.text();
  if (code) document.head.append(element("script", {}, code));
}

/** @param {Board} board */
function openFigureForm(board) {
  const close = element(
    "div",
    { class: "actions" },
    button("Close", () => dialog.close()),
  );
  const attributes = { onclose: () => dialog.remove(), "aria-label": "Save a figure" };
  const dialog = element("dialog", attributes, close, figureForm(board));
  board.root.append(dialog);
  dialog.showModal();
}

/** The link to the app opens what is on screen. @param {Frame} frame */
function followInLiveLink({ link }) {
  const live = document.getElementById("live");
  if (!(live instanceof HTMLAnchorElement)) return;
  const url = new URL(live.href);
  for (const [name, value] of Object.entries(link)) url.searchParams.set(name, value);
  live.href = url.href;
}

async function start() {
  const [pack] = await Promise.all([Pack.read(), startPlotly()]);
  /** @type {Recorded} */
  const { board: page, steps, quiz } = pack.piece(0);
  const list = element("p");
  const summary = element("summary", {}, "The settings that are fixed");
  const fixed = element("details", { class: "held-fixed" }, summary, list);
  const recording = new Recording(pack, (frame) => {
    if (page.lesson) return;
    followInLiveLink(frame);
    const said = settingsInWords(board, recording.controls);
    setText(list, said.join(" · "));
    setHidden(fixed, !said.length);
  });
  const component = {
    data: { ...page, frames: "", film: "", plotly: "", outcome: null },
    parentElement: byId("board"),
    setStateValue: () => openFigureForm(board),
  };
  /** @type {Board} */
  const board = new Board(component, recording);
  if (!page.lesson)
    board.root.querySelector(".rail:not(:empty), .foot > :last-child")?.append(fixed);
  if (steps) mountSteps({ data: steps, parentElement: byId("steps") });
  if (quiz) mountQuiz({ data: quiz, parentElement: byId("quiz") });
}

startThemeButton();
start().catch((error) => {
  setHidden(byId("cannot-run"), false);
  throw error;
});
