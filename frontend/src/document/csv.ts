/** A CSV's text as cells, each as it is written. */

import { plainText } from "./rawText";

/** The one that is in the most of a CSV's first lines, and of those the one that its first has most often. */
export function separatorOf(csv: string): string {
  const lines = csv.replace(/"[^"]*"/g, "").split(/[\r\n]+/, 20);
  const weight = (mark: string) =>
    1000 * lines.filter((line) => line.includes(mark)).length + (lines[0] ?? "").split(mark).length;
  return [",", ";", "\t", "|"].reduce((best, mark) => (weight(mark) > weight(best) ? mark : best));
}

export interface Csv {
  separator: string;
  decimalMark: string;
  /** With their quotes, which a CSV parser would drop. */
  lines: string[][];
}

const DECIMAL = /^-?\d+([.,])\d+$/;

const unquoted = (cell: string) => /^"(.*)"$/s.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell;
export const textOf = (cell = ""): string => unquoted(cell).trim();

export function readCsv(raw: string): Csv {
  const separator = separatorOf(raw);
  const cells = new RegExp(`((?:"(?:[^"]|"")*")?[^${separator}\\n]*)([${separator}\\n])`, "g");
  const lines: string[][] = [[]];
  for (const [, cell = "", end] of `${plainText(raw).replace(/\n$/, "")}\n`.matchAll(cells)) {
    lines.at(-1)?.push(cell);
    if (end === "\n") lines.push([]);
  }
  const marks = lines.flat().flatMap((cell) => DECIMAL.exec(textOf(cell))?.[1] ?? []);
  const usual = separator === ";" ? "," : ".";
  return { separator, decimalMark: marks.includes(usual) ? usual : (marks[0] ?? usual), lines: lines.slice(0, -1) };
}

const isDecimal = (text: string, { decimalMark }: Csv) => DECIMAL.exec(text)?.[1] === decimalMark;

/** Alike for what a spreadsheet rewrites when it saves: quotes, decimal marks, last zeros and the case of TRUE. */
export function meaningOf(cell: string | undefined, csv: Csv): string {
  const text = textOf(cell);
  if (isDecimal(text, csv)) return `${Number(text.replace(",", "."))}`;
  return /^(true|false)$/i.test(text) ? text.toUpperCase() : text;
}

/** A cell of one CSV, as the other would write it. */
export function rewritten(cell: string, from: Csv, to: Csv): string {
  if (from.separator === to.separator && from.decimalMark === to.decimalMark) return cell;
  const text = isDecimal(textOf(cell), from) ? textOf(cell).replace(from.decimalMark, to.decimalMark) : unquoted(cell);
  return /["\n]/.test(text) || text.includes(to.separator) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Rows go by their names and columns by their titles. The header is a row too, and a repeated key gets a number. */
export interface KeyedCsv extends Csv {
  rows: Map<string, string[]>;
  columns: Map<string, number>;
}

function keyed<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item> {
  const counts = new Map<string, number>();
  return new Map(
    items.map((item) => {
      const name = nameOf(item);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${counts.get(name)} ${name}`, item];
    }),
  );
}

export function keyedCsv(raw: string): KeyedCsv {
  const csv = readCsv(raw);
  const header = csv.lines.find((line) => line.filter(textOf).length > 1) ?? csv.lines[0] ?? [];
  const first = Math.max(0, header.findIndex(textOf));
  const width = csv.lines.reduce((most, line) => Math.max(most, line.length), 0);
  return {
    ...csv,
    rows: keyed(csv.lines, (line) => textOf(line[first])),
    columns: keyed([...Array(width).keys()], (at) => textOf(header[at])),
  };
}
