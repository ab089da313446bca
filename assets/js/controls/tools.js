// Tools for touching the data: the pointer's tool, undo, playing the flow and pinning a ghost.
/** @import { Board } from "../board.js" */
/** @import { Layer, Lines, Pair, Pointer } from "../wire" */
import { button, element, menu, setHidden } from "../dom.js";

const TOOLS = {
  point: "Drag a point",
  cloud: "Drag a cloud",
  source: "Add a source",
  target: "Add a target",
  remove: "Remove a point",
  probe: "Probe a new point",
};
const FLOW_MS = 2500;
// The flow rests on arrival for this share of its journey before it starts again.
const FLOW_REST = 0.3;

/** Pin keeps arrows, and the edges of patches. @param {Layer} layer @returns {Lines[]} */
function ghostOf(layer) {
  if (layer.kind === "Lines") return layer.arrows ? [layer] : [];
  if (layer.kind !== "Patches") return [];
  const { name, xy, corners, colour } = layer;
  const sides = corners.shape[1];
  const edges = [...corners].flatMap((corner, at) => [
    corner,
    corners[at - (at % sides) + ((at + 1) % sides)],
  ]);
  const pairs = Object.assign(Uint16Array.from(edges), { shape: [corners.length, 2] });
  return [
    {
      kind: "Lines",
      name,
      start: xy,
      end: xy,
      pairs,
      colour,
      width: 0.7,
      opacity: 1,
      arrows: false,
    },
  ];
}

export class Tools {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    /** How far the flow has come, from 0 to 1. */
    this.time = 0;
    /** The flow's next animation frame, or 0 while it is paused. */
    this.animation = 0;
    this.isPinned = false;
    /** The points and the view that were last on screen. */
    this.subject = "";
    /** While a film is made the points change for a time, which must not end Pin or Play. */
    this.isFilming = false;
    /** @type {Pointer} */
    this.pointer = { probe: null, flow: false, matching: false };
    this.select = menu(TOOLS, { "aria-label": "Pointer", onchange: () => this.probe(null) });
    const undo = () => {
      board.state.undo();
      board.changed();
    };
    this.undo = { beside: button("Undo", undo), alone: button("Undo", undo) };
    this.play = button("▶ Play", () => (this.animation ? this.#pause() : this.#start()));
    this.pin = button("Pin", () => this.#togglePin(), {
      title: "Keep these arrows as a ghost to compare against",
    });
    this.scrubber = element("input", {
      type: "range",
      "aria-label": "Time",
      min: 0,
      max: 1,
      step: 0.005,
      value: 0,
    });
    this.scrubber.addEventListener("input", () => this.holdAt(this.scrubber.valueAsNumber));
    // Pin stands beside the pointer's tools. A recording has none, so there it stands beside Play.
    const playing = [this.undo.beside, this.scrubber, this.play, board.recording ? this.pin : ""];
    this.groups = {
      play: element("div", { class: "tools" }, ...playing),
      undo: element("div", { class: "tools" }, this.undo.alone),
      pointer: element("div", { class: "tools" }, this.select, board.recording ? "" : this.pin),
    };
  }

  get tool() {
    return /** @type {keyof TOOLS} */ (this.select.value);
  }

  /** Whether the pictures on screen are those that Play and Pin work on. */
  get areInView() {
    return this.groups.play.isConnected && !this.groups.play.closest(".when[hidden]");
  }

  show() {
    const { state, presenter } = this.board;
    this.#endWhatIsOutdated();
    for (const undo of Object.values(this.undo)) setHidden(undo, !state.canUndo);
    setHidden(this.scrubber, !this.pointer.flow);
    for (const group of Object.values(this.groups)) setHidden(group, !presenter.allows("tools"));
  }

  /** A ghost and a paused flow belong to the points and the view on which they were made. */
  #endWhatIsOutdated() {
    const { state, layout } = this.board;
    const view = [...layout.conditions.map(({ name }) => name), "grid"];
    const subject = [state.points, ...view.map((name) => state.values[name])].join();
    if (subject === this.subject || this.isFilming) return;
    this.subject = subject;
    if (this.isPinned) this.#togglePin();
    if (this.pointer.flow && !(this.animation && this.areInView)) this.stop();
  }

  stop() {
    this.#pause();
    [this.pointer.flow, this.time] = [false, 0];
    setHidden(this.scrubber, true);
    for (const picture of this.#pictures) picture.redraw();
  }

  reset() {
    this.stop();
    if (this.isPinned) this.#togglePin();
    this.pointer.probe = null;
    this.select.value = "point";
  }

  /** Stops the flow at a moment. @param {number} time */
  holdAt(time) {
    this.#pause();
    this.#setTime(time);
  }

  /** @param {Pair | null} place */
  probe(place) {
    if (!place && !this.pointer.probe) return;
    this.pointer.probe = place;
    this.board.source.ask();
  }

  get #pictures() {
    return this.board.layout.pictures.filter((picture) => picture.touch);
  }

  /** @param {number} time */
  #setTime(time) {
    this.time = time;
    this.scrubber.value = String(time);
    if (!this.pointer.flow) {
      this.pointer.flow = true; // The server sends the parcels only once they are wanted.
      this.board.source.ask();
      this.show();
    }
    for (const picture of this.#pictures) picture.redraw();
  }

  #pause() {
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    this.play.textContent = "▶ Play";
  }

  #start() {
    this.play.textContent = "❚❚ Pause";
    const start = performance.now() - FLOW_MS * this.time;
    const tick = () => {
      if (!this.play.isConnected) return;
      this.#setTime(Math.min(1, ((performance.now() - start) / FLOW_MS) % (1 + FLOW_REST)));
      this.animation = requestAnimationFrame(tick);
    };
    tick();
  }

  #togglePin() {
    this.isPinned = !this.isPinned;
    this.pin.textContent = this.isPinned ? "Unpin" : "Pin";
    for (const picture of this.#pictures) {
      const layers = this.isPinned ? (picture.scene?.layers ?? []) : [];
      picture.ghost = layers
        .flatMap(ghostOf)
        .map((layer) => ({ ...layer, colour: "accent", opacity: 0.45 }));
      picture.redraw();
    }
  }
}
