import { ArrowUp } from "lucide-react";
import { addingTransition } from "../changes/deciding";
import { askForName } from "../changes/naming";
import { machineOf, transitionsOf, transitionsPath } from "../document/deciders";
import { numberOf } from "../document/numbers";
import {
  fieldsOf,
  isFields,
  lastOf,
  move,
  namesOf,
  type Path,
  pointer,
  removeEntry,
  set,
  valueAt,
  without,
} from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Edits, Form, Hint, Problems, Row, Section, useKey } from "../fields/Form";
import { AddButton, AddChoice, ChoiceInput, IconButton, NameInput, NumberInput, RemoveButton } from "../fields/inputs";
import { ChoiceKey, DescriptionKey, ExpressionKey } from "../fields/keys";
import { renameDefinition } from "../state/editing/renaming";
import { edit } from "../state/previews";
import { select, useValue } from "../state/store";
import { Slot } from "./Slot";

export const askForState = (machine: Path): void =>
  askForName({
    label: "State",
    hint: "One way that the agent can be, such as calm or fleeing",
    name: "alert",
    holder: [...machine, "states"],
    value: () => ({}),
  });

export function MachineFields({ path }: { path: Path }) {
  const states = namesOf(useValue([...path, "states"]));
  const name = useKey("machine");
  return (
    <>
      <Row name="machine" label="Name">
        <NameInput
          label="Name of the machine"
          name={String(name.value)}
          onRename={(to) => renameDefinition(name.path, to)}
        />
      </Row>
      <ChoiceKey name="start" label="Starts in" none="The first" choices={states} />
      <ChoiceKey name="on_return" label="On return" />
      <Section title="States" keys={["states"]}>
        {states.map((state) => (
          <button
            key={state}
            type="button"
            className="plain-button node-link"
            onClick={() => select(pointer([...path, "states", state]))}
          >
            <span className="grow">{state}</span>
          </button>
        ))}
        <Problems path={[...path, "states"]} isDeep />
        <AddButton onClick={() => askForState(path)}>Add state</AddButton>
      </Section>
      <Section title="From any state" keys={["any"]}>
        <Transitions machine={path} from={null} />
      </Section>
    </>
  );
}

export function StateForm({ path }: FormProps) {
  return (
    <Form of="State" path={path}>
      <Edits keys={["do"]}>
        <Slot path={[...path, "do"]} label="Do" isOptional />
      </Edits>
      <DescriptionKey />
      <Section title="Transitions: the first that holds is taken" keys={["transitions"]}>
        <Transitions machine={machineOf(path)} from={lastOf(path)} />
      </Section>
    </Form>
  );
}

function Transitions({ machine, from }: { machine: Path; from: string | null }) {
  const written = useValue(machine);
  const own = transitionsOf(written, machine).filter((each) => each.from === from);
  return (
    <>
      {own.map(({ path, condition, targets }, index) => (
        <div className="line" key={index}>
          <button type="button" className="plain-button node-link" onClick={() => select(pointer(path))}>
            <span className="grow">
              <b>{targets.map(([name]) => name).join(" or ")}</b>{" "}
              {condition === undefined ? "at once" : `if ${condition}`}
            </span>
          </button>
          <IconButton
            label={`Move transition ${index + 1} earlier`}
            icon={ArrowUp}
            isDisabled={!index}
            onClick={() => edit([move(path, index - 1)])}
          />
          <RemoveButton what={`transition ${index + 1}`} onClick={() => edit((root) => [removeEntry(root, path)])} />
        </div>
      ))}
      <Problems path={transitionsPath(machine, from)} isDeep />
      <AddChoice
        label="Add a transition to"
        choices={namesOf(valueAt(written, ["states"]))}
        onAdd={(to) => edit(addingTransition(machine, from, to))}
      />
    </>
  );
}

export function TransitionForm({ path }: FormProps) {
  return (
    <Form of="Transition" path={path}>
      <ExpressionKey name="if" label="If" unset="always" isTruth isTall />
      <Hint>time_in_state is the seconds since the machine entered its state.</Hint>
      <Destinations states={namesOf(useValue([...machineOf(path), "states"]))} />
      <DescriptionKey />
    </Form>
  );
}

function Destinations({ states }: { states: string[] }) {
  const { path, value, write, update } = useKey("to");
  const weightsOf = (to: unknown) => (isFields(to) ? to : { [`${to}`]: 1 });
  const drop = (name: string) =>
    update((old) => {
      const rest = without(fieldsOf(old), name);
      return namesOf(rest).length > 1 ? rest : (namesOf(rest)[0] ?? name);
    });
  return (
    <Row name="to" label="To">
      <div className="edits points">
        {isFields(value) ? (
          Object.entries(value).map(([name, weight]) => (
            <div className="line" key={name}>
              <span className="grow">{name}</span>
              <NumberInput
                label={`Weight of ${name}`}
                value={numberOf(weight)}
                onChange={(to, gesture) => edit([set([...path, name], to)], gesture)}
              />
              <RemoveButton what={`${name} from the draw`} onClick={() => drop(name)} />
            </div>
          ))
        ) : (
          <ChoiceInput label="To" value={String(value)} choices={states} onChange={write} />
        )}
        <AddChoice
          label="Or, at random"
          choices={states.filter((name) => !namesOf(weightsOf(value)).includes(name))}
          onAdd={(name) => update((old) => ({ ...weightsOf(old), [name]: 1 }))}
        />
      </div>
    </Row>
  );
}
