// A page's controls and panels. It asks a server, a kernel or a recording for frames.
/** @import { Hover } from "./pictures/hover.js" */
/** @import { Recording } from "./recorded/recording.js" */
/** @import { Asked } from "./state/connection.js" */
/** @import { StateDocument } from "./state/document.js" */
/** @import { Answer, Component, Frame, DialogOutcome, Values } from "./wire" */
import { helpTip } from "./controls/controls.js";
import { FileNotes } from "./controls/file_notes.js";
import { Messages } from "./controls/messages.js";
import { isPresenting, Presenter } from "./controls/presenting.js";
import { Moving } from "./controls/sliders.js";
import { Tools } from "./controls/tools.js";
import { element, isInFrame, setData, setText } from "./dom.js";
import { Layout } from "./layout.js";
import { Theme } from "./panels/theme.js";
import { Address } from "./state/address.js";
import { keepChosenTheme, mustReloadForTheme } from "./state/chosen_theme.js";
import { Connection } from "./state/connection.js";
import { tabDocument } from "./state/document.js";
import { lineToServer } from "./state/line.js";
import { OWN, PageState } from "./state/page_state.js";
import { SteadySizes } from "./steady.js";

const WATCH_MS = 250;
const NOT_RECORDED =
  "This page is a recording, and that was not recorded. The app itself can do it.";

