// One page's view of the document: what its settings are, and every way in which they change.
/** @import { BoardData, Opened, Receipt, Setting, Value, Values } from "../wire" */
/** @import { DataRecord, StateDocument } from "./document.js" */
import * as history from "./edit_history.js";

export const OWN = "own";
// The setting that holds the moves of a page that is played by hand.
export const MOVES = "edits";
// Stands for the fingerprint where a link does not give one.
const ANY_UPLOAD = "any";

/** @param {Setting} setting */
const staysWithData = (setting) =>
  setting.kind === "Scaled" || (setting.kind === "Number" && setting.stays_with_data);

export class PageState {
  /** @param {StateDocument} stateDocument @param {BoardData} page */
  constructor(stateDocument, page) {
    this.document = stateDocument;
    this.contents = stateDocument.contents;
    this.defaults = page.defaults;
    this.isLesson = Boolean(page.lesson);
    this.settings = new Map(page.settings.map((setting) => [setting.name, setting]));
    this.dataChoice = page.settings.find((setting) => setting.kind === "DataChoice");
    /** How many rows of the visitor's files are on screen. @type {string | null} */
    this.sample = null;
    /** Every setting as the server is to take it. Null follows the data. @type {Values} */
    this.values = {};
    this.#update();
  }

  /** @param {string} name */
  setting(name) {
    const setting = this.settings.get(name);
    if (!setting) throw new ReferenceError(`The page has no setting ${name}.`);
    return setting;
  }

  get tickets() {
    const receipts = Object.values(this.contents.uploads);
    const tickets = Object.fromEntries(receipts.map(({ upload, ticket }) => [upload, ticket]));
    // The server keeps an upload for as long as a tab names it.
    const { earlier } = this.contents;
    return earlier ? { ...tickets, earlier: earlier.ticket } : tickets;
  }

