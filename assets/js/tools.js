// Touching the data: editing points, the probe, playing the flow and pinning a ghost.
import { button, element } from "./dom.js";
import { hoverAt } from "./hover.js";

const TOOLS = {
  point: "Drag a point",
  cloud: "Drag a cloud",
  source: "Add a source",
  target: "Add a target",
  remove: "Remove a point",
  probe: "Probe a new point",
};
const FLOW_SECONDS = 2.5;

export class Tools {
  constructor(board) {
    this.board = board;
    this.time = null;
    this.pointer = { probe: null, flow: false };
    const options = Object.entries(TOOLS).map(([value, text]) => element("option", { value }, text));
    this.select = element("select", { "aria-label": "Pointer", onchange: () => this.probe(null) }, ...options);
    this.undo = button("Undo", () => this.edit(this.steps().slice(0, -1)));
    this.play = button("▶ Play", () => this.togglePlay());
    this.pin = button("Pin", () => this.togglePin(), { title: "Keep these arrows as a ghost to compare against" });
    const oninput = () => this.scrub(this.scrubber.valueAsNumber);
    this.scrubber = element("input", { type: "range", "aria-label": "Time", min: 0, max: 1, step: 0.005, value: 0, oninput });
    this.node = element("div", { class: "tools" }, this.select, this.undo, this.play, this.scrubber, this.pin);
  }

  steps() {
    return this.board.values.edits ? this.board.values.edits.split("*") : [];
  }

  edit(steps) {
    const { most } = this.board.settings.get("edits");
    if (steps.length > most) this.board.messages.notify([`A picture holds at most ${most} edits. Undo some, or reset.`]);
    else this.board.set({ edits: steps.join("*") });
  }

  show() {
    this.undo.disabled = !this.board.values.edits;
  }

  probe(place) {
    if (!place && !this.pointer.probe) return;
    this.pointer.probe = place;
    this.board.connection.ask();
  }

  setTime(time) {
    this.time = time || null;
    this.scrubber.value = time;
    if (!this.pointer.flow) {
      this.pointer.flow = true; // The server sends the parcels only once they are wanted.
      this.board.connection.ask();
    }
    for (const panel of this.board.panels) if (panel.touchable) panel.redraw();
  }

  scrub(time) {
    if (this.playing) this.togglePlay();
    this.setTime(time);
  }

  togglePlay() {
    cancelAnimationFrame(this.playing);
    this.play.textContent = this.playing ? "▶ Play" : "❚❚ Pause";
    if (this.playing) return void (this.playing = null);
    const start = performance.now() - 1000 * FLOW_SECONDS * this.time;
    const tick = () => {
      if (!this.node.isConnected) return;
      // It rests on arrival before it starts again.
      this.setTime(Math.min(1, ((performance.now() - start) / (1000 * FLOW_SECONDS)) % 1.3));
      this.playing = requestAnimationFrame(tick);
    };
    tick();
  }

  togglePin() {
    this.pinned = !this.pinned;
    this.pin.textContent = this.pinned ? "Unpin" : "Pin";
    for (const panel of this.board.panels) {
      const layers = this.pinned && panel.touchable ? (panel.scene?.layers ?? []) : [];
      panel.ghost = layers
        .filter((layer) => layer.arrows || layer.name === "warped grid")
        .map((layer) => ({ ...layer, colour: "accent", opacity: 0.3 }));
      panel.redraw();
    }
  }

  attach(panel) {
    const { canvas } = panel;
    const pointAt = (x, y) => panel.view && hoverAt(panel.scene, panel.view, x, y);
    canvas.addEventListener("pointerdown", (event) => panel.view && this.press(panel, event, pointAt(event.offsetX, event.offsetY)));
    canvas.addEventListener("pointermove", (event) => panel.view && this.move(panel, event));
    canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.probe(null));
    canvas.addEventListener("lostpointercapture", () => {
      this.drag = panel.heldView = null;
      panel.redraw();
    });
    // A finger scrolls the page, unless it has something to drag.
    canvas.addEventListener("touchstart", (event) => (this.drag || this.pointer.probe) && event.preventDefault(), { passive: false });
  }

  press(panel, event, point) {
    const tool = this.select.value;
    if (tool === "probe") return this.move(panel, event);
    const adding = tool === "source" || tool === "target";
    if (event.button || !(point || adding)) return;
    if (!this.board.editable) {
      const why = "Points can be edited in one or two dimensions, up to 300 a side.";
      return tool === "point" || this.board.messages.notify([why]);
    }
    const from = placeOf(panel.view, event);
    if (adding) return this.edit([...this.steps(), [`a${tool[0]}`, ...rounded(panel.view, from)].join("_")]);
    if (tool === "remove") return this.edit([...this.steps(), `r${point.side[0]}_${point.index}`]);
    this.drag = { point, from, before: this.steps(), pixel: [event.offsetX, event.offsetY] };
    // The view would otherwise follow the clouds, and slide away under the pointer.
    panel.heldView = panel.view;
    panel.canvas.setPointerCapture(event.pointerId);
  }

  move(panel, event) {
    const [place, tool] = [placeOf(panel.view, event), this.select.value];
    if (tool === "probe") return this.probe(place);
    if (!this.drag) return;
    const { point, from, before, pixel } = this.drag;
    this.drag.moved ||= Math.hypot(event.offsetX - pixel[0], event.offsetY - pixel[1]) > 3;
    if (!this.drag.moved) return;
    const step =
      tool === "cloud"
        ? [`c${point.side[0]}`, ...rounded(panel.view, [place[0] - from[0], place[1] - from[1]])]
        : [`m${point.side[0]}`, point.index, ...rounded(panel.view, place)];
    this.edit([...before, step.join("_")]);
  }

  /** Whether the pointer is taken, so that hovering should light nothing. */
  get busy() {
    return Boolean(this.drag?.moved) || this.select.value === "probe";
  }
}

const placeOf = (view, { offsetX, offsetY }) => [view.fromX(offsetX), view.fromY(offsetY)];

/** No more digits than a pixel has, which keeps links short. */
function rounded(view, place) {
  const unit = 10 ** Math.floor(Math.log10(view.fromX(1) - view.fromX(0)));
  return place.map((value) => Number((Math.round(value / unit) * unit).toPrecision(14)));
}
