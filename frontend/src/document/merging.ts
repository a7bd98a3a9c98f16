import { diff3Merge } from "node-diff3";
import { plainText, withPlainText } from "./rawText";

type Mend = (mine: string[], base: string[], theirs: string[]) => (string | undefined)[] | undefined;

/** Both sets of changes, where they touch different lines. `mend` may combine those that do not. */
export function combined(mine: string, base: string, theirs: string, mend?: Mend): string | undefined {
  const lines = (text: string) => plainText(text).split("\n");
  const merged = diff3Merge(lines(mine), lines(base), lines(theirs)).flatMap(
    ({ ok, conflict }) => ok ?? (conflict && mend?.(conflict.a, conflict.o, conflict.b)),
  );
  return merged.includes(undefined) ? undefined : withPlainText(theirs, merged.join("\n"));
}

const either = (mine?: string, base?: string, theirs?: string) =>
  mine === base ? theirs : theirs === base || theirs === mine ? mine : undefined;

/** Of a CSV, where they touch different cells. */
export function combinedCells(mine: string, base: string, theirs: string): string | undefined {
  const separator = separatorOf(base);
  const cellsOf = (line = "") => line.split(new RegExp(`[${separator}](?=(?:[^"]*"[^"]*")*[^"]*$)`));
  function row(own: string | undefined, old: string, other: string | undefined): string | undefined {
    const [a = [], o = [], b = []] = [own, old, other].map(cellsOf);
    // Rows that were reordered would be taken for changed cells.
    if (a[0] !== o[0] || b[0] !== o[0]) return undefined;
    if (a.length !== o.length || b.length !== o.length) return either(own, old, other);
    const cells = o.map((cell, at) => either(a[at], cell, b[at]));
    return cells.includes(undefined) ? undefined : cells.join(separator);
  }
  return combined(mine, base, theirs, (own, old, other) =>
    own.length === old.length && other.length === old.length
      ? old.map((line, at) => row(own[at], line, other[at]))
      : undefined,
  );
}

/** The one that is in the most of a CSV's first lines, and of those the one that its first has most often. */
export function separatorOf(csv: string): string {
  const lines = csv.replace(/"[^"]*"/g, "").split(/[\r\n]+/, 20);
  const weight = (mark: string) =>
    1000 * lines.filter((line) => line.includes(mark)).length + (lines[0] ?? "").split(mark).length;
  return [",", ";", "\t", "|"].reduce((best, mark) => (weight(mark) > weight(best) ? mark : best));
}
