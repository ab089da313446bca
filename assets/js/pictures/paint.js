// Draws the layers of kmeot_ui/drawing/scene.py on a canvas.
/** @import { Bars, Colour, Flow, Labels, Layer, Lines, Pair, Patches, Points, Reach, Scene, Stroke } from "../wire" */
/** @import { Theme } from "../panels/theme.js" */
/** @import { Surface, View } from "./view.js" */
import { unknownKind } from "../dom.js";
import { contextOf, photo, raster, recolouring } from "./images.js";
import { axes, pixelOf } from "./view.js";

/**
 * Takes up the colour of a layer's element. Setting a style is slow, so only a new one is set.
 * @param {CanvasRenderingContext2D} context @param {"fillStyle" | "strokeStyle"} style
 * @param {{ colour: Colour }} layer @param {Theme} theme
 * @returns {(index: number) => void}
 */
function brush(context, style, layer, theme) {
  let held = "";
  return (index) => {
    const colour = theme.colour(layer.colour, index);
    if (colour !== held) context[style] = held = colour;
  };
}

/** @param {Surface} surface @param {Points} layer */
function points({ context, view, theme }, layer) {
  const { marker } = layer;
  context.lineWidth = (marker === "ring" ? 1.1 : 1.4) * Math.max(view.marks, 1);
  const dip = brush(context, marker === "dot" ? "fillStyle" : "strokeStyle", layer, theme);
  for (let i = 0; i < layer.xy.shape[0]; i++) {
    const [x, y] = pixelOf(view, layer.xy, i);
    const size = view.marks * (typeof layer.size === "number" ? layer.size : layer.size[i]);
    dip(i);
    context.beginPath();
    if (marker === "cross") {
      for (const slant of [size, -size]) {
        context.moveTo(x - size, y - slant);
        context.lineTo(x + size, y + slant);
      }
    } else context.arc(x, y, size, 0, 2 * Math.PI);
    if (marker === "dot") context.fill();
    else context.stroke();
    if (view.crops) markIfBeyond({ context, view, theme }, layer, i);
  }
}

/** Points outwards from a point that lies beyond the edge. @param {Surface} surface @param {Points} layer @param {number} i */
function markIfBeyond({ context, view, theme }, layer, i) {
  const [x, y] = pixelOf(view, layer.xy, i);
  const [dx, dy] = [view.x(layer.xy[2 * i]) - x, view.y(layer.xy[2 * i + 1]) - y];
  if (!dx && !dy) return;
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(dy, dx));
  Object.assign(context, { strokeStyle: theme.named.ink, lineWidth: 1.4 });
  context.beginPath();
  context.moveTo(6, -4);
  context.lineTo(10, 0);
  context.lineTo(6, 4);
  context.stroke();
  context.restore();
}

/** @param {Surface} surface @param {Lines} layer */
function lines({ context, view, theme }, layer) {
  /** @type {[x: number, y: number, angle: number][]} */
  const heads = [];
  const head = 6.5 * view.marks;
  const dipLine = brush(context, "strokeStyle", layer, theme);
  const dipHead = brush(context, "fillStyle", layer, theme);
  const { pairs } = layer;
  for (let i = 0; i < (pairs ?? layer.start).shape[0]; i++) {
    const from = pixelOf(view, layer.start, pairs ? pairs[2 * i] : i);
    const to = pixelOf(view, layer.end, pairs ? pairs[2 * i + 1] : i);
    dipLine(i);
    const width = typeof layer.width === "number" ? layer.width : layer.width[i];
    context.lineWidth = Math.max(view.marks * width, 0.01);
    context.beginPath();
    context.moveTo(...from);
    context.lineTo(...to);
    context.stroke();
    if (layer.arrows) heads.push([...to, Math.atan2(to[1] - from[1], to[0] - from[0])]);
  }
  // The heads show where the points land, so they are stronger than the shafts.
  context.globalAlpha = Math.min(1, 3 * layer.opacity);
  heads.forEach(([x, y, angle], i) => {
    dipHead(i);
    context.beginPath();
    context.moveTo(x, y);
    for (const turn of [-0.38, 0.38])
      context.lineTo(x - head * Math.cos(angle + turn), y - head * Math.sin(angle + turn));
    context.fill();
  });
}

