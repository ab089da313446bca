// Reads what kmeot_ui/recording/pieces.py packed into the page.
import { bytesOf, TYPES } from "../state/arrays.js";

/** Returns null if the page has no such block. @param {string} id */
export function unzipped(id) {
  const base64 = document.getElementById(id)?.textContent;
  if (!base64) return null;
  return new Response(
    new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("gzip")),
  );
}

/** A piece is parsed when it is first wanted, and is then always the same object. */
export class Pack {
  /** @param {string} text @param {ArrayBuffer} arrays */
  constructor(text, arrays) {
    this.lines = text.split("\n");
    this.arrays = arrays;
    /** @type {Map<number, any>} */
    this.parsed = new Map();
  }

  static async read() {
    const [text, arrays] = await Promise.all([
      unzipped("lines")?.text(),
      unzipped("arrays")?.arrayBuffer(),
    ]);
    if (!text || !arrays) throw new Error("The file is not whole.");
    return new Pack(text, arrays);
  }

  /** @param {number} line */
  piece(line) {
    if (!this.parsed.has(line)) this.parsed.set(line, this.#parse(this.lines[line]));
    return this.parsed.get(line);
  }

  /** @param {string} text */
  #parse(text) {
    const piece = JSON.parse(text, (_, value) =>
      typeof value?.["@"] === "number" ? this.piece(value["@"]) : value,
    );
    if (!piece.dtype) return piece;
    /** @type {{ dtype: keyof TYPES, shape: number[], at: number }} */
    const { dtype, shape, at } = piece;
    const length = shape.reduce((product, side) => product * side, 1);
    return Object.assign(new TYPES[dtype](this.arrays, at, length), { shape });
  }
}
