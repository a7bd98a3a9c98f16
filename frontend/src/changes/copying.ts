/** Copies of nodes. A copy is plain values, so it shares no anchor with its original. */

import {
  isConsideration,
  longConsideration,
  namedConsiderations,
  partUsedAt,
  wholeConsideration,
} from "../document/namedParts";
import { freshName, groupsOf } from "../document/names";
import {
  type Fields,
  fieldsOf,
  isFields,
  kindOf,
  lastOf,
  listOf,
  namesOf,
  type Path,
  pathOf,
  pointer,
  set,
  valueAt,
  without,
} from "../document/paths";
import { type Change, edit } from "../state/previews";
import { state } from "../state/store";
import { isWithHedges, sharedNames } from "../state/vocabulary";
import { adding, addingConsideration } from "./adding";

interface Copy {
  impel: "node";
  path: Path;
  value: unknown;
  /** For a use of a named consideration: itself written out, for a brain that lacks that. */
  whole?: unknown;
}

/** Deciders and transitions have no name under which a copy could stand, and a network's output is only a name. */
export const isCopied = (path: Path): boolean =>
  path.length > 1 && ![undefined, "decision", "transition", "network_output"].includes(kindOf(path));

export function copyOf(root: Fields | null, id: string | null): Copy | undefined {
  const path = pathOf(id ?? "", root);
  const held = valueAt(root, path);
  // A table's copy has all its rows written in it, and so needs no CSV.
  const value = kindOf(path) === "table" ? without(fieldsOf(held), "from") : held;
  if (!isCopied(path) || value === undefined) return undefined;
  const isUse = isConsideration(path) && partUsedAt(root, path);
  return { impel: "node", path, value, ...(isUse ? { whole: wholeConsideration(root, path) } : {}) };
}

export function parseCopy(text: string): Copy | undefined {
  try {
    const parsed = JSON.parse(text);
    return parsed.impel === "node" && Array.isArray(parsed.path) && isCopied(parsed.path) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** Outputs share the brain's namespace, so a copied rule set or network needs new names for them, in rules too. */
function withFreshOutputs(root: Fields, owner: Fields): Fields {
  const names = new Map<unknown, string>();
  for (const name of namesOf(owner.outputs))
    names.set(name, freshName(name, [...sharedNames(root), ...names.values()]));
  const renamed = (name: unknown) => names.get(name) ?? name;
  const rekeyed = (value: unknown, below = (part: unknown) => part) =>
    Object.fromEntries(Object.entries(fieldsOf(value)).map(([key, part]) => [renamed(key), below(part)]));
  // After "is" and its hedges stands a set, which may be spelt like an output.
  const wordInRule = new RegExp(String.raw`(\b${isWithHedges()})?[\p{ID_Continue}.]+`, "gu");
  const changes: Record<string, (value: unknown) => unknown> = {
    outputs: (outputs) => (Array.isArray(outputs) ? outputs.map(renamed) : rekeyed(outputs)),
    combs: (combs) => rekeyed(combs, (inputs) => rekeyed(inputs)),
    rules: (rules) =>
      listOf(rules).map((rule) => String(rule).replace(wordInRule, (word, is) => (is ? word : `${renamed(word)}`))),
    tables: (tables) =>
      listOf(tables)
        .map(fieldsOf)
        .map((table) => ({
          ...table,
          rows: renamed(table.rows),
          columns: renamed(table.columns),
          then: renamed(table.then),
        })),
  };
  return Object.fromEntries(
    Object.entries(owner).map(([key, value]) => [key, changes[key] ? changes[key](value) : value]),
  );
}

/** Into the selected action, group or rule set where that suits, else beside the original. */
export const pasting =
  ({ path, value: written, whole }: Copy, selected: string | null): Change =>
  (root) => {
    const value = whole && !namedConsiderations(root).includes(`${longConsideration(written).use}`) ? whole : written;
    const [kind, name] = [kindOf(path), lastOf(path)];
    const [section, selectedOwner] = pathOf(selected ?? "", root);
    const owner = String(section === path[0] && selectedOwner !== undefined ? selectedOwner : path[1]);
    if (kind === "consideration") {
      const [added, id] = addingConsideration(root, owner, typeof path[3] === "string" ? name : "copy", value);
      return { edits: [added], selected: id };
    }
    if (kind === "scenario") {
      const place = ["scenarios", freshName(name, namesOf(root.scenarios), " ")];
      return { edits: [set(place, value)], selected: pointer(place) };
    }
    let holder = path.slice(0, -1);
    if (kind === "input" && path[0] === "targets")
      holder = groupsOf(root).includes(owner) ? ["targets", owner] : ["inputs"];
    if (kind === "input" && path[0] === "tables")
      holder = namesOf(root.tables).includes(owner) ? ["tables", owner, "columns"] : ["inputs"];
    if ((kind === "state" || path[0] === "events") && holder.length > 1 && !valueAt(root, holder))
      throw new Error(`This brain has no such ${kind === "state" ? "machine" : "event"} to paste it into.`);
    if (kind === "fuzzy_output") {
      if (!namesOf(root.fuzzy).includes(owner)) throw new Error("Select a rule set first, to add the output to.");
      holder = ["fuzzy", owner, "outputs"];
    }
    const hasOutputs = kind === "rule_set" || kind === "network";
    return adding(
      { holder, value: () => (hasOutputs && isFields(value) ? withFreshOutputs(root, value) : value) },
      name,
    )(root);
  };

export function duplicate(id = state().selected): void {
  void edit((root) => {
    const copy = copyOf(root, id);
    return copy ? pasting(copy, id)(root) : [];
  });
}
