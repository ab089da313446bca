/** @import { Layer, Scene } from "../wire" */
/** @import { Surface } from "./view.js" */
import { clear, paint, paintLayers } from "./paint.js";

/** @param {Layer[]} some @param {Layer[]} others */
function sharedLength(some, others) {
  const differs = some.findIndex((layer, index) => layer !== others[index]);
  return differs < 0 ? some.length : differs;
}

/** Paints scenes, and keeps a bitmap of the axes and lowest layers while they stay the same. */
export class Backdrop {
  constructor() {
    this.canvas = document.createElement("canvas");
    /** @type {{ look: string, layers: Layer[] } | null} */
    this.last = null;
    /** The layers in the bitmap. @type {Layer[] | null} */
    this.kept = null;
  }

  /** @param {Surface} surface @param {Scene} scene */
  paint(surface, scene) {
    const { context, view, theme } = surface;
    const corners = [view.fromX(0), view.fromY(0), view.fromX(view.width), view.fromY(view.height)];
    const look = [
      theme.name,
      theme.scale,
      document.fonts.status,
      devicePixelRatio,
      view.width,
      view.height,
      corners,
      scene.axis_names,
    ].join();
    const [{ layers }, before] = [scene, this.last];
    this.last = { look, layers };
    if (look !== before?.look) {
      this.kept = null;
      return paint(surface, scene);
    }
    const steady = sharedLength(layers, before.layers);
    if (steady !== this.kept?.length) {
      this.kept = layers.slice(0, steady);
      paint({ ...surface, context: clear(this.canvas, view) }, { ...scene, layers: this.kept });
    }
    context.drawImage(
      this.canvas,
      0,
      0,
      this.canvas.width / devicePixelRatio,
      this.canvas.height / devicePixelRatio,
    );
    paintLayers(surface, layers.slice(steady));
  }
}
