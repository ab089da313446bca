// Completes frames, which bring only what kmeot_ui/live/screen.py has not sent before.
/** @import { Frame, Layer, Numbers } from "../wire" */
import { decode } from "./arrays.js";

/**
 * A layer that has not changed stays the same object, which its picture need not paint again.
 * @param {Layer} before @param {Partial<Layer>} news
 */
function updated(before, news) {
  if (!Object.keys(news).length) return before;
  return /** @type {Layer} */ (news.kind ? news : { ...before, ...news });
}

export class Screen {
  /** @type {Record<string, Layer[]>} */
  layers = {};
  /** The pixels' numbers, which all recolourings share. @type {Numbers | null} */
  pattern = null;
  /** @type {Frame["items"]} */
  unshown = {};

  /** Every frame must pass through here in order, even one that is no longer wanted. @param {Frame} frame */
  take(frame) {
    this.pattern = decode(frame.pattern) ?? this.pattern;
    Object.assign(this.unshown, decode(frame.items));
    for (const [name, item] of Object.entries(frame.items)) {
      if (item.kind !== "Scene") continue;
      item.layers = item.layers.map((news, index) => updated(this.layers[name]?.[index], news));
      this.layers[name] = item.layers;
      for (const layer of item.layers)
        if (layer.kind === "Recolouring" && this.pattern) layer.numbers = this.pattern;
    }
  }

  /** The items that have come since the last call. */
  handOver() {
    const items = this.unshown;
    this.unshown = {};
    return items;
  }
}
