// The WebSocket to the server, whose answers come as kmeot_ui/web/outbox.py packs them.

/**
 * What carries the requests: a WebSocket, or in a notebook the line to its kernel.
 * @typedef {Pick<WebSocket, "readyState" | "close" | "onopen" | "onclose">
 *   & { send: (text: string) => void, onanswer: (text: string) => void }} Line
 */

/** @param {string} path Relative to the page. */
export const openSocket = (path) =>
  new WebSocket(new URL(path, location.href).href.replace(/^http/, "ws"));

/** @param {ReadableStream<string>} stream @param {Line} line */
async function passOnAnswers(stream, line) {
  const reader = stream.getReader();
  let begun = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const texts = read.value.split("\n");
    texts[0] = begun + texts[0];
    begun = texts.pop() ?? "";
    // Each on its own, so that a fault in showing one does not end the reading.
    for (const text of texts) queueMicrotask(() => line.onanswer(text));
  }
}

/** @param {string} path @returns {Line} */
export function lineToServer(path) {
  const line = Object.assign(openSocket(path), { binaryType: "arraybuffer", onanswer() {} });
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  line.onmessage = ({ data }) => writer.write(data);
  passOnAnswers(readable.pipeThrough(new TextDecoderStream()), line);
  return line;
}
