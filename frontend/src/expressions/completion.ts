/** What could come next in an expression or a rule. It looks only at the last few words, and parses nothing. */

import type { Vocabulary } from "../api/types";
import { actionsOf, enumsOf, findReadable, groupsOf, parametersOf, readables, termsOf } from "../document/names";
import { namesOf, type Path, valueAt } from "../document/paths";
import { state } from "../state/store";
import { isWithHedges } from "../state/vocabulary";

export interface Completion {
  label: string;
  insert: string;
  note: string;
}

const WORD = String.raw`[\p{ID_Continue}.]`;
const LAST_WORD = new RegExp(`${WORD}*$`, "u");
const ENDS_IN_WORD = new RegExp(String.raw`(${WORD}+|\))\s+$`, "u");
const NOUNS: Record<string, string> = {
  inputs: "input",
  targets: "of a target",
  memory: "memory",
  values: "value",
  fuzzy: "fuzzy output",
  networks: "network output",
};

const words = (labels: string[], note: string, after = ""): Completion[] =>
  labels.map((label) => ({ label, insert: label + after, note }));

function candidates(before: string, root: unknown, vocabulary: Vocabulary, path: Path): Completion[] {
  const isRule = path[0] === "fuzzy" && path[2] === "rules";
  const isConcluding = isRule && /\bthen\s/.test(before);
  const subject = new RegExp(String.raw`(${WORD}+)\s+${isWithHedges()}$`, "u").exec(before)?.[1];
  if (subject)
    return [
      ...words(termsOf(findReadable(root, subject)), "set"),
      ...words(isConcluding ? [] : vocabulary.hedges, "hedge", " "),
    ];
  if (isRule && !before.trim()) return words(["if"], "keyword", " ");
  const previous = ENDS_IN_WORD.exec(before)?.[1];
  if (previous && !vocabulary.keywords.includes(previous)) {
    const isTestable = termsOf(findReadable(root, previous)).length > 0;
    const joiners = isConcluding ? ["and", "with"] : ["and", "or", ...(isRule ? ["then"] : ["if", "else", "where"])];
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
    ...words(groupsOf(root), "target group"),
    ...words([...new Set(enumsOf(root).flatMap(termsOf))], "enum value"),
    ...words(namesOf(valueAt(root, ["curves"])), "curve", "("),
    ...words(namesOf(valueAt(root, ["lookups"])), "lookup", "("),
    ...[...own, ...vocabulary.functions].map(({ name, parameters }) => ({
      label: name,
      insert: `${name}(`,
      note: `(${parameters.join(", ")})`,
    })),
    ...words(["not", "true", "false"], "keyword", " "),
  ];
}

/** `typed` is the text up to the caret, and `from` is where the word being typed starts. */
export function completionsFor(typed: string, root: unknown, vocabulary: Vocabulary, path: Path) {
  const word = LAST_WORD.exec(typed)?.[0] ?? "";
  const from = typed.length - word.length;
  const folded = word.toLowerCase();
  const all = /^[\d.]/.test(word) ? [] : candidates(typed.slice(0, from), root, vocabulary, path);
  const place = ({ label }: Completion) => label.toLowerCase().indexOf(folded);
  const inner = all.filter((each) => place(each) > 0 && /[._]/.test(each.label[place(each) - 1] ?? ""));
  return { from, options: [...all.filter((each) => place(each) === 0), ...inner] };
}
