/** @import { AboutFiles } from "../wire" */
import { button, element } from "../dom.js";

/** Warnings about the visitor's files, each with its remedies, and how the files were read. */
export class FileNotes {
  /** @param {(action: string) => Promise<void>} mend */
  constructor(mend) {
    this.mend = mend;
    this.node = element("div", { class: "file-notes" });
    this.shown = "null";
    /** @type {Set<string>} */
    this.dismissed = new Set();
  }

  /** @param {AboutFiles | null} about */
  show(about) {
    if (JSON.stringify(about) === this.shown) return;
    this.shown = JSON.stringify(about);
    const concerns = (about?.concerns ?? []).filter(({ text }) => !this.dismissed.has(text));
    this.node.replaceChildren(...concerns.map((concern) => this.#warning(concern)));
    if (!about?.notes.length) return;
    const summary = element("summary", {}, about.title);
    this.node.append(
      element("details", {}, summary, ...about.notes.map((note) => element("p", {}, note))),
    );
  }

  /** @param {AboutFiles["concerns"][number]} concern */
  #warning({ text, remedies }) {
    const dismiss = () => {
      this.dismissed.add(text);
      warning.remove();
    };
    const warning = element(
      "p",
      { class: "kmeot-notice concern" },
      element("span", {}, text, ...remedies.map((action) => this.#remedy(action))),
      button("✕", dismiss, { "aria-label": "Dismiss" }),
    );
    return warning;
  }

  /** @param {string} action */
  #remedy(action) {
    const apply = async () => {
      if (this.node.querySelector("[aria-busy]")) return;
      node.ariaBusy = "true";
      await this.mend(action);
      node.ariaBusy = null;
    };
    const node = button(action[0].toUpperCase() + action.slice(1), apply, { class: "remedy" });
    return node;
  }
}
