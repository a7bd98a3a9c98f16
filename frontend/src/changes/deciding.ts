/** Changes to deciders, to machines and to layers. */

import type { Edit } from "../api/types";
import { type DeciderKind, deciderKind, listedBy, type Transition, transitionsPath } from "../document/deciders";
import { actionsOf, freshName, readables, variablesOf } from "../document/names";
import {
  append,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  namesOf,
  type Path,
  pointer,
  rekey,
  remove,
  removeEntry,
  set,
  valueAt,
  without,
} from "../document/paths";
import type { Change } from "../state/previews";

/** The kinds that take the old decider in, so that choosing one loses nothing. */
export const WRAPPERS: DeciderKind[] = ["rules", "if", "switch", "machine", "plan"];

export const plannable = (root: unknown): string[] =>
  actionsOf(root).filter((name) => valueAt(root, ["actions", name, "for"]) === undefined);

function machineNames(value: unknown): string[] {
  const inner = Object.values(isFields(value) ? value : listOf(value)).flatMap(machineNames);
  return typeof fieldsOf(value).machine === "string" ? [String(fieldsOf(value).machine), ...inner] : inner;
}

/** Each starts with what it needs to work, so the brain still previews. */
export function newDecider(root: Fields, kind: DeciderKind, old: unknown): Fields {
  const inner = old ?? actionsOf(root)[0] ?? { utility: "all" };
  const otherwise = old === undefined ? {} : { else: old };
  const steps = (listedBy(old) ?? actionsOf(root)).filter((name) => plannable(root).includes(name));
  if (kind === "rules") return { rules: [{ then: inner }] };
  if (kind === "if") return { if: true, then: inner };
  if (kind === "plan") return { plan: steps, goals: [], ...otherwise };
  if (kind === "machine")
    return {
      machine: freshName("mood", machineNames([root.decide, root.layers, root.deciders])),
      states: { idle: { do: inner } },
    };
  if (kind === "lookahead") {
    const worth = variablesOf(root).find(({ definition }) => definition.range)?.name ?? 0;
    return { lookahead: steps, depth: 2, maximize: worth };
  }
  if (kind === "switch") {
    const subject = readables(root).find(({ definition, group }) => definition.values && !group);
    if (!subject) throw new Error("This branches on a choice input. Add one first.");
    return { switch: subject.name, cases: {}, ...otherwise };
  }
  return isFields(old) && deciderKind(old) === "utility" ? old : { utility: listedBy(old) ?? "all" };
}

/** A brain's first layer stands beside what it decided before, which becomes a layer too. */
export function addingLayer(root: Fields, name: string, layer: unknown): Edit[] {
  if (root.layers || !actionsOf(root).length) return [set(["layers", name], layer)];
  const first = root.decide === undefined ? {} : { decide: root.decide };
  const layers = set(["layers"], { [freshName("main", [name])]: first, [name]: layer });
  return root.decide === undefined ? [layers] : [remove(["decide"]), layers];
}

function placing(root: Fields, machine: Path, from: string | null, transition: unknown) {
  const list = transitionsPath(machine, from);
  return { edits: [append(root, list, transition)], selected: pointer([...list, listOf(valueAt(root, list)).length]) };
}

/** It is never taken until it is given a condition, so drawing it changes no behaviour. */
export const addingTransition =
  (machine: Path, from: string | null, to: string): Change =>
  (root) =>
    placing(root, machine, from, { if: false, to });

export const movingStart =
  (machine: Path, { path }: Transition, from: string | null): Change =>
  (root) => {
    const { edits, selected } = placing(root, machine, from, valueAt(root, path));
    return { edits: [...edits, removeEntry(root, path)], selected };
  };

export const movingEnd =
  ({ path }: Transition, old: string, to: string): Change =>
  (root) => {
    const [place, selected] = [[...path, "to"], pointer(path)];
    const weights = valueAt(root, place);
    if (!isFields(weights)) return { edits: [set(place, to)], selected };
    if (!namesOf(weights).includes(to)) return { edits: [rekey([...place, old], to)], selected };
    return {
      edits: [set(place, { ...without(weights, old), [to]: Number(weights[to]) + Number(weights[old]) })],
      selected,
    };
  };
