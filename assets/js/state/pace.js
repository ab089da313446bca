// How often a line can take a request, and the display an answer. Times are in milliseconds.

/** @typedef {{ sentAt: number, refine: boolean }} Flight */

// After this long without an answer to a move, the next frames may be of any size.
const KNOWN_FOR_MS = 1000;
const MOST_WHILE_UNKNOWN = 3;
// An answer waits about this long for a browser that is painting, which is no fault of the line.
const PAINTING_MS = 10;

/**
 * An answer that took longer on the line than the quickest ever was being carried, or was queuing,
 * for the difference. Requests that leave this far apart keep the line busy, and let a queue drain.
 */
export class Pace {
  quickest = Infinity;
  gap = 0;
  notedAt = -Infinity;

  /** @param {Flight} flight @param {number} worked For how long the other side held it. @param {number} now */
  note({ sentAt, refine }, worked, now) {
    const onTheLine = now - sentAt - worked;
    this.quickest = Math.min(this.quickest, onTheLine);
    // A refinement is often tiny, and so says nothing of the next drag.
    if (!refine) [this.gap, this.notedAt] = [onTheLine - this.quickest - PAINTING_MS, now];
  }

  /** How long the next request must wait, or Infinity for an answer. @param {Flight[]} flights @param {number} now */
  wait(flights, now) {
    const last = flights.at(-1);
    if (!last) return 0;
    if (now < this.notedAt + KNOWN_FOR_MS) return last.sentAt + this.gap - now;
    return flights.length < MOST_WHILE_UNKNOWN ? 0 : Infinity;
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
    // Its pictures have asked for their paint first, so this runs after that.
    requestAnimationFrame(() => {
      this.isUnpainted = false;
      if (this.waiting) this.offer(this.waiting);
    });
  }

  drop() {
    this.waiting = null;
  }
}