/** @param {Surface} surface @param {Stroke} layer */
function stroke({ context, view, theme }, layer) {
  const [colour, width] = [theme.named[layer.colour], layer.width * theme.scale];
  context.save();
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineJoin: "round" });
  context.beginPath();
  for (let i = 0; i < layer.xy.shape[0]; i++) context.lineTo(...pixelOf(view, layer.xy, i));
  if (layer.fill) {
    context.globalAlpha = layer.fill;
    context.fill();
  }
  Object.assign(context, { globalAlpha: layer.opacity, lineWidth: width });
  if (layer.dashed) context.setLineDash([3 * width, 2.5 * width]);
  if (width) context.stroke();
  context.restore();
}

/** @param {Surface} surface @param {Patches} layer */
function patches({ context, view, theme }, layer) {
  const { xy, corners } = layer;
  // A shape runs off the edge, where a point would be held on it.
  const [[count, sides], whole] = [corners.shape, { ...view, crops: false }];
  for (let patch = 0; patch < count; patch++) {
    context.globalAlpha = layer.opacities[patch];
    context.fillStyle = theme.colour(layer.colour, patch);
    context.beginPath();
    for (let at = patch * sides; at < (patch + 1) * sides; at++)
      context.lineTo(...pixelOf(whole, xy, corners[at]));
    context.fill();
  }
}

/** @param {Surface} surface @param {Bars} layer */
function bars({ context, view, theme }, layer) {
  // Bars of one colour are one path, which leaves no seams between them.
  const count = layer.start.shape[0];
  context.beginPath();
  for (let i = 0; i < count; i++) {
    const [[x0, y0], [x1, y1]] = [pixelOf(view, layer.start, i), pixelOf(view, layer.end, i)];
    context.rect(x0, y0, x1 - x0, y1 - y0);
    if (i === count - 1 || typeof layer.colour !== "string") {
      context.fillStyle = theme.colour(layer.colour, i);
      context.fill();
      context.beginPath();
    }
  }
}

/**
 * The first place that is `gap` from those taken, going sideways towards the middle.
 * @param {Pair[]} taken @param {Pair} wanted @param {number} gap @param {View} view
 * @returns {Pair}
 */
function clearOf(taken, [x, y], gap, view) {
  const step = x < view.width / 2 ? 2 : -2;
  while (taken.some((other) => Math.abs(other[0] - x) < gap && Math.abs(other[1] - y) < gap))
    x += step;
  return [x, y];
}

/**
 * Heights in the same order that are `gap` apart, with each crowd centred where it was.
 * @param {number[]} heights From the top down. @param {number} gap
 */
function stackedApart(heights, gap) {
  /** @type {{ total: number, count: number }[]} */
  const crowds = [];
  heights.forEach((height, i) => {
    const crowd = { total: height - i * gap, count: 1 };
    for (let above; (above = crowds.at(-1)); crowds.pop()) {
      if (above.total / above.count <= crowd.total / crowd.count) break;
      crowd.total += above.total;
      crowd.count += above.count;
    }
    crowds.push(crowd);
  });
  const levels = crowds.flatMap(({ total, count }) => Array(count).fill(total / count));
  return levels.map((level, i) => level + i * gap);
}

/** @param {Surface} surface @param {Labels} layer */
function labels({ context, view, theme }, layer) {
  let size = layer.size * theme.scale;
  Object.assign(context, { font: `${size}px ${theme.font}`, textAlign: layer.align });
  const [rightwards, upwards] = layer.offset.map((heights) => heights * size);
  const room = layer.room === null ? undefined : 0.92 * (view.x(layer.room) - view.x(0));
  if (room !== undefined) {
    const widest = Math.max(...layer.texts.map((text) => context.measureText(text).width));
    size *= Math.min(1, room / widest);
    context.font = `${size}px ${theme.font}`;
  }
  // Large letters lie among the points, where they need a halo and may meet.
  const areLetters = layer.size > 15;
  /** @type {Pair[]} */
  const taken = [];
  const heights = layer.texts.map((_, i) => pixelOf(view, layer.xy, i)[1]);
  const ys = layer.stacked ? stackedApart(heights, 1.1 * size) : heights;
  const lowering = layer.stacked ? Math.max(0.6 * size - ys[0], 0) : 0;
  layer.texts.forEach((text, i) => {
    const [x, y] = [pixelOf(view, layer.xy, i)[0], ys[i] + lowering];
    /** @type {Pair} */
    const wanted = [x + rightwards, y - upwards];
    taken.push(areLetters ? clearOf(taken, wanted, 0.85 * size, view) : wanted);
    context.save();
    context.translate(...taken[i]);
    if (layer.upright) context.rotate(-Math.PI / 2);
    context.fillStyle = theme.colour(layer.colour, i);
    if (areLetters) {
      Object.assign(context, { strokeStyle: theme.named.paper, lineWidth: 4, lineJoin: "round" });
      context.strokeText(text, 0, 0);
    }
    context.fillText(text, 0, 0, room); // Small type is wider than its share.
    context.restore();
  });
}

