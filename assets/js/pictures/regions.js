// The parts of a picture that answer to the pointer: hotspots to click, grips to drag, and
// triangles in which to pick a place.
/** @import { Scene, Triangle } from "../wire" */
/** @import { Picture } from "./picture.js" */

const CURSORS = { Hotspot: "pointer", Grip: "ew-resize", Triangle: "move" };

/** @param {Scene | null} scene */
const regionsOf = (scene) =>
  (scene?.layers ?? []).filter(
    (layer) => layer.kind === "Hotspot" || layer.kind === "Grip" || layer.kind === "Triangle",
  );

/** The shares for a place. A slider keeps them in range. @param {Triangle} triangle @param {number} x @param {number} y */
function sharesAt({ extent: [left, right, bottom, top], across, up }, x, y) {
  const height = (y - bottom) / (top - bottom);
  const width = (right - left) * Math.min(Math.max(1 - height, 1e-9), 1);
  return { [up]: height, [across]: 0.5 + (x - (left + right) / 2) / width };
}

export class Regions {
  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    /** The step of the hotspot on which the pointer went down. */
    this.pressed = "";
    /** The settings for a place, while a drag lasts. @type {((x: number, y: number) => Record<string, number>) | null} */
    this.drag = null;
    const { canvas } = picture;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("lostpointercapture", () => (this.drag = null));
    // A finger scrolls the page, unless it is picking a place.
    const holdThePage = (/** @type {TouchEvent} */ event) => {
      if (this.drag && regionsOf(picture.scene).some(({ kind }) => kind === "Triangle"))
        event.preventDefault();
    };
    canvas.addEventListener("touchstart", holdThePage, { passive: false });
    canvas.addEventListener("click", (event) => {
      const region = this.#at(event);
      if (region?.kind === "Hotspot" && !region.step) picture.board.load(region.values);
    });
  }

  /** @param {MouseEvent} event */
  #at({ offsetX, offsetY }) {
    const { scene, view } = this.picture;
    if (!scene || !view) return undefined;
    const [x, y] = [view.fromX(offsetX), view.fromY(offsetY)];
    return regionsOf(scene).find(({ kind, extent: [left, right, bottom, top] }) => {
      // A handle on a triangle's edge must be easy to catch.
      const slack = kind === "Triangle" ? (right - left) / 8 : 0;
      return x >= left - slack && x < right + slack && y >= bottom - slack && y < top + slack;
    });
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const [{ board, canvas, view }, region] = [this.picture, this.#at(event)];
    this.pressed = region?.kind === "Hotspot" && event.button === 0 ? region.step : "";
    if (this.pressed) board.addStep(this.pressed);
    // The keyboard's events have no pointer to capture, and it has the slider instead.
    if (!region || region.kind === "Hotspot" || !view || !event.isTrusted || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    if (region.kind === "Triangle") {
      this.drag = (x, y) => sharesAt(region, x, y);
      return this.#move(event);
    }
    const { setting, factor } = region;
    const [start, value] = [view.fromX(event.offsetX), board.number(setting) ?? 0];
    this.drag = (x) => ({ [setting]: value + factor * (x - start) });
  }

  /** A drag from one hotspot to another counts as a click on each. @param {PointerEvent} event */
  #release(event) {
    const [region, { pressed }] = [this.#at(event), this];
    this.pressed = "";
    if (pressed && region?.kind === "Hotspot" && region.step !== pressed)
      this.picture.board.addStep(region.step);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [{ board, canvas, view, touch }, { drag }] = [this.picture, this];
    if (!view) return;
    if (drag) return board.slide(drag(view.fromX(event.offsetX), view.fromY(event.offsetY)));
    const region = this.#at(event);
    canvas.style.cursor = region ? CURSORS[region.kind] : touch?.canGrab(event) ? "grab" : "";
    if (region?.kind !== "Hotspot" || region.step) return;
    const isNew = Object.entries(region.values).some(
      ([name, value]) => board.state.values[name] !== value,
    );
    if (region.on_hover && isNew) board.set(region.values);
    else if (!region.on_hover)
      canvas.ariaDescription = `Enter loads ${Object.entries(region.values).flat().join(" ")}`;
  }
}
