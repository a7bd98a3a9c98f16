import { ArrowUp, Workflow } from "lucide-react";
import type { ComponentType } from "react";
import { plannable } from "../changes/deciding";
import { type DeciderKind, deciderKind, listedBy } from "../document/deciders";
import { choosables, isNamedPart, wouldUseItself } from "../document/namedParts";
import { actionsOf, findReadable, termsOf, variablesOf } from "../document/names";
import {
  append,
  type Fields,
  fieldsOf,
  isFields,
  move,
  namesOf,
  type Path,
  pointer,
  remove,
  set,
} from "../document/paths";
import { BRAIN } from "../document/schema";
import { Cards } from "../fields/Cards";
import type { FormProps } from "../fields/Form";
import { Edits, Form, Hint, Labelled, Problems, Section } from "../fields/Form";
import { AddButton, AddChoice, IconButton, LinkButton, RemoveButton, Toggle } from "../fields/inputs";
import { DescriptionKey, ExpressionKey, NumberKey } from "../fields/keys";
import { NamedExpressions } from "../fields/NamedExpressions";
import { SettingKey } from "../fields/settings";
import { PartUses } from "../library/PartUses";
import { NodeLink } from "../nodes/NodeLink";
import { edit, rewrite } from "../state/previews";
import { update, useDocument, useEditor, useValue } from "../state/store";
import { MachineFields } from "./MachineForms";
import { Slot } from "./Slot";

const asUtility = (decider: unknown): Fields => (isFields(decider) ? decider : { utility: "all" });

const FORMS: Record<Exclude<DeciderKind, "action">, [string, ComponentType<{ path: Path }>]> = {
  utility: ["Utility", UtilityFields],
  rules: ["Rules", RulesFields],
  if: ["Branch", BranchFields],
  switch: ["Switch", SwitchFields],
  machine: ["Machine", MachineFields],
  plan: ["Plan", PlanFields],
  lookahead: ["Lookahead", LookaheadFields],
};

export function DeciderForm({ path }: FormProps) {
  const kind = deciderKind(useValue(path));
  const isDrawn = useEditor((now) => now.view === "flow");
  const [definition, Body] = kind === "action" ? ["Utility", () => null] : FORMS[kind];
  return (
    <Form of={BRAIN} path={[]}>
      <Edits keys={[path[0] === "deciders" ? "deciders" : "decide"]}>
        <Form of={definition} path={path} expand={asUtility}>
          <Edits keys={kind === "utility" ? ["select"] : []}>
            <Slot path={path} label="Choose" isOpen />
          </Edits>
          {!isDrawn && kind !== "action" && kind !== "utility" && (
            <LinkButton icon={Workflow} onClick={() => update({ view: "flow" })}>
              Show it as a diagram
            </LinkButton>
          )}
          <Body path={path} />
          {kind !== "action" && <DescriptionKey />}
        </Form>
      </Edits>
      {isNamedPart(path) && <PartUses path={path} />}
    </Form>
  );
}

export function LayerForm({ path }: FormProps) {
  return (
    <Form of="Layer" path={path}>
      <Hint>Layers decide side by side, and the game gets an action from each.</Hint>
      <NumberKey name="every" label="Seconds apart" />
      <Edits keys={["decide"]}>
        <Slot path={[...path, "decide"]} label="Choose" />
      </Edits>
      <DescriptionKey />
    </Form>
  );
}

const Otherwise = ({ path, title }: { path: Path; title: string }) => (
  <Section title={title} keys={["else"]}>
    <Slot path={[...path, "else"]} label="Otherwise" isOptional />
  </Section>
);

function UtilityFields({ path }: { path: Path }) {
  const { select, top, within } = fieldsOf(useValue(path));
  return (
    <>
      {(select === "weighted" || top !== undefined) && <SettingKey name="top" label="Of the best" unset="all" />}
      {(select === "weighted" || within !== undefined) && (
        <SettingKey name="within" label="Within" unset={1} slider={[0, 1]} />
      )}
      <SettingKey name="inertia" label="Inertia" slider={[0, 1]} />
      <ActionList path={path} name="utility" offered={actionsOf(useDocument())} />
      <Otherwise path={path} title="If none scores above 0" />
    </>
  );
}

