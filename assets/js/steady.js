// During a drag, each slider, caption and panel of words keeps its size. The pictures then stand
// still, and the browser lays out only the few words that changed instead of the whole page.

const CHANGING = ".slider, figcaption, .text:has(> :is(.score, .sentence, .readout, .formula))";
const IN_A_CLOSED_DRAWER = "details:not([open]) *";
const RELEASE_MS = 400;

export class SteadySizes {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** Each holds one box, which the style sheet gives the size noted here. @type {HTMLElement[]} */
    this.holders = [];
    this.timer = 0;
  }

  /** Until the drag pauses. */
  hold() {
    if (!this.timer) this.#start();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), RELEASE_MS);
  }

  /** Words that no longer fit get more room before they are painted. */
  makeRoom() {
    if (!this.timer) return;
    requestAnimationFrame(() => {
      for (const { style, firstElementChild: box } of this.holders) {
        // Large letters overhang their line a little.
        if (box && box.scrollHeight > box.clientHeight + 3)
          style.setProperty("--steady-height", `${box.scrollHeight}px`);
      }
    });
  }

  #start() {
    const holders = /** @type {HTMLElement[]} */ ([...this.root.querySelectorAll(CHANGING)]);
    // All are measured first, since each change would bring a new layout.
    const measured = holders
      .filter((holder) => !holder.matches(IN_A_CLOSED_DRAWER))
      .map((holder) => ({ holder, size: holder.firstElementChild?.getBoundingClientRect() }));
    for (const { holder, size } of measured) {
      if (!size?.height) continue;
      holder.style.setProperty("--steady-width", `${size.width}px`);
      holder.style.setProperty("--steady-height", `${size.height}px`);
      holder.classList.add("steady");
      this.holders.push(holder);
    }
  }

  release() {
    for (const holder of this.holders) holder.classList.remove("steady");
    [this.holders, this.timer] = [[], 0];
  }
}
