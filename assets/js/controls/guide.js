// The small curve above a slider: the error along its range, with a band where that is below EMD's.
/** @import { Curve, Item } from "../wire" */
import { element, setHidden, shape } from "../dom.js";
import { cannotShow } from "../panels/words.js";

// To let a dip show, the axis stops at this many times EMD's error, or the curve's least if larger.
const HIGHEST = 2;

/** Both scales are logarithmic, and run from 0 to 100. @param {Curve} curve */
function scalesOf({ values, errors, level }) {
  const known = errors.filter((error) => error !== null);
  const low = Math.max(Math.min(...known, level / 1.3) / 1.08, level / 20);
  const ceiling = HIGHEST * Math.max(level, Math.min(...known));
  const high = Math.min(Math.max(...known, level * 1.6) * 1.08, ceiling);
  const [first, last] = [values[0], values[values.length - 1]];
  return {
    x: (/** @type {number} */ value) => (100 * Math.log(value / first)) / Math.log(last / first),
    y: (/** @type {number} */ error) =>
      (100 * Math.log(high / Math.max(error, low))) / Math.log(high / low),
  };
}

export class Guide {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
    /** @type {Curve | null} */
    this.curve = null;
    /** @type {number | null} */
    this.value = null;
    this.drawing = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
    this.level = element("span", { hidden: "" }, "EMD");
    this.dot = element("i", { hidden: "" });
    const attributes = {
      class: "guide",
      "data-name": name,
      role: "img",
      "aria-label": "Not yet drawn",
    };
    this.node = element("div", attributes, this.drawing, this.level, this.dot);
  }

  /** @param {Item} item */
  show(item) {
    if (item.kind !== "Curve" && item.kind !== "Absent") cannotShow(this.name, item);
    this.node.hidden = item.kind === "Absent";
    this.curve = item.kind === "Curve" ? item : null;
    if (!this.curve) return;
    const { values, errors, doubtful, level, description } = this.curve;
    const { x, y } = scalesOf(this.curve);
    const pieces = values.slice(1).flatMap((value, before) => {
      const [from, to] = [errors[before], errors[before + 1]];
      if (from === null || to === null) return [];
      const style = doubtful[before] || doubtful[before + 1] ? "doubtful" : "sure";
      return shape("line", {
        x1: x(values[before]),
        y1: y(from),
        x2: x(value),
        y2: y(to),
        class: style,
      });
    });
    this.drawing.replaceChildren(
      shape("rect", { y: y(level), width: 100, height: 100 }),
      shape("line", { x2: 100, y1: y(level), y2: y(level), class: "level" }),
      ...pieces,
    );
    this.level.hidden = false;
    this.level.style.bottom = `${Math.min(100 - y(level), 55)}%`;
    this.node.ariaLabel = description;
    this.mark(this.value);
  }

  /** Puts the dot on the curve. @param {number | null} value The slider's value. */
  mark(value) {
    this.value = value;
    if (!this.curve || value === null) return;
    const [{ values, errors }, { x, y }] = [this.curve, scalesOf(this.curve)];
    const across = Math.min(Math.max(x(value), 0), 100);
    const place = (across / 100) * (values.length - 1);
    const [from, to] = [errors[Math.floor(place)], errors[Math.ceil(place)]];
    setHidden(this.dot, from === null || to === null);
    if (from === null || to === null) return;
    const down = Math.max(y(from) + (y(to) - y(from)) * (place % 1), 0);
    Object.assign(this.dot.style, { left: `${across}%`, top: `${down}%` });
  }

  /** Its colours are CSS variables, which follow the theme by themselves. */
  redraw() {}
}