export class Board {
  /** @param {Component} component @param {Recording | null} recording */
  constructor(component, recording = null) {
    const { data: page, host } = component;
    this.component = component;
    this.page = page;
    this.recording = recording;
    /** @type {StateDocument} */
    const ofTab =
      recording?.document ??
      host?.document ??
      tabDocument({ isSlide: isPresenting() && isInFrame });
    this.state = new PageState(page.lesson ? ofTab.scratchCopy() : ofTab, page);
    this.address = new Address(ofTab);
    const toServer = () => lineToServer(page.frames);
    /** Where its frames come from. */
    this.source =
      recording?.playTo(this) ?? new Connection(host?.connect ?? toServer, this, host?.depth);
    this.messages = new Messages(this.source);
    this.fileNotes = new FileNotes((action) => this.#mend(action));
    this.messages.node.append(this.fileNotes.node);
    this.tools = new Tools(this);
    /** The last that came back. @type {Frame | null} */
    this.frame = null;
    /** A finished frame, unless something has happened since. @type {Frame | null} */
    this.settling = null;
    /** @type {Hover | null} */
    this.hover = null;
    this.awaitsRelease = false;
    /** The id of the dialog that this board has open. */
    this.dialog = "";

    this.moving = new Moving(() => this.#redrawPictures());
    this.presenter = new Presenter(this);

    this.listening = new AbortController();
    this.layout = new Layout(this);
    this.refusal = element("p", { class: "page-refusal", role: "status" });
    this.root = this.#built();
    component.parentElement.replaceChildren(this.root);
    this.sizes = new SteadySizes(this.root);
    this.presenter.start();
    this.theme = new Theme(this.root, page.palettes);
    // Streamlit tells a component neither of a new theme nor, reliably, of its removal.
    this.watch = setInterval(() => this.#look(), WATCH_MS);
    // The type grows with the board.
    new ResizeObserver(() => this.#look()).observe(this.root);
    document.fonts.ready.then(() => this.#redrawPictures());

    /** A link's query, until the server has said what it means. */
    this.link = page.lesson ? null : this.address.arrivingLink(this.state.settings.keys());
    if (!recording && mustReloadForTheme(this.address, this.theme.name)) {
      this.root.remove(); // Or the old theme would be taken for the visitor's choice.
      location.reload();
      return;
    }
    if (page.preset) this.messages.notify(this.state.open(page.preset));
    this.#takeOutcome(page.outcome);
    if (!this.link && this.state.lacksChosenData) {
      this.messages.notify([
        "The data that you chose has no classes, so you see example data that has some.",
      ]);
    }
    this.#ask();
  }

  /** For all that a recording cannot do. */
  get server() {
    if (this.source instanceof Connection) return this.source;
    throw new TypeError("A recorded page has no server.");
  }

  /** @returns {Promise<string>} */
  async plotlyAddress() {
    return this.component.host?.plotly() ?? this.page.plotly;
  }

  #built() {
    const { page, layout, messages, presenter } = this;
    const words = element("div", {}, ...layout.build(page.foot));
    const foot = element(
      "div",
      { class: page.foot.length ? "foot" : "foot wordless" },
      messages.work,
      words,
    );
    return element(
      "div",
      { class: `kmeot ${page.lesson ? "lesson" : page.page}`, "data-testid": "board" },
      element("div", { class: "head" }, ...layout.build(page.head), presenter.back),
      element("div", { class: "rail" }, ...layout.build(page.rail)),
      element(
        "div",
        { class: "stage" },
        this.refusal,
        ...layout.build(page.stage),
        messages.node,
        foot,
      ),
      helpTip(this.listening.signal),
      messages.spoken,
    );
  }

  #look() {
    if (!this.root.isConnected) return this.#close();
    if (this.theme.refresh()) this.layout.panels.forEach((panel) => panel.redraw());
    keepChosenTheme(this.address, this.theme.name);
  }

  /** Streamlit has run the page's script again. @param {Component} component */
  update(component) {
    this.component = component;
    const { outcome } = component.data;
    if (outcome?.dialog === this.dialog) {
      this.dialog = "";
      component.setStateValue("dialog", null);
    }
    if (this.#takeOutcome(outcome)) this.#ask();
  }

  /** @param {string} name */
  openDialog(name) {
    this.dialog = Math.random().toString(36).slice(2);
    const visitor = this.frame?.visitor ?? "";
    this.component.setStateValue("dialog", {
      id: this.dialog,
      name,
      visitor,
      request: this.request(),
    });
  }

  /** Returns whether it changed the state. @param {DialogOutcome | null} outcome */
  #takeOutcome(outcome) {
    const { state, messages, page } = this;
    if (page.lesson || outcome?.page !== page.page || outcome.dialog === state.contents.outcome)
      return false;
    const { dialog, receipt, opened } = outcome;
    if (!receipt && !opened) return false;
    state.contents.outcome = dialog;
    this.link = null;
    const aboutUpload = receipt ? state.receive(receipt) : [];
    messages.clearNotices();
    messages.notify(opened ? state.open(opened) : aboutUpload);
    return true;
  }

  /** @param {string} action Of a remedy for the visitor's files. */
  async #mend(action) {
    // The old files may leave the server, so no frame may ask for them meanwhile.
    this.source.stop();
    const answer = await this.server.remedy(action);
    this.messages.notify("error" in answer ? [answer.error] : this.state.receive(answer.receipt));
    this.source.stop();
    this.#ask();
  }

  #close() {
    clearInterval(this.watch);
    this.listening.abort();
    this.source.close();
    this.address.close();
    this.presenter.close();
  }

  /** The number in use for a setting, once the server has said. @param {string} name @returns {number | null} */
  number(name) {
    const [value, setting] = [this.state.values[name], this.state.setting(name)];
    if (typeof value === "number") return value;
    if (setting.kind === "Scaled" && setting.follows) return this.number(setting.follows);
    return this.frame?.automatic[name] ?? null;
  }

  /** The option in use, which is another if the chosen one does not apply. @param {string} name */
  choice(name) {
    const [chosen, { frame }] = [String(this.state.values[name]), this];
    const offered = frame?.offered[name] ?? [];
    return offered.includes(chosen) ? chosen : (offered[0] ?? chosen);
  }

  /** A click on a sweep loads its values, and leaves the sweep where it is. @param {Values} values */
  load(values) {
    if (this.recording) return this.set(values);
    this.state.set(values);
    if (this.frame?.link.axes) this.state.pinAxes(this.frame.link.axes);
    this.changed();
  }

  /** @param {string[]} steps All the edits that are to apply. */
  edit(steps) {
    const setting = this.state.setting("edits");
    const sent = this.recording ? [] : this.state.toSend(steps);
    if (setting.kind === "Edits" && sent.length > setting.most) {
      return this.messages.notify([
        `A picture holds at most ${setting.most} edits. Undo some, or reset.`,
      ]);
    }
    this.state.edit(steps);
    this.changed();
  }

  /** @param {string} step */
  addStep(step) {
    if (this.recording?.hasMove(step) === false) return this.refuse(NOT_RECORDED);
    this.edit([...this.state.steps, step]);
  }

  /** Moves sliders to their nearest stops, as a drag would. @param {Record<string, number>} wanted */
  slide(wanted) {
    const stops = Object.entries(wanted).map(([name, number]) => {
      const setting = this.state.setting(name);
      if (setting.kind !== "Number" || !setting.step) throw new TypeError(`${name} has no stops.`);
      const { low, high, step } = setting;
      const stop = step * Math.round(Math.min(Math.max(number, low), high) / step);
      return /** @type {const} */ ([name, Number(stop.toPrecision(12))]);
    });
    const changes = stops.filter(([name, stop]) => stop !== this.number(name));
    if (changes.length) this.set(Object.fromEntries(changes), { dragging: true });
  }

  matchSmoothing() {
    this.messages.clearNotices();
    this.tools.pointer.matching = true;
    this.#ask();
  }

  /** @param {Values} wanted A recording takes the nearest that it has. */
  set(wanted, { dragging = false } = {}) {
    const changes = this.recording ? this.recording.nearest(wanted) : wanted;
    if (!changes) return this.refuse(NOT_RECORDED);
    const choice = this.state.dataChoice;
    if (choice && changes[choice.name] === OWN && !this.state.hasUpload) {
      this.openDialog(choice.upload);
      return this.#showControls({ all: true });
    }
    this.state.set(changes);
    if (dragging) {
      this.address.holdDuringDrag();
      this.sizes.hold();
    }
    if (!dragging || this.recording || this.#isLive(changes)) return this.changed();
    this.awaitsRelease = true;
    this.messages.clearNotices();
    this.#showControls();
    this.source.stop();
    this.#showUnsettled("waiting");
    this.messages.showWork("This many points are solved when you let go.");
  }

  /** @param {Values} changes */
  #isLive(changes) {
    const isTooLarge = (/** @type {string} */ name) => {
      const setting = this.state.setting(name);
      return setting.kind === "Number" && Number(changes[name]) > (setting.live_up_to ?? Infinity);
    };
    return this.frame?.live !== false && !Object.keys(changes).some(isTooLarge);
  }

  release() {
    if (this.awaitsRelease) this.changed();
  }

  reset() {
    if (this.page.preset) this.state.open(this.page.preset);
    else this.state.reset();
    this.tools.reset();
    this.changed();
  }

  /** The visitor has changed the state. */
  changed() {
    this.tools.pointer.matching = false;
    this.messages.clearNotices();
    this.#ask();
  }

  /** Other panels have come into view. */
  refresh() {
    if (this.frame && !this.awaitsRelease) this.#ask();
  }

  /** What the visitor typed was not taken. @param {string} notice */
  refuse(notice) {
    this.messages.notify([notice]);
    this.#showControls({ all: true });
  }

  #ask() {
    this.awaitsRelease = false;
    this.#showControls();
    this.#showUnsettled("solving");
    this.messages.showProgress(0);
    this.source.ask();
  }

