// Numbers as people read and type them.

const GROUPED_BY_COMMAS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

/** @param {number} value */
export const threeDigits = (value) => Number(value.toPrecision(3));

/** @param {number} value */
export function brief(value) {
  const isLong = Math.abs(value) >= 1e6 || (value !== 0 && Math.abs(value) < 1e-4);
  return isLong ? value.toExponential() : String(value);
}

/**
 * Every number that a text could mean. A comma may mark decimals or thousands, so "1,000" has two.
 * @param {string} typed
 */
export function readingsOf(typed) {
  const text = typed.trim();
  const spellings = text ? [text.replace(",", ".")] : [];
  if (GROUPED_BY_COMMAS.test(text)) spellings.unshift(text.replaceAll(",", ""));
  return spellings.map(Number).filter(Number.isFinite);
}
