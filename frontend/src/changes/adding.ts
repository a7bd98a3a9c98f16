/** New nodes. Each starts with what it needs to work, so the brain still previews. */

import type { Edit } from "../api/types";
import { groupsAndTablesOf } from "../document/groups";
import { choosables } from "../document/namedParts";
import { actionsOf, freshName, groupsOf, type Readable, termsOf, variablesOf } from "../document/names";
import { rangeOf } from "../document/numbers";
import { append, type Fields, isFields, namesOf, type Path, pointer, set, valueAt } from "../document/paths";
import type { Change } from "../state/previews";
import { state } from "../state/store";
import { isShared, sharedNames } from "../state/vocabulary";
import { addingLayer } from "./deciding";

export interface Template {
  label: string;
  hint: string;
  name: string;
  /** Stands before the name, as a group does before its memory's. */
  prefix?: string;
  /** Where it goes. */
  holder: Path;
  value: (root: Fields) => unknown;
}

const newFuzzyOutput = () => ({ range: [0, 1], sets: ["low", "medium", "high"] });

export function newRule(subject: Readable | undefined, output: string, outputTerms: string[]): string {
  const condition = termsOf(subject).length ? `${subject?.name} is ${termsOf(subject).at(-1)}` : "true";
  return `if ${condition} then ${output} is ${outputTerms.at(-1)}`;
}

const VARIABLES: [string, string, string, Fields][] = [
  ["Number", "such as health or distance", "health", { range: [0, 100] }],
  [
    "Fuzzy number",
    "with the sets low, medium and high",
    "distance",
    { range: [0, 100], sets: ["low", "medium", "high"] },
  ],
  ["Yes or no", "such as is_armed", "is_armed", { type: "bool" }],
  ["Choice", "one of a few values, as an enum is", "weather", { values: ["sunny", "rain"] }],
  ["Vector", "such as a position", "position", { type: "vector" }],
  ["Tags", "any of some names at once", "status", { tags: ["wet", "stunned"] }],
];

export function variableTemplates(group?: string): Template[] {
  const [of] = groupsAndTablesOf(state().document);
  const reference: typeof VARIABLES = of ? [["Reference", "one member of a group or table", "chosen", { of }]] : [];
  return [...VARIABLES, ...reference].map(([kind, hint, name, value]) => ({
    label: group ? `${kind} of each ${group}` : `${kind} input`,
    hint: `Sent by the game, ${hint}`,
    name,
    holder: group ? ["targets", group] : ["inputs"],
    value: () => value,
  }));
}

export const ACTION: Template = {
  label: "Action",
  hint: "Something that the agent can do",
  name: "attack",
  holder: ["actions"],
  value: () => ({}),
};

export const NAMED_CONSIDERATION: Template = {
  label: "Named consideration",
  hint: "A reason for or against, which several actions can use",
  name: "near",
  holder: ["considerations"],
  value(root) {
    const input = variablesOf(root).find(({ definition }) => definition.range);
    return input ? { input: input.name } : { input: 1, range: [0, 1] };
  },
};

export const NAMED_DECIDER: Template = {
  label: "Named decider",
  hint: "A way to choose, which can stand in several places of the decision",
  name: "tactic",
  holder: ["deciders"],
  value: () => ({ utility: "all" }),
};

export const fuzzyOutputTemplate = (ruleSet: string): Template => ({
  label: `Fuzzy output of ${ruleSet}`,
  hint: "What its rules conclude about",
  name: "desire",
  holder: ["fuzzy", ruleSet, "outputs"],
  value: newFuzzyOutput,
});

const memoryTemplate = (group?: string): Template => ({
  label: group ? `Memory of each ${group}` : "Memory",
  hint: "A number that events change, and that fades with time",
  name: group ? "grudge" : "alarm",
  prefix: group && `${group}.`,
  holder: ["memory"],
  value: () => ({ range: [0, 1], half_life: 30 }),
});

/** With no rule, since one that the designer did not write would fire beside those that they do. */
const newRuleSet = (root: Fields): Fields => ({
  outputs: { [freshName("desire", sharedNames(root))]: newFuzzyOutput() },
});

/** A number as a network takes it best: from about -1 to 1, where its range is known. */
export function scaledForNetwork(name: string, range: unknown): string {
  const reach = Math.max(...(rangeOf(range) ?? [1]).map(Math.abs));
  return reach === 1 ? name : `${name} / ${reach}`;
}

