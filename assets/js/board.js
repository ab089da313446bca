// A live page: holds the settings, keeps the URL in step, and shows the frames that come back.
import { Connection } from "./connection.js";
import { control } from "./controls.js";
import { button, element } from "./dom.js";
import { inspectButton } from "./inspect.js";
import { Messages } from "./messages.js";
import { Panel } from "./panel.js";
import { Plot } from "./plot.js";
import { textPlace } from "./texts.js";
import { Theme } from "./theme.js";

// Browsers refuse more than about three address changes a second.
const URL_DELAY_MS = 350;

class Board {
  constructor(component) {
    const { data } = component;
    Object.assign(this, { data, automatic: {}, places: new Map(), panels: [], controls: [], live: true });
    this.settings = new Map(data.settings.map((setting) => [setting.name, setting]));
    this.path = location.pathname;
    this.connection = new Connection(`${data.api}/frame`, this);
    this.messages = new Messages(this.connection);
    const rail = element("div", { class: "rail" }, ...data.rail.map((part) => this.build(part)));
    this.refusal = element("p", { class: "page-refusal", role: "status" });
    const stage = element("div", { class: "stage" }, this.refusal, ...data.stage.map((part) => this.build(part)), this.messages.node);
    this.root = element("div", { class: `kmeot ${data.page}`, "data-testid": "board" }, rail, stage);
    component.parentElement.append(this.root);
    this.theme = new Theme(this.root, data.palettes);
    // Streamlit tells a component neither of a new theme nor, reliably, of its removal.
    this.watch = setInterval(() => {
      if (!this.root.isConnected) this.close();
      else if (this.theme.refresh()) this.places.forEach((place) => place.redraw?.());
    }, 250);
    document.fonts.ready.then(() => this.redraw());
    this.adopt(data.values);
  }

  build(part) {
    switch (part.kind) {
      case "Box":
        return element("div", { class: part.style }, ...part.children.map((child) => this.build(child)));
      case "Drawer":
        return element("details", {}, element("summary", {}, part.title), ...part.children.map((child) => this.build(child)));
      case "Heading":
        return element("h2", {}, part.text, element("small", {}, part.aside));
      case "Button":
        return button(part.label, () => this.act(part.action));
      case "Controls": {
        const made = part.names.map((name) => ({ name, ofData: part.of_data, ...control(this.settings.get(name), this) }));
        this.controls.push(...made);
        return element("div", { class: "controls" }, ...made.map(({ node }) => node));
      }
      default: {
        const place = part.kind === "Text" ? textPlace(part, this) : new { Panel, Plot }[part.kind](part, this);
        if (part.kind === "Panel") this.panels.push(place);
        place.area?.append(inspectButton(part.name, this));
        this.places.set(part.name, place);
        return place.node;
      }
    }
  }

  /** Streamlit has run the page's script again. */
  update({ data, setTriggerValue }) {
    const before = this.data;
    Object.assign(this, { data, trigger: setTriggerValue });
    if (data.visitor !== before.visitor) {
      // The server was restarted or the visit had lapsed: the settings on screen still hold.
      this.connection.held = {};
      this.connection.ask();
      return;
    }
    if (data.revision !== before.revision) {
      this.messages.clearNotices();
      this.adopt(data.values);
    }
    this.messages.notify(data.notices);
  }

  close() {
    clearInterval(this.watch);
    this.connection.stop();
  }

  act(action) {
    if (action !== "reset") return this.trigger("action", action);
    this.set({ ...this.data.defaults, ...(this.values.data === "own" && { data: "own" }) });
  }

  adopt(values) {
    this.values = { ...values };
    this.justAdopted = true;
    this.showControls();
    this.ask();
  }

  resolved(name) {
    return this.values[name] ?? this.automatic[name];
  }

  set(changes, dragging = false) {
    if (changes.data === "own" && !this.hasFiles) {
      this.act("upload");
      return this.showControls();
    }
    Object.assign(this.values, changes);
    this.messages.clearNotices();
    this.showControls();
    const tooLarge = ([name, value]) => value > (this.settings.get(name).live_up_to ?? Infinity);
    this.awaitsRelease = dragging && (!this.live || Object.entries(changes).some(tooLarge));
    if (!this.awaitsRelease) return this.ask();
    this.connection.stop();
    this.root.dataset.state = "waiting";
    this.messages.showWork("This many points are solved when you let go.");
  }

  release() {
    if (this.awaitsRelease) this.set({});
  }

  refuse(notice) {
    this.messages.notify([notice]);
    this.showControls();
  }

  ask() {
    this.root.dataset.state = "solving";
    this.messages.showProgress(0);
    this.connection.ask();
  }

  request() {
    const { page, visitor, revision } = this.data;
    return { page, visitor, revision, values: { ...this.values } };
  }

  show(answer, asked, superseded) {
    if (answer.error) {
      this.root.dataset.state = "failed";
      this.messages.showProgress(null);
      return this.messages.notify([answer.error]);
    }
    for (const [name, item] of Object.entries(answer.items)) this.places.get(name)?.show(item);
    for (const [name, { node }] of this.places) node.classList.toggle("stale", answer.stale.includes(name));
    const { automatic, live, hasFiles, dataSettings } = answer;
    Object.assign(this, { automatic, live, hasFiles, dataSettings });
    for (const [name, value] of Object.entries(answer.corrections)) {
      if (this.values[name] === asked.values[name]) this.values[name] = value;
    }
    if (this.justAdopted && asked.revision === this.data.revision) {
      // A link spells out every number. Those that equal their default go on following the data.
      for (const name of Object.keys(automatic)) if (this.values[name] === automatic[name]) this.values[name] = null;
      this.justAdopted = false;
    }
    const settled = answer.progress == null && !superseded;
    this.root.dataset.state = settled ? "settled" : "solving";
    this.messages.notify(answer.notices);
    this.messages.showNotes(answer.notes);
    this.refusal.textContent = answer.refusal ?? "";
    if (!asked.refine) this.messages.showProgress(null);
    this.messages.showProgress(settled ? null : (answer.progress ?? 0));
    this.showControls();
    this.writeUrl();
  }

  showOffline() {
    this.root.dataset.state = "offline";
    this.messages.showWork("No answer from the server. Trying again…");
  }

  showControls() {
    for (const { name, ofData, node, show } of this.controls) {
      node.hidden = ofData && name !== "data" && !this.dataSettings?.includes(name);
      show();
    }
  }

  writeUrl() {
    if (this.urlTimer) return void (this.urlIsBehind = true);
    if (location.pathname !== this.path || !this.root.isConnected) return;
    const url = new URL(location);
    url.searchParams.set("v", this.data.linkVersion);
    for (const name of this.settings.keys()) url.searchParams.set(name, this.resolved(name) ?? "auto");
    if (url.href === location.href) return;
    history.replaceState(history.state, "", url);
    this.urlIsBehind = false;
    this.urlTimer = setTimeout(() => {
      this.urlTimer = null;
      if (this.urlIsBehind) this.writeUrl();
    }, URL_DELAY_MS);
  }

  setHover(hover) {
    if (JSON.stringify(hover) === JSON.stringify(this.hover ?? null)) return;
    this.hover = hover;
    this.redraw();
  }

  redraw() {
    for (const panel of this.panels) panel.redraw();
  }
}

export function mount(component) {
  const host = component.parentElement;
  if (!host.board?.root.isConnected) host.board = new Board(component);
  host.board.update(component);
}
