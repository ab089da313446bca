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
 * Asks the server for frames over a WebSocket: one request in flight, always for the newest settings.
 * While a frame is unfinished it asks again, and the server works only when asked.
 */
export class Connection {
  constructor(path, board) {
    this.url = location.origin.replace(/^http/, "ws") + path;
    this.board = board;
    this.count = 0;
    this.forget();
  }

  forget() {
    this.flight = null;
    this.held = {}; // The version of each item on screen, which the server need not send again.
    this.layers = {};
  }

  /** The settings have changed. A refinement in flight is dropped, and a move is waited for. */
  ask() {
    this.pending = true;
    if (!this.flight || this.flight.refine) this.send(false);
  }

  stop() {
    this.pending = false;
    this.flight = null;
    clearTimeout(this.timer);
  }

  close() {
    this.stop();
    this.socket?.close();
  }

  send(refine) {
    this.stop();
    this.flight = { ...this.board.request(), held: this.held, refine, id: ++this.count };
    this.socket ??= this.open();
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(this.flight));
  }

  open() {
    const socket = new WebSocket(this.url);
    socket.onopen = () => this.flight && this.send(this.flight.refine && !this.pending);
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = () => {
      this.socket = null;
      if (this.flight) this.retry();
    };
    return socket;
  }

  retry() {
    this.stop();
    this.board.showOffline();
    this.timer = setTimeout(() => this.send(false), RETRY_MS);
  }

  receive(answer) {
    const [asked, superseded] = [this.flight, this.pending];
    if (answer.id !== asked?.id) return;
    this.stop();
    // The server has lost this visit. Running the page's script again starts a new one.
    if (answer.ended) this.board.act("rejoin");
    if (answer.ended || answer.replaced) return this.retry();
    for (const [name, item] of Object.entries(answer.items ?? {})) this.held[name] = item.version;
    // The next request leaves first, so that the server solves while the browser paints.
    if (superseded) this.send(false);
    for (const [name, item] of Object.entries(decode(answer.items ?? {}))) {
      // A layer that has not changed comes as null.
      if (item.layers) this.layers[name] = item.layers = item.layers.map((layer, index) => layer ?? this.layers[name][index]);
    }
    this.board.show(answer, asked, superseded);
    if (this.flight || answer.progress == null) return;
    const pause = !asked.refine ? REST_BEFORE_REFINING_MS : answer.onlyWaits ? POLL_MS : 0;
    this.timer = setTimeout(() => this.send(true), pause);
  }
}
