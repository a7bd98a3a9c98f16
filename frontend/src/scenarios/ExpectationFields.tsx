import type { ReactNode } from "react";
import type { Edit } from "../api/types";
import { groupsOfAction } from "../document/groups";
import { idOf } from "../document/members";
import { actionsOf, computed, memoriesOf, readables } from "../document/names";
import { numberOf } from "../document/numbers";
import {
  type Fields,
  fieldsOf,
  isFields,
  namesOf,
  own,
  type Path,
  pointer,
  remove,
  removeEntry,
  set,
  valueAt,
} from "../document/paths";
import { Edits, Fold, Form, Labelled, Row } from "../fields/Form";
import { AddChoice, type Choice, ChoiceInput, NumberInput, RemoveButton, TextInput, Toggle } from "../fields/inputs";
import { DescriptionKey, NumberKey } from "../fields/keys";
import { ReferenceInput } from "../fields/ReferenceInput";
import { TagsInput } from "../fields/TagsInput";
import { ValueInput } from "../fields/ValueInput";
import { edit, rewrite } from "../state/previews";
import { state, useDocument, useEditor } from "../state/store";
import { decidedIds } from "../state/whatIf";
import { expected } from "./expectations";

// No action can be called this.
const NO_ACTION = "no action";

const isBounds = (value: unknown): value is Fields =>
  isFields(value) && namesOf(value).every((key) => key === "min" || key === "max");

/** What could be expected besides, each with its value in the what-if. */
function offers(root: Fields | null, actions: string[], layer?: string): [string, Path, unknown][] {
  const { graphView, nodes } = state();
  const { choices = [], deciders = {}, outputs = {} } = graphView?.decision ?? {};
  const choice = choices.find((each) => each.layer === layer) ?? choices[0];
  const within = choice?.layer ? `${pointer(["layers", choice.layer])}/` : "/";
  const goals = Object.entries(deciders).flatMap(([id, { goals }]) => (id.startsWith(within) ? goals : []));
  const steps = goals.flatMap((goal) => goal.steps);
  const ofPlans: [string, Path, unknown][] = [
    ["the plan", ["plan"], steps.length ? steps.map(({ action }) => action) : null],
    ["the plan's cost", ["cost"], steps.at(-1)?.total ?? null],
  ];
  const ofLayers = choices.map(({ layer, action }): [string, Path, unknown] => [
    `layer ${layer}`,
    ["layers", layer],
    { action },
  ]);
  const values = [...computed(root), ...memoriesOf(root)].flatMap(({ name, path }): [string, Path, unknown][] => {
    const { groups = [], value, type } = nodes[pointer(path)] ?? {};
    const ids = groups.map((group) => String(decidedIds(group)[own(graphView?.members, group) ?? 0]));
    if (value === null || value === undefined) return [];
    const wanted = type === "reference" ? (value === "none" ? null : idOf(`${value}`)) : value;
    return [[[name, ...ids].join(" of "), ["values", name, ...ids], wanted]];
  });
  const ofTargets = Object.entries(choice?.targets ?? {}).map(([group, id]): [string, Path, unknown] => [
    `the ${group}`,
    ["targets", group],
    id,
  ]);
  // Those of the action that is expected, which the what-if need not choose.
  for (const group of new Set(actions.flatMap((action) => groupsOfAction(root, action)))) {
    const isCombined = actions.some((action) => groupsOfAction(root, action).length > 1);
    if (isCombined && own(choice?.targets, group) === undefined)
      ofTargets.push([`the ${group}`, ["targets", group], decidedIds(group)[0] ?? 0]);
  }
  const ofAction: [string, Path, unknown][] = [
    ["the target", ["target"], choice?.target ?? null],
    ...ofTargets,
    ["the score", ["score"], choice?.score ?? null],
    ["whether it starts", ["started"], !!choice?.started],
  ];
  return [
    ...(actionsOf(root).length ? ofAction : []),
    ...(choice?.layer ? [["whether it is held", ["held"], choice.held] as [string, Path, unknown]] : []),
    ...(goals.length ? ofPlans : []),
    ...Object.entries(outputs).map(([name, value]): [string, Path, unknown] => [
      `output ${name}`,
      ["outputs", name],
      value,
    ]),
    ...(layer === undefined ? [...values, ...(root?.layers ? ofLayers : [])] : []),
  ];
}

