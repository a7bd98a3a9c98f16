import { isTable, tablesOf } from "./groups";
import { type Fields, fieldsOf, isFields, listOf, namesOf, type Path, valueAt } from "./paths";

/** Something that an expression can read. */
export interface Readable {
  name: string;
  path: Path;
  definition: Fields;
  group?: string;
}

export function variablesOf(root: unknown, group?: string): Readable[] {
  const holder =
    group === undefined ? ["inputs"] : isTable(root, group) ? ["tables", group, "columns"] : ["targets", group];
  return Object.entries(fieldsOf(valueAt(root, holder)))
    .filter(([, definition]) => isFields(definition))
    .map(([key, definition]) => ({
      name: group === undefined ? key : `${group}.${key}`,
      path: [...holder, key],
      definition: fieldsOf(definition),
      group,
    }));
}

/** Whether a request is refused without it. Tags start out empty, and a reference as none. */
export const isRequired = ({ default: usual, tags, of }: Fields): boolean => usual === undefined && !tags && !of;

export const groupsOf = (root: unknown): string[] => namesOf(valueAt(root, ["targets"]));
export const actionsOf = (root: unknown): string[] => namesOf(valueAt(root, ["actions"]));

export const parametersOf = (root: unknown, name: string): string[] =>
  namesOf(valueAt(root, ["functions", name, "parameters"]));

export const sentByGame = (root: unknown): Readable[] =>
  [undefined, ...groupsOf(root)].flatMap((group) => variablesOf(root, group));

export function definedAt(root: unknown, holder: Path): Readable[] {
  return Object.entries(fieldsOf(valueAt(root, holder))).map(([name, definition]) => ({
    name,
    path: [...holder, name],
    definition: fieldsOf(definition),
  }));
}

export function computed(root: unknown): Readable[] {
  const outputs = namesOf(valueAt(root, ["fuzzy"])).map((ruleSet) => ["fuzzy", ruleSet, "outputs"]);
  return [...[["values"], ...outputs].flatMap((holder) => definedAt(root, holder)), ...networkOutputs(root)];
}

const networkOutputs = (root: unknown): Readable[] =>
  definedAt(root, ["networks"]).flatMap(({ path, definition }) =>
    listOf(definition.outputs).map((name, index) => ({
      name: `${name}`,
      path: [...path, "outputs", index],
      definition: {},
    })),
  );

export const memoriesOf = (root: unknown): Readable[] =>
  definedAt(root, ["memory"]).map((each) => ({ ...each, group: /^(.*)\./.exec(each.name)?.[1] }));

/** Without its group. */
export const shortName = (name: string): string => name.slice(name.indexOf(".") + 1);

export const readables = (root: unknown): Readable[] => [
  ...sentByGame(root),
  ...tablesOf(root).flatMap((table) => variablesOf(root, table)),
  ...memoriesOf(root),
  ...computed(root),
];

/** The definitions that list the values of an enum. */
export const enumsOf = (root: unknown): Readable[] =>
  [...readables(root), ...definedAt(root, ["lookups"])].filter(({ definition }) => Array.isArray(definition.values));

export const findReadable = (root: unknown, name: unknown): Readable | undefined =>
  readables(root).find((each) => each.name === name);

/** What can follow `is`: its sets, its enum's values or its tags. */
export const termsOf = (readable: Readable | undefined): string[] =>
  namesOf(readable?.definition.sets ?? readable?.definition.values ?? readable?.definition.tags);

export function freshName(wanted: string, taken: string[], separator = "_"): string {
  if (!taken.includes(wanted)) return wanted;
  const stem = wanted.replace(new RegExp(`${separator}\\d+$`), "");
  let number = 2;
  while (taken.includes(`${stem}${separator}${number}`)) number++;
  return `${stem}${separator}${number}`;
}

/** "Hit points" as a name. Whether it is one is for the server to say. */
export const asName = (typed: string): string =>
  typed
    .trim()
    .normalize("NFC")
    .replace(/[\s-]+/g, "_");
export const isName = (text: string): boolean => /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(text);
