/** What a paste does to a table. It takes all of the text or none. */

import { separatorOf } from "../document/csv";
import { isName } from "../document/names";
import { counted } from "../document/numbers";
import type { Fields } from "../document/paths";
import { find, linesOf } from "../sheets/clipboard";
import type { Block, Position } from "../sheets/Grid";
import { type Column, columnOf, declarationFor, NONE, nameOfTitle, parseCell } from "./columns";

export interface Target {
  root: unknown;
  name: string;
  columns: Column[];
  rows: string[];
  /** Those on show, in their order there. */
  shown: string[];
}

/** By row and column. An undefined cell is emptied, and a row that the table lacks is added. */
export type Cells = Map<string, Map<string, unknown>>;

export interface Pasted {
  cells: Cells;
  /** The titles that the table lacks, each with what would declare it unless it is prose. */
  strangers: { title: string; name: string; declaration?: Fields }[];
}

const HEADER_WITHIN = 5;

function columnTitled(columns: Column[], title: string): Column | undefined {
  const names = columns.map(({ name }) => name);
  return columns[find(names, title)] ?? columns[find(names, nameOfTitle(title))];
}

function isHeader(line: string[], { name, columns, rows }: Target): boolean {
  const [first = "", ...rest] = line;
  const known = line.filter((title) => columnTitled(columns, title)).length;
  if (find(rows, first) >= 0) return false;
  if (find(["name", "id", name], first) >= 0) return rest.some(Boolean) || !rows.length;
  if (!columns.length) return rest.some(Boolean) && rest.every((title) => !title || isName(nameOfTitle(title)));
  return known > 1 || (known === 1 && line.filter(Boolean).length === 1);
}

/** A spreadsheet parts its cells by tabs. A CSV's own text is known by its header, since a cell may hold commas. */
function split(text: string, target: Target): { header?: string[]; lines: string[][] } {
  for (const separator of text.includes("\t") ? ["\t"] : [separatorOf(text), "\t"]) {
    const lines = linesOf(text, separator);
    const at = lines.slice(0, Math.min(HEADER_WITHIN, lines.length - 1)).findIndex((line) => isHeader(line, target));
    // Only a title may stand above a header.
    const isTitled = lines.slice(0, at).every((line) => line.filter(Boolean).length <= (lines[at]?.[1] ? 1 : 0));
    if (at >= 0 && isTitled) return { header: lines[at], lines: lines.slice(at + 1) };
  }
  return { lines: linesOf(text, "\t") };
}

function rowsNamed(names: string[], rows: string[]): string[] {
  const known = new Set(rows);
  const named = names.map((name) => (known.has(name) ? name : (rows[find(rows, name)] ?? name.normalize("NFC"))));
  const seen = new Set<string>();
  for (const name of named) {
    if (!name || name === NONE) throw new Error(`a row ${name ? `cannot be called "${NONE}"` : "has no name"}`);
    if (seen.has(name)) throw new Error(`"${name}" is there twice`);
    seen.add(name);
  }
  return named;
}

/** `adopted` are the names of the strangers that become columns. */
export function pasted(
  target: Target,
  text: string,
  [top, left]: Position,
  block?: Block,
  adopted: string[] = [],
): Pasted {
  try {
    const { header, lines } = split(text, target);
    const [[only, ...others] = [], ...more] = lines;
    const fills = block && !block.hasNames && !header && !others.length && !more.length;
    const all = fills ? block.rows.map(() => block.columns.map(() => only ?? "")) : lines;
    return placed(target, header, all, [top, left], adopted);
  } catch (error) {
    throw new Error(`Nothing was pasted: ${(error as Error).message}.`);
  }
}

function placed(
  target: Target,
  header: string[] | undefined,
  all: string[][],
  [top, left]: Position,
  adopted: string[],
): Pasted {
  const { root, columns, shown } = target;
  const hasNames = header ? !columnTitled(columns, header[0] ?? "") : left < 0;
  const lines = hasNames ? all.filter((line) => line.some(Boolean)) : all;
  const rows = hasNames
    ? rowsNamed(
        lines.map(([name = ""]) => name),
        target.rows,
      )
    : shown.slice(top, top + lines.length);
  if (rows.length < lines.length)
    throw new Error(
      `${counted(lines.length, "row")} do not fit from the selected cell. To add rows, paste their names too`,
    );
  const cells = lines.map((line) => line.slice(hasNames ? 1 : 0));
  const strangers: Pasted["strangers"] = [];
  const given = new Set(rows);
  const titled = header?.slice(hasNames ? 1 : 0).map((title, across) => {
    const [known, name] = [columnTitled(columns, title), nameOfTitle(title)];
    if (known || !title) return known;
    const blanks = target.rows.some((row) => !given.has(row)) ? [""] : [];
    const declaration = isName(name)
      ? declarationFor([...cells.map((line) => line[across] ?? ""), ...blanks])
      : undefined;
    strangers.push({ title, name, declaration });
    return declaration && adopted.includes(name) ? columnOf(root, name, declaration) : undefined;
  });
  const twice = titled?.find((column, at) => column && titled.findIndex((each) => each?.name === column.name) < at);
  if (twice) throw new Error(`"${twice.name}" is there twice`);
  const reached = (titled ?? columns.slice(Math.max(left, 0))).map((column) =>
    // A cell may refer to a row that comes with it.
    column?.declaration.of === target.name ? { ...column, choices: [...target.rows, ...rows] } : column,
  );
  if (cells.some((line) => line.slice(reached.length).some(Boolean)))
    throw new Error("there are more cells in a row than columns to take them. To add columns, paste their titles too");
  const read = (row: string, column: Column, text: string) => {
    try {
      return parseCell(column, text);
    } catch (error) {
      throw new Error(`"${text}", the ${column.name} of ${row}, ${(error as Error).message}`);
    }
  };
  const changes = rows.map((row, down): [string, Map<string, unknown>] => [
    row,
    new Map(
      reached.flatMap((column, across): [string, unknown][] => {
        const text = cells[down]?.[across];
        return column && text !== undefined ? [[column.name, read(row, column, text)]] : [];
      }),
    ),
  ]);
  return { cells: new Map(changes), strangers };
}
