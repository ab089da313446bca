// A board's second source of frames: those that were solved beforehand.
/** @import { Board } from "../board.js" */
/** @import { Chapter, Frame, Numbers, Recorded, Value, Values } from "../wire" */
/** @import { Pack } from "./pack.js" */
import { blank, StateDocument } from "../state/document.js";
import { MOVES } from "../state/page_state.js";

// The name of the table for everything in a frame other than its items.
const ABOUT = "";
const FINISHED = {
  visitor: "",
  stale: [],
  progress: null,
  lacksExtras: false,
  files: null,
  proposal: null,
  editable: false,
  live: true,
  sample: null,
};

/** @param {Numbers} table @param {number[]} places An index along each axis. */
function lookUp(table, places) {
  return table[
    table.shape.reduce((index, size, axis) => index * size + (size > 1 ? places[axis] : 0), 0)
  ];
}

/** The position that the steps lead to, or -1. @param {Chapter} chapter @param {string[]} steps */
function positionAfter({ moves }, steps) {
  let position = 0;
  for (const step of steps) {
    const column = moves?.steps.indexOf(step) ?? -1;
    if (!moves || column < 0 || position < 0) return -1;
    position = moves.leadsTo[position * moves.steps.length + column];
  }
  return position;
}

export class Recording {
  /** @type {Board | null} */
  #board = null;

  /** @param {Pack} pack @param {(frame: Frame) => void} onframe */
  constructor(pack, onframe) {
    this.pack = pack;
    this.onframe = onframe;
    /** @type {Recorded} */
    const { board, chapters } = pack.piece(0);
    this.chapters = chapters;
    this.dataChoice = board.settings.find((setting) => setting.kind === "DataChoice");
    this.document = new StateDocument(blank(), null);
    // Uploaded data is in the frames already.
    const upload = this.dataChoice?.upload;
    if (upload)
      this.document.contents.uploads[upload] = {
        kind: "Receipt",
        upload,
        ticket: "",
        fingerprint: "recorded",
      };
    /** By panel, the piece on screen. @type {Record<string, number>} */
    this.held = {};
    this.isDue = false;
  }

  /** @param {Board} board */
  playTo(board) {
    this.#board = board;
    return this;
  }

  get board() {
    if (!this.#board) throw new TypeError("The recording has no board yet.");
    return this.#board;
  }

  /** The names of the settings that can change on this data and in this view. */
  get controls() {
    const { chosen, axes } = this.#chapter();
    return [...Object.keys(chosen), ...axes.map(({ name }) => name)];
  }

  /** The chapter after these changes, or the one on screen if none fits. @param {Values} changes */
  #chapter(changes = {}) {
    const find = (/** @type {Values} */ values) =>
      this.chapters.find(({ chosen }) =>
        Object.entries(chosen).every(([name, option]) => values[name] === option),
      );
    const { values } = this.board.state;
    return find({ ...values, ...changes }) ?? find(values) ?? this.chapters[0];
  }

