import { Backdrop } from "./backdrop.js";
import { button, element, setData, setText } from "./dom.js";
import { hoverAt, paintHover, planOf } from "./hover.js";
import { clear, paint, paintFlow, veil, viewOf } from "./paint.js";

export function refusal(item, board) {
  const offers = Object.entries(item.offers).map(([label, values]) => button(label, () => board.set(values)));
  return element("div", { class: "refusal" }, element("p", {}, item.message), ...offers);
}

/** A title and a finding above a picture. */
export function titled(picture) {
  const [title, remark] = [element("span"), element("b")];
  return {
    node: element("figure", {}, element("figcaption", {}, title, remark), picture),
    show(item) {
      setText(title, (title.title = item.title ?? ""));
      setText(remark, item.remark ?? "");
    },
  };
}

/** A canvas that shows one scene. */
export class Panel {
  constructor(part, board) {
    this.board = board;
    this.group = part.group;
    this.touchable = part.touchable;
    this.ghost = [];
    this.backdrop = new Backdrop();
    this.frames = 0;
    this.canvas = element("canvas", { role: "img" });
    this.caption = element("output", { class: "caption" });
    this.cover = element("div");
    const attributes = { class: "panel", "data-testid": "live-panel", "data-name": part.name, "data-frame": 0 };
    this.area = element("div", attributes, this.canvas, this.caption, this.cover);
    this.heading = part.titled ? titled(this.area) : null;
    this.node = this.heading?.node ?? this.area;
    const point = ({ offsetX, offsetY }) =>
      this.view && board.setHover(board.tools.busy ? null : hoverAt(this.scene, this.view, offsetX, offsetY));
    if (this.group) {
      this.canvas.addEventListener("pointermove", point);
      this.canvas.addEventListener("pointerdown", point);
      this.canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || board.setHover(null));
    }
    if (this.touchable) board.tools.attach(this);
    this.canvas.addEventListener("click", (event) => this.hotspotAt(event) && board.set(this.hotspotAt(event).values));
    this.canvas.addEventListener("pointermove", (event) => (this.canvas.style.cursor = this.hotspotAt(event) ? "pointer" : ""));
    // Asking for the size while drawing would force a layout for every panel of every frame.
    this.size = { width: 0, height: 0 };
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.draw();
    }).observe(this.area);
  }

  hotspotAt({ offsetX, offsetY }) {
    if (!this.view) return null;
    const [x, y] = [this.view.fromX(offsetX), this.view.fromY(offsetY)];
    const holds = ([left, right, bottom, top]) => x >= left && x < right && y >= bottom && y < top;
    return this.scene.layers.find((layer) => layer.kind === "Hotspot" && holds(layer.extent));
  }

  showProbe(item) {
    this.probe = item.kind === "Scene" ? item : null;
    this.redraw();
  }

  async show(item) {
    this.newest = item;
    // The last photograph stays up until the next is decoded.
    for (const layer of item.layers?.filter(({ kind }) => kind === "Photo") ?? []) {
      layer.image = Object.assign(new Image(), { src: layer.data_url });
      await layer.image.decode();
    }
    if (this.newest !== item) return;
    this.node.toggleAttribute("hidden", item.kind === "Absent");
    if (this.node.hidden) return void (this.scene = null);
    this.heading?.show(item);
    this.scene = item.kind === "Scene" ? item : null;
    this.cover.replaceChildren(...(this.scene ? [] : [refusal(item, this.board)]));
    this.canvas.ariaLabel = item.title ?? item.message;
    this.unpainted = Boolean(this.scene);
    this.redraw();
  }

  redraw() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, scene, board } = this;
    const { width, height } = this.size;
    const context = clear(canvas, this.size);
    this.view = scene && width && height ? (this.heldView ?? viewOf(scene, width, height)) : null;
    if (!this.view) return;
    context.save();
    const { theme, tools } = board;
    this.backdrop.paint(context, { ...scene, layers: [...scene.layers, ...this.ghost] }, this.view, theme);
    if (this.touchable && (this.probe || tools.time)) veil(context, this.view, theme);
    if (this.touchable && tools.time) paintFlow(context, scene, this.view, theme, tools.time);
    if (this.probe) paint(context, this.probe, this.view, theme);
    const plan = this.group && board.hover && board.panels.map((other) => other.group === this.group && planOf(other.scene || null)).find(Boolean);
    const caption = plan ? paintHover(context, scene, this.view, plan, board.hover, theme, board.data.planDecades) : (this.probe ?? scene).caption;
    context.restore();
    setText(this.caption, caption);
    setData(this.area, "hover", plan ? `${board.hover.side} ${board.hover.index}` : "");
    if (this.unpainted) this.area.dataset.frame = ++this.frames;
    this.unpainted = false;
  }
}
