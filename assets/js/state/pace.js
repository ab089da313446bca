// How often a line can take a request, and the display an answer.

/**
 * An answer that took longer on the line than the quickest ever was being carried, or was queuing,
 * for the difference. Requests that leave this far apart keep the line busy, and let a queue drain.
 */
export class Pace {
  quickest = Infinity;
  /** The least time between two requests, in milliseconds. */
  gap = 0;

  /** @param {number} onTheLine A round trip, less the other side's work. @param {boolean} isMove */
  note(onTheLine, isMove) {
    this.quickest = Math.min(this.quickest, onTheLine);
    // A refinement is often tiny, and so says nothing of the next drag.
    if (isMove) this.gap = onTheLine - this.quickest;
  }
}

/** Of two answers that come within one frame of the display, the first would never be seen. */
export class Spacing {
  isUnpainted = false;
  /** @type {(() => void) | null} */
  waiting = null;

  /** Shows it after the next paint if one is due, unless another comes by then. @param {() => void} show */
  offer(show) {
    this.waiting = this.isUnpainted ? show : null;
    if (this.isUnpainted) return;
    show();
    this.isUnpainted = true;
    const afterThePaint = () => {
      this.isUnpainted = false;
      if (this.waiting) this.offer(this.waiting);
    };
    requestAnimationFrame(() => setTimeout(afterThePaint));
  }

  drop() {
    this.waiting = null;
  }
}
