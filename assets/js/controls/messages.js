import { button, element, setHidden, setText } from "../dom.js";

const SHOW_PROGRESS_AFTER_MS = 700;
// Results are read out only once the visitor pauses, and not for every frame of a drag.
const SPEAK_AFTER_MS = 600;

/** Notices that stay until dismissed, notes on the current frame, and the state of the work. */
export class Messages {
  /** @param {{ ask: () => void, stop: () => void }} source The source of the frames. */
  constructor(source) {
    this.timer = 0;
    this.notices = element("div", { role: "alert" });
    this.notes = element("div");
    this.bar = element("progress", { max: 1, "aria-label": "Progress of the solve" });
    this.words = element("span");
    this.cancel = button("Cancel", () => {
      source.stop();
      this.showWork("Stopped. Faded or refining panels are unfinished.", this.resume);
    });
    this.resume = button("Resume", () => source.ask());
    this.work = element(
      "div",
      { class: "work", role: "status", hidden: "" },
      this.words,
      this.bar,
      this.cancel,
      this.resume,
    );
    this.node = element("div", { class: "messages" }, this.notices, this.notes);
    this.spoken = element("div", { class: "spoken", role: "status" });
    this.speaking = 0;
  }

  /** Tells a screen reader the results. @param {(() => string) | null} results Null while they change. */
  speak(results) {
    clearTimeout(this.speaking);
    if (results) this.speaking = setTimeout(() => setText(this.spoken, results()), SPEAK_AFTER_MS);
  }

  /** @param {string[]} texts */
  notify(texts) {
    for (const text of texts) {
      if ([...this.notices.children].some((other) => other.firstChild?.textContent === text))
        continue;
      const dismiss = button("✕", () => notice.remove(), { "aria-label": "Dismiss" });
      const notice = element("p", { class: "kmeot-notice" }, text, dismiss);
      this.notices.append(notice);
    }
  }

  clearNotices() {
    this.notices.replaceChildren();
  }

  /** @param {string[]} notes */
  showNotes(notes) {
    const text = notes.join(" ");
    if (text === this.notes.textContent) return;
    this.notes.replaceChildren(text && element("p", { class: "kmeot-note" }, text));
  }

  /** @param {string} words @param {HTMLElement[]} parts Those to show beside the words. */
  showWork(words, ...parts) {
    clearTimeout(this.timer);
    this.timer = 0;
    setText(this.words, words);
    for (const part of [this.bar, this.cancel, this.resume]) setHidden(part, !parts.includes(part));
    setHidden(this.work, !words);
  }

  /**
   * Shows the progress bar after a delay, so that a quick solve never shows it.
   * @param {number | null} progress Null when all is done.
   */
  showProgress(progress) {
    if (progress === null) return this.showWork("");
    this.bar.value = progress;
    if (!this.work.hidden && !this.bar.hidden) return;
    setHidden(this.work, true);
    this.timer ||= setTimeout(
      () => this.showWork("Solving", this.bar, this.cancel),
      SHOW_PROGRESS_AFTER_MS,
    );
  }
}
