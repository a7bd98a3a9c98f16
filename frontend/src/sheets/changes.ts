/** How two versions of a CSV differ, cell by cell. Rows go by their first cell, and columns by their titles. */

import { meaningOf, readCsv, textOf } from "../document/csv";

export interface ChangedRow {
  name: string;
  /** Undefined on the side that lacks the row. */
  before?: string[];
  after?: string[];
}

export interface SheetChanges {
  columns: string[];
  added: string[];
  removed: string[];
  rows: ChangedRow[];
  isReordered: boolean;
}

function read(text: string) {
  const csv = readCsv(text);
  const lines = csv.lines.map((line) => line.map(textOf)).filter((line) => line.some(Boolean));
  const start = lines.findIndex((line) => line.slice(1).some(Boolean));
  const [[, ...titles] = [], ...rest] = lines.slice(Math.max(start, 0));
  const rows = new Map(rest.map(([name = "", ...cells]) => [name, cells]));
  const isPlain =
    rows.size === rest.length &&
    new Set(titles).size === titles.length &&
    rest.every((line) => !line.slice(titles.length + 1).some(Boolean));
  return { csv, titles, rows, isPlain };
}

/** Undefined where that would hide a change, or where no cell has changed. */
export function sheetChanges(before: string, after: string): SheetChanges | undefined {
  const [old, now] = [read(before), read(after)];
  const columns = [...new Set([...now.titles, ...old.titles])];
  const cells = ({ titles, rows }: typeof old, name: string) =>
    rows.has(name) ? columns.map((column) => rows.get(name)?.[titles.indexOf(column)] ?? "") : undefined;
  const rows = [...new Set([...now.rows.keys(), ...old.rows.keys()])]
    .map((name) => {
      const [before, after] = [cells(old, name), cells(now, name)];
      const isSame = (cell: string, at: number) => meaningOf(cell, old.csv) === meaningOf(after?.[at], now.csv);
      return { name, before: before?.map((cell, at) => (isSame(cell, at) ? (after?.[at] ?? cell) : cell)), after };
    })
    .filter((row) => JSON.stringify(row.before) !== JSON.stringify(row.after));
  const shared = (one: typeof old, other: typeof old) => [...one.rows.keys()].filter((name) => other.rows.has(name));
  if (!old.isPlain || !now.isPlain || !rows.length) return undefined;
  return {
    columns,
    added: before ? now.titles.filter((title) => !old.titles.includes(title)) : [],
    removed: after ? old.titles.filter((title) => !now.titles.includes(title)) : [],
    rows,
    isReordered: JSON.stringify(shared(old, now)) !== JSON.stringify(shared(now, old)),
  };
}
