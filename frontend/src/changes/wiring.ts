/** What it means to draw a wire from one node to another. */

import type { Edit, GraphNode } from "../api/types";
import { deciderKind, listedBy } from "../document/deciders";
import { groupsOfAction, writtenGroups } from "../document/groups";
import { deciderUsed, longConsideration } from "../document/namedParts";
import { findReadable, freshName, shortName, termsOf } from "../document/names";
import { networkOf, withInput } from "../document/networks";
import { rangeOf } from "../document/numbers";
import {
  append,
  type Fields,
  fieldsOf,
  lastOf,
  namesOf,
  type Path,
  remove,
  set,
  startsWith,
  valueAt,
} from "../document/paths";
import type { Change } from "../state/previews";
import { state } from "../state/store";
import { addingConsideration, addingOutput, newRule, scaledForNetwork } from "./adding";

export const GATE = "gate";

const READABLE = ["input", "memory", "value", "fuzzy_output", "network_output"];
const TARGETS: Record<string, string[]> = {
  ...Object.fromEntries(
    READABLE.map((kind) => [kind, ["action", "consideration", "value", "rule_set", "network", "outputs"]]),
  ),
  curve: ["consideration"],
  group: ["action"],
  table: ["action"],
  action: ["decision", "layer"],
  event: ["memory"],
};

export const canWire = (source?: GraphNode, target?: GraphNode): boolean =>
  !!source && !!target && source.id !== target.id && !!TARGETS[source.kind]?.includes(target.kind);

/** The node as a number, with a range where it brings none. */
function considered(root: Fields, source: GraphNode): { input: string; range?: number[] } {
  if (source.type === "enum")
    return { input: `${source.name} is ${termsOf(findReadable(root, source.name))[0] ?? source.value}` };
  if (source.type === "tags" || source.type === "reference") return { input: condition(root, source) };
  if (source.type === "vector") return { input: `length(${source.name})`, range: [0, 100] };
  if (source.type === "bool" || source.bounds) return { input: source.name };
  return { input: source.name, range: [0, Math.abs(Number(source.value)) > 1 ? 100 : 1] };
}

function condition(root: Fields, source: GraphNode): string {
  const readable = findReadable(root, source.name);
  if (source.type === "bool") return source.name;
  if (source.type === "reference") return `exists(${source.name})`;
  if (source.type === "tags" && !termsOf(readable).length) return `overlap(${source.name}, ${source.name}) > 0`;
  if (source.type === "enum" || termsOf(readable).length)
    return `${source.name} is ${termsOf(readable).at(-1) ?? source.value}`;
  const [low, high] = rangeOf(source.bounds) ?? [0, 0];
  return `${considered(root, source).input} > ${(low + high) / 2}`;
}

/** An action that reads what varies over some groups has to be for them all. */
export function aiming(root: Fields, wanted: string[], action: Path): Edit[] {
  const groups = groupsOfAction(root, lastOf(action));
  const more = wanted.filter((group) => !groups.includes(group));
  return more.length ? [set([...action, "for"], writtenGroups([...groups, ...more]))] : [];
}

/** A network's output is listed, so its path ends in a position. */
const ownName = ({ kind, name, path }: GraphNode) => (kind === "network_output" ? name : shortName(lastOf(path)));

/** The server knows the grammar, and so where brackets are needed. */
const join = (op: "and" | "add" | "multiply", path: Path, value: string): Edit => ({ op, path, value });

function toAction(root: Fields, source: GraphNode, { path, name }: GraphNode, isGate: boolean): ReturnType<Change> {
  const { score } = fieldsOf(valueAt(root, path));
  if (source.kind === "group" || source.kind === "table") return aiming(root, [source.name], path);
  const aim = aiming(root, source.groups, path);
  if (isGate) return [...aim, join("and", [...path, "when"], condition(root, source))];
  if (score !== undefined) return [...aim, join("multiply", [...path, "score"], considered(root, source).input)];
  const [added, selected] = addingConsideration(root, name, ownName(source), considered(root, source));
  return { edits: [...aim, added], selected };
}

