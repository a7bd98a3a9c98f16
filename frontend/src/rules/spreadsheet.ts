/** Cells of a rule table or a lookup, to and from a spreadsheet's clipboard. */

import { parseNumber } from "../document/numbers";
import { clipboardText, find, linesOf } from "../sheets/clipboard";

export type Cell = string | null;

/** What a cell can hold. */
export type Terms = string[] | "numbers";

export interface Sheet {
  rows: string[];
  columns: string[];
  cells: Cell[][];
  /** The variables of the rows and of the columns. */
  axes?: [string, string];
}

/** One way to understand a paste, with the table that it gives. */
export interface Reading {
  label: string;
  cells: Cell[][];
}

/** Pasted cells, with any headings that came with them. */
interface Block {
  label: string;
  lines: string[][];
  rows?: string[];
  columns?: string[];
}

const DECIMAL = /^(-?\d+(,\d+)?)?\r?$/;
const NO_RULE = ["", "-", "–", "—", "null", "none", "n/a"];

function termOf(terms: Terms, text: string): Cell {
  if (terms !== "numbers") return terms[find(terms, text)] ?? null;
  const number = parseNumber(text);
  return Number.isFinite(number) ? String(number) : null;
}

const isTerm = (terms: Terms, cell: string) => termOf(terms, cell) !== null || NO_RULE.includes(cell.toLowerCase());

function parse(text: string, separator: string): string[][] {
  const lines = linesOf(text.replace(/[\r\n]+$/, ""), separator);
  // Quotes that follow a space are not CSV's, and so are still there.
  return (lines.length ? lines : [[""]]).map((line) => line.map((cell) => cell.replace(/^"(.*)"$/, "$1")));
}

/** Its corner names the variables, so that a paste of it is never in doubt. */
export const asText = ({ rows, columns, cells, axes }: Sheet): string =>
  clipboardText([
    [axes?.join(" \\ ") ?? "", ...columns],
    ...rows.map((row, index) => [row, ...(cells[index] ?? []).map((cell) => cell ?? "")]),
  ]);

const widthOf = (lines: string[][]) => Math.max(0, ...lines.map((line) => line.length));

function turned({ label, lines, rows, columns }: Block, { axes }: Sheet): Block {
  return {
    label: `${label}, turned${axes ? `: its rows are ${axes[1]}` : ""}`,
    lines: Array.from({ length: widthOf(lines) }, (_, across) => lines.map((line) => line[across] ?? "")),
    rows: columns,
    columns: rows,
  };
}

function hasKnownHeadings({ lines, rows, columns }: Block, sheet: Sheet): boolean {
  const areAmong = (known: string[], headings: string[] | undefined) => {
    const places = headings?.map((heading) => find(known, heading)) ?? [];
    return !places.includes(-1) && new Set(places).size === places.length;
  };
  return widthOf(lines) > 0 && areAmong(sheet.rows, rows) && areAmong(sheet.columns, columns);
}

/** With headings along two sides. A title, empty rows and a missing corner are passed over. */
function headed(all: string[][], sheet: Sheet): { corner: string; block: Block } {
  const isHeading = (cell: string) => find([...sheet.rows, ...sheet.columns], cell) >= 0;
  const filled = all.filter((line) => line.some(Boolean));
  const [first = [], ...rest] = filled.slice(
    Math.max(
      0,
      filled.findIndex((line) => line.some(isHeading)),
    ),
  );
  const [corner = "", ...columns] =
    first.length === widthOf(rest) - 1 && isHeading(first[0] ?? "") ? ["", ...first] : first;
  return {
    corner,
    block: {
      label: "With headings",
      lines: rest.map((line) => line.slice(1)),
      rows: rest.map(([row = ""]) => row),
      columns,
    },
  };
}

/** The variable of the pasted rows, from a corner such as `distance \ ammo` or `distance ↓ ammo →`. */
const rowsNamedIn = (corner: string) => /([\p{ID_Continue}.]+)\s*[\\↓]/u.exec(corner)?.[1] ?? "";

function placed({ label, lines, rows, columns }: Block, sheet: Sheet, at: [number, number], terms: Terms): Reading {
  const cells = sheet.cells.map((row) => [...row]);
  lines.forEach((line, down) => {
    const row = rows ? find(sheet.rows, rows[down] ?? "") : at[0] + down;
    line.forEach((cell, across) => {
      const column = columns ? find(sheet.columns, columns[across] ?? "") : at[1] + across;
      const target = cells[row];
      if (!target || column < 0 || column >= sheet.columns.length)
        throw new Error(
          `Nothing was pasted: ${lines.length} rows of ${line.length} do not fit from the selected cell.`,
        );
      if (!isTerm(terms, cell)) {
        const wanted = terms === "numbers" ? "a number" : `one of ${terms.join(", ")}`;
        throw new Error(
          `Nothing was pasted: "${cell}", for ${sheet.rows[row]} and ${sheet.columns[column]}, is not ${wanted}.`,
        );
      }
      target[column] = termOf(terms, cell);
    });
  });
  return { label, cells };
}

