const TYPES = { u1: Uint8Array, i4: Int32Array, f8: Float64Array };
const REST_BEFORE_REFINING_MS = 70;
const POLL_MS = 150;
const RETRY_MS = 800;

function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (typeof value.base64 === "string") {
    const text = atob(value.base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return Object.assign(new TYPES[value.dtype](bytes.buffer), { shape: value.shape });
  }
  for (const key of Object.keys(value)) value[key] = decode(value[key]);
  return value;
}

/**
 * Asks the server for frames: one request in flight, always for the newest settings.
 * While a frame is unfinished it asks again, and the server works only when asked.
 */
export class Connection {
  constructor(url, board) {
    this.url = url;
    this.board = board;
    this.held = {}; // The version of each item on screen, which the server need not send again.
  }

  /** The settings have changed. */
  ask() {
    this.pending = true;
    this.stopped = false;
    clearTimeout(this.timer);
    if (this.flight?.refine) this.flight.abort.abort();
    else if (!this.flight) this.send(false);
  }

  stop() {
    this.stopped = true;
    this.pending = false;
    clearTimeout(this.timer);
    this.flight?.abort.abort();
  }

  async send(refine) {
    const asked = { ...this.board.request(), held: this.held, refine };
    const abort = new AbortController();
    this.pending = false;
    this.flight = { refine, abort };
    let answer = null;
    try {
      const options = { method: "POST", body: JSON.stringify(asked), signal: abort.signal };
      const response = await fetch(this.url, options);
      if (response.ok) answer = decode(await response.json());
      // The server has lost this visit. Running the page's script again starts a new one.
      if (response.status === 410) this.board.act("rejoin");
    } catch {
      // Aborted or offline: both are dealt with below.
    }
    this.flight = null;
    if (this.stopped) return;
    for (const [name, item] of Object.entries(answer?.items ?? {})) this.held[name] = item.version;
    // The next request leaves first, so that the server solves while the browser paints.
    const superseded = this.pending;
    if (superseded) this.send(false);
    if (answer) this.board.show(answer, asked, superseded);
    if (this.flight) return;
    if (!answer) {
      this.board.showOffline();
      this.timer = setTimeout(() => this.send(false), RETRY_MS);
    } else if (answer.progress != null) {
      const pause = refine ? 0 : REST_BEFORE_REFINING_MS;
      this.timer = setTimeout(() => this.send(true), refine && answer.onlyWaits ? POLL_MS : pause);
    }
  }
}
