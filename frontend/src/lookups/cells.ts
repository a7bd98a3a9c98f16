/** A lookup's cells, as they are written. Each goes by one key or two. */

import type { Edit } from "../api/types";
import { fieldsOf, isFields, namesOf, type Path, remove, set, valueAt } from "../document/paths";

export type Given = number | string;

/** An undefined cell is left to the default. */
export type Change = [keys: string[], cell: Given | undefined];

export function cellAt(cells: unknown, keys: string[]): Given | undefined {
  const cell = valueAt(cells, keys);
  return typeof cell === "number" || typeof cell === "string" ? cell : undefined;
}

/** The keys of the rows, and of the columns if there are any. */
export function writtenKeys(cells: unknown): string[][] {
  const rows = Object.values(fieldsOf(cells));
  if (!rows.length) return [];
  return rows.some(isFields) ? [namesOf(cells), [...new Set(rows.flatMap(namesOf))]] : [namesOf(cells)];
}

/** Each touches its own cell alone, so that comments stay and a child overrides no more than it must. */
export function editsFor(root: unknown, path: Path, changes: Change[]): Edit[] {
  const cells = valueAt(root, path);
  const needed = changes.filter(([keys, cell]) => cellAt(cells, keys) !== cell);
  const cleared = (row: string, column: string) =>
    needed.some(([keys, cell]) => cell === undefined && keys[0] === row && keys[1] === column);
  const isEmptied = (row: string) =>
    isFields(valueAt(cells, [row])) &&
    namesOf(valueAt(cells, [row])).every((column) => cleared(row, column)) &&
    !needed.some(([keys, cell]) => cell !== undefined && keys[0] === row);
  const emptied = [...new Set(needed.map(([[row = ""]]) => row))].filter(isEmptied);
  const kept = needed.filter(([[row = ""]]) => !emptied.includes(row));
  return [
    ...kept.flatMap(([keys, cell]) => (cell === undefined ? [] : [set([...path, ...keys], cell)])),
    ...kept.flatMap(([keys, cell]) => (cell === undefined ? [remove([...path, ...keys])] : [])),
    ...emptied.map((row) => remove([...path, row])),
  ];
}
