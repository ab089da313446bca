// Draws the layers that are made of pixels: heatmaps and photographs.
/** @import { Extent, Numbers, Photo, Raster, Recolouring, Scene } from "../wire" */
/** @import { Surface, View } from "./view.js" */

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const scratch = document.createElement("canvas");
let scratchImage = new ImageData(scratch.width, scratch.height);

/**
 * A canvas in which each cell has the colour of its number. The next call paints over it.
 * @param {ArrayLike<number>} cells @param {number} across @param {Uint32Array} colours
 */
function paintedByNumbers(cells, across, colours) {
  const down = cells.length / across;
  if (scratchImage.width !== across || scratchImage.height !== down) {
    scratchImage = new ImageData(across, down);
    Object.assign(scratch, { width: across, height: down });
  }
  const pixels = new Uint32Array(scratchImage.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = colours[cells[at]];
  contextOf(scratch).putImageData(scratchImage, 0, 0);
  return scratch;
}

/**
 * @param {View} view @param {Extent} extent
 * @returns {[x: number, y: number, width: number, height: number]}
 */
function placeOf(view, [left, right, bottom, top]) {
  const [x, y] = [view.x(left), view.y(top)];
  return [x, y, view.x(right) - x, view.y(bottom) - y];
}

/**
 * Where cells outnumber pixels each pixel shows its largest, or a sparse plan would vanish.
 * @param {Numbers} levels @param {number} across @param {number} down
 */
function pool(levels, across, down) {
  const [rows, columns] = levels.shape;
  if (across === columns && down === rows) return levels;
  const pooled = new Uint8Array(across * down);
  const pixelOfColumn = Int32Array.from({ length: columns }, (_, i) => (i * across) / columns);
  for (let row = 0, cell = 0; row < rows; row++) {
    const start = Math.floor((row * down) / rows) * across;
    for (let column = 0; column < columns; column++, cell++) {
      const at = start + pixelOfColumn[column];
      if (levels[cell] > pooled[at]) pooled[at] = levels[cell];
    }
  }
  return pooled;
}

/** @param {Surface} surface @param {Raster} layer */
export function raster({ context, view, theme }, layer) {
  const [x, y, width, height] = placeOf(view, layer.extent);
  const [rows, columns] = layer.levels.shape;
  /** @param {number} count @param {number} pixels */
  const fit = (count, pixels) =>
    Math.max(1, Math.min(count, Math.floor(pixels * devicePixelRatio)));
  const [across, down] = [fit(columns, width), fit(rows, height)];
  const image = paintedByNumbers(pool(layer.levels, across, down), across, theme.table(layer.ramp));
  context.imageSmoothingEnabled = !["plan", "grey"].includes(layer.ramp);
  context.drawImage(image, x, y, width, height);
}

/** @param {Surface} surface @param {Recolouring} layer */
export function recolouring({ context, view }, { numbers, colours, extent }) {
  const image = paintedByNumbers(numbers, numbers.shape[1], new Uint32Array(colours.buffer));
  context.imageSmoothingEnabled = true;
  context.drawImage(image, ...placeOf(view, extent));
}

/** @type {WeakMap<Photo, HTMLImageElement>} */
const images = new WeakMap();

/** A scene's photographs can be painted once these promises are kept. @param {Scene} scene */
export function decodePhotos(scene) {
  return scene.layers
    .filter((layer) => layer.kind === "Photo")
    .map(async (layer) => {
      const image = Object.assign(new Image(), { src: layer.data_url });
      // Not `decode`, whose work a canvas would only do again.
      await new Promise((resolve) => (image.onload = resolve));
      images.set(layer, image);
    });
}

/** @param {Surface} surface @param {Photo} layer */
export function photo({ context, view }, layer) {
  const image = images.get(layer);
  if (!image) return;
  context.imageSmoothingEnabled = true;
  context.drawImage(image, ...placeOf(view, layer.extent));
}
