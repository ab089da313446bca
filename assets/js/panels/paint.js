// Draws the layers of kmeot_ui/drawing/scene.py on a canvas.
/** @import { Bars, Colour, Labels, Layer, Lines, Numbers, Pair, Photo, Points, Raster, Scene } from "../wire" */
/** @import { Theme } from "./theme.js" */
import { unknownKind } from "../dom.js";

/**
 * Maps a scene's coordinates to CSS pixels, and back.
 * @typedef {object} View
 * @property {number} width
 * @property {number} height
 * @property {number} marks The factor by which marks are scaled.
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 * @property {(pixel: number) => number} fromX
 * @property {(pixel: number) => number} fromY
 */

/** @typedef {{ context: CanvasRenderingContext2D, view: View, theme: Theme }} Surface */

/** @param {Scene} scene @param {number} width @param {number} height @returns {View} */
export function viewOf(scene, width, height) {
  const [left, right, bottom, top] = scene.extent;
  let [scaleX, scaleY] = [width / (right - left), height / (top - bottom)];
  if (scene.equal_aspect) scaleX = scaleY = Math.min(scaleX, scaleY);
  const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
  return {
    width,
    height,
    // Where there are axes, marks are sized for a panel 300 pixels wide.
    marks: scene.axis_names ? Math.min(Math.max(width / 300, 0.55), 1.25) : 1,
    x: (value) => width / 2 + (value - middleX) * scaleX,
    y: (value) => height / 2 - (value - middleY) * scaleY,
    fromX: (pixel) => middleX + (pixel - width / 2) / scaleX,
    fromY: (pixel) => middleY - (pixel - height / 2) / scaleY,
  };
}

/** @param {View} view @param {Numbers} xy @param {number} index @returns {Pair} */
export const pixelOf = (view, xy, index) => [view.x(xy[2 * index]), view.y(xy[2 * index + 1])];

/** @param {number} low @param {number} high @param {number} step */
function ticks(low, high, step) {
  const first = Math.ceil(low / step);
  const count = Math.min(Math.floor(high / step) - first + 1, 20);
  return Array.from({ length: count || 0 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** @param {Surface} surface @param {Scene} scene @param {[string, string]} names */
function axes({ context, view, theme }, scene, [xName, yName]) {
  const wanted = view.fromX(55) - view.fromX(0);
  const power = 10 ** Math.floor(Math.log10(wanted));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= wanted) ?? 10);
  const xs = ticks(view.fromX(0), view.fromX(view.width), step);
  const ys = scene.equal_aspect ? ticks(view.fromY(view.height), view.fromY(0), step) : [0, 1];
  const label = (/** @type {number} */ value) =>
    String(Math.abs(value) >= 1e6 ? value.toExponential() : value).replace("-", "−");
  context.fillStyle = theme.named.grid;
  for (const x of xs) context.fillRect(Math.round(view.x(x)), 0, 1, view.height);
  for (const y of ys) context.fillRect(0, Math.round(view.y(y)), view.width, 1);
  Object.assign(context, {
    fillStyle: theme.named.muted,
    font: `${11 * theme.scale}px ${theme.font}`,
    textAlign: "left",
  });
  for (const x of xs) {
    if (view.x(x) > 14 && view.x(x) < view.width - 18)
      context.fillText(label(x), view.x(x) + 3, view.height - 7, 50);
  }
  for (const y of scene.equal_aspect ? ys : []) {
    if (view.y(y) > 28 && view.y(y) < view.height - 14)
      context.fillText(label(y), 3, view.y(y) - 6);
  }
  context.fillText(yName && `↑ ${yName}`, 3, 9, view.width - 30);
  context.textAlign = "right";
  context.fillText(`${xName} →`, view.width - 4, view.height - 20, view.width - 30);
}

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
  const [size, marker] = [layer.size * view.marks, layer.marker];
  context.lineWidth = marker === "ring" ? 1.1 : 1.4;
  const dip = brush(context, marker === "dot" ? "fillStyle" : "strokeStyle", layer, theme);
  for (let i = 0; i < layer.xy.shape[0]; i++) {
    const [x, y] = pixelOf(view, layer.xy, i);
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
  }
}

