/** What a dotted name such as `enemy.weapon.reach` stands for, as far as completion needs to know. */

import { groupsAndTablesOf, rowsOf, tablesOf } from "../document/groups";
import { computed, findReadable, memoriesOf, type Readable, shortName, termsOf, variablesOf } from "../document/names";
import { pointer } from "../document/paths";
import { state } from "../state/store";

export interface Meaning {
  /** The group or table that it refers to. */
  of?: string;
  isVector?: boolean;
  /** What can follow `is`. */
  terms: string[];
}

const NAME = String.raw`\p{ID_Continue}+`;
const BINDING = new RegExp(String.raw`\bfor\s+(${NAME})\s+in\s+(${NAME})`, "gu");

/** The names that `for other in enemy` binds anywhere in the text, with their groups. */
export const boundNames = (text: string): Map<string, string> =>
  new Map([...text.matchAll(BINDING)].map(([, name = "", group = ""]) => [name, group]));

const referenceTo = (root: unknown, of: string): Meaning => ({ of, terms: rowsOf(root, of) });

function meaningOfReadable(root: unknown, readable: Readable | undefined): Meaning | undefined {
  if (!readable) return undefined;
  const { definition, path } = readable;
  const node = state().nodes[pointer(path)];
  const of = definition.of ?? node?.of;
  if (of) return referenceTo(root, `${of}`);
  const terms = termsOf(readable);
  return {
    isVector: (definition.type ?? node?.type) === "vector",
    terms: terms.length ? terms : (node?.choices ?? []),
  };
}

/** A member's variables and memory, and the values that vary over its group, by the names that follow a reference. */
export function partsOf(root: unknown, group: string): Map<string, Readable> {
  const values = computed(root).filter(({ path }) => state().nodes[pointer(path)]?.groups.includes(group));
  const own = [...variablesOf(root, group), ...memoriesOf(root).filter((each) => each.group === group)];
  return new Map(
    [...own, ...values.filter(({ name }) => !own.some((each) => shortName(each.name) === name))].map((each) => [
      shortName(each.name),
      each,
    ]),
  );
}

/** The group of a `best(...)` that ends the text: that of its last `for`, or else the first that it mentions. */
function groupOfBest(root: unknown, before: string): string | undefined {
  const call = /\bbest\((?!.*\bbest\()(.*)\)$/.exec(before)?.[1] ?? "";
  const groups = groupsAndTablesOf(root);
  const words: string[] = call.match(new RegExp(NAME, "gu")) ?? [];
  const valueGroups = (word: string) => state().nodes[pointer(findReadable(root, word)?.path ?? [])]?.groups ?? [];
  const from = words.slice(Math.max(0, words.lastIndexOf("for")));
  return from.flatMap((word) => (groups.includes(word) ? [word] : valueGroups(word)))[0];
}

/** `before` is the text up to the name, and `text` all of it. */
export function meaningOf(root: unknown, dotted: string, before: string, text: string): Meaning | undefined {
  const [first = "", ...rest] = dotted.split(".");
  const readable = boundNames(text).has(first) ? undefined : findReadable(root, first);
  const of =
    first === ""
      ? groupOfBest(root, before)
      : (boundNames(text).get(first) ??
        groupsAndTablesOf(root).find((group) => group === first) ??
        tablesOf(root).find((table) => rowsOf(root, table).includes(first)));
  return rest.reduce(
    (owner, part) => meaningOfReadable(root, owner?.of ? partsOf(root, owner.of).get(part) : undefined),
    meaningOfReadable(root, readable) ?? (of ? referenceTo(root, of) : undefined),
  );
}