  request() {
    const { values, tickets } = this.state;
    const [{ pointer }, { onScreen }] = [this.tools, this.layout];
    return { page: this.page.page, values, tickets, pointer, onScreen, link: this.link };
  }

  /** @param {Answer} answer @param {Asked} asked @param {boolean} isSuperseded */
  show(answer, asked, isSuperseded) {
    if ("items" in answer) return this.#showFrame(answer, asked, isSuperseded);
    if (asked.link) this.link = null;
    if ("error" in answer) {
      this.#showUnsettled("failed");
      this.messages.showProgress(null);
      return this.messages.notify([answer.error]);
    }
    if ("opened" in answer) this.messages.notify(this.state.open(answer.opened));
    else if (!isSuperseded) this.messages.notify([this.state.loseUpload()]);
    this.#ask();
  }

  /** @param {Frame} frame @param {Asked} asked @param {boolean} isSuperseded */
  #showFrame(frame, asked, isSuperseded) {
    const { state, layout, messages } = this;
    this.frame = frame;
    for (const [name, item] of Object.entries(frame.items)) layout.show(name, item);
    for (const [name, { node }] of layout.panels)
      node.classList.toggle("stale", frame.stale.includes(name));
    for (const picture of layout.pictures) {
      if (!frame.stale.includes(picture.name)) picture.edits = String(asked.values.edits ?? "");
    }
    for (const name of frame.rejected)
      if (state.values[name] === asked.values[name]) state.reject(name);
    if (!isSuperseded && !this.awaitsRelease) state.takePosition(frame.link.edits);
    messages.notify(frame.notices);
    messages.showNotes(frame.notes);
    this.fileNotes.show(frame.files);
    setText(this.refusal, frame.refusal ?? "");
    if (!isSuperseded && state.takeSample(frame.sample)) return this.#ask();
    if (frame.proposal && this.tools.pointer.matching) {
      this.set(frame.proposal.values);
      return messages.notify([frame.proposal.notice]);
    }
    const isSettled = frame.progress === null && !isSuperseded;
    this.#showUnsettled("solving");
    if (isSettled) this.#showSettled(frame);
    if (!asked.refine) messages.showProgress(null);
    messages.showProgress(isSettled ? null : (frame.progress ?? 0));
    this.#showControls();
    this.#showLink(frame.link);
    this.sizes.makeRoom();
    messages.speak(isSettled ? () => layout.results : null);
    // A frame can bring out controls, whose curves it was not asked for.
    const hasMoreToShow = () => layout.onScreen.some((name) => !asked.onScreen.includes(name));
    if (isSettled && !frame.lacksExtras && hasMoreToShow()) this.#ask();
  }

  /** @param {"solving" | "waiting" | "failed" | "offline"} state */
  #showUnsettled(state) {
    this.settling = null;
    setData(this.root, "state", state);
    setData(this.root, "extras", "pending");
  }

  /** @param {Frame} frame */
  async #showSettled(frame) {
    this.settling = frame;
    await this.layout.chartsDrawn();
    if (this.settling !== frame) return;
    setData(this.root, "state", "settled");
    setData(this.root, "extras", frame.lacksExtras ? "pending" : "done");
  }

  /** @param {Record<string, string>} query */
  #showLink(query) {
    if (this.layout.link) {
      const path = this.page.page === "transport" ? "./" : this.page.page;
      this.layout.link.href = new URL(`${path}?${new URLSearchParams(query)}`, location.href).href;
    } else if (this.root.isConnected && !this.page.lesson) this.address.write(query);
  }

  showOffline() {
    this.#showUnsettled("offline");
    this.messages.showWork("No answer from the server. Trying again…");
  }

  #showControls({ all = false } = {}) {
    this.layout.showControls({ all });
    this.tools.show();
  }

  /** @param {Hover | null} hover */
  setHover(hover) {
    if (JSON.stringify(hover) === JSON.stringify(this.hover)) return;
    this.hover = hover;
    this.#redrawPictures();
  }

  #redrawPictures() {
    for (const picture of this.layout.pictures) picture.redraw();
  }
}
