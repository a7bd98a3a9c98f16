import type { Edit, NodeKind } from "../api/types";

export type Step = string | number;
export type Path = Step[];
export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The names in a list, or the keys of a mapping. */
export const namesOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.map(String) : Object.keys(fieldsOf(value));

/** The positions in a list, or the keys of a mapping. */
export const stepsOf = (value: unknown): Step[] => (Array.isArray(value) ? [...value.keys()] : namesOf(value));

/** Never what a name such as "constructor" would find on the prototype. */
export const own = <Value>(record: Record<string, Value> | undefined, key: string): Value | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (value, step) => (typeof value === "object" && value ? own(value as Fields, `${step}`) : undefined),
    root,
  );
}

export const pointer = (path: Path): string =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export function pathOf(id: string, root: unknown): Path {
  const path: Path = [];
  for (const token of id.split("/").slice(1)) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(Array.isArray(valueAt(root, path)) ? Number(key) : key);
  }
  return path;
}

export const startsWith = (path: Path, prefix: Path): boolean => prefix.every((step, index) => path[index] === step);
export const lastOf = (path: Path): string => String(path.at(-1));

export type Kind = NodeKind | "scenario" | "state" | "transition";

const KINDS: Record<string, Kind> = {
  "inputs 2": "input",
  "targets 2": "group",
  "targets 3": "input",
  "tables 2": "table",
  "curves 2": "curve",
  "functions 2": "function",
  "lookups 2": "lookup",
  "values 2": "value",
  "fuzzy 2": "rule_set",
  "fuzzy 4": "fuzzy_output",
  "networks 2": "network",
  "considerations 2": "named_consideration",
  "deciders 2": "named_decider",
  "actions 2": "action",
  "actions 4": "consideration",
  "memory 2": "memory",
  "events 2": "event",
  "layers 2": "layer",
  "outputs 1": "outputs",
  "scenarios 2": "scenario",
};

/** Of the place that `steps` lead to from a decider. */
function kindInDecider(steps: Path): Kind | undefined {
  const [key, , part] = steps;
  if (key === undefined) return "decision";
  if (key === "then" || key === "else") return kindInDecider(steps.slice(1));
  if (key === "cases" && steps.length > 1) return kindInDecider(steps.slice(2));
  if ((key === "rules" && part === "then") || (key === "states" && part === "do")) return kindInDecider(steps.slice(3));
  if (steps.length === 2) return key === "states" ? "state" : key === "any" ? "transition" : undefined;
  return key === "states" && part === "transitions" && steps.length === 4 ? "transition" : undefined;
}

export function kindOf(path: Path): Kind | undefined {
  if (path[0] === "decide") return kindInDecider(path.slice(1));
  if (path[0] === "layers" && path[2] === "decide") return kindInDecider(path.slice(3));
  if (path[0] === "deciders" && path.length > 2) return kindInDecider(path.slice(2));
  if (path[0] === "events" && path[2] === "fields" && path.length === 4) return "input";
  if (path[0] === "tables" && path[2] === "columns" && path.length === 4) return "input";
  if (path[0] === "networks" && path[2] === "outputs" && path.length === 4) return "network_output";
  return path[0] === "actions" && path.length > 2 && path[2] !== "consider"
    ? undefined
    : KINDS[`${path[0]} ${path.length}`];
}

export const isInRow = (path: Path): boolean => path[0] === "tables" && path[2] === "rows" && path.length > 3;

/** The nearest place above it that has a form. */
export const ownerOf = (path: Path): Path | undefined => path.map((_, size) => path.slice(0, size)).findLast(kindOf);

export const set = (path: Path, value: unknown): Edit => ({ op: "set", path, value });
export const remove = (path: Path): Edit => ({ op: "remove", path });
export const move = (path: Path, position: number): Edit => ({ op: "move", path, value: position });
export const rekey = (path: Path, key: string): Edit => ({ op: "rekey", path, value: key });

export function append(root: unknown, list: Path, value: unknown): Edit {
  const items = valueAt(root, list);
  return Array.isArray(items) ? { op: "insert", path: [...list, items.length], value } : set(list, [value]);
}

/** An emptied list or mapping goes too, as a person would leave it out. */
export function removeEntry(root: unknown, path: Path): Edit {
  const holder = path.slice(0, -1);
  return remove(stepsOf(valueAt(root, holder)).length > 1 ? path : holder);
}

export function without(fields: Fields, ...keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}
