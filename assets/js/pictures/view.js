// Where a scene lies on its canvas, and the axes behind it.
/** @import { Numbers, Pair, Scene } from "../wire" */
/** @import { Theme } from "../panels/theme.js" */

// A scene's margins are counted in heights of type of this size.
const TYPE_PIXELS = 12;
const TICK_PIXELS = 70;
// How far inside the edge a cropped picture shows what lies beyond it.
const EDGE_PIXELS = 12;

/**
 * Maps a scene's coordinates to CSS pixels, and back.
 * @typedef {object} View
 * @property {number} width
 * @property {number} height
 * @property {number} marks The factor by which marks are scaled.
 * @property {boolean} crops
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 * @property {(pixel: number) => number} fromX
 * @property {(pixel: number) => number} fromY
 */

/** @typedef {{ context: CanvasRenderingContext2D, view: View, theme: Theme }} Surface */

/**
 * @param {Scene} scene @param {{ width: number, height: number }} size
 * @param {number} typeScale @returns {View}
 */
export function viewOf(scene, { width, height }, typeScale) {
  const [left, right, bottom, top] = scene.extent;
  const [west, east, south, north] = scene.margins.map(
    (margin) => margin * TYPE_PIXELS * typeScale,
  );
  const [across, down] = [Math.max(width - west - east, 1), Math.max(height - south - north, 1)];
  let [scaleX, scaleY] = [across / (right - left), down / (top - bottom)];
  const aspect = scene.equal_aspect ? 1 : scene.aspect;
  if (aspect) {
    scaleY = Math.min(scaleY, scaleX / aspect);
    scaleX = scaleY * aspect;
  }
  const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
  const [centreX, centreY] = [west + across / 2, north + down / 2];
  // Marks are sized for a picture 300 pixels square.
  const side = Math.sqrt((right - left) * scaleX * (top - bottom) * scaleY);
  return {
    width,
    height,
    marks: Math.min(Math.max(side / 300, 0.7), 2.2),
    crops: scene.crops,
    x: (value) => centreX + (value - middleX) * scaleX,
    y: (value) => centreY - (value - middleY) * scaleY,
    fromX: (pixel) => middleX + (pixel - centreX) / scaleX,
    fromY: (pixel) => middleY - (pixel - centreY) / scaleY,
  };
}

/** @param {View} view @param {Numbers} xy @param {number} index @returns {Pair} */
export function pixelOf(view, xy, index) {
  const [x, y] = [view.x(xy[2 * index]), view.y(xy[2 * index + 1])];
  if (!view.crops) return [x, y];
  const [middleX, middleY] = [view.width / 2, view.height / 2];
  const [dx, dy] = [x - middleX, y - middleY];
  const beyond = Math.max(
    Math.abs(dx) / (middleX - EDGE_PIXELS),
    Math.abs(dy) / (middleY - EDGE_PIXELS),
  );
  return beyond > 1 ? [middleX + dx / beyond, middleY + dy / beyond] : [x, y];
}

/** @param {number} low @param {number} high @param {number} step */
function ticks(low, high, step) {
  const first = Math.ceil(low / step);
  const count = Math.min(Math.floor(high / step) - first + 1, 20);
  return Array.from({ length: count || 0 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** @param {Surface} surface @param {Scene} scene @param {[string, string]} names */
export function axes({ context, view, theme }, scene, [xName, yName]) {
  const spacing = TICK_PIXELS * theme.scale;
  const wanted = view.fromX(spacing) - view.fromX(0);
  const power = 10 ** Math.floor(Math.log10(wanted));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
  const heights = scene.equal_aspect ? ticks(view.fromY(view.height), view.fromY(0), step) : [0, 1];
  const [xs, ys] = scene.has_ticks
    ? [ticks(view.fromX(0), view.fromX(view.width), step), heights]
    : [[], []];
  const label = (/** @type {number} */ value) =>
    String(Math.abs(value) >= 1e6 ? value.toExponential() : value).replace("-", "−");
  context.fillStyle = theme.named.grid;
  for (const x of xs) context.fillRect(Math.round(view.x(x)), 0, 1, view.height);
  for (const y of ys) context.fillRect(0, Math.round(view.y(y)), view.width, 1);
  const line = 14 * theme.scale;
  const font = `${11 * theme.scale}px ${theme.font}`;
  Object.assign(context, { fillStyle: theme.named.muted, font, textAlign: "left" });
  for (const x of xs) {
    const end = view.x(x) + 3 + Math.min(context.measureText(label(x)).width, spacing - 8);
    if (view.x(x) > 2 && end < view.width - 2)
      context.fillText(label(x), view.x(x) + 3, view.height - line / 2, spacing - 8);
  }
  for (const y of scene.equal_aspect ? ys : []) {
    if (view.y(y) > 2.2 * line && view.y(y) < view.height - 2 * line)
      context.fillText(label(y), 3, view.y(y) - line / 2);
  }
  if (yName) context.fillText(`↑ ${yName}`, 3, 0.7 * line, view.width - 6);
  context.textAlign = "right";
  if (xName)
    context.fillText(`${xName} →`, view.width - 4, view.height - 1.5 * line, view.width - 8);
}