export function ExpectationFields({ path, layer }: { path: Path; layer?: string }) {
  const root = useDocument();
  useEditor((now) => now.graphView);
  const expectation = fieldsOf(valueAt(root, path));
  const unused = offers(root, [expectation.action ?? []].flat().map(String), layer).filter(
    ([, below]) => valueAt(expectation, below) === undefined,
  );
  const row = (name: string, label: string, control: ReactNode) =>
    expectation[name] !== undefined && (
      <Row name={name} label={label}>
        {control}
        <RemoveButton what={label.toLowerCase()} onClick={() => edit([remove([...path, name])])} />
      </Row>
    );
  const toggle = (name: string, label: string) => (
    <Toggle label={label} value={!!expectation[name]} onChange={(isOn) => edit([set([...path, name], isOn)])} />
  );
  const named = (key: string) => (
    <Edits keys={[key]}>
      {Object.entries(fieldsOf(expectation[key])).map(([name, value]) => (
        <Named key={name} label={name} holder={[...path, key]} path={[...path, key, name]} value={value} />
      ))}
    </Edits>
  );

  function add(label: string) {
    const [, below = [], value] = unused.find(([each]) => each === label) ?? [];
    void edit([set([...path, ...below], expected(value))]);
  }

  return (
    <Edits keys={["expect"]}>
      <Form of={layer === undefined ? "Expectation" : "LayerExpectation"} path={path}>
        {(actionsOf(root).length > 0 || expectation.action !== undefined) && (
          <Actions path={[...path, "action"]} written={expectation.action} actions={actionsOf(root)} />
        )}
        {row(
          "target",
          "On target",
          <TextInput
            label="On target"
            value={String(expectation.target ?? "")}
            placeholder="none"
            onChange={(text, gesture) => edit([set([...path, "target"], idOf(text) ?? null)], gesture)}
          />,
        )}
        <Edits keys={["targets"]}>
          {Object.entries(fieldsOf(expectation.targets)).map(([group, id]) => (
            <Labelled key={group} label={`On ${group}`}>
              <ReferenceInput
                label={`On ${group}`}
                group={group}
                value={id}
                onChange={(to, gesture) => edit([set([...path, "targets", group], to)], gesture)}
              />
              <RemoveButton
                what={`the expected ${group}`}
                onClick={() => edit((root) => [removeEntry(root, [...path, "targets", group])])}
              />
            </Labelled>
          ))}
        </Edits>
        {row(
          "score",
          "With score",
          <Expected label="With score" path={[...path, "score"]} value={expectation.score} />,
        )}
        {row("started", "Starting", toggle("started", "Starting"))}
        {row("held", "Held", toggle("held", "Held"))}
        {row(
          "plan",
          "With plan",
          <PlanSteps path={[...path, "plan"]} steps={namesOf(expectation.plan)} actions={actionsOf(root)} />,
        )}
        {row("cost", "At cost", <Expected label="At cost" path={[...path, "cost"]} value={expectation.cost} />)}
        {named("outputs")}
        {named("values")}
        <Edits keys={["layers"]}>
          {namesOf(expectation.layers).map((name) => (
            <section key={name} className="card" aria-label={`Layer ${name}`}>
              <div className="line">
                <strong className="grow">In {name}</strong>
                <RemoveButton
                  what={`layer ${name}`}
                  onClick={() => edit((root) => [removeEntry(root, [...path, "layers", name])])}
                />
              </div>
              <ExpectationFields path={[...path, "layers", name]} layer={name} />
            </section>
          ))}
        </Edits>
        <AddChoice label="Expect more" choices={unused.map(([label]) => label)} onAdd={add} />
        <Fold title={layer === undefined ? "Tolerance" : "Note"} keys={["tolerance", "description"]}>
          {layer === undefined && <NumberKey name="tolerance" label="Tolerance" />}
          <DescriptionKey label="Why" />
        </Fold>
      </Form>
    </Edits>
  );
}

function Actions({ path, written, actions }: { path: Path; written: unknown; actions: string[] }) {
  const namesIn = (value: unknown) =>
    (value === undefined ? [] : [value].flat()).map((each) => String(each ?? NO_ACTION));
  const accepted = namesIn(written);
  const choices: Choice[] = [...actions, NO_ACTION].filter((name) => !accepted.includes(name));

  const accept = (change: (names: string[]) => string[]) =>
    rewrite(path, (old) => {
      const values = change(namesIn(old)).map((name) => (name === NO_ACTION ? null : name));
      return values.length > 1 ? values : values[0];
    });

  return (
    <Row name="action" label="Expects">
      <div className="edits points">
        {accepted.map((name, index) => (
          <div className="line" key={index}>
            <ChoiceInput
              label={index ? `Or action ${index + 1}` : "Expects"}
              value={name}
              choices={choices}
              onChange={(to) => accept((names) => names.map((each) => (each === name ? to : each)))}
            />
            <RemoveButton
              what={`${name} from what is expected`}
              onClick={() => accept((names) => names.filter((each) => each !== name))}
            />
          </div>
        ))}
        <AddChoice
          label={accepted.length ? "Or another" : "Expect an action"}
          choices={choices}
          onAdd={(name) => accept((names) => [...names, name])}
        />
      </div>
    </Row>
  );
}

