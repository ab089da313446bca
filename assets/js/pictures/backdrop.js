/** @import { Layer, Scene } from "../wire" */
/** @import { Surface } from "./view.js" */
import { clear, paint, paintLayers } from "./paint.js";

/** @param {Layer[]} some @param {Layer[]} others */
function sharedLength(some, others) {
  const differs = some.findIndex((layer, index) => layer !== others[index]);
  return differs < 0 ? some.length : differs;
}

/** All that decides how a scene's layers come out. @param {Surface} surface @param {Scene} scene */
function lookOf({ view, theme }, scene) {
  const corners = [view.fromX(0), view.fromY(0), view.fromX(view.width), view.fromY(view.height)];
  return [
    theme.name,
    theme.scale,
    document.fonts.status,
    devicePixelRatio,
    view.width,
    view.height,
    corners,
    scene.axis_names,
  ].join();
}

/** The axes and the lowest layers of a scene, as they were last painted. */
class Bitmap {
  canvas = document.createElement("canvas");
  name = "";

  /**
   * Paints a scene, and its lowest layers only if they have a new name.
   * @param {Surface} surface @param {Scene} scene @param {number} lowest @param {string} name
   */
  paint(surface, scene, lowest, name) {
    const { canvas } = this;
    if (name !== this.name) {
      this.name = name;
      const context = clear(canvas, surface.view);
      paint({ ...surface, context }, { ...scene, layers: scene.layers.slice(0, lowest) });
    }
    const [width, height] = [canvas.width / devicePixelRatio, canvas.height / devicePixelRatio];
    surface.context.drawImage(canvas, 0, 0, width, height);
    paintLayers(surface, scene.layers.slice(lowest));
  }
}

const ofAllPictures = new Bitmap();

/** Paints scenes, and keeps a bitmap of the axes and lowest layers while they stay the same. */
export class Backdrop {
  constructor() {
    this.bitmap = new Bitmap();
    /** @type {{ look: string, layers: Layer[] } | null} */
    this.last = null;
  }

  /** @param {Surface} surface @param {Scene} scene */
  paint(surface, scene) {
    const [look, before] = [lookOf(surface, scene), this.last];
    if (scene.shared) {
      const [name, lowest] = scene.shared;
      return ofAllPictures.paint(surface, scene, lowest, `${name} ${look}`);
    }
    this.last = { look, layers: scene.layers };
    const steady = look === before?.look ? sharedLength(scene.layers, before.layers) : 0;
    if (!steady && (look !== before?.look || !scene.axis_names)) {
      this.bitmap.name = "";
      return paint(surface, scene);
    }
    this.bitmap.paint(surface, scene, steady, `${steady} steady layers`);
  }
}