function toConsideration(root: Fields, source: GraphNode, { path }: GraphNode): Edit[] {
  const own = longConsideration(valueAt(root, path));
  if (source.kind === "curve")
    return [own.use ? set(path, { ...own, curve: source.name }) : set([...path, "curve"], source.name)];
  const { input, range } = considered(root, source);
  const aim = aiming(root, source.groups, path.slice(0, 2));
  // With no range of its own, a use would take one that was meant for another input.
  if (own.use) return [...aim, set(path, { ...own, input, range: range ?? source.bounds ?? [0, 1] })];
  const ranging = range ? set([...path, "range"], range) : remove([...path, "range"]);
  return [...aim, set([...path, "input"], input), ranging];
}

function toValue(root: Fields, source: GraphNode, target: GraphNode): Edit[] {
  const path = valueAt(root, [...target.path, "value"]) === undefined ? target.path : [...target.path, "value"];
  const old = valueAt(root, path);
  if (old === 0) return [set(path, path === target.path ? source.name : considered(root, source).input)];
  if (target.type === "bool") return [join("and", path, condition(root, source))];
  return [join("add", path, considered(root, source).input)];
}

function toRuleSet(root: Fields, source: GraphNode, { path }: GraphNode): Edit[] {
  const output = namesOf(valueAt(root, [...path, "outputs"])).find((name) => name !== source.name);
  if (output === undefined) throw new Error("A rule needs an output to conclude. Add one to the rule set.");
  const rule = newRule(undefined, output, termsOf(findReadable(root, output))).replace("true", () =>
    condition(root, source),
  );
  return [append(root, [...path, "rules"], rule)];
}

function toNetwork(root: Fields, source: GraphNode, { path }: GraphNode): Edit[] {
  if (startsWith(source.path, path)) throw new Error("A network cannot read its own output.");
  const network = networkOf(valueAt(root, path));
  const input =
    source.type === "number" ? scaledForNetwork(source.name, source.bounds) : considered(root, source).input;
  const unset = network.inputs.indexOf(0);
  return [unset < 0 ? set(path, withInput(network, input)) : set([...path, "inputs", unset], input)];
}

function toDecision(root: Fields, { name }: GraphNode, path: Path): Edit[] {
  const decider = valueAt(root, path);
  if (deciderUsed(root, decider)) throw new Error(`This uses the decider ${decider}. Open that from the library.`);
  const kind = deciderKind(decider);
  if (kind === "action") return decider === name ? [] : [set(path, { utility: [decider, name] })];
  if (kind === "rules") return [append(root, [...path, kind], { then: name })];
  if (["if", "switch", "machine"].includes(kind))
    throw new Error(`Choose the branch or the state for ${name} in the Flow view.`);
  return (listedBy(decider) ?? [name]).includes(name) ? [] : [append(root, [...path, kind], name)];
}

function toMemory(root: Fields, event: GraphNode, { name }: GraphNode): Edit[] {
  const written = Object.entries(state().settables).find(([, memory]) => memory === name)?.[0];
  return [append(root, [...event.path, "do"], { set: { [`${written}`]: `${written} + 0.25` } })];
}

const highestOf = (input: string, groups: string[]): string =>
  groups.reduce((inner, group) => `highest(${inner}${groups.length > 1 ? ` for ${group}` : ""}, 0)`, input);

export const wiring =
  (source: GraphNode, target: GraphNode, isGate = false): Change =>
  (root) => {
    const selecting = (made: ReturnType<Change>) => (Array.isArray(made) ? { edits: made, selected: target.id } : made);
    if (target.kind === "action") return selecting(toAction(root, source, target, isGate));
    if (target.kind === "consideration") return selecting(toConsideration(root, source, target));
    if (target.kind === "value") return selecting(toValue(root, source, target));
    if (target.kind === "rule_set") return selecting(toRuleSet(root, source, target));
    if (target.kind === "network") return selecting(toNetwork(root, source, target));
    if (target.kind === "decision") return selecting(toDecision(root, source, target.path));
    if (target.kind === "layer") return selecting(toDecision(root, source, [...target.path, "decide"]));
    if (target.kind === "memory") return { edits: toMemory(root, source, target), selected: source.id };
    const expression = source.groups.length ? highestOf(considered(root, source).input, source.groups) : source.name;
    return selecting([addingOutput(root, freshName(ownName(source), namesOf(root.outputs)), expression)]);
  };
