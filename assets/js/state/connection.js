/** @import { Answer, FigureAnswer, FileAnswer, Frame, RemedyAnswer, Request } from "../wire" */
/** @import { Line } from "./line.js" */
import { Pace, Spacing } from "./pace.js";
import { Screen } from "./screen.js";

/** @typedef {Request & { id: number, refine: boolean, sentAt: number }} Asked */

/**
 * @typedef {object} Asker
 * @property {() => Request} request
 * @property {(answer: Answer, asked: Asked, isSuperseded: boolean) => void} show
 * @property {() => void} showOffline
 */

const REST_BEFORE_REFINING_MS = 70;
const RETRY_MS = 800;

/**
 * Null if there is nothing left to ask for.
 * @param {Frame} frame @param {Asked} asked
 */
function pauseBeforeRefining(frame, asked) {
  if (frame.progress === null && !frame.lacksExtras) return null;
  return asked.refine ? 0 : REST_BEFORE_REFINING_MS;
}

/**
 * Asks a server or a kernel for frames, always for the newest settings, and without waiting for the
 * last answer. While a frame is unfinished it asks again, and the other side works only while asked.
 */
export class Connection {
  /**
   * @param {() => Line} connect @param {Asker} asker
   * @param {number} depth The most requests in flight, where the other side cannot drop replaced ones.
   */
  constructor(connect, asker, depth = Infinity) {
    this.connect = connect;
    this.depth = depth;
    this.asker = asker;
    this.count = 0;
    this.timer = 0;
    /** Whether the settings have changed since the last request. */
    this.isBehind = false;
    /** The requests whose answers are still wanted, the oldest first. @type {Asked[]} */
    this.flights = [];
    /** @type {Line | null} */
    this.line = null;
    this.pace = new Pace();
    this.spacing = new Spacing();
    this.screen = new Screen();
    /** By id, who waits for a figure or a file. @type {Map<number, (answer: object) => void>} */
    this.errands = new Map();
  }

  /** The settings have changed, so a refinement in flight is no longer wanted. */
  ask() {
    this.isBehind = true;
    this.flights = this.flights.filter(({ refine }) => !refine);
    this.#catchUp();
  }

  /**
   * @param {string} name Of a panel.
   * @param {object} overlay What kmeot_ui/drawing/overlay.py reads.
   * @returns {Promise<FigureAnswer>}
   */
  figure(name, overlay) {
    return this.errand({ figure: name, ...overlay });
  }

  /**
   * About an interactive page.
   * @param {"estimate" | "record" | "cancel"} order
   * @param {object} wish What kmeot_ui/web/page_orders.py reads.
   */
  order(order, wish = {}) {
    return this.errand({ ...this.asker.request(), ...wish, order });
  }

  /**
   * @param {string} name Of an exported file.
   * @returns {Promise<FileAnswer>}
   */
  file(name) {
    return this.errand({ ...this.asker.request(), file: name });
  }

  /**
   * Has the visitor's files read again.
   * @param {string} action Of a remedy that a frame offered.
   * @returns {Promise<RemedyAnswer>}
   */
  remedy(action) {
    return this.errand({ ...this.asker.request(), remedy: action });
  }

  /** A request that is for no frame. @param {object} request @returns {Promise<any>} */
  errand(request) {
    return new Promise((resolve) => {
      if (this.line?.readyState !== WebSocket.OPEN) return resolve(NO_ANSWER);
      this.errands.set(++this.count, resolve);
      this.line.send(JSON.stringify({ ...request, id: this.count }));
    });
  }

  stop() {
    this.isBehind = false;
    this.flights = [];
    this.spacing.drop();
    clearTimeout(this.timer);
  }

  close() {
    this.stop();
    if (this.line) this.line.onclose = null;
    this.line?.close();
  }

  /** Asks for the newest settings as soon as the line can take it. */
  #catchUp() {
    clearTimeout(this.timer);
    const wait = this.pace.wait(this.flights, performance.now());
    // What a link means must be known before anything else is asked.
    if (wait === Infinity || this.flights.at(-1)?.link || this.flights.length >= this.depth) return;
    if (wait > 0) this.timer = setTimeout(() => this.#send({ refine: false }), wait);
    else this.#send({ refine: false });
  }

  /** @param {{ refine: boolean }} how */
  #send({ refine }) {
    this.isBehind = false;
    const asked = { ...this.asker.request(), refine, id: ++this.count, sentAt: performance.now() };
    this.flights.push(asked);
    this.line ??= this.#open();
    if (this.line.readyState === WebSocket.OPEN) this.line.send(JSON.stringify(asked));
  }

  #open() {
    const line = this.connect();
    line.onopen = () => {
      this.stop();
      this.ask();
    };
    line.onanswer = (text) => this.#receive(JSON.parse(text));
    line.onclose = () => this.#reconnect();
    return line;
  }

  /** An idle tab comes back too, unseen: the server keeps uploads for those that are connected. */
  #reconnect() {
    if (this.flights.length) this.asker.showOffline();
    this.stop();
    this.line = null;
    this.pace = new Pace();
    for (const resolve of this.errands.values()) resolve(NO_ANSWER);
    this.errands.clear();
    this.timer = setTimeout(() => (this.line ??= this.#open()), RETRY_MS);
  }

  /** @param {any} message */
  #receive(message) {
    this.errands.get(message.id)?.(message);
    this.errands.delete(message.id);
    const isFrame = "items" in message;
    if (isFrame) this.screen.take(message);
    const place = this.flights.findIndex(({ id }) => id === message.id);
    if (place < 0) return;
    const asked = this.flights[place];
    this.flights = this.flights.slice(place + 1); // The other side has dropped those before it.
    if (isFrame) this.pace.note(asked, message.milliseconds, performance.now());
    const isSuperseded = this.isBehind || this.flights.length > 0;
    // The next request leaves first, so that the server solves while the browser paints.
    if (this.isBehind && !asked.link) this.#catchUp();
    if (isFrame && isSuperseded) return this.spacing.offer(() => this.#show(message, asked, true));
    this.spacing.drop();
    this.#show(message, asked, isSuperseded);
  }

  /** @param {Answer} answer @param {Asked} asked @param {boolean} isSuperseded */
  #show(answer, asked, isSuperseded) {
    const frame = "items" in answer ? { ...answer, items: this.screen.handOver() } : null;
    this.asker.show(frame ?? answer, asked, isSuperseded);
    // Showing it may have brought a new request.
    if (!frame || this.isBehind || this.flights.length) return;
    const pause = pauseBeforeRefining(frame, asked);
    if (pause !== null) this.timer = setTimeout(() => this.#send({ refine: true }), pause);
  }
}

export const NO_ANSWER = { error: "No answer from the server. Try again." };
