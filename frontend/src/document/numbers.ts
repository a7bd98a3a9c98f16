import type { Reading } from "../api/types";
import { isFields } from "./paths";

export type Range = [number, number];

const DECIMAL = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
const INFINITY = /^[-+]?(\.?inf(inity)?|∞)$/i;
// It could be a thousand or one, and a guess would be wrong without saying so.
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2},\d{3}$/;

/** Takes a decimal comma too. Undefined for what is not plainly one number. */
export function parseNumber(typed: string): number | undefined {
  const text = typed.normalize("NFKC").trim().replace(/^[−–]/, "-");
  if (INFINITY.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return DECIMAL.test(text) && !AMBIGUOUS.test(text) ? Number(text.replace(",", ".")) : undefined;
}

/** JSON has no infinity, so documents hold it as {"$number": ".inf"}. */
export function numberOf(value: unknown): number | undefined {
  if (isFields(value) && typeof value.$number === "string") return parseNumber(value.$number);
  return typeof value === "number" ? value : undefined;
}

export const written = (value: number): unknown =>
  Number.isFinite(value) ? value : { $number: value > 0 ? ".inf" : "-.inf" };

export function rangeOf(value: unknown): Range | undefined {
  const [low, high] = Array.isArray(value) ? value : [];
  return typeof low === "number" && typeof high === "number" && low !== high ? [low, high] : undefined;
}

/** The decimals that tell about a hundred places in a range apart. Axes show them, and drags are rounded to them. */
export const digitsFor = ([from, to]: Range): number =>
  Math.min(20, Math.max(0, Math.ceil(2 - Math.log10(Math.abs(to - from)) - 1e-9)));

// Adding zero turns -0 into 0.
export const rounded = (value: number, digits: number): number => Number(value.toFixed(digits)) + 0;

export const clamped = (value: number, a: number, b: number): number =>
  Math.min(Math.max(value, Math.min(a, b)), Math.max(a, b));

export const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

const ROUNDING_NOISE = 1e-13;
/** No larger number can be written in a brain, so one is the engine's 1e300 for a division by zero, or comes of that. */
const LARGEST_WRITTEN = 1e100;

export const isSaturated = (value: number): boolean => Math.abs(value) > LARGEST_WRITTEN;

/** The least and the most that an axis should reach. One saturated value would flatten all the others. */
export function extentOf(values: number[]): Range {
  const usual = values.filter((value) => !isSaturated(value));
  const [first = 0, ...rest] = usual.length ? usual : values;
  return rest.reduce<Range>(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [first, first]);
}

/** As in 1e300 or 2.5e-7. */
const scientific = (value: number, figures: number): string =>
  Number(value.toPrecision(figures)).toExponential().replace("+", "");

/** Short enough for a node, and never 0 for what is merely small. */
export function brief(value: number): string {
  const size = Math.abs(value);
  if (size < ROUNDING_NOISE) return "0";
  if (size >= 1e7 || (size > 0 && size < 1e-4)) return scientific(value, 2);
  return String(size > 0 && size < 0.01 ? Number(value.toPrecision(1)) : rounded(value, size >= 100 ? 1 : 2));
}

export const scoreText = (score: number): string =>
  score > 0 && score < ROUNDING_NOISE
    ? scientific(score, 1)
    : (score !== 0 && Math.abs(score) < 0.005) || Math.abs(score) >= 1000
      ? brief(score)
      : score.toFixed(2);

/** All of an axis's ticks have the same decimals, unless those would be too many to read. */
export function tickText(ends: Range, tick: number): string {
  const digits = digitsFor(ends);
  if (Math.abs(tick) < 1e6 && digits <= 6) return tick.toFixed(digits);
  const [plain, short] = [String(Number(tick.toPrecision(14))), scientific(tick, 14)];
  return plain.length <= short.length && !plain.includes("+") ? plain : short;
}

/** Whole, but never none or all for what is only nearly so. */
export function percentText(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

export function readingText(reading: Reading | undefined, isTruth = false): string {
  if (reading === null || reading === undefined) return "–";
  if (Array.isArray(reading)) return reading.map((part) => readingText(part)).join(", ") || "no tags";
  if (isTruth && (reading === 0 || reading === 1)) return reading ? "true" : "false";
  return typeof reading === "number" ? brief(reading) : reading;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function shareText(share: number): string {
  if (share === 0) return "not seen";
  return share < 1e-4 ? "under 0.01%" : `${Number((100 * share).toPrecision(2))}%`;
}
