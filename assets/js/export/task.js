// One long job of an export form: its progress, its Cancel button, and what went wrong.
import { button, element, setHidden, setText } from "../dom.js";

const WATCH_MS = 200;

export class Task {
  /** @param {HTMLButtonElement[]} starters The buttons that start it, which are hidden while it runs. */
  constructor(starters) {
    this.starters = starters;
    /** @type {AbortController | null} */
    this.running = null;
    this.bar = element("progress", { max: 1, "aria-label": "Progress", hidden: "" });
    this.words = element("span", { role: "status" });
    this.cancel = button("Cancel", () => this.running?.abort(), { hidden: "" });
    this.node = element("div", { class: "task" }, ...starters, this.bar, this.cancel, this.words);
  }

  /** @param {string} words @param {number | null} share Null if it is not known. */
  report(words, share = null) {
    setText(this.words, words);
    if (share === null) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }

  /** Closing the dialog cancels it too. @param {(signal: AbortSignal) => Promise<string>} job Returns the words to show at its end. */
  async run(job) {
    const running = (this.running = new AbortController());
    const watch = setInterval(() => this.node.isConnected || running.abort(), WATCH_MS);
    this.#show(true);
    try {
      this.report(await job(running.signal));
    } catch (error) {
      this.report(running.signal.aborted ? "Cancelled." : /** @type {Error} */ (error).message);
      this.words.className = running.signal.aborted ? "" : "failure";
    }
    clearInterval(watch);
    this.running = null;
    this.#show(false);
  }

  /** @param {boolean} isRunning */
  #show(isRunning) {
    if (isRunning) this.words.className = "";
    const hadFocus = this.node.contains(document.activeElement);
    for (const starter of this.starters) setHidden(starter, isRunning);
    for (const part of [this.bar, this.cancel]) setHidden(part, !isRunning);
    if (hadFocus) (isRunning ? this.cancel : this.starters[0]).focus();
  }
}

/** The tabs of a dialog are all built at once, and most are never looked at. @param {Element} node @param {() => void} start */
export function onceSeen(node, start) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    start();
  });
  observer.observe(node);
}

/** @param {number} bytes */
export const megabytes = (bytes) => `${Number((bytes / 1e6).toPrecision(2))} MB`;

/** The start of each exported file's name. @param {{ page: { page: string, lesson: string } }} board */
export const fileStem = ({ page }) => `kmeot-${page.lesson || page.page}`;