  /** All that decides which points are on screen, before any edit. */
  get points() {
    const shaping = this.#shaping(this.values).filter((name) => name !== "cost");
    const drawn = [...shaping, "x_column", "y_column"].map((name) => this.values[name]);
    const upload = this.#data === OWN && this.contents.uploads[this.dataChoice?.upload ?? ""];
    return JSON.stringify([this.#data, upload, drawn]);
  }

  get hasUpload() {
    return this.dataChoice !== undefined && this.dataChoice.upload in this.contents.uploads;
  }

  /** Whether the visitor chose data on another page that this one does not offer. */
  get lacksChosenData() {
    const chosen = this.dataChoice && this.contents.shared[this.dataChoice.name];
    return chosen !== undefined && chosen !== this.#data;
  }

  /** @param {string} name Of a setting with units. */
  isSet(name) {
    return name in this.#record.values;
  }

  /** @param {Values} changes A null goes back to its default. */
  set(changes) {
    // The data comes first, since it says where values with units belong.
    const choice = this.dataChoice?.name;
    if (choice && choice in changes) this.#put(choice, changes[choice]);
    for (const [name, value] of Object.entries(changes)) this.#put(name, value);
    this.#update();
  }

  /**
   * Holds a sweep's axes where they are, which would otherwise follow the data.
   * @param {string} axes
   */
  pinAxes(axes) {
    const record = this.#record;
    record.pins = { defaults: {}, ...record.pins, basis: this.#basis(this.values, record), axes };
    this.#update();
  }

  /** The visitor's upload stays in use, and Undo brings their edits back. */
  reset() {
    const usesUpload = this.#data === OWN;
    this.#clear(this.#record);
    for (const setting of this.settings.values()) {
      if (!(usesUpload && setting === this.dataChoice)) this.#put(setting.name, null);
    }
    this.#clear(this.#record);
    this.#update();
  }

  get steps() {
    return history.currentSteps(this.#record, this.sample);
  }

  /** @param {string[]} steps */
  edit(steps) {
    this.#editOn(this.#record, steps, this.values, this.sample);
    this.#update();
  }

  /**
   * Pages differ in their default size, so an edit also sets what drew its points.
   * @param {DataRecord} record @param {string[]} steps @param {Values} values
   * @param {string | null} sample
   */
  #editOn(record, steps, values, sample) {
    const drawnBy = this.#drawnBy(values);
    for (const [name, value] of Object.entries(drawnBy)) this.#put(name, value);
    history.replaceSteps(record, steps, drawnBy, sample);
  }

  /** Undo does not reach into the steps that a lesson starts from. */
  get #hasOwnSteps() {
    return this.steps.length > (this.#record.edits?.preset ?? 0);
  }

  get canUndo() {
    return this.#hasOwnSteps || this.#record.setAside.length > 0 || Boolean(this.#earlier);
  }

  get #earlier() {
    const { earlier } = this.contents;
    return this.#data === OWN && earlier?.upload === this.dataChoice?.upload ? earlier : undefined;
  }

  undo() {
    const earlier = this.#earlier;
    if (this.#hasOwnSteps) this.edit(this.steps.slice(0, -1));
    else if (earlier) this.#use(earlier);
    else this.set(history.bringBack(this.#record));
  }

  /** The letter of a step that holds a whole position, on a page that has such steps. */
  get #positionLetter() {
    const setting = this.settings.get(MOVES);
    return setting?.kind === "Edits" && setting.position;
  }

  /** The steps that the server needs: those from the last position on. @param {string[]} steps */
  toSend(steps) {
    const letter = this.#positionLetter;
    const last = letter ? steps.findLastIndex((step) => step.startsWith(letter)) : 0;
    return steps.slice(Math.max(last, 0));
  }

  /**
   * Where the server has summed up the steps as one position, that stands in for the last of them.
   * @param {string | undefined} edits As a frame's link has them.
   */
  takePosition(edits) {
    if (edits && this.#positionLetter) this.edit([...this.steps.slice(0, -1), edits]);
  }

  /**
   * Returns whether other edits apply to this sample than were sent.
   * @param {string | null} sample
   */
  takeSample(sample) {
    const [sent, { edits }] = [this.values.edits, this.#record];
    if (sample === this.sample && (!edits || edits.sample !== null || sample === null))
      return false;
    this.sample = sample;
    if (edits) edits.sample ??= sample;
    this.#update();
    return this.values.edits !== sent;
  }

  /**
   * Replaces all of this page's settings, and returns notices for the visitor.
   * @param {Opened} opened
   */
  open({ values: given, notices, upload }) {
    const values = { ...this.defaults, ...given };
    // What equals this page's default is left unset, so that other pages keep their own.
    const ifChosen = (/** @type {string} */ name) =>
      values[name] === this.defaults[name] ? null : values[name];
    for (const setting of this.settings.values()) {
      if (!staysWithData(setting)) this.#put(setting.name, ifChosen(setting.name));
    }
    const choice = this.dataChoice;
    const inUse = choice && this.contents.uploads[choice.upload]?.fingerprint;
    const fingerprint = upload || inUse || ANY_UPLOAD;
    const data = choice ? String(values[choice.name]) : "";
    this.#fill(this.#recordOf(data, fingerprint), values, ifChosen);
    const isMissing = choice && data === OWN && fingerprint !== inUse;
    if (isMissing) this.#await(fingerprint);
    this.#update();
    if (!isMissing) return notices;
    return [
      ...notices,
      `The sender used their own ${choice.upload}, which a link cannot carry, so you see example ` +
        `data. To see their picture, load the same ${choice.upload} with the button ` +
        `“${this.#uploadButton}”.`,
    ];
  }

  /**
   * Shows a new upload, and returns notices for the visitor.
   * @param {Receipt} receipt
   */
  receive(receipt) {
    const { uploads, awaited, byData } = this.contents;
    const [wanted, before] = [awaited[receipt.upload], uploads[receipt.upload]];
    delete awaited[receipt.upload];
    if (wanted === ANY_UPLOAD) {
      byData[this.#keyOf(OWN, receipt.fingerprint)] = this.#recordOf(OWN, ANY_UPLOAD);
      delete byData[this.#keyOf(OWN, ANY_UPLOAD)];
    }
    const isOther = before && before.fingerprint !== receipt.fingerprint;
    const leavesEdits = isOther && this.#recordOf(OWN, before.fingerprint).edits;
    this.#use(receipt);
    if (leavesEdits) {
      this.contents.earlier = before;
      return ["Your edits belong to the points as they were before. Undo brings both back."];
    }
    if ([undefined, ANY_UPLOAD, receipt.fingerprint].includes(wanted)) return [];
    return [
      `These ${receipt.upload} differ from those that the settings were made on, or were read in ` +
        "another way. So the settings with units follow the new data, and no edits apply.",
    ];
  }

  /** @param {Receipt} receipt */
  #use(receipt) {
    this.contents.uploads[receipt.upload] = receipt;
    if (this.contents.earlier?.fingerprint === receipt.fingerprint) delete this.contents.earlier;
    this.sample = null;
    if (this.dataChoice) this.set({ [this.dataChoice.name]: OWN });
  }

  /** The server no longer has the upload. Its settings wait for it. Returns a notice. */
  loseUpload() {
    const kind = this.dataChoice?.upload ?? "";
    this.#await(this.contents.uploads[kind]?.fingerprint ?? ANY_UPLOAD);
    delete this.contents.uploads[kind];
    this.#update();
    return (
      `Your ${kind} are no longer on the server, so you see example data. Load them again with ` +
      `“${this.#uploadButton}”, and your settings come back with them.`
    );
  }

  get #uploadButton() {
    return this.dataChoice?.upload === "photos" ? "Your photos" : "Your data";
  }

  /** @param {string} fingerprint */
  #await(fingerprint) {
    if (!this.dataChoice) return;
    this.contents.awaited[this.dataChoice.upload] = fingerprint;
    this.#put(this.dataChoice.name, this.dataChoice.stand_in);
  }

  /** @param {string} name @param {Value} value */
  #put(name, value) {
    const setting = this.setting(name);
    if (setting.kind === "Edits" || setting.kind === "Pin") return;
    const home = staysWithData(setting) ? this.#record.values : this.contents.shared;
    if (value === null) delete home[name];
    else home[name] = value;
    for (const other of this.settings.values()) {
      if (other.kind === "Scaled" && [other.name, ...other.needs].includes(name))
        delete this.#record.pins?.defaults[other.name];
    }
  }

  /**
   * Only the server can tell that a value does not suit the points.
   * @param {string} name
   */
  reject(name) {
    const { kind } = this.setting(name);
    if (kind === "Edits") this.#record.edits = null;
    if (kind === "Pin") this.#record.pins = null;
    this.set({ [name]: null });
  }

  /** @param {DataRecord} record */
  #clear(record) {
    for (const name of this.settings.keys()) delete record.values[name];
    if (this.settings.has("edits")) history.setAside(record);
    record.pins = null;
  }

  /** @param {DataRecord} record @param {Values} values @param {(name: string) => Value} ifChosen */
  #fill(record, values, ifChosen) {
    if (record.edits?.steps.join("*") === values.edits) record.edits = null;
    this.#clear(record);
    const following = String(values.follow ?? "").split(",");
    /** @type {Values} */
    const defaults = {};
    for (const setting of [...this.settings.values()].filter(staysWithData)) {
      const [{ name }, value] = [setting, ifChosen(setting.name)];
      if (value === null) continue;
      if (setting.kind !== "Scaled" || !following.includes(name)) record.values[name] = value;
      else if (!setting.follows) defaults[name] = value;
    }
    const steps = history.stepsOf(String(values.edits ?? ""));
    if (steps.length) this.#editOn(record, steps, values, null);
    if (record.edits && this.isLesson) record.edits.preset = steps.length;
    const [axes, sides, limits] = ["axes", "sides", "limits"].map((pin) =>
      String(values[pin] ?? ""),
    );
    record.pins = { basis: this.#basis(values, record), defaults, axes, sides, limits };
  }

  /** The chosen data, or this page's default if it does not offer that. */
  get #data() {
    if (!this.dataChoice) return "";
    const chosen = String(this.contents.shared[this.dataChoice.name]);
    return chosen in this.dataChoice.options ? chosen : String(this.defaults[this.dataChoice.name]);
  }

  get #record() {
    const receipt = this.dataChoice && this.contents.uploads[this.dataChoice.upload];
    return this.#recordOf(this.#data, receipt?.fingerprint ?? ANY_UPLOAD);
  }

  /** @param {string} data @param {string} fingerprint */
  #keyOf(data, fingerprint) {
    return `${this.dataChoice?.name} ${data === OWN ? `${OWN} ${fingerprint}` : data}`;
  }