function PlanSteps({ path, steps, actions }: { path: Path; steps: string[]; actions: string[] }) {
  const change = (to: (old: string[]) => string[]) =>
    rewrite(path, (old) => (to(namesOf(old)).length ? to(namesOf(old)) : null));
  return (
    <div className="edits points">
      {steps.map((name, index) => (
        <div className="line" key={index}>
          <ChoiceInput
            label={`Planned step ${index + 1}`}
            value={name}
            choices={actions}
            onChange={(to) => change((old) => old.with(index, to))}
          />
          <RemoveButton what={`planned step ${index + 1}`} onClick={() => change((old) => old.toSpliced(index, 1))} />
        </div>
      ))}
      <AddChoice
        label={steps.length ? "Then" : "None, or start with"}
        choices={actions}
        onAdd={(name) => change((old) => [...old, name])}
      />
    </div>
  );
}

/** Takes along each mapping that it leaves empty, up to `holder`. */
function removal(root: Fields, path: Path, holder: Path): Edit {
  const isAlone = path.length > holder.length && namesOf(valueAt(root, path.slice(0, -1))).length < 2;
  return isAlone ? removal(root, path.slice(0, -1), holder) : remove(path);
}

/** One value, or one for each member or combination, nested by their ids. */
function Named({ label, holder, path, value }: { label: string; holder: Path; path: Path; value: unknown }) {
  if (isFields(value) && !isBounds(value) && !("x" in value && "y" in value)) {
    return Object.entries(value).map(([member, part]) => (
      <Named key={member} label={`${label} of ${member}`} holder={holder} path={[...path, member]} value={part} />
    ));
  }
  return (
    <Labelled label={label}>
      <Expected label={label} path={path} value={value} name={`${path[holder.length]}`} />
      <RemoveButton what={label} onClick={() => edit((root) => [removal(root, path, holder)])} />
    </Labelled>
  );
}

/** `name` is that of the value or the output. */
function Expected({ label, path, value, name }: { label: string; path: Path; value: unknown; name?: string }) {
  const node = useEditor((now) => now.graphView?.nodes.find((each) => each.kind === "value" && each.name === name));
  const root = useDocument();
  if (node?.type === "reference" || (name && value === null))
    return (
      <ReferenceInput
        label={label}
        group={node?.of ?? ""}
        value={value}
        onChange={(to, gesture) => edit([set(path, to)], gesture)}
      />
    );
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) {
    const tags = node?.choices ?? [...new Set(readables(root).flatMap(({ definition }) => namesOf(definition.tags)))];
    return <TagsInput label={label} tags={tags} held={value} onChange={(to) => edit([set(path, to)])} />;
  }
  if (typeof value === "string")
    return <TextInput label={label} value={value} onChange={(text, gesture) => edit([set(path, text)], gesture)} />;
  if (typeof value === "boolean" || (typeof value === "object" && value !== null && !isBounds(value))) {
    const definition = { type: typeof value === "boolean" ? "bool" : "vector" };
    return (
      <ValueInput
        label={label}
        definition={definition}
        value={value}
        onChange={(to, gesture) => edit([set(path, to)], gesture)}
      />
    );
  }
  const bounds = isBounds(value) ? namesOf(value) : [];
  const number = numberOf(isFields(value) ? (value.min ?? value.max) : value) ?? 0;
  const retest = (test: string) =>
    edit([set(path, test ? Object.fromEntries(test.split(" ").map((key) => [key, number])) : number)]);
  return (
    <>
      <ChoiceInput
        label={`How ${label} is tested`}
        value={bounds.toSorted().reverse().join(" ")}
        choices={[
          ["", "is"],
          ["min", "at least"],
          ["max", "at most"],
          ["min max", "between"],
        ]}
        onChange={retest}
      />
      {(bounds.length ? bounds.map((key) => [key]) : [[]]).map((below) => (
        <NumberInput
          key={below.join()}
          label={[label, ...below].join(" ")}
          value={numberOf(valueAt(value, below))}
          placeholder="none"
          onChange={(to, gesture) => edit([set([...path, ...below], to)], gesture)}
        />
      ))}
    </>
  );
}
