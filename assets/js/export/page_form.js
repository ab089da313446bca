// Orders an interactive page: one file in which the controls that the visitor picks still work.
/** @import { Board } from "../board.js" */
/** @import { Estimate, OrderAnswer, Setting } from "../wire" */
import { nameOf } from "../controls/setting_words.js";
import { isSlider } from "../controls/sliders.js";
import { button, element, save, setHidden, setText } from "../dom.js";
import { MOVES, OWN } from "../state/page_state.js";
import { fileStem, megabytes, onceSeen, Task } from "./task.js";

const POLL_MS = 300;
// At first only this many of a choice's options are ticked, and the one on screen.
const FEW_OPTIONS = 3;
const IS_THIS_COMPUTER = /^(localhost|127\.|\[::1\])/;
const ABOUT =
  "One file that works in any browser, with no server and no network. Mail it, or put it on a " +
  "course page. It holds a picture for every value of the controls that you tick. The other " +
  "controls are left out, and their settings stay as they are now.";
const MOVES_HELP = "The clicks with which a student pairs the points or sets the prices.";
const UPLOAD_GONE = "What you uploaded is no longer on the server. Load it again.";

/** @param {number} seconds */
function duration(seconds) {
  if (seconds <= 1) return "a second";
  if (seconds > 90) return `${Math.round(seconds / 60)} minutes`;
  return `${seconds > 12 ? 5 * Math.round(seconds / 5) : Math.ceil(seconds)} seconds`;
}

/** @param {string} label @param {boolean} checked */
function tick(label, checked) {
  const box = Object.assign(element("input", { type: "checkbox" }), { checked });
  return { box, node: element("label", {}, box, label) };
}

/** One control to keep or not, with the options to keep if it is a choice. */
class Row {
  /** @param {Setting} setting @param {boolean} isKept @param {Board} board */
  constructor(setting, isKept, board) {
    this.name = setting.name;
    const { box, node } = tick(
      setting.name === MOVES ? "The moves by hand" : nameOf(setting),
      isKept,
    );
    this.box = box;
    this.stops = element("small");
    node.append(this.stops);
    const all = "options" in setting ? Object.entries(setting.options) : [];
    const [current, offered] = [board.choice(setting.name), board.frame?.offered[setting.name]];
    this.options = all
      .filter(
        ([value]) => value === current || (value !== OWN && (offered?.includes(value) ?? true)),
      )
      .map(([value, label], index) => ({
        value,
        ...tick(
          value === current ? `${label} (on screen now)` : label,
          value === current || index < FEW_OPTIONS,
        ),
      }));
    for (const option of this.options) option.box.disabled = option.value === current;
    this.list = element(
      "div",
      { class: "options", role: "group", "aria-label": nameOf(setting) },
      ...this.options.map((option) => option.node),
    );
    const help = element("p", { class: "help" }, "help" in setting ? setting.help : MOVES_HELP);
    this.node = element("div", {}, node, help, this.list);
  }

  get values() {
    return this.options.filter(({ box }) => box.checked).map(({ value }) => value);
  }

  /** @param {number | undefined} count The number of its stops. */
  show(count) {
    setHidden(this.list, !this.box.checked || !this.options.length);
    const isCounted = count && !this.options.length && count > 2;
    setText(
      this.stops,
      isCounted
        ? `${count.toLocaleString("en")} ${this.name === MOVES ? "positions" : "values"}`
        : "",
    );
  }
}

/**
 * At first a lesson keeps all its controls, and a page those that its view names. If the view names
 * none, the page keeps its first slider if that acts on every method, and else each method's first.
 * @param {Board} board
 */
function keptAtFirst({ page, layout, frame }) {
  const settings = layout.controlsInUse;
  if (page.lesson) return settings.map(({ name }) => name);
  if (frame?.worthKeeping.length) return frame.worthKeeping;
  const sliders = settings.filter(isSlider).map(({ name }) => name);
  const methods = Object.values(frame?.settingsOf ?? {});
  if (!methods.flat().includes(sliders[0])) return sliders.slice(0, 1);
  return methods.flatMap((names) => names.find((name) => sliders.includes(name)) ?? []);
}

/** @param {Board} board */
function rowsOf(board) {
  const kept = keptAtFirst(board);
  const rows = board.layout.controlsInUse.map(
    (setting) => new Row(setting, kept.includes(setting.name), board),
  );
  if (board.page.hasMoves) rows.unshift(new Row(board.state.setting(MOVES), !kept.length, board));
  return rows;
}

