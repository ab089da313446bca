// A live page: holds the settings, keeps the URL in step, and shows the frames that come back.
import { Connection } from "./connection.js";
import { control } from "./controls.js";
import { button, element, setData, setText } from "./dom.js";
import { inspectButton } from "./inspect.js";
import { Messages } from "./messages.js";
import { Panel } from "./panel.js";
import { Plot } from "./plot.js";
import { textPlace } from "./texts.js";
import { Tools } from "./tools.js";
import { Theme } from "./theme.js";

// Browsers refuse more than about three address changes a second, and each costs a drag a frame.
const URL_DELAY_MS = 350;
const OTHER_CLOUDS = ["data", "size", "rows", "dimension", "seed"];

class Board {
  constructor(component) {
    const { data } = component;
    Object.assign(this, { data, automatic: {}, places: new Map(), panels: [], controls: [], live: true });
    this.settings = new Map(data.settings.map((setting) => [setting.name, setting]));
    this.path = location.pathname;
    this.connection = new Connection(`${data.api}/frames`, this);
    this.messages = new Messages(this.connection);
    this.tools = new Tools(this);
    const rail = element("div", { class: "rail" }, ...data.rail.map((part) => this.build(part)));
    this.refusal = element("p", { class: "page-refusal", role: "status" });
    const stage = element("div", { class: "stage" }, this.refusal, ...data.stage.map((part) => this.build(part)), this.messages.node);
    this.root = element("div", { class: `kmeot ${data.revision === null ? "lesson" : data.page}`, "data-testid": "board" }, rail, stage);
    component.parentElement.append(this.root);
    this.present(new URLSearchParams(location.search));
    this.theme = new Theme(this.root, data.palettes);
    // Streamlit tells a component neither of a new theme nor, reliably, of its removal.
    this.watch = setInterval(() => {
      if (!this.root.isConnected) this.close();
      else if (this.theme.refresh()) this.places.forEach((place) => place.redraw?.());
    }, 250);
    document.fonts.ready.then(() => this.redraw());
    this.adopt(data.values);
  }

  /** ?present=1 gives large type and no chrome; &controls=a,b keeps only those controls. */
  present(query) {
    if (!["1", "true"].includes(query.get("present"))) return;
    this.root.classList.add("presenting");
    document.documentElement.classList.add("kmeot-presenting");
    const chosen = query.get("controls")?.split(",");
    this.presented = chosen?.map((name) => name.trim().toLowerCase());
    if (!chosen) return;
    this.tools.node.hidden = !this.presented.includes("tools");
    for (const drawer of this.root.querySelectorAll("details")) drawer.replaceWith(drawer.lastChild);
    const unknown = this.presented.filter((name) => name && name !== "tools" && !this.settings.has(name));
    this.messages.notify(unknown.map((name) => `controls: this page has no “${name.slice(0, 30)}”.`));
  }

