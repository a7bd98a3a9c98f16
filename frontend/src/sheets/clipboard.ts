/** Cells as a spreadsheet's clipboard holds them. */

import { dsvFormat, tsvFormatRows } from "d3-dsv";
import { parseNumber } from "../document/numbers";

/** What a spreadsheet would run as a formula, after any apostrophes that mark it as text. */
const FORMULA = /^'*[=+\-@\t\r]/;

const asText = (cell: string) => (FORMULA.test(cell) && parseNumber(cell) === undefined ? `'${cell}` : cell);
const unmarked = (cell: string) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);

export const clipboardText = (lines: string[][]): string => tsvFormatRows(lines.map((line) => line.map(asText)));

export const linesOf = (text: string, separator: string): string[][] =>
  dsvFormat(separator)
    .parseRows(text.replace(/^\ufeff|\r?\n$/g, ""))
    .map((line) => line.map((cell) => unmarked(cell.trim())));

const folded = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .trim()
    .replace(/[\s-]+/g, "_");

/** The exact name, or else the one that differs only in case and spacing. */
export function find(names: string[], text: string): number {
  const wanted = folded(text);
  return names.includes(text) ? names.indexOf(text) : names.findIndex((name) => folded(name) === wanted);
}