function ActionList({ path, name, offered }: { path: Path; name: string; offered: string[] }) {
  const list = [...path, name];
  const listed = listedBy(useValue(path));
  return (
    <Edits keys={[name]}>
      <Labelled label="Every action" help="Otherwise, only the listed ones take part. A tie goes to the first.">
        <Toggle
          label="Every action"
          value={!listed}
          onChange={(isAll) => rewrite(path, (old) => ({ ...asUtility(old), [name]: isAll ? "all" : offered }))}
        />
      </Labelled>
      {listed?.map((action, index) => (
        <div className="line" key={action}>
          <NodeLink id={pointer(["actions", action])} name={action} isBare={name !== "utility"} />
          <IconButton
            label={`Move ${action} earlier`}
            icon={ArrowUp}
            isDisabled={!index}
            onClick={() => edit([move([...list, index], index - 1)])}
          />
          <RemoveButton what={`${action} from the list`} onClick={() => edit([remove([...list, index])])} />
        </div>
      ))}
      {listed && (
        <AddChoice
          label="Add to the list"
          choices={offered.filter((action) => !listed.includes(action))}
          onAdd={(action) => edit((root) => [append(root, list, action)])}
        />
      )}
      <Problems path={list} isDeep />
    </Edits>
  );
}

function RulesFields({ path }: { path: Path }) {
  const list = [...path, "rules"];
  const document = useDocument() ?? {};
  const offered = choosables(document).filter((name) => !wouldUseItself(document, ["deciders", name], path));
  const add = (action: string) => edit((root) => [append(root, list, { then: action })]);
  return (
    <Edits keys={["rules"]}>
      <Hint>A rule whose action is not available passes to the next.</Hint>
      <Cards of="PriorityRule" path={list} noun="Rule">
        {(rule) => (
          <>
            <ExpressionKey name="if" label="If" unset="always" isTruth />
            <Edits keys={["then"]}>
              <Slot path={[...rule, "then"]} label="Then" />
            </Edits>
          </>
        )}
      </Cards>
      <AddChoice label="Add a rule for" choices={offered} onAdd={add} />
    </Edits>
  );
}

function BranchFields({ path }: { path: Path }) {
  return (
    <>
      <ExpressionKey name="if" label="If" isTruth />
      <Edits keys={["then", "else"]}>
        <Slot path={[...path, "then"]} label="Then" />
        <Slot path={[...path, "else"]} label="Otherwise" isOptional />
      </Edits>
    </>
  );
}

function SwitchFields({ path }: { path: Path }) {
  const { switch: subject, cases } = fieldsOf(useValue(path));
  const values = new Set([...termsOf(findReadable(useDocument(), subject)), ...namesOf(cases)]);
  return (
    <>
      <ExpressionKey name="switch" label="Go by" />
      <Edits keys={["cases"]}>
        {[...values].map((value) => (
          <Slot key={value} path={[...path, "cases", value]} label={`If ${value}`} isOptional />
        ))}
      </Edits>
      <Otherwise path={path} title="If no case applies" />
    </>
  );
}

function PlanFields({ path }: { path: Path }) {
  const goals = [...path, "goals"];
  return (
    <>
      <Section title="Goals, most urgent first" keys={["goals"]}>
        <Cards of="Goal" path={goals} noun="Goal">
          {() => (
            <>
              <ExpressionKey name="reach" label="Reach" isTruth />
              <ExpressionKey name="when" label="Only when" unset="always" isTruth />
            </>
          )}
        </Cards>
        <AddButton onClick={() => edit((root) => [append(root, goals, { reach: true })])}>Add goal</AddButton>
      </Section>
      <Section title="Steps">
        <Hint>Each action says what it changes, and what it costs.</Hint>
        <ActionList path={path} name="plan" offered={plannable(useDocument())} />
        <NumberKey name="max_steps" label="At most" />
      </Section>
      <Otherwise path={path} title="If no goal has a plan" />
    </>
  );
}

function LookaheadFields({ path }: { path: Path }) {
  const root = useDocument();
  const moves = [...path, "each_step"];
  const changed = namesOf(useValue(moves));
  return (
    <>
      <NumberKey name="depth" label="Steps ahead" isRequired />
      <ExpressionKey name="maximize" label="Maximise" isTall />
      <ActionList path={path} name="lookahead" offered={plannable(root)} />
      <Section title="The world's move after each step" keys={["each_step"]}>
        <NamedExpressions path={moves} noun="Change to" nameOf={(input) => <span className="grow">{input}</span>} />
        <AddChoice
          label="Add a change"
          choices={variablesOf(root)
            .map(({ name }) => name)
            .filter((name) => !changed.includes(name))}
          onAdd={(input) => edit([set([...moves, input], input)])}
        />
      </Section>
    </>
  );
}
