import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { groupsAndTablesOf } from "../document/groups";
import { choosables, namedConsiderations } from "../document/namedParts";
import { actionsOf, findReadable, groupsOf, readables, termsOf, variablesOf } from "../document/names";
import { lastOf, namesOf, type Path, valueAt } from "../document/paths";
import { formsAt, type Schema } from "../document/schema";
import { completionsFor } from "../expressions/completion";
import { schemaOf, state } from "../state/store";
import { placeAtEnd } from "./place";

const isExpression = (form: Schema) => Array.isArray(form.type);

/** The names that the schema cannot know, since the brain defines them. */
function namesFor(path: Path, isKey: boolean): string[] {
  const { document: root, workspace } = state();
  const keys = path.filter((step) => typeof step === "string");
  const [last, section] = [keys.at(-1), path[0]];
  const variables = (group?: string) => variablesOf(root, group).map((each) => lastOf(each.path));
  const all = readables(root).map(({ name }) => name);
  if (isKey) {
    if (section === "scenarios" && keys.at(-2) === "targets") return ["id", ...variables(last)];
    if (section === "scenarios") return last === "inputs" ? variables() : last === "targets" ? groupsOf(root) : [];
    return last === "effects" ? all : [];
  }
  if (section === "extends") return workspace?.brains.map(({ name }) => name) ?? [];
  if (last === "for" || last === "of" || last === "cooldown_per") return groupsAndTablesOf(root);
  if (last === "curve") return namesOf(valueAt(root, ["curves"]));
  if (last === "use" || last === "consider") return namedConsiderations(root);
  const isDeciding = section === "decide" || section === "layers" || section === "deciders";
  if (isDeciding && ["decide", "then", "else", "do"].includes(last ?? "")) return choosables(root);
  if (last === "action" || (isDeciding && last === "utility")) return actionsOf(root);
  if (section === "fuzzy" && (keys.includes("cells") || last === "header"))
    return [...new Set(all.flatMap((name) => termsOf(findReadable(root, name))))];
  return (section === "fuzzy" && ["rows", "columns", "then"].includes(last ?? "")) || path.join() === "outputs,0"
    ? all
    : [];
}

export function completeYaml(context: CompletionContext): CompletionResult | null {
  const { document, vocabulary } = state();
  const place = placeAtEnd(context.state.sliceDoc(0, context.pos));
  if (!place || !vocabulary) return null;
  const { path, isKey, typed } = place;
  const forms = formsAt(schemaOf(state()), path);
  const isRule = path[0] === "fuzzy" && path[2] === "rules" && path.length === 4;
  if (isRule || (!isKey && forms.some(isExpression))) {
    const text = typed.replace(/^["']/, "");
    const { from, options } = completionsFor(
      text,
      document,
      vocabulary,
      path,
      text + context.state.sliceDoc(context.pos, context.state.doc.lineAt(context.pos).to),
    );
    if (from === text.length && !context.explicit && !/\b(is|for|in)\s+$/.test(text)) return null;
    return {
      from: context.pos - text.length + from,
      filter: false,
      options: options.map(({ label, insert, note }) => ({ label, apply: insert, detail: note })),
    };
  }
  if (!/^[\p{ID_Continue}.]*$/u.test(typed) || (!typed && !context.explicit)) return null;
  const keys = forms.flatMap((form) => Object.entries(form.properties ?? {}));
  const values = forms.flatMap((form) => form.enum ?? (form.type === "boolean" ? ["true", "false"] : []));
  const isItem = typeof path.at(-1) === "number";
  const options: Completion[] = [
    ...(isKey
      ? keys.map(([label, key]) => ({ label, apply: `${label}: `, info: key.description }))
      : values.map((label) => ({ label }))),
    ...(isKey ? namesFor(path, true).map((label) => ({ label, apply: `${label}: ` })) : []),
    ...(!isKey || isItem ? namesFor(path, false).map((label) => ({ label })) : []),
  ];
  return { from: context.pos - typed.length, options };
}
