import { clear, paint, paintLayers } from "./paint.js";

const sharedLength = (some, others) => {
  const differs = some.findIndex((layer, index) => layer !== others[index]);
  return differs < 0 ? some.length : differs;
};

/** Paints scenes, and keeps a bitmap of the axes and lowest layers while they stay the same. */
export class Backdrop {
  constructor() {
    this.canvas = document.createElement("canvas");
  }

  paint(context, scene, view, theme) {
    const corners = [view.fromX(0), view.fromY(0), view.fromX(view.width), view.fromY(view.height)];
    const look = [theme.name, document.fonts.status, devicePixelRatio, view.width, view.height, corners, scene.axis_names].join();
    const [{ layers }, before] = [scene, this.last];
    this.last = { look, layers };
    if (look !== before?.look) {
      this.kept = null;
      return paint(context, scene, view, theme);
    }
    const steady = sharedLength(layers, before.layers);
    if (steady !== this.kept?.length) {
      this.kept = layers.slice(0, steady);
      paint(clear(this.canvas, view), { ...scene, layers: this.kept }, view, theme);
    }
    context.drawImage(this.canvas, 0, 0, this.canvas.width / devicePixelRatio, this.canvas.height / devicePixelRatio);
    paintLayers(context, layers.slice(steady), view, theme);
  }
}
