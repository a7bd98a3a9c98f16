/** Changes of a table. The server writes each where it belongs: in the CSV, in the brain, or as an override. */

import type { Edit } from "../api/types";
import { fieldsOf, move, own, type Path, remove, set, valueAt } from "../document/paths";
import { edit } from "../state/previews";
import { state } from "../state/store";
import { columnOf, columnsOf, isRequired, startingCell } from "./columns";
import type { Cells, Pasted } from "./pasting";

export const rowPath = (table: string, ...steps: string[]): Path => ["tables", table, "rows", ...steps];
export const columnPath = (table: string, column: string): Path => ["tables", table, "columns", column];
export const inherit = (path: Path): Edit => ({ op: "inherit", path });

/** Emptying an override gives the inherited cell back. Emptying that in turn gives the default. */
function cellEdits(root: unknown, table: string, row: string, cells: Map<string, unknown>): Edit[] {
  const view = own(state().tables, table);
  return [...cells].flatMap(([column, cell]) => {
    const path = rowPath(table, row, column);
    const held = valueAt(root, path);
    if (cell !== undefined) return JSON.stringify(cell) === JSON.stringify(held) ? [] : set(path, cell);
    if (own(view?.overrides, row)?.includes(column)) return held === undefined ? [] : inherit(path);
    const isUnread = view?.unread.some((each) => each.row === row && each.column === column);
    return held !== undefined || isUnread ? remove(path) : [];
  });
}

/** A new row starts with whatever it must have and is not given, so that the brain still previews. */
export function setCells(table: string, cells: Cells, strangers: Pasted["strangers"] = []): Promise<void> {
  return edit((root) => {
    const added = strangers.map(({ name, declaration }) => columnOf(root, name, fieldsOf(declaration)));
    const required = columnsOf(root, table).filter(isRequired);
    const rows = [...cells].flatMap(([row, given]) => {
      if (valueAt(root, rowPath(table, row)) !== undefined) return cellEdits(root, table, row, given);
      const filled = required.flatMap((column) =>
        given.has(column.name) ? [] : [[column.name, startingCell(column)]],
      );
      return set(
        rowPath(table, row),
        Object.fromEntries([...filled, ...given].filter(([, cell]) => cell !== undefined)),
      );
    });
    return [...added.map(({ name, declaration }) => set(columnPath(table, name), declaration)), ...rows];
  });
}

export const setCell = (table: string, row: string, column: string, cell: unknown): Promise<void> =>
  setCells(table, new Map([[row, new Map([[column, cell]])]]));

/** The moves that make `wanted` of `rows`. */
export function arranging(table: string, rows: string[], wanted: string[]): Edit[] {
  const now = [...rows];
  return wanted.flatMap((row, position) => {
    if (now[position] === row) return [];
    now.splice(position, 0, ...now.splice(now.indexOf(row), 1));
    return move(rowPath(table, row), position);
  });
}