class PageForm {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.rows = rowsOf(board);
    this.isEstimating = this.isOutdated = false;
    const ticks = this.rows.map(({ node }) => node);
    const legend = element(
      "legend",
      {},
      ticks.length ? "The controls to keep" : "This view has no controls.",
    );
    this.controls = element("fieldset", { onchange: () => this.#estimate() }, legend, ...ticks);
    this.live = element("input", { type: "text", inputmode: "url", placeholder: "https://…" });
    if (!IS_THIS_COMPUTER.test(location.hostname))
      this.live.value = new URL(".", location.href).href;
    this.forecast = element("p", { class: "forecast", role: "status" });
    this.warning = element("p", { class: "kmeot-notice", hidden: "" });
    this.start = button("Make the page", () => this.task.run((signal) => this.#record(signal)), {
      class: "primary",
    });
    this.task = new Task([this.start]);
    const live = element(
      "label",
      { class: "address" },
      "The address of the full app, if the file is to link to it",
      this.live,
    );
    const parts = [element("p", {}, ABOUT), this.controls, live, this.forecast, this.warning];
    this.node = element("div", { class: "kmeot-form" }, ...parts, this.task.node);
    onceSeen(this.node, () => this.#estimate());
  }

  get #wish() {
    const kept = this.rows
      .filter(({ box }) => box.checked)
      .map(({ name, values }) => [name, values]);
    return {
      kept: Object.fromEntries(kept),
      lesson: this.board.page.lesson,
      live: this.live.value,
    };
  }

  /** One request at a time, and always for the newest ticks. */
  async #estimate() {
    this.#show(null, "Working out its size and how long it takes…");
    this.task.report("");
    this.isOutdated = true;
    if (this.isEstimating) return;
    this.isEstimating = true;
    let answer;
    while (this.isOutdated) {
      this.isOutdated = false;
      answer = await this.board.server.order("estimate", this.#wish);
    }
    this.isEstimating = false;
    const refusal = answer.uploadIsGone ? UPLOAD_GONE : answer.error;
    this.#show(refusal ? null : answer, refusal);
    this.forecast.classList.toggle("failure", Boolean(refusal));
  }

  /** @param {Estimate | null} estimate @param {string} otherwise */
  #show(estimate, otherwise) {
    for (const row of this.rows) row.show(estimate?.stops[row.name]);
    this.start.disabled = !estimate;
    this.forecast.classList.remove("failure");
    if (!estimate) return setText(this.forecast, otherwise);
    const { isLeast, bytes, seconds, holdsUpload } = estimate;
    const about = isLeast ? "at least" : "about";
    setText(
      this.forecast,
      `The file will be ${about} ${megabytes(bytes)}, and take ${about} ${duration(seconds)} to make.`,
    );
    const held =
      this.board.state.dataChoice?.upload === "photos"
        ? "small copies of your photographs"
        : "your data: the points that are drawn, their classes and the names of your columns";
    if (holdsUpload)
      setText(this.warning, `The file will hold ${held}. Anyone who gets it can see them.`);
    setHidden(this.warning, !holdsUpload);
  }

  /** @param {AbortSignal} signal */
  async #record(signal) {
    const [{ server }, wish] = [this.board, this.#wish];
    this.controls.disabled = true;
    this.task.report("Starting");
    try {
      for (;;) {
        /** @type {OrderAnswer | { uploadIsGone: true }} */
        const answer = await server.order("record", wish);
        signal.throwIfAborted();
        if ("uploadIsGone" in answer) throw new Error(UPLOAD_GONE);
        if ("error" in answer) throw new Error(answer.error);
        if ("page" in answer) return this.#save(answer.page);
        const { progress } = answer;
        if (progress === null)
          this.task.report("Waiting, since the server is making another page.");
        else this.task.report(`${Math.floor(100 * progress)}% solved`, progress);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    } finally {
      await server.order("cancel");
      this.controls.disabled = false;
    }
  }

  /** @param {string} html */
  #save(html) {
    const [name, file] = [`${fileStem(this.board)}.html`, new Blob([html], { type: "text/html" })];
    save(name, file);
    return `Saved as ${name}, at ${megabytes(file.size)}.`;
  }
}

/** @param {Board} board */
export const pageForm = (board) => new PageForm(board).node;
