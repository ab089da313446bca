// Hovering a point lights its mass in every panel. A hover is { side, index, other? }.
import { pixelOf, veil } from "./paint.js";

const REACH_PIXELS = 12;
const opposite = (side) => (side === "source" ? "target" : "source");
const pointsOf = (scene, side) => scene.layers.find((layer) => layer.side === side);
export const planOf = (scene) => scene?.layers.find((layer) => layer.rows);

export function hoverAt(scene, view, x, y) {
  const plan = planOf(scene);
  if (plan) {
    // A plan fills the unit square, with the sources' bars to its right and the targets' above.
    const [across, down] = [view.fromX(x), 1 - view.fromY(y)];
    const source = plan.rows[Math.floor(down * plan.rows.length)];
    const target = plan.columns[Math.floor(across * plan.columns.length)];
    if (source !== undefined && across < 1.18) return { side: "source", index: source, other: target };
    return target === undefined ? null : { side: "target", index: target };
  }
  let [nearest, least] = [null, REACH_PIXELS];
  for (const layer of scene.layers.filter((layer) => layer.side)) {
    for (let index = 0; index < layer.xy.shape[0]; index++) {
      const [px, py] = pixelOf(view, layer.xy, index);
      const distance = Math.hypot(px - x, py - y);
      if (distance < least) [nearest, least] = [{ side: layer.side, index }, distance];
    }
  }
  return nearest;
}

/** The hovered point's partners, largest first, each with the share of its source's mass. */
function partners(plan, hover, decades) {
  const isSource = hover.side === "source";
  const [own, others] = isSource ? [plan.rows, plan.columns] : [plan.columns, plan.rows];
  const [place, width] = [own.indexOf(hover.index), plan.columns.length];
  if (place < 0) return [];
  return Array.from(others, (index, at) => ({ index, level: plan.levels[isSource ? place * width + at : at * width + place] }))
    .filter(({ level }) => level > 0)
    .map(({ index, level }) => ({ index, share: 10 ** (decades * (level / 255 - 1)) }))
    .sort((first, second) => second.share - first.share);
}

function lightPlan(context, plan, view, hover, theme) {
  const [left, right, top, bottom] = [view.x(0), view.x(1), view.y(1), view.y(0)];
  for (const [side, index] of [[hover.side, hover.index], [opposite(hover.side), hover.other]]) {
    const order = side === "source" ? plan.rows : plan.columns;
    const [place, share] = [order.indexOf(index) / order.length, 1 / order.length];
    if (place < 0) continue;
    Object.assign(context, { strokeStyle: theme.named[side], lineWidth: 1, globalAlpha: side === hover.side ? 1 : 0.45 });
    if (side === "source") context.strokeRect(left - 1, top + place * (bottom - top) - 1, right - left + 2, share * (bottom - top) + 2);
    else context.strokeRect(left + place * (right - left) - 1, top - 1, share * (right - left) + 2, bottom - top + 2);
  }
}

function lightPoints(context, scene, view, hover, found, theme) {
  const [own, others] = [pointsOf(scene, hover.side), pointsOf(scene, opposite(hover.side))];
  if (!own || !others) return;
  const dot = (at, radius, side) => {
    Object.assign(context, { globalAlpha: 1, fillStyle: theme.named[side], strokeStyle: theme.named.ink, lineWidth: 1 });
    context.beginPath();
    context.arc(...at, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  };
  const from = pixelOf(view, own.xy, hover.index);
  veil(context, view, theme);
  for (const { index, share } of found.toReversed()) {
    const [to, strength] = [pixelOf(view, others.xy, index), Math.sqrt(share)];
    Object.assign(context, { globalAlpha: 0.15 + 0.85 * strength, strokeStyle: theme.named.ink, lineWidth: 0.4 + 2.2 * strength });
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
    dot(to, 1.5 + 4.5 * strength, others.side);
  }
  dot(from, 5.5, hover.side);
}

/** Paints the hover over a scene, and returns a caption for it. */
export function paintHover(context, scene, view, plan, hover, theme, decades) {
  const found = partners(plan, hover, decades);
  const percent = (share) => `${Number((100 * share).toPrecision(2))}%`;
  const name = `${hover.side} ${hover.index + 1}`;
  if (planOf(scene)) {
    lightPlan(context, plan, view, hover, theme);
    if (hover.other === undefined) return "";
    const cell = found.find(({ index }) => index === hover.other);
    return `${name} → target ${hover.other + 1}: ${cell ? percent(cell.share) : `under ${percent(10 ** -decades)}`}`;
  }
  lightPoints(context, scene, view, hover, found, theme);
  const count = `${found.length} ${opposite(hover.side)}${found.length === 1 ? "" : "s"}`;
  const most = found.length ? `, at most ${percent(found[0].share)}` : "";
  return `${name} ${hover.side === "source" ? "→" : "←"} ${count}${most}`;
}