  build(part) {
    switch (part.kind) {
      case "Box":
        return element("div", { class: part.style }, ...part.children.map((child) => this.build(child)));
      case "Drawer":
        return element("details", {}, element("summary", {}, part.title), ...part.children.map((child) => this.build(child)));
      case "Link":
        return (this.link = element("a", { class: "whole-page", target: "_top" }, part.label));
      case "Tools":
        return this.tools.node;
      case "Heading":
        return element("h2", {}, part.text, element("small", {}, part.aside));
      case "Button":
        return button(part.label, () => this.act(part.action));
      case "Controls": {
        const made = part.names.map((name) => ({ name, whenActive: part.when_active, ...control(this.settings.get(name), this) }));
        this.controls.push(...made);
        return element("div", { class: "controls" }, ...made.map(({ node }) => node));
      }
      default: {
        const place = part.kind === "Text" ? textPlace(part, this) : new { Panel, Plot }[part.kind](part, this);
        if (part.kind === "Panel") this.panels.push(place);
        place.area?.append(inspectButton(part.name, this));
        this.places.set(part.name, place);
        if (part.touchable) this.places.set(`${part.name}-probe`, { show: (item) => place.showProbe(item) });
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
      this.connection.forget();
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
    this.connection.close();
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
    return this.values[name] ?? this.whenUnset(name);
  }

  whenUnset(name) {
    const { follows } = this.settings.get(name);
    return follows ? this.resolved(follows) : this.automatic[name];
  }

  set(changes, dragging = false) {
    if (changes.data === "own" && !this.hasFiles) {
      this.act("upload");
      return this.showControls(true);
    }
    // Edits name points by their rows, which mean nothing in other clouds.
    if (this.values.edits && !("edits" in changes) && OTHER_CLOUDS.some((name) => name in changes)) this.values.edits = "";
    Object.assign(this.values, changes);
    if (dragging && this.urlTimer) this.holdUrl();
    this.messages.clearNotices();
    this.showControls();
    const tooLarge = ([name, value]) => value > (this.settings.get(name).live_up_to ?? Infinity);
    this.awaitsRelease = dragging && (!this.live || Object.entries(changes).some(tooLarge));
    if (!this.awaitsRelease) return this.ask();
    this.connection.stop();
    setData(this.root, "state", "waiting");
    this.messages.showWork("This many points are solved when you let go.");
  }

  release() {
    if (this.awaitsRelease) this.set({});
  }

  refuse(notice) {
    this.messages.notify([notice]);
    this.showControls(true);
  }

  ask() {
    setData(this.root, "state", "solving");
    this.messages.showProgress(0);
    this.connection.ask();
  }

  request() {
    const { page, visitor, revision } = this.data;
    return { page, visitor, revision, values: { ...this.values }, pointer: this.tools.pointer };
  }

  show(answer, asked, superseded) {
    if (answer.error) {
      setData(this.root, "state", "failed");
      this.messages.showProgress(null);
      return this.messages.notify([answer.error]);
    }
    for (const [name, item] of Object.entries(answer.items)) this.places.get(name)?.show(item);
    for (const [name, { node }] of this.places) node?.classList.toggle("stale", answer.stale.includes(name));
    const { automatic, live, hasFiles, active, editable } = answer;
    Object.assign(this, { automatic, live, hasFiles, active, editable });
    for (const [name, value] of Object.entries(answer.corrections)) {
      if (this.values[name] === asked.values[name]) this.values[name] = value;
    }
    if (this.justAdopted && asked.revision === this.data.revision) {
      // A link spells out every number. Those that equal their default go on following it.
      for (const name of Object.keys(automatic)) if (this.values[name] === this.whenUnset(name)) this.values[name] = null;
      this.justAdopted = false;
    }
    const settled = answer.progress == null && !superseded;
    setData(this.root, "state", settled ? "settled" : "solving");
    this.messages.notify(answer.notices);
    this.messages.showNotes(answer.notes);
    setText(this.refusal, answer.refusal ?? "");
    if (!asked.refine) this.messages.showProgress(null);
    this.messages.showProgress(settled ? null : (answer.progress ?? 0));
    this.showControls();
    this.writeUrl();
  }

  showOffline() {
    setData(this.root, "state", "offline");
    this.messages.showWork("No answer from the server. Trying again…");
  }

  showControls(all = false) {
    for (const control of this.controls) {
      const { name, whenActive } = control;
      const hidden = (whenActive && !this.active?.includes(name)) || this.presented?.includes(name) === false;
      // Touching a control makes the browser lay it out again, so only those that changed are.
      const state = [hidden, this.values[name], this.resolved(name), this.automatic[name]].join();
      if (state === control.state && !all) continue;
      control.state = state;
      control.node.hidden = hidden;
      control.show();
    }
    setData(this.root, "view", this.values.view ?? "");
    this.tools.show();
  }

  writeUrl() {
    this.urlIsBehind = Boolean(this.urlTimer);
    if (this.urlIsBehind) return;
    const url = new URL(this.link ? `${this.data.api}/../${this.data.page.replace("transport", "")}` : "", location);
    url.searchParams.set("v", this.data.linkVersion);
    for (const name of this.settings.keys()) url.searchParams.set(name, this.resolved(name) ?? "auto");
    if (this.link) return void (this.link.href = url);
    if (location.pathname !== this.path || !this.root.isConnected) return;
    if (url.href === location.href) return;
    history.replaceState(history.state, "", url);
    this.holdUrl();
  }

  holdUrl() {
    clearTimeout(this.urlTimer);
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
