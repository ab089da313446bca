// The one document that says what the data is and what the visitor set. The tab owns it: the
// address is written from it, and the server is told it with every request.
/** @import { Receipt, Values } from "../wire" */

/**
 * @typedef {object} EditList
 * @property {string[]} steps
 * @property {Values} madeOn The settings that drew the points which the steps name.
 * @property {string | null} sample How many rows of the files there were, once that is known.
 * @property {number} [preset] How many of the steps a lesson starts from.
 */

/**
 * What a link fixed. It holds until the data changes.
 * @typedef {object} Pins
 * @property {string} basis
 * @property {Values} defaults The numbers of the settings that followed the data.
 * @property {string} axes
 * @property {string} [sides]
 * @property {string} [limits]
 */

/**
 * What belongs to one data set, or to one upload.
 * @typedef {object} DataRecord
 * @property {Values} values
 * @property {EditList | null} edits
 * @property {EditList[]} setAside Earlier edits, which Undo brings back.
 * @property {Pins | null} pins
 */

/**
 * @typedef {object} Contents
 * @property {Values} shared The settings without units that the visitor set, for all pages.
 * @property {Record<string, DataRecord>} byData
 * @property {Record<string, Receipt>} uploads By kind: "files" or "photos".
 * @property {Receipt} [earlier] An edited upload that another replaced. Undo brings it back.
 * @property {Record<string, string>} awaited The fingerprints of uploads that settings wait for.
 * @property {string} address The last that was written from this document.
 * @property {string} outcome The last dialog whose outcome was taken.
 * @property {string} [theme] The one that an address chose.
 */

const KEY = "kmeot-2";
// A drag changes the document in every frame, and storing it takes a tenth of one.
const SAVE_EVERY_MS = 300;

/** @returns {Contents} */
export const blank = () => ({
  shared: {},
  byData: {},
  uploads: {},
  awaited: {},
  address: "",
  outcome: "",
});

export class StateDocument {
  /** @param {Contents} contents @param {Storage | null} storage */
  constructor(contents, storage) {
    this.contents = contents;
    this.storage = storage;
    this.timer = 0;
    if (storage) addEventListener("pagehide", () => this.#store());
  }

  save() {
    this.timer ||= setTimeout(() => this.#store(), SAVE_EVERY_MS);
  }

  #store() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.storage?.setItem(KEY, JSON.stringify(this.contents));
  }

  /** For a lesson, which has settings of its own but may show the visitor's uploads. */
  scratchCopy() {
    return new StateDocument({ ...blank(), uploads: { ...this.contents.uploads } }, null);
  }
}

/** @type {StateDocument | undefined} */
let ofThisTab;

/**
 * It outlives a reload, unless the browser keeps nothing for this site.
 * @param {{ isSlide: boolean }} where The slides of one tab must not share their settings.
 */
export function tabDocument({ isSlide }) {
  if (!ofThisTab) {
    const storage = isSlide ? null : permittedStorage();
    ofThisTab = new StateDocument(JSON.parse(storage?.getItem(KEY) ?? "null") ?? blank(), storage);
  }
  return ofThisTab;
}

export function permittedStorage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
