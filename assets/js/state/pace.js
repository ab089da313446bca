// How often a line can take a request.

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
