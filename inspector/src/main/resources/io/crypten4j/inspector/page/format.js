// Turns numbers, shapes and names into text. Null stands for a number that is not finite or known.

const UNKNOWN = "–";
const COUNTS = new Intl.NumberFormat("en-US");

/** @type {(count: number) => string} */
const formatCount = (count) => COUNTS.format(count);

/** @type {(count: number, noun: string) => string} */
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {?number} value
 * @param {number} digits significant ones
 * @returns {string}
 */
function formatNumber(value, digits = 3) {
  if (!Number.isFinite(value)) return UNKNOWN;
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 10 ** Math.max(digits, 6))) {
    return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** @type {(bits: ?number) => string} */
const formatBits = (bits) => (Number.isFinite(bits) ? String(Math.floor(bits * 10) / 10) : UNKNOWN);

/** @type {(bytes: number) => string} */
function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${formatNumber(bytes / 1000 ** power)} ${units[power]}`;
}

/** @type {(seconds: number) => string} */
function formatSeconds(seconds) {
  if (seconds >= 7200) return `${formatNumber(seconds / 3600)} h`;
  if (seconds >= 120) return `${formatNumber(seconds / 60)} min`;
  if (seconds >= 1 || seconds === 0) return `${formatNumber(seconds)} s`;
  return seconds >= 1e-3 ? `${formatNumber(seconds * 1e3)} ms` : `${Math.round(seconds * 1e6)} µs`;
}

/** @type {(share: number) => string} */
const formatShare = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

/** @type {(shape: ?number[]) => string} */
const formatShape = (shape) => (shape ? shape.join("×") || "scalar" : UNKNOWN);

/** @type {(layer: ?{path: string[]}) => string} */
const layerName = (layer) => layer?.path.join("/") ?? "";

/** @type {(text: string, length: number) => string} Keeps the end, where paths differ. */
const tail = (text, length) => (text.length > length ? `…${text.slice(1 - length)}` : text);
