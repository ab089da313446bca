// Hovering a point lights its mass in every panel.
/** @import { Numbers, Pair, Points, Raster, Scene, Side } from "../wire" */
/** @import { Surface, View } from "./view.js" */
import { veil } from "./paint.js";
import { pixelOf } from "./view.js";

/** @typedef {{ side: Side, index: number, other?: number }} Hover `other` is a plan's column. */
/** @typedef {Raster & { rows: Numbers, columns: Numbers }} Plan */
/** @typedef {{ index: number, share: number }} Partner */

const REACH_PIXELS = 12;

/** @param {Side} side */
const opposite = (side) => (side === "source" ? "target" : "source");

/** @param {Scene} scene @param {Side} side */
const pointsOf = (scene, side) =>
  scene.layers.filter((layer) => layer.kind === "Points").find((layer) => layer.side === side);

/** @param {Scene} scene */
export const planOf = (scene) =>
  /** @type {Plan | undefined} */ (
    scene.layers.find((layer) => layer.kind === "Raster" && layer.rows)
  );

/** @param {Scene} scene @param {View} view @param {number} x @param {number} y @returns {Hover | null} */
export function hoverAt(scene, view, x, y) {
  const plan = planOf(scene);
  if (plan) {
    // A plan fills the unit square, with the sources' bars to its right and the targets' above.
    const [across, down] = [view.fromX(x), 1 - view.fromY(y)];
    const source = plan.rows[Math.floor(down * plan.rows.length)];
    const target = plan.columns[Math.floor(across * plan.columns.length)];
    if (source !== undefined && across < 1.18)
      return { side: "source", index: source, other: target };
    return target === undefined ? null : { side: "target", index: target };
  }
  const near = pointNear(scene, view, [x, y], ({ side }) => side !== null);
  return near?.layer.side ? { side: near.layer.side, index: near.index } : null;
}

/** What the point under the pointer has to say. @param {Scene} scene @param {View} view @param {Pair} at */
export function noteAt(scene, view, at) {
  const near = pointNear(scene, view, at, ({ notes }) => notes.length > 0);
  return near ? near.layer.notes[near.index] : "";
}

/** @param {Scene} scene @param {View} view @param {Pair} at @param {(layer: Points) => boolean} counts */
function pointNear(scene, view, [x, y], counts) {
  let nearest = null;
  let least = REACH_PIXELS;
  for (const layer of scene.layers.filter((layer) => layer.kind === "Points").filter(counts)) {
    for (let index = 0; index < layer.xy.shape[0]; index++) {
      const [px, py] = pixelOf(view, layer.xy, index);
      const distance = Math.hypot(px - x, py - y);
      if (distance < least) [nearest, least] = [{ layer, index }, distance];
    }
  }
  return nearest;
}

/**
 * The hovered point's partners, largest first, each with the share of its source's mass.
 * @param {Plan} plan @param {Hover} hover @param {number} decades
 * @returns {Partner[]}
 */
function partners(plan, hover, decades) {
  const isSource = hover.side === "source";
  const [own, others] = isSource ? [plan.rows, plan.columns] : [plan.columns, plan.rows];
  const [place, width] = [own.indexOf(hover.index), plan.columns.length];
  if (place < 0) return [];
  return Array.from(others, (index, at) => ({
    index,
    level: plan.levels[isSource ? place * width + at : at * width + place],
  }))
    .filter(({ level }) => level > 0)
    .map(({ index, level }) => ({ index, share: 10 ** (decades * (level / 255 - 1)) }))
    .sort((first, second) => second.share - first.share);
}

/** @param {Surface} surface @param {Plan} plan @param {Hover} hover */
function lightPlan({ context, view, theme }, plan, hover) {
  const [left, top] = [view.x(0), view.y(1)];
  const [width, height] = [view.x(1) - left, view.y(0) - top];
  for (const side of /** @type {Side[]} */ ([hover.side, opposite(hover.side)])) {
    const index = side === hover.side ? hover.index : (hover.other ?? -1);
    const order = side === "source" ? plan.rows : plan.columns;
    const [place, share] = [order.indexOf(index) / order.length, 1 / order.length];
    if (place < 0) continue;
    Object.assign(context, {
      strokeStyle: theme.named[side],
      lineWidth: 1,
      globalAlpha: side === hover.side ? 1 : 0.45,
    });
    const [x, y, across, down] =
      side === "source"
        ? [left, top + place * height, width, share * height]
        : [left + place * width, top, share * width, height];
    context.strokeRect(x - 1, y - 1, across + 2, down + 2);
  }
}

/** @param {Surface} surface @param {Scene} scene @param {Hover} hover @param {Partner[]} found */
function lightPoints(surface, scene, hover, found) {
  const { context, view, theme } = surface;
  const [own, others] = [pointsOf(scene, hover.side), pointsOf(scene, opposite(hover.side))];
  if (!own || !others) return;
  /** @param {Pair} at @param {number} radius @param {Side} side */
  const dot = (at, radius, side) => {
    Object.assign(context, {
      globalAlpha: 1,
      fillStyle: theme.named[side],
      strokeStyle: theme.named.ink,
      lineWidth: 1,
    });
    context.beginPath();
    context.arc(...at, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  };
  const from = pixelOf(view, own.xy, hover.index);
  veil(surface);
  for (const { index, share } of found.toReversed()) {
    const [to, strength] = [pixelOf(view, others.xy, index), Math.sqrt(share)];
    Object.assign(context, {
      globalAlpha: 0.15 + 0.85 * strength,
      strokeStyle: theme.named.ink,
      lineWidth: 0.4 + 2.2 * strength,
    });
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
    dot(to, 1.5 + 4.5 * strength, opposite(hover.side));
  }
  dot(from, 5.5, hover.side);
}

/**
 * Paints the hover over a scene, and returns a caption for it.
 * @param {Surface} surface @param {Scene} scene @param {Plan} plan @param {Hover} hover
 * @param {number} decades The powers of ten that a plan's levels span.
 */
export function paintHover(surface, scene, plan, hover, decades) {
  const found = partners(plan, hover, decades);
  const percent = (/** @type {number} */ share) => `${Number((100 * share).toPrecision(2))}%`;
  const name = `${hover.side} ${hover.index + 1}`;
  if (planOf(scene)) {
    lightPlan(surface, plan, hover);
    if (hover.other === undefined) return "";
    const cell = found.find(({ index }) => index === hover.other);
    return `${name} → target ${hover.other + 1}: ${cell ? percent(cell.share) : `under ${percent(10 ** -decades)}`}`;
  }
  lightPoints(surface, scene, hover, found);
  const count = `${found.length} ${opposite(hover.side)}${found.length === 1 ? "" : "s"}`;
  const most = found.length ? `, at most ${percent(found[0].share)}` : "";
  return `${name} ${hover.side === "source" ? "→" : "←"} ${count}${most}`;
}
