/** Combines two sets of changes to a CSV, though a spreadsheet may have sorted it and rewritten every line. */

import { type KeyedCsv, keyedCsv, meaningOf, rewritten } from "./csv";
import { combined } from "./merging";
import { plainText, withPlainText } from "./rawText";

type Keys = Map<string, unknown>;

const keptBy = (one: Keys, other: Keys) => JSON.stringify([...one.keys()].filter((key) => other.has(key)));
const isReordered = (keys: Keys, base: Keys) => keptBy(keys, base) !== keptBy(base, keys);

/** In the order of the side that changed it. What the other side adds follows what it followed there. */
function combinedKeys(mine: Keys, base: Keys, theirs: Keys): string[] | undefined {
  const isMine = isReordered(mine, base);
  if (isMine && isReordered(theirs, base) && isReordered(mine, theirs)) return undefined;
  const [leader, other] = isMine ? [mine, theirs] : [theirs, mine];
  const keys = [...leader.keys()].filter((key) => other.has(key) || !base.has(key));
  let previous = "";
  for (const key of other.keys()) {
    if (!leader.has(key) && base.has(key)) continue;
    if (!leader.has(key)) keys.splice(keys.indexOf(previous) + 1, 0, key);
    previous = key;
  }
  return keys;
}

const cellOf = ({ rows, columns }: KeyedCsv, row: string, column: string) => rows.get(row)?.[columns.get(column) ?? -1];

/** Written as theirs is. Undefined where both changed a cell, or one changed what the other removed. */
function combinedByCell(mine: KeyedCsv, base: KeyedCsv, theirs: KeyedCsv): string[] | undefined {
  const rows = combinedKeys(mine.rows, base.rows, theirs.rows);
  const columns = combinedKeys(mine.columns, base.columns, theirs.columns);
  if (!rows || !columns) return undefined;
  const [keptRows, keptColumns] = [new Set(rows), new Set(columns)];
  const changed = new Map<string, Map<string, string>>();
  for (const row of new Set([...mine.rows.keys(), ...theirs.rows.keys()])) {
    for (const column of new Set([...mine.columns.keys(), ...theirs.columns.keys()])) {
      const [own, old, other] = [mine, base, theirs].map((csv) => meaningOf(cellOf(csv, row, column), csv));
      const isMine = own !== old && own !== other;
      const isLost = !(keptRows.has(row) && keptColumns.has(column)) && (isMine ? own : other);
      if (isLost || (isMine && other !== old)) return undefined;
      if (!isMine) continue;
      const cell = rewritten(cellOf(mine, row, column) ?? "", mine, theirs);
      changed.set(row, (changed.get(row) ?? new Map()).set(column, cell));
    }
  }
  const hasTheirColumns = JSON.stringify(columns) === JSON.stringify([...theirs.columns.keys()]);
  return rows.map((row) => {
    const untouched = hasTheirColumns && !changed.has(row) ? theirs.rows.get(row) : undefined;
    const cells = untouched ?? columns.map((column) => changed.get(row)?.get(column) ?? cellOf(theirs, row, column));
    return cells.join(theirs.separator);
  });
}

/** Both sets of changes, where they touch different cells. */
export function combinedCells(mine: string, base: string, theirs: string): string | undefined {
  const byLine = combined(mine, base, theirs);
  if (byLine !== undefined) return byLine;
  const lines = combinedByCell(keyedCsv(mine), keyedCsv(base), keyedCsv(theirs));
  return lines && withPlainText(theirs, lines.join("\n") + (plainText(theirs).endsWith("\n") ? "\n" : ""));
}
