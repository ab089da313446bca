/** @import { Board } from "../board.js" */
/** @import { Item, Lines, PicturePanel, Place, Scene } from "../wire" */
/** @import { Surface, View } from "./view.js" */
import { element, setData, setText } from "../dom.js";
import { Backdrop } from "./backdrop.js";
import { hoverAt, noteAt, paintHover, planOf } from "./hover.js";
import { decodePhotos } from "./images.js";
import { cornerButtons } from "../panels/inspect.js";
import { Keyboard } from "./keyboard.js";
import { clear, paint, paintFlow, paintReach, veil } from "./paint.js";
import { Regions } from "./regions.js";
import { Touch } from "./touch.js";
import { viewOf } from "./view.js";
import { cannotShow, refusal, titled } from "../panels/words.js";

/** As a canvas has them. Columns that differ by a hair then draw alike. @param {number} length */
const inWholePixels = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;

/** A canvas that shows one scene. */
export class Picture {
  /** @param {PicturePanel} declared @param {Place} place @param {Board} board */
  constructor(declared, place, board) {
    this.board = board;
    this.name = declared.name;
    this.group = declared.group;
    /** @type {Item | null} */
    this.newest = null;
    /** @type {Scene | null} */
    this.scene = null;
    /** @type {Scene | null} */
    this.probe = null;
    /** @type {View | null} */
    this.view = null;
    /** @type {Lines[]} */
    this.ghost = [];
    /** The edits that the scene shows. */
    this.edits = "";
    /** What the hovered point says. */
    this.note = "";
    this.backdrop = new Backdrop();
    this.frames = 0;
    this.isUnpainted = false;
    this.isDue = false;

    this.canvas = element("canvas", { role: "img", tabindex: 0, "aria-label": "Not yet drawn" });
    this.caption = element("output", { class: "caption" });
    this.cover = element("div");
    const attributes = {
      class: "panel",
      "data-testid": "live-panel",
      "data-name": this.name,
      "data-frame": 0,
    };
    const { cursor } = new Keyboard(this);
    this.area = element("div", attributes, this.canvas, cursor, this.caption, this.cover);
    this.heading = titled(this.area, place.titled);
    this.node = this.heading.node;
    this.node.append(cornerButtons(this.name, board));

    this.#listenForHover();
    this.touch = declared.touchable ? new Touch(this, board) : null;
    this.regions = new Regions(this);
    // Asking for the size while drawing would force a layout for every panel of every frame.
    this.size = { width: 0, height: 0 };
    new ResizeObserver(([{ contentRect }]) => {
      this.size = {
        width: inWholePixels(contentRect.width),
        height: inWholePixels(contentRect.height),
      };
      this.#draw();
    }).observe(this.area);
  }

