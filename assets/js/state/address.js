/** @import { StateDocument } from "./document.js" */

// Browsers refuse more than about three address changes a second, and each costs a drag a frame.
const DELAY_MS = 350;

/** @param {string} name */
export const parameter = (name) => new URLSearchParams(location.search).get(name);

/** Keeps the address bar holding a link to what is on screen. */
export class Address {
  /** @param {StateDocument} stateDocument */
  constructor(stateDocument) {
    this.document = stateDocument;
    /** Null for a page that another one holds as text, which has no address of its own. */
    this.path = /^(https?|file):$/.test(location.protocol) ? location.pathname : null;
    /** The newest link, while it has to wait. @type {Record<string, string> | null} */
    this.waiting = null;
    this.timer = 0;
  }

  /**
   * The query of a link that brought the visitor here. After a reload there is none, since the
   * address then only repeats part of the document.
   * @param {Iterable<string>} names Of the page's settings.
   */
  arrivingLink(names) {
    const query = new URLSearchParams(location.search);
    const hasSettings = [...names, "controls", "focus"].some((name) => query.has(name));
    if (!hasSettings || location.href === this.document.contents.address) return null;
    return Object.fromEntries(query);
  }

  /** @param {Record<string, string>} link */
  write(link) {
    this.waiting = this.timer ? link : null;
    if (this.waiting || location.pathname !== this.path) return;
    const url = new URL(location.href);
    if (!("upload" in link)) url.searchParams.delete("upload");
    for (const [name, value] of Object.entries(link)) url.searchParams.set(name, value);
    if (url.href !== location.href) {
      history.replaceState(history.state, "", url);
      this.hold();
    }
    if (url.href !== this.document.contents.address) {
      this.document.contents.address = url.href;
      this.document.save();
    }
  }

  /**
   * For the parameters that are no settings, such as `present`.
   * @param {Record<string, string | null>} parameters Null removes one.
   */
  setParameters(parameters) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(parameters)) {
      if (value === null) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    if (url.href === location.href || location.pathname !== this.path) return;
    if (this.document.contents.address === location.href) this.document.contents.address = url.href;
    this.document.save();
    history.replaceState(history.state, "", url);
  }

  /** Puts off the next change of the address. */
  hold() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = 0;
      if (this.waiting) this.write(this.waiting);
    }, DELAY_MS);
  }

  /** A drag that has changed the address once does not change it again until it pauses. */
  holdDuringDrag() {
    if (this.timer) this.hold();
  }

  close() {
    clearTimeout(this.timer);
  }
}