/**
 * The tables that a paste at a position could mean, the likeliest first. There are several where it cannot be told, as
 * when sets and headings are all low, medium and high. It throws rather than take a part.
 */
export function readingsOf(sheet: Sheet, text: string, at: [number, number], terms: Terms): Reading[] {
  const separator = ["\t", ";", ","].find((each) => text.includes(each)) ?? "\t";
  const lines = parse(text, separator);
  const hasDecimalCommas =
    terms === "numbers" && separator === "," && text.split("\n").every((line) => DECIMAL.test(line));
  if (!hasDecimalCommas) return readingsOfLines(sheet, lines, at, terms);
  // A spreadsheet's column has no separator. Pairs throughout may as well be two columns of a CSV.
  const column = placed({ label: "As one column, with decimal commas", lines: parse(text, "\t") }, sheet, at, terms);
  const mayBePairs = lines.every((line) => line.length === 2) && at[1] + 2 <= sheet.columns.length;
  return [column, ...(mayBePairs ? [placed({ label: "As two columns", lines }, sheet, at, terms)] : [])];
}

function readingsOfLines(sheet: Sheet, lines: string[][], at: [number, number], terms: Terms): Reading[] {
  const failures: unknown[] = [];
  const read = (blocks: Block[]): Reading[] =>
    blocks.flatMap((block) => {
      try {
        return hasKnownHeadings(block, sheet) ? [placed(block, sheet, at, terms)] : [];
      } catch (error) {
        failures.push(error);
        return [];
      }
    });
  const bothWays = (block: Block) => [
    { ...block, label: sheet.axes ? `${block.label}: its rows are ${sheet.axes[0]}` : block.label },
    turned(block, sheet),
  ];

  const { corner, block } = headed(lines, sheet);
  const way = find(sheet.axes ?? [], rowsNamedIn(corner));
  const withBoth = read(bothWays(block).filter((_, index) => way < 0 || index === way));
  const sides: Block[] = [
    { label: "With headings above", lines: lines.slice(1), columns: lines[0] },
    {
      label: "With headings at the left",
      lines: lines.map((line) => line.slice(1)),
      rows: lines.map(([row = ""]) => row),
    },
  ];
  const withOne = read(sides.flatMap(bothWays));
  const bare = { label: "With no headings, from the selected cell", lines };
  const plain = read([bare]);

  // Rules can spell headings by chance. They are doubted only under an empty corner, or in the headings' own order.
  const isInOrder = ({ rows, columns = rows ?? [] }: Block) =>
    columns.length > 1 &&
    [sheet.rows, sheet.columns].some((known) =>
      columns.every((heading, index) => find(known, heading) === find(known, columns[0] ?? "") + index),
    );
  const doubts = corner === "" && withBoth.length ? withBoth : read(sides.filter(isInOrder).flatMap(bothWays));
  // With no headings, only the shape of an oblong table tells that it is turned.
  const [height, width] = [sheet.rows.length, sheet.columns.length];
  const isTurned = height !== width && lines.length === width && widthOf(lines) === height;
  const whole = turned({ label: "With no headings", lines, rows: sheet.columns, columns: sheet.rows }, sheet);
  const others = withBoth.length ? withBoth : [...withOne, ...read(isTurned ? [whole] : [])];
  const mayBeRules =
    lines.length <= height && widthOf(lines) <= width && lines.flat().every((cell) => isTerm(terms, cell));
  const found = !mayBeRules ? others : corner === "" ? [...doubts, ...plain] : [...plain, ...doubts];
  if (!found.length) {
    const known = (heading: string) => find([...sheet.rows, ...sheet.columns], heading) >= 0;
    const stranger = [...(block.columns ?? []), ...(block.rows ?? [])].find(
      (each) => each && !known(each) && !isTerm(terms, each),
    );
    if (stranger && termOf(terms, corner) === null && block.columns?.some(known))
      throw new Error(`Nothing was pasted: no row or column is called "${stranger}". Add it first, or leave it out.`);
    // What starts with a rule is blamed as rules, and anything else as a table with headings.
    if (termOf(terms, lines[0]?.[0] ?? "") === null && failures.length) throw failures[0];
    return [placed(bare, sheet, at, terms)];
  }
  return found.filter(({ cells }, index) => found.findIndex((other) => `${other.cells}` === `${cells}`) === index);
}