  /** @param {string} data @param {string} fingerprint */
  #recordOf(data, fingerprint) {
    const empty = { values: {}, edits: null, setAside: [], pins: null };
    return (this.contents.byData[this.#keyOf(data, fingerprint)] ??= empty);
  }

  /** @param {Values} values */
  #shaping(values) {
    return this.dataChoice?.shaped_by[String(values[this.dataChoice.name])] ?? [];
  }

  /** The settings of which another value would draw other points. @param {Values} values */
  #drawnBy(values) {
    const settings = this.#shaping(values).map((name) => this.setting(name));
    const redrawing = settings.filter((setting) => setting.kind === "Number" && setting.redraws);
    return Object.fromEntries(redrawing.map(({ name }) => [name, values[name]]));
  }

  /** All that the defaults depend on. @param {Values} values @param {DataRecord} record */
  #basis(values, record) {
    return JSON.stringify([this.#shaping(values).map((name) => values[name]), record.edits?.steps]);
  }

  /** Drops what no longer fits the data, and works out `values`. Every change ends here. */
  #update() {
    const [record, values] = [this.#record, { ...this.defaults }];
    for (const setting of this.settings.values()) {
      const home = staysWithData(setting) ? record.values : this.contents.shared;
      values[setting.name] = home[setting.name] ?? values[setting.name];
    }
    if (this.dataChoice) values[this.dataChoice.name] = this.#data;
    history.setAsideIfRedrawn(record, this.#drawnBy(values));
    if (record.pins?.basis !== this.#basis(values, record)) record.pins = null;
    const pinned = Object.entries(record.pins?.defaults ?? {}).filter(([name]) => name in values);
    const derived = {
      ...Object.fromEntries(pinned),
      follow: pinned.map(([name]) => name).join(),
      axes: record.pins?.axes ?? "",
      sides: record.pins?.sides ?? "",
      limits: record.pins?.limits ?? "",
      edits: this.toSend(this.steps).join("*"),
    };
    for (const [name, value] of Object.entries(derived)) if (name in values) values[name] = value;
    this.values = values;
    this.document.save();
  }
}
