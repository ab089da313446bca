// Lets the keyboard do on a picture all that a pointer can, by sending it a pointer's events.
/** @import { Pair, Scene } from "../wire" */
/** @import { Picture } from "./picture.js" */
/** @import { View } from "./view.js" */
import { element } from "../dom.js";
import { pixelOf } from "./view.js";

/** @type {Record<string, Pair>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_PIXELS = 6;

/** The places that answer to a pointer: points, and cells that load a value. @param {Scene} scene @param {View} view */
function stopsOf(scene, view) {
  return scene.layers.flatMap(
    /** @returns {Pair[]} */ (layer) => {
      if (layer.kind === "Points" && (layer.side || layer.notes.length))
        return Array.from({ length: layer.xy.shape[0] }, (_, i) => pixelOf(view, layer.xy, i));
      if (layer.kind !== "Hotspot") return [];
      const [left, right, bottom, top] = layer.extent;
      return [[view.x((left + right) / 2), view.y((bottom + top) / 2)]];
    },
  );
}

/** The nearest stop that lies that way. @param {Pair[]} stops @param {Pair} from @param {Pair} direction */
function nextStop(stops, from, [right, down]) {
  let [next, least] = [from, Infinity];
  for (const stop of stops) {
    const [dx, dy] = [stop[0] - from[0], stop[1] - from[1]];
    const [ahead, aside] = [dx * right + dy * down, Math.abs(dx * down + dy * right)];
    if (ahead > 0.5 && ahead + 3 * aside < least) [next, least] = [stop, ahead + 3 * aside];
  }
  return next;
}

/** Arrow keys go from stop to stop, or freely with Shift. Enter clicks, picks up and puts down. */
export class Keyboard {
  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    /** In pixels. @type {Pair | null} */
    this.place = null;
    this.cursor = element("i", { class: "cursor", hidden: "" });
    picture.canvas.addEventListener("keydown", (event) => this.#press(event));
    picture.canvas.addEventListener("blur", () => this.#leave());
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { scene, view } = this.picture;
    if (!scene || !view || event.altKey || event.ctrlKey || event.metaKey) return;
    const { key, shiftKey } = event;
    if (key in DIRECTIONS) this.#move(DIRECTIONS[key], shiftKey, scene, view);
    else if (this.place && key === "Escape") this.#leave();
    else if (this.place && (key === "Enter" || key === " ")) this.#clickOrPutDown();
    else return;
    event.preventDefault();
  }

  #clickOrPutDown() {
    const types = this.picture.touch?.drag ? ["lostpointercapture"] : ["pointerdown", "click"];
    for (const type of types) this.#send(type);
  }

  /** @param {Pair} direction @param {boolean} isFree @param {Scene} scene @param {View} view */
  #move(direction, isFree, scene, view) {
    const { touch, board } = this.picture;
    const wantsAPlace =
      touch && (touch.drag || ["source", "target", "probe"].includes(board.tools.tool));
    const stops = isFree || wantsAPlace ? [] : stopsOf(scene, view);
    const [x, y] = this.place ?? [view.width / 2, view.height / 2];
    this.place = stops.length
      ? nextStop(stops, [x, y], direction)
      : [
          Math.min(Math.max(x + STEP_PIXELS * direction[0], 0), view.width),
          Math.min(Math.max(y + STEP_PIXELS * direction[1], 0), view.height),
        ];
    Object.assign(this.cursor.style, { left: `${this.place[0]}px`, top: `${this.place[1]}px` });
    this.cursor.hidden = false;
    this.#send("pointermove");
  }

  #leave() {
    if (!this.place) return;
    for (const type of ["lostpointercapture", "pointerleave"]) this.#send(type);
    this.place = null;
    this.cursor.hidden = true;
  }

  /** @param {string} type */
  #send(type) {
    const [{ canvas }, [x, y]] = [this.picture, this.place ?? [0, 0]];
    const { left, top } = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(type, { clientX: left + x, clientY: top + y }));
  }
}
