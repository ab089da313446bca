// What the pointer does on a touchable picture. The steps are those of kmeot_ui/catalog/edits.py.
/** @import { Board } from "../board.js" */
/** @import { Pair } from "../wire" */
/** @import { Hover } from "./hover.js" */
/** @import { View } from "./view.js" */
/** @import { Picture } from "./picture.js" */
import { stepsOf } from "../state/edit_history.js";
import { hoverAt } from "./hover.js";

const DOUBLE_CLICK_MS = 500;
// A pointer that strays less than this has not moved.
const STILL_PIXELS = 3;

/** @param {View} view @param {PointerEvent} event @returns {Pair} */
const placeOf = (view, { offsetX, offsetY }) => [view.fromX(offsetX), view.fromY(offsetY)];

/** @param {PointerEvent} one @param {PointerEvent} other */
const areApart = (one, other) =>
  Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) > STILL_PIXELS;

/** @param {string[]} steps */
const removals = (steps) => steps.filter((step) => step.startsWith("r")).join();

/** No more digits than a pixel has, which keeps links short. @param {View} view @param {Pair} place */
function rounded(view, place) {
  const unit = 10 ** Math.floor(Math.log10(view.fromX(1) - view.fromX(0)));
  return place.map((value) => Number((Math.round(value / unit) * unit).toPrecision(14)));
}

export class Touch {
  /** @param {Picture} picture @param {Board} board */
  constructor(picture, board) {
    this.picture = picture;
    this.board = board;
    /**
     * Its view is held, since it would otherwise follow the clouds and slide from under the pointer.
     * @type {{ point: Hover, from: Pair, press: PointerEvent, view: View, before: string[], hasMoved: boolean } | null}
     */
    this.drag = null;
    /** The last press that added or removed a point. @type {{ tool: string, press: PointerEvent } | null} */
    this.click = null;
    /** A press on a point that cannot be dragged. @type {PointerEvent | null} */
    this.refused = null;
    const { canvas } = picture;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") board.tools.probe(null);
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.drag = null;
      picture.redraw();
    });
    // A finger scrolls the page, unless it has something to drag.
    const holdThePage = (/** @type {TouchEvent} */ event) => {
      if (this.drag || board.tools.pointer.probe) event.preventDefault();
    };
    canvas.addEventListener("touchstart", holdThePage, { passive: false });
  }

  /** @param {PointerEvent} event */
  canGrab({ offsetX, offsetY }) {
    const [{ scene, view }, { tools, frame }] = [this.picture, this.board];
    const drags = frame?.editable && (tools.tool === "point" || tools.tool === "cloud");
    return Boolean(drags && scene && view && hoverAt(scene, view, offsetX, offsetY));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const [{ scene, view }, { tools, state, frame }] = [this.picture, this.board];
    const { tool } = tools;
    this.refused = null;
    if (!scene || !view || event.button !== 0) return;
    if (tool === "probe") return this.#move(event);
    const point = hoverAt(scene, view, event.offsetX, event.offsetY);
    const isAdding = tool === "source" || tool === "target";
    if (!point && !isAdding) return;
    if (!frame?.editable) {
      // A press with the usual tool may only be meant to light the point's mass.
      if (tool === "point") this.refused = event;
      else this.#sayWhyNot();
      return;
    }
    const from = placeOf(view, event);
    if (isAdding) return this.#once(event, [`a${tool[0]}`, ...rounded(view, from)].join("_"));
    // Until the picture shows the last removal, its rows are numbered in the old way.
    if (!point || removals(stepsOf(this.picture.edits)) !== removals(state.steps)) return;
    if (tool === "remove") return this.#once(event, `r${point.side[0]}_${point.index}`);
    this.drag = { point, from, press: event, view, before: state.steps, hasMoved: false };
    // The keyboard's events have no pointer to capture.
    if (event.isTrusted) this.picture.canvas.setPointerCapture(event.pointerId);
  }

  #sayWhyNot() {
    const { recording, messages } = this.board;
    messages.notify([
      recording
        ? "This page is a recording, so its points cannot be moved. The app itself can do it."
        : "Points can be edited only in one or two dimensions, and up to 300 a side.",
    ]);
  }

  /** A double click counts as one. @param {PointerEvent} press @param {string} step */
  #once(press, step) {
    const [last, { tool }] = [this.click, this.board.tools];
    this.click = { tool, press };
    const isSoon = last?.tool === tool && press.timeStamp - last.press.timeStamp < DOUBLE_CLICK_MS;
    if (!isSoon || areApart(press, last.press)) this.board.addStep(step);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [{ view }, { tools }, { drag }] = [this.picture, this.board, this];
    if (!view) return;
    const place = placeOf(view, event);
    if (tools.tool === "probe") return tools.probe(place);
    if (this.refused && event.buttons && areApart(event, this.refused)) this.#sayWhyNot();
    if (!drag) return;
    drag.hasMoved ||= areApart(event, drag.press);
    if (!drag.hasMoved) return;
    const { point, from } = drag;
    const step =
      tools.tool === "cloud"
        ? [`c${point.side[0]}`, ...rounded(view, [place[0] - from[0], place[1] - from[1]])]
        : [`m${point.side[0]}`, point.index, ...rounded(view, place)];
    this.board.edit([...drag.before, step.join("_")]);
  }
}