  /** @param {Chapter} chapter */
  #hasOtherData({ chosen }) {
    const name = this.dataChoice?.name ?? "";
    return chosen[name] !== this.#chapter().chosen[name];
  }

  /** A slider's stops, in rising order. @param {string} name */
  numbers(name, chapter = this.#chapter()) {
    const stops = chapter.axes.find((axis) => axis.name === name)?.stops ?? [];
    return stops.filter((stop) => typeof stop === "number");
  }

  /** The index of the stop that is nearest to a value, on the slider's own scale. @param {string} name @param {number} value */
  nearestPlace(name, value, chapter = this.#chapter()) {
    const setting = this.board.state.setting(name);
    const isLinear = setting.kind === "Number" && setting.step !== null;
    const along = (/** @type {number} */ each) =>
      isLinear ? each : Math.log(each || Number.MIN_VALUE);
    const distances = this.numbers(name, chapter).map((stop) =>
      Math.abs(along(stop) - along(value)),
    );
    return distances.indexOf(Math.min(...distances));
  }

  /** The recorded values nearest to these, or null if one cannot change. @param {Values} wanted */
  nearest(wanted) {
    const { values } = this.board.state;
    const chapter = this.#chapter(wanted);
    // A slider that two views share can have other stops in each.
    const isOtherView = chapter !== this.#chapter() && !this.#hasOtherData(chapter);
    const carried = (isOtherView ? chapter.axes : []).map(({ name }) => [name, values[name]]);
    const changes = { ...Object.fromEntries(carried), ...wanted };
    const found = Object.entries(changes).map(([name, value]) => [
      name,
      this.#stopFor(name, value, chapter) ??
        (value === values[name] || value === null ? value : undefined),
    ]);
    return found.some(([, stop]) => stop === undefined) ? null : Object.fromEntries(found);
  }

  /** @param {string} name @param {Value} value @param {Chapter} chapter @returns {Value | undefined} */
  #stopFor(name, value, chapter) {
    if (name in chapter.chosen) return value === chapter.chosen[name] ? value : undefined;
    if (typeof value === "number")
      return this.numbers(name, chapter)[this.nearestPlace(name, value, chapter)];
    return chapter.axes.find((axis) => axis.name === name)?.stops.find((stop) => stop === value);
  }

  /** @param {string} step */
  hasMove(step) {
    return positionAfter(this.#chapter(), [...this.board.state.steps, step]) >= 0;
  }

  /** Several changes in one go cost one frame. */
  ask() {
    if (!this.isDue) queueMicrotask(() => this.#answer());
    this.isDue = true;
  }

  /** A recording has no work to stop. */
  stop() {}

  close() {}

  #answer() {
    this.isDue = false;
    const asked = { ...this.board.request(), id: 0, refine: false, sentAt: 0 };
    if (asked.link) return this.board.show({ opened: this.#opened(asked.link) }, asked, false);
    const frame = this.#frame(asked.values);
    this.board.show(frame, asked, false);
    this.onframe(frame);
  }

  /** An address can name any stop. A setting with a bad value stays as it is. @param {Record<string, string>} query */
  #opened(query) {
    const chapter = this.#chapter(query);
    const values = { ...this.board.state.values, ...chapter.chosen };
    if (this.#hasOtherData(chapter)) {
      for (const setting of this.board.state.settings.values())
        if (setting.kind === "Scaled") values[setting.name] = null;
    }
    for (const { name, stops } of chapter.axes.filter(({ name }) => name in query)) {
      const [named, number] = [
        stops.find((stop) => spelled(stop) === query[name]),
        parseFloat(query[name]),
      ];
      const stop =
        named === undefined && number >= 0 ? this.#stopFor(name, number, chapter) : named;
      if (stop !== undefined) values[name] = stop;
    }
    return { kind: /** @type {const} */ ("Opened"), values, notices: [], upload: "" };
  }

  /** @param {Values} values @returns {Frame} */
  #frame(values) {
    const chapter = this.#chapter(values);
    const places = chapter.axes.map(({ name, stops }) =>
      name === MOVES
        ? positionAfter(chapter, this.board.state.steps)
        : stops.indexOf(this.#stopFor(name, values[name], chapter) ?? null),
    );
    /** @type {Frame["items"]} */
    const items = {};
    for (const [name, table] of Object.entries(chapter.tables)) {
      const version = lookUp(table, places);
      if (name === ABOUT || !version || version === this.held[name]) continue;
      this.held[name] = version;
      items[name] = this.pack.piece(version);
    }
    const linked = this.controls.filter((name) => name !== MOVES);
    const link = Object.fromEntries(linked.map((name) => [name, spelled(values[name])]));
    return { ...FINISHED, ...this.pack.piece(lookUp(chapter.tables[ABOUT], places)), items, link };
  }
}

/** Spells a value as the app's own links do. @param {Value} value */
const spelled = (value) => String(value ?? "auto");
