// The parts of a picture that answer to the pointer: hotspots to click, and grips to drag.
/** @import { Grip, Hotspot } from "../wire" */
/** @import { Picture } from "./picture.js" */

const CURSORS = { Hotspot: "pointer", Grip: "ew-resize" };

export class Regions {
  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    /** The step of the hotspot on which the pointer went down. */
    this.pressed = "";
    /** @type {{ grip: Grip, x: number, value: number } | null} */
    this.drag = null;
    const { canvas } = picture;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("lostpointercapture", () => (this.drag = null));
    canvas.addEventListener("click", (event) => {
      const region = this.#at(event);
      if (region?.kind === "Hotspot" && !region.step) picture.board.load(region.values);
    });
  }

  /** @param {MouseEvent} event @returns {Hotspot | Grip | undefined} */
  #at({ offsetX, offsetY }) {
    const { scene, view } = this.picture;
    if (!scene || !view) return undefined;
    const [x, y] = [view.fromX(offsetX), view.fromY(offsetY)];
    return scene.layers
      .filter((layer) => layer.kind === "Hotspot" || layer.kind === "Grip")
      .find(
        ({ extent: [left, right, bottom, top] }) =>
          x >= left && x < right && y >= bottom && y < top,
      );
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const [{ board, canvas, view }, region] = [this.picture, this.#at(event)];
    this.pressed = region?.kind === "Hotspot" && event.button === 0 ? region.step : "";
    if (this.pressed) board.addStep(this.pressed);
    // The keyboard's events have no pointer to capture, and it has the slider instead.
    if (region?.kind !== "Grip" || !view || !event.isTrusted || event.button !== 0) return;
    const value = board.number(region.setting) ?? 0;
    this.drag = { grip: region, x: view.fromX(event.offsetX), value };
    canvas.setPointerCapture(event.pointerId);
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
    if (drag) {
      const { setting, factor } = drag.grip;
      return board.slide(setting, drag.value + factor * (view.fromX(event.offsetX) - drag.x));
    }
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