/** @param {Surface} surface @param {Reach} layer */
export function paintReach({ context, view, theme }, layer) {
  const radius = view.x(layer.radius) - view.x(0);
  context.save();
  Object.assign(context, {
    fillStyle: theme.named.accent,
    strokeStyle: theme.named.accent,
    lineWidth: 2,
  });
  for (let i = 0; i < layer.xy.shape[0]; i++) {
    context.beginPath();
    context.arc(...pixelOf(view, layer.xy, i), radius, 0, 2 * Math.PI);
    context.globalAlpha = 0.16;
    context.fill();
    context.globalAlpha = 1;
    context.stroke();
  }
  context.restore();
}

/** Fades what is drawn, to set off what comes next. @param {Surface} surface */
export function veil({ context, view, theme }) {
  Object.assign(context, { globalAlpha: 0.62, fillStyle: theme.named.paper });
  context.fillRect(0, 0, view.width, view.height);
}

/** @param {Surface} surface @param {Flow} flow @param {number} time From 0 to 1. */
export function paintFlow({ context, view, theme }, flow, time) {
  context.globalAlpha = 0.8;
  flow.size.forEach((size, i) => {
    const [x0, y0] = pixelOf(view, flow.sources, flow.rows[i]);
    const [x1, y1] = pixelOf(view, flow.targets, flow.columns[i]);
    context.fillStyle = theme.colour(flow.colour, i);
    context.beginPath();
    context.arc(x0 + time * (x1 - x0), y0 + time * (y1 - y0), size * view.marks, 0, 2 * Math.PI);
    context.fill();
  });
}

/** @param {Surface} surface @param {Layer} layer */
function paintLayer(surface, layer) {
  switch (layer.kind) {
    case "Points":
      return points(surface, layer);
    case "Lines":
      return lines(surface, layer);
    case "Stroke":
      return stroke(surface, layer);
    case "Patches":
      return patches(surface, layer);
    case "Bars":
      return bars(surface, layer);
    case "Raster":
      return raster(surface, layer);
    case "Labels":
      return labels(surface, layer);
    case "Photo":
      return photo(surface, layer);
    case "Recolouring":
      return recolouring(surface, layer);
    case "Flow": // Painted only while it plays.
    case "Reach": // Painted only while its setting moves.
    case "Hotspot":
    case "Grip":
    case "Triangle":
      return;
    default:
      return unknownKind(layer);
  }
}

/**
 * A blank canvas of this size in CSS pixels, at the screen's resolution.
 * @param {HTMLCanvasElement} canvas @param {{ width: number, height: number }} size
 */
export function clear(canvas, { width, height }) {
  const [across, down] = [width, height].map((length) =>
    Math.max(1, Math.round(length * devicePixelRatio)),
  );
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const context = contextOf(canvas);
  context.resetTransform();
  context.clearRect(0, 0, across, down);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.textBaseline = "middle";
  return context;
}

/** @param {Surface} surface @param {Layer[]} layers */
export function paintLayers(surface, layers) {
  for (const layer of layers) {
    surface.context.globalAlpha = "opacity" in layer ? layer.opacity : 1;
    paintLayer(surface, layer);
  }
  surface.context.globalAlpha = 1;
}

/** @param {Surface} surface @param {Scene} scene */
export function paint(surface, scene) {
  if (scene.axis_names) axes(surface, scene, scene.axis_names);
  paintLayers(surface, scene.layers);
}
