/** What could come next in an expression or a rule. It looks only at the last few words, and parses nothing. */

import type { Vocabulary } from "../api/types";
import { groupsAndTablesOf, rowsOf, tablesOf } from "../document/groups";
import {
  actionsOf,
  enumsOf,
  findReadable,
  groupsOf,
  isName,
  parametersOf,
  readables,
  termsOf,
} from "../document/names";
import { namesOf, type Path, valueAt } from "../document/paths";
import { state } from "../state/store";
import { isWithHedges } from "../state/vocabulary";
import { boundNames, meaningOf, partsOf } from "./references";

export interface Completion {
  label: string;
  insert: string;
  note: string;
}

const WORD = String.raw`[\p{ID_Continue}.]`;
const LAST_WORD = new RegExp(`${WORD}*$`, "u");
const ENDS_IN_WORD = new RegExp(String.raw`(${WORD}+|\))\s+$`, "u");
const FOR_CLAUSE = new RegExp(String.raw`\bfor\s+(?:(${WORD}+)\s+(?:(in)\s+(?:(${WORD}+)\s+)?)?)?$`, "u");
const AGGREGATES = ["count", "sum", "any", "all", "lowest", "highest", "mean", "best"];
const NOUNS: Record<string, string> = {
  inputs: "input",
  targets: "of a target",
  tables: "column",
  memory: "memory",
  values: "value",
  fuzzy: "fuzzy output",
  networks: "network output",
};

const words = (labels: string[], note: string, after = ""): Completion[] =>
  labels.map((label) => ({ label, insert: label + after, note }));

/** Whether some bracket that is still open is an aggregate's. */
function isInAggregate(before: string): boolean {
  const open: string[] = [];
  for (const [, name = "", bracket] of before.matchAll(/(\w*)([()])/g)) {
    if (bracket === "(") open.push(name);
    else open.pop();
  }
  return open.some((name) => AGGREGATES.includes(name));
}

function inForClause(before: string, root: unknown): Completion[] | undefined {
  const [clause, first, hasIn, group] = FOR_CLAUSE.exec(before) ?? [];
  if (!clause || !isInAggregate(before)) return undefined;
  if (!first || (hasIn && !group)) return [...words(groupsOf(root), "target group"), ...words(tablesOf(root), "table")];
  return words([group || groupsAndTablesOf(root).includes(first) ? "where" : "in"], "keyword", " ");
}

/** What can follow the last dot of `word`, after a reference or a vector. */
function parts(word: string, before: string, root: unknown, text: string): Completion[] {
  const owner = word.slice(0, word.lastIndexOf("."));
  const { of, isVector } = meaningOf(root, owner, before, text) ?? {};
  const names = of ? [...partsOf(root, of).keys()] : isVector ? ["x", "y", "z"] : [];
  return words(
    names.map((name) => `${owner}.${name}`),
    of ? `of ${of}` : "part",
  );
}

function candidates(before: string, root: unknown, vocabulary: Vocabulary, path: Path, text: string): Completion[] {
  const isRule = path[0] === "fuzzy" && path[2] === "rules";
  const isConcluding = isRule && /\bthen\s/.test(before);
  const meant = (name: string) => meaningOf(root, name, before.slice(0, before.lastIndexOf(name)), text);
  const terms = (name: string) =>
    words(
      meant(name)?.terms.filter(isName) ?? [],
      meant(name)?.of ? "row" : findReadable(root, name)?.definition.tags ? "tag" : "set",
    );
  const clause = inForClause(before, root);
  if (clause) return clause;
  const subject = new RegExp(String.raw`(${WORD}+)\s+${isWithHedges()}$`, "u").exec(before)?.[1];
  if (subject) return [...terms(subject), ...words(isConcluding ? [] : vocabulary.hedges, "hedge", " ")];
  if (isRule && !before.trim()) return words(["if"], "keyword", " ");
  const previous = ENDS_IN_WORD.exec(before)?.[1];
  if (previous && !vocabulary.keywords.includes(previous)) {
    const isTestable = terms(previous).length > 0;
    const joiners = isConcluding
      ? ["and", "with"]
      : ["and", "or", ...(isRule ? ["then"] : ["if", "else", ...(isInAggregate(before) ? ["for"] : []), "where"])];
    return words(isTestable ? ["is", ...(isRule ? [] : joiners)] : joiners, "keyword", " ");
  }
  if (isConcluding) return words(namesOf(valueAt(root, [...path.slice(0, 2), "outputs"])), "fuzzy output", " is ");
  if (/\b(time_since|running|done|failed)\(\s*$/.test(before)) return words(actionsOf(root), "action");
  const all = readables(root);
  const fields = ["at_me", ...namesOf(valueAt(root, [...path.slice(0, 2), "fields"]))].map((name) => `event.${name}`);
  const own = namesOf(valueAt(root, ["functions"])).map((name) => ({ name, parameters: parametersOf(root, name) }));
  const ofMembers = Object.keys(state().settables).filter((name) => name.includes("."));
  return [
    ...words(path[0] === "functions" ? parametersOf(root, `${path[1]}`) : [], "parameter"),
    ...(path[0] === "events" ? [...words(fields, "of the event"), ...words(ofMembers, "memory")] : []),
    ...all.map(({ name, path }) => ({ label: name, insert: name, note: NOUNS[`${path[0]}`] ?? "" })),
    ...words(path.includes("states") || path.includes("any") ? ["time_in_state", "time"] : ["time"], "seconds"),
    ...[...boundNames(text)].flatMap(([name, group]) => words([name], `each ${group}`)),
    ...words(groupsOf(root), "target group"),
    ...words(tablesOf(root), "table"),
    ...tablesOf(root).flatMap((table) => words(rowsOf(root, table).filter(isName), `row of ${table}`)),
    ...words([...new Set(enumsOf(root).flatMap(termsOf))], "enum value"),
    ...words(namesOf(valueAt(root, ["curves"])), "curve", "("),
    ...words(namesOf(valueAt(root, ["lookups"])), "lookup", "("),
    ...[...own, ...vocabulary.functions].map(({ name, parameters }) => ({
      label: name,
      insert: `${name}(`,
      note: `(${parameters.join(", ")})`,
    })),
    ...words(["not", "true", "false"], "keyword", " "),
    ...words(groupsAndTablesOf(root).length ? ["none"] : [], "no member"),
  ];
}

/** `typed` is the text up to the caret, and `from` is where the word being typed starts. `text` is all of it. */
export function completionsFor(typed: string, root: unknown, vocabulary: Vocabulary, path: Path, text = typed) {
  const word = LAST_WORD.exec(typed)?.[0] ?? "";
  const from = typed.length - word.length;
  const folded = word.toLowerCase();
  const before = typed.slice(0, from);
  const named = /^[\d.]/.test(word) ? [] : candidates(before, root, vocabulary, path, text);
  const following = word.includes(".") ? parts(word, before, root, text) : [];
  const all = [...named, ...following.filter(({ label }) => !named.some((each) => each.label === label))];
  const place = ({ label }: Completion) => label.toLowerCase().indexOf(folded);
  const inner = all.filter((each) => place(each) > 0 && /[._]/.test(each.label[place(each) - 1] ?? ""));
  return { from, options: [...all.filter((each) => place(each) === 0), ...inner] };
}
