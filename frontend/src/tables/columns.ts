/** A table's columns: how each one's cells read as text, and how text reads as a cell. */

import { asName, isName } from "../document/names";
import { numberOf, parseNumber, rangeOf } from "../document/numbers";
import { type Fields, fieldsOf, isFields, namesOf, valueAt } from "../document/paths";
import { listed } from "../document/wording";
import { find } from "../sheets/clipboard";

export interface Column {
  name: string;
  kind: "number" | "bool" | "vector" | "enum" | "tags" | "reference";
  /** What a cell can name. Undefined for a reference to a group, whose ids only the game knows. */
  choices?: string[];
  declaration: Fields;
}

export const NONE = "none";
const MOST_CHOICES = 64;
const TRUE = /^(true|1|yes|x|wahr|vrai|verdadero|verdadeiro|vero|waar|sant|prawda|истина)$/i;
const FALSE = /^(false|0|no|falsch|faux|falso|onwaar|falskt|fałsz|ложь)$/i;

export function columnOf(root: unknown, name: string, declaration: Fields): Column {
  const { values, tags, of, type } = declaration;
  if (values || tags) return { name, declaration, kind: values ? "enum" : "tags", choices: namesOf(values ?? tags) };
  if (of === undefined) return { name, declaration, kind: type === "bool" || type === "vector" ? type : "number" };
  const table = valueAt(root, ["tables", `${of}`]);
  return { name, declaration, kind: "reference", choices: table ? namesOf(fieldsOf(table).rows) : undefined };
}

export const columnsOf = (root: unknown, table: string): Column[] =>
  Object.entries(fieldsOf(valueAt(root, ["tables", table, "columns"]))).map(([name, declaration]) =>
    columnOf(root, name, fieldsOf(declaration)),
  );

export const isRequired = ({ kind, declaration }: Column): boolean =>
  declaration.default === undefined && kind !== "tags" && kind !== "reference";

/** What a new row starts with, where it must have something. */
export function startingCell({ kind, choices, declaration }: Column): unknown {
  if (kind === "number")
    return Math.min(Math.max(0, rangeOf(declaration.range)?.[0] ?? 0), rangeOf(declaration.range)?.[1] ?? 0);
  return kind === "enum" ? choices?.[0] : kind === "vector" ? [0, 0, 0] : false;
}

export function cellText(column: Column, cell: unknown): string {
  if (cell === undefined) return "";
  if (cell === null) return NONE;
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (column.kind === "vector" && typeof cell === "object") return `(${Object.values(cell).join(", ")})`;
  if (Array.isArray(cell)) return cell.join(", ") || NONE;
  return isFields(cell) ? `${numberOf(cell) ?? ""}` : `${cell}`;
}

function chosen(choices: string[], text: string): string {
  const choice = choices[find(choices, text)];
  if (choice === undefined) throw new Error(`is not one of ${listed(choices, 12)}`);
  return choice;
}

function finite(text: string): number | undefined {
  const number = parseNumber(text);
  return Number.isFinite(number) ? number : undefined;
}

function vectorOf(text: string): number[] | undefined {
  const inside = text.replace(/^(Vector[23]i?)?[([]|[)\]]$/g, "").trim();
  // Where something else parts the numbers, a comma is a decimal's.
  const parts = inside.split(/[\s;|]/.test(inside) ? /,?[\s;|]+/ : ",").map(finite);
  return [2, 3].includes(parts.length) && !parts.includes(undefined) ? (parts as number[]) : undefined;
}

/** Undefined for an empty cell. What it throws goes on from the text, as in: "far" is not a number. */
export function parseCell({ kind, choices, declaration }: Column, typed: string): unknown {
  const text = typed.trim().normalize("NFC");
  const isNone = text.toLowerCase() === NONE && find(choices ?? [], text) < 0;
  if (!text || (isNone && declaration.default === undefined && (kind === "tags" || kind === "reference")))
    return undefined;
  if (kind === "tags") {
    const named = isNone ? [] : text.split(/[\s,;|]+/).flatMap((word) => (word ? chosen(choices ?? [], word) : []));
    return choices?.filter((tag) => named.includes(tag));
  }
  if (kind === "reference") return isNone ? null : choices ? chosen(choices, text) : text;
  if (kind === "enum") return chosen(choices ?? [], text);
  if (kind === "bool" && (TRUE.test(text) || FALSE.test(text))) return TRUE.test(text);
  const cell = kind === "number" ? finite(text) : kind === "vector" ? vectorOf(text) : undefined;
  if (cell !== undefined) return cell;
  const wanted = {
    number: "a number, such as 0.5 or 1500",
    vector: "a vector, such as (1, 0, 2)",
    bool: "TRUE or FALSE",
  };
  throw new Error(`is not ${wanted[kind]}`);
}

/** A spreadsheet's title as a column's name, without a unit in brackets. */
export const nameOfTitle = (title: string): string => asName(title.replace(/\s*[([].*/, "")).toLowerCase();

/** What would read these cells. Undefined for prose. */
export function declarationFor(cells: string[]): Fields | undefined {
  const filled = [...new Set(cells.filter(Boolean))];
  const orElse = (value: unknown) => (cells.includes("") ? { default: value } : {});
  if (filled.every((cell) => finite(cell) !== undefined)) {
    const numbers = [0, ...filled.map((cell) => finite(cell) ?? 0)];
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    return { ...(low < high ? { range: [low, high] } : {}), ...orElse(0) };
  }
  if (filled.every((cell) => TRUE.test(cell) || FALSE.test(cell))) return { type: "bool", ...orElse(false) };
  if (filled.every(vectorOf)) return { type: "vector", ...orElse([0, 0, 0]) };
  const words = [...new Set(filled.flatMap((cell) => cell.toLowerCase().split(/\s*[,|]\s*/)))];
  if (words.length > MOST_CHOICES || !words.every(isName)) return undefined;
  return cells.includes("") || filled.some((cell) => /[,|]/.test(cell)) ? { tags: words } : { values: words };
}
