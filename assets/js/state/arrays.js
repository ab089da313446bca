// Reads the arrays that kmeot_ui/drawing/wire.py has written as text.

export const TYPES = {
  u1: Uint8Array,
  u2: Uint16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {{ base64: string, filled: string, shape: number[] }} sparse */
function withZeros({ base64, filled, shape }) {
  const [values, marks] = [bytesOf(base64), bytesOf(filled)];
  const cells = new Uint8Array(shape.reduce((product, side) => product * side));
  for (let byte = 0, next = 0; byte < marks.length; byte++) {
    for (let bits = marks[byte], cell = 8 * byte; bits; bits >>= 1, cell++)
      if (bits & 1) cells[cell] = values[next++];
  }
  return cells;
}

/** Turns the arrays in a value back into typed arrays, in place. @param {any} value */
export function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (typeof value.base64 === "string") {
    const Type = TYPES[/** @type {keyof TYPES} */ (value.dtype)];
    const bytes = value.filled ? withZeros(value) : bytesOf(value.base64);
    return Object.assign(new Type(bytes.buffer), { shape: value.shape });
  }
  for (const key of Object.keys(value)) value[key] = decode(value[key]);
  return value;
}
