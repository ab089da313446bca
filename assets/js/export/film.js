// Takes a board through Play or along a slider, and has the server make a film of its figures.
/** @import { Board } from "../board.js" */
/** @import { NumberSetting, Scaled } from "../wire" */
import { nameOf } from "../controls/setting_words.js";
import { valuesAlong } from "../controls/sliders.js";
import { brief } from "../controls/numerals.js";
import { element } from "../dom.js";
import { bar } from "../panels/tables.js";
import { NO_ANSWER } from "../state/connection.js";
import { openSocket } from "../state/line.js";
import { aspectOf, finished, pngFile, StageCopy } from "./stage_copy.js";

const PICTURES = 51;
const REST_SECONDS = 0.8;

/**
 * @typedef {object} Script
 * @property {number} rate In pictures a second.
 * @property {(() => string)[]} shots Each sets the board up, and returns its heading.
 * @property {[string, string]} ends What stands at the two ends of its bar.
 * @property {() => void} restore Leaves the board as it was found.
 */

/** @param {Board} board @returns {Script} */
export function playScript({ tools }) {
  const before = tools.pointer.flow ? tools.time : null;
  const shots = Array.from({ length: PICTURES }, (_, index) => () => {
    // At 0 itself the picture has no parcels.
    tools.holdAt(Math.max(index / (PICTURES - 1), Number.EPSILON));
    return "The mass on its way";
  });
  const restore = () => (before === null ? tools.stop() : tools.holdAt(before));
  return { rate: 15, shots, ends: ["source", "target"], restore };
}

/** @param {NumberSetting | Scaled} setting @param {Board} board @returns {Script} */
export function sweepScript(setting, board) {
  const before = structuredClone(board.state.contents);
  const values = valuesAlong(setting, PICTURES, board).filter((value) => value !== null);
  const shots = values.map((value) => () => {
    board.tools.isFilming = true;
    board.set({ [setting.name]: value });
    return `${nameOf(setting)} = ${brief(value)}`;
  });
  const restore = () => {
    Object.assign(board.state.contents, before);
    board.set({});
    board.tools.isFilming = false;
  };
  return {
    rate: Math.min(10, Math.ceil(shots.length / 5)),
    shots,
    ends: [brief(values[0]), brief(values[values.length - 1])],
    restore,
  };
}

/** @param {string} words @param {number} share How far the film has come. @param {string[]} ends */
function heading(words, share, [first, last]) {
  const track = bar({ kind: "Bar", pieces: [["accent", share]], mark: null });
  return element(
    "div",
    { class: "film-heading" },
    element("b", {}, words),
    element("small", {}, first),
    track,
    element("small", {}, last),
  );
}

/** Talks to kmeot_ui/web/film_socket.py. */
class Encoder {
  /** @param {Board} board @param {AbortSignal} signal */
  constructor(board, signal) {
    const socket = openSocket(board.page.film);
    this.socket = socket;
    /** The film, or why there is none. @type {Promise<Blob | string>} */
    this.outcome = new Promise((resolve) => {
      socket.onmessage = ({ data }) => resolve(data);
      socket.onclose = () => resolve(NO_ANSWER.error);
    });
    this.opening = Promise.race([
      new Promise((resolve) => (socket.onopen = resolve)),
      this.outcome,
    ]);
    signal.addEventListener("abort", () => socket.close());
  }

  /** @param {Blob | string} message */
  async send(message) {
    await this.opening;
    if (this.socket.readyState !== WebSocket.OPEN) throw new Error(String(await this.outcome));
    this.socket.send(message);
  }

  async finish() {
    await this.send("end");
    const outcome = await this.outcome;
    if (typeof outcome === "string") throw new Error(outcome);
    return outcome;
  }
}

/**
 * Returns the film's file. Each of its pictures waits until the solve is finished.
 * @param {Board} board @param {Script} script @param {{ kind: string, width: number, part: string }} format
 * @param {(words: string, share?: number) => void} report @param {AbortSignal} signal
 */
export async function film(
  board,
  { rate, shots, ends, restore },
  { kind, width, part },
  report,
  signal,
) {
  const [copy, encoder] = [new StageCopy(board, width, part), new Encoder(board, signal)];
  let height = 0;
  try {
    await encoder.send(JSON.stringify({ kind, rate }));
    for (const [index, shot] of shots.entries()) {
      report(`Picture ${index + 1} of ${shots.length}`, index / shots.length);
      const words = shot();
      await finished(board, signal);
      const svg = await copy.drawn(heading(words, index / (shots.length - 1), ends));
      height ||= 2 * Math.round((width * aspectOf(svg)) / 2);
      const picture = await pngFile(svg, width, height);
      const isAnEnd = index === 0 || index === shots.length - 1;
      for (let held = 0; held < (isAnEnd ? REST_SECONDS * rate : 1); held++)
        await encoder.send(picture);
    }
    report("Putting the pictures together");
    return await encoder.finish();
  } finally {
    restore();
    copy.close();
    encoder.socket.close();
  }
}