/** @param {Surface} surface @param {Lines} layer */
function lines({ context, view, theme }, layer) {
  /** @type {[x: number, y: number, angle: number][]} */
  const heads = [];
  const head = 5.5 * view.marks;
  const dipLine = brush(context, "strokeStyle", layer, theme);
  const dipHead = brush(context, "fillStyle", layer, theme);
  for (let i = 0; i < layer.start.shape[0]; i++) {
    const [from, to] = [pixelOf(view, layer.start, i), pixelOf(view, layer.end, i)];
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

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const scratch = document.createElement("canvas");

/**
 * Where cells outnumber pixels each pixel shows its largest, or a sparse plan would vanish.
 * @param {Numbers} levels @param {number} across @param {number} down
 */
function pool(levels, across, down) {
  const [rows, columns] = levels.shape;
  if (across === columns && down === rows) return levels;
  const pooled = new Uint8Array(across * down);
  for (let row = 0; row < rows; row++) {
    const start = Math.floor((row * down) / rows) * across;
    for (let column = 0; column < columns; column++) {
      const at = start + Math.floor((column * across) / columns);
      pooled[at] = Math.max(pooled[at], levels[row * columns + column]);
    }
  }
  return pooled;
}

/** @param {Surface} surface @param {Raster} layer */
function raster({ context, view, theme }, layer) {
  const [left, right, bottom, top] = layer.extent;
  const [x, y] = [view.x(left), view.y(top)];
  const [width, height] = [view.x(right) - x, view.y(bottom) - y];
  const [rows, columns] = layer.levels.shape;
  /** @param {number} count @param {number} pixels */
  const fit = (count, pixels) =>
    Math.max(1, Math.min(count, Math.floor(pixels * devicePixelRatio)));
  const [across, down] = [fit(columns, width), fit(rows, height)];
  const pooled = pool(layer.levels, across, down);
  const image = new ImageData(across, down);
  const [pixels, table] = [new Uint32Array(image.data.buffer), theme.table(layer.ramp)];
  for (let at = 0; at < pooled.length; at++) pixels[at] = table[pooled[at]];
  if (scratch.width !== across || scratch.height !== down)
    Object.assign(scratch, { width: across, height: down });
  contextOf(scratch).putImageData(image, 0, 0);
  context.imageSmoothingEnabled = ["classes", "signed"].includes(layer.ramp);
  context.drawImage(scratch, x, y, width, height);
}

/** @param {Surface} surface @param {Labels} layer */
function labels({ context, view, theme }, layer) {
  Object.assign(context, {
    font: `${layer.size * theme.scale}px ${theme.font}`,
    textAlign: layer.align,
  });
  layer.texts.forEach((text, i) => {
    context.save();
    context.translate(...pixelOf(view, layer.xy, i));
    if (layer.upright) context.rotate(-Math.PI / 2);
    context.fillStyle = theme.colour(layer.colour, i);
    if (layer.size > 14) {
      // Large letters lie among the points, and need a halo.
      Object.assign(context, { strokeStyle: theme.named.paper, lineWidth: 4, lineJoin: "round" });
      context.strokeText(text, 0, 0);
    }
    context.fillText(text, 0, 0);
    context.restore();
  });
}

/** @type {WeakMap<Photo, HTMLImageElement>} */
const images = new WeakMap();

/** A scene's photographs can be painted once these promises are kept. @param {Scene} scene */
export function decodePhotos(scene) {
  return scene.layers
    .filter((layer) => layer.kind === "Photo")
    .map(async (layer) => {
      const image = Object.assign(new Image(), { src: layer.data_url });
      await image.decode();
      images.set(layer, image);
    });
}

/** @param {Surface} surface @param {Photo} layer */
function photo({ context, view }, layer) {
  const [image, [left, right, bottom, top]] = [images.get(layer), layer.extent];
  if (!image) return;
  context.imageSmoothingEnabled = true;
  context.drawImage(
    image,
    view.x(left),
    view.y(top),
    view.x(right) - view.x(left),
    view.y(bottom) - view.y(top),
  );
}

/** Fades what is drawn, to set off what comes next. @param {Surface} surface */
export function veil({ context, view, theme }) {
  Object.assign(context, { globalAlpha: 0.62, fillStyle: theme.named.paper });
  context.fillRect(0, 0, view.width, view.height);
}

/** @param {Surface} surface @param {Scene} scene @param {number} time From 0 to 1. */
export function paintFlow({ context, view, theme }, scene, time) {
  const flow = scene.layers.find((layer) => layer.kind === "Flow");
  context.globalAlpha = 0.8;
  flow?.size.forEach((size, i) => {
    const [[x0, y0], [x1, y1]] = [pixelOf(view, flow.start, i), pixelOf(view, flow.end, i)];
    context.fillStyle = theme.colour(flow.colour, i);
    context.beginPath();
    context.arc(x0 + time * (x1 - x0), y0 + time * (y1 - y0), size, 0, 2 * Math.PI);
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
    case "Bars":
      return bars(surface, layer);
    case "Raster":
      return raster(surface, layer);
    case "Labels":
      return labels(surface, layer);
    case "Photo":
      return photo(surface, layer);
    case "Flow": // Painted only while it plays.
    case "Hotspot":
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