  #listenForHover() {
    const { canvas, board } = this;
    const point = (/** @type {PointerEvent} */ { offsetX, offsetY }) => {
      if (!this.scene || !this.view) return;
      this.#showNote(noteAt(this.scene, this.view, [offsetX, offsetY]), offsetX, offsetY);
      if (!this.group) return;
      const isBusy = this.touch?.drag?.hasMoved || board.tools.tool === "probe";
      board.setHover(isBusy ? null : hoverAt(this.scene, this.view, offsetX, offsetY));
    };
    canvas.addEventListener("pointermove", point);
    canvas.addEventListener("pointerdown", point);
    canvas.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "touch") return;
      this.#showNote("");
      board.setHover(null);
    });
  }

  /** It stands under the pointer, and shifts with it so that it stays inside. @param {string} note */
  #showNote(note, x = 0, y = 0) {
    if (note === this.note) return;
    this.note = note;
    const [share, top] = [(100 * x) / this.size.width, Math.min(y + 16, this.size.height - 24)];
    this.caption.style.cssText = note && `left: ${share}%; top: ${top}px; translate: -${share}%`;
    this.redraw();
  }

  /** @param {Item} item */
  showProbe(item) {
    this.probe = item.kind === "Scene" ? item : null;
    this.redraw();
  }

  /** @param {Item} item */
  async show(item) {
    if (item.kind !== "Scene" && item.kind !== "Refusal" && item.kind !== "Absent")
      cannotShow(this.name, item);
    this.newest = item;
    this.#showNote("");
    // The last photograph stays up until the next is decoded.
    const decoding = item.kind === "Scene" ? decodePhotos(item) : [];
    if (decoding.length) await Promise.all(decoding);
    if (this.newest !== item) return;
    this.node.toggleAttribute("hidden", item.kind === "Absent");
    this.scene = item.kind === "Scene" ? item : null;
    if (item.kind === "Absent") return;
    this.heading.show(this.scene?.title ?? "", this.scene?.remark, this.scene?.hint);
    this.cover.replaceChildren(...(item.kind === "Refusal" ? [refusal(item, this.board)] : []));
    this.canvas.ariaLabel =
      item.kind === "Refusal"
        ? item.message
        : `${item.title}. ${item.remark && `${item.remark}. `}${item.description}`;
    this.isUnpainted = this.scene !== null;
    this.redraw();
  }

  redraw() {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.#draw();
    });
  }

  /** The plan that this picture's group shows. */
  get #plan() {
    const group = this.group
      ? this.board.layout.pictures.filter(({ group }) => group === this.group)
      : [];
    return group.map(({ scene }) => scene && planOf(scene)).find(Boolean);
  }

  #draw() {
    const { scene, size } = this;
    const { theme, hover, page, moving } = this.board;
    const context = clear(this.canvas, size);
    this.view = null;
    if (!scene || !size.width || !size.height) return;
    const view = this.touch?.drag?.view ?? viewOf(scene, size, theme.scale);
    const surface = { context, view, theme };
    const reach = scene.layers
      .filter((layer) => layer.kind === "Reach")
      .find(({ setting }) => setting === moving.name);
    this.view = view;
    context.save();
    this.backdrop.paint(surface, this.#asItIsNow(scene));
    if (reach) paintReach(surface, reach);
    const uppermost = this.#paintOver(surface, scene);
    const plan = hover && this.#plan;
    const caption = plan
      ? paintHover(surface, scene, plan, hover, page.planDecades)
      : (reach?.label ?? uppermost.caption);
    context.restore();
    setText(this.caption, this.note || caption);
    setData(this.area, "hover", plan ? `${hover.side} ${hover.index}` : "");
    if (this.isUnpainted) this.area.dataset.frame = String(++this.frames);
    this.isUnpainted = false;
  }

  /**
   * All that it shows while the pointer is elsewhere, at another size. Returns its caption.
   * @param {Omit<Surface, "view">} paper @param {{ width: number, height: number }} size
   */
  paintOn(paper, size) {
    if (!this.scene) return "";
    const surface = { ...paper, view: viewOf(this.scene, size, paper.theme.scale) };
    paint(surface, this.#asItIsNow(this.scene));
    return this.#paintOver(surface, this.scene).caption;
  }

  /** The scene with its ghost, and with its pattern where Play has brought it. @param {Scene} scene */
  #asItIsNow(scene) {
    const { time, pointer } = this.board.tools;
    const layers = scene.layers.map((layer) => {
      if (layer.kind !== "Patches" || !layer.start || !pointer.flow) return layer;
      const { start, xy } = layer;
      const now = xy.map((end, i) => start[i] + time * (end - start[i]));
      return { ...layer, xy: Object.assign(now, { shape: xy.shape }) };
    });
    return { ...scene, layers: [...layers, ...this.ghost] };
  }

  /** Play's parcels and the probe. Returns the uppermost scene. @param {Surface} surface @param {Scene} scene */
  #paintOver(surface, scene) {
    const { time, pointer } = this.board.tools;
    const probe = pointer.probe && this.probe;
    const flow = time ? scene.layers.find((layer) => layer.kind === "Flow") : undefined;
    if (probe || flow) veil(surface);
    if (flow) paintFlow(surface, flow, time);
    if (probe) paint(surface, probe);
    return probe ?? scene;
  }
}