function newNetwork(root: Fields): Fields {
  const input = variablesOf(root).find(
    ({ definition }) => !(definition.values || definition.tags || definition.of) && definition.type !== "vector",
  );
  return {
    inputs: [input ? scaledForNetwork(input.name, input.definition.range) : 0],
    layers: [
      { weights: [[1], [-1]], biases: [0, 0.5] },
      { activation: "sigmoid", weights: [[1, -1]], biases: [0] },
    ],
    outputs: [freshName("urge", sharedNames(root))],
  };
}

export function templatesFor(root: Fields): Template[] {
  return [
    ACTION,
    ...variableTemplates(),
    {
      label: "Value",
      hint: "A named expression, worked out from others",
      name: "threat",
      holder: ["values"],
      value: () => 0,
    },
    {
      label: "Function",
      hint: "An expression with parameters, for others to call",
      name: "falloff",
      holder: ["functions"],
      value: () => ({ parameters: ["gap", "reach"], value: "clamp(1 - gap / reach, 0, 1)" }),
    },
    {
      label: "Lookup",
      hint: "A number or a choice for each choice of one or two variables",
      name: "multiplier",
      holder: ["lookups"],
      value: () => ({ default: 1 }),
    },
    {
      label: "Curve",
      hint: "A response curve that considerations share",
      name: "urge",
      holder: ["curves"],
      value: () => ({ formula: "logistic" }),
    },
    NAMED_CONSIDERATION,
    NAMED_DECIDER,
    {
      label: "Fuzzy rule set",
      hint: "Rules such as: if health is low then danger is high",
      name: "instincts",
      holder: ["fuzzy"],
      value: newRuleSet,
    },
    {
      label: "Neural network",
      hint: "Weighs its inputs through layers of neurons, for tuning to train",
      name: "pilot",
      holder: ["networks"],
      value: newNetwork,
    },
    {
      label: "Target group",
      hint: "Things to act on, such as enemies",
      name: "enemy",
      holder: ["targets"],
      value: () => ({ distance: { range: [0, 100] } }),
    },
    {
      label: "Table",
      hint: "A spreadsheet of things that the brain knows itself, such as abilities",
      name: "ability",
      holder: ["tables"],
      value: () => ({}),
    },
    {
      label: "Output",
      hint: "A number that the game gets with every decision",
      name: "speed",
      holder: ["outputs"],
      value: () => 1,
    },
    memoryTemplate(),
    {
      label: "Event",
      hint: "Something that happens, and changes memory",
      name: "hit",
      holder: ["events"],
      value: () => ({}),
    },
    {
      label: "Layer",
      hint: "Decides beside the others, as legs do beside a gun",
      name: "move",
      holder: ["layers"],
      value: () => ({ every: 0.5, decide: { utility: [] } }),
    },
    ...groupsOf(root).flatMap((group) => [...variableTemplates(group), memoryTemplate(group)]),
    ...namesOf(root.fuzzy).map(fuzzyOutputTemplate),
  ];
}

export function takenNames(root: Fields, holder: Path): string[] {
  if (["actions", "deciders"].includes(holder.join())) return choosables(root);
  return isShared(holder) ? sharedNames(root) : namesOf(valueAt(root, holder));
}

/** Listed outputs become a mapping, which is the only form that holds an expression. */
export function addingOutput(root: Fields, name: string, expression: unknown): Edit {
  if (!Array.isArray(root.outputs))
    return root.outputs || name !== expression ? set(["outputs", name], expression) : set(["outputs"], [name]);
  if (name === expression) return append(root, ["outputs"], name);
  return set(["outputs"], { ...Object.fromEntries(root.outputs.map((each) => [each, each])), [name]: expression });
}

export const adding =
  ({ holder, value }: Pick<Template, "holder" | "value">, wanted: string): Change =>
  (root) => {
    const name = freshName(wanted, takenNames(root, holder));
    if (holder[0] === "outputs") return { edits: [addingOutput(root, name, value(root))], selected: "/outputs" };
    const edits =
      holder.join() === "layers" ? addingLayer(root, name, value(root)) : [set([...holder, name], value(root))];
    return { edits, selected: pointer([...holder, name]) };
  };

/** Adds to a list of considerations, or to named ones, whichever the action has. */
export function addingConsideration(
  root: Fields,
  action: string,
  name: string,
  consideration: unknown,
): [Edit, string] {
  if (!actionsOf(root).includes(action)) throw new Error("Select an action first, to add the consideration to.");
  if (valueAt(root, ["actions", action, "score"]) !== undefined) {
    throw new Error(`${action} is scored by an expression. Switch it to considerations first.`);
  }
  const holder = ["actions", action, "consider"];
  const held = valueAt(root, holder);
  if (!isFields(held)) return [append(root, holder, consideration), pointer([...holder, namesOf(held).length])];
  const path = [...holder, freshName(name, namesOf(held))];
  return [set(path, consideration), pointer(path)];
}
