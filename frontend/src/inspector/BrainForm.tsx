import { useShallow } from "zustand/react/shallow";
import { templatesFor } from "../changes/adding";
import { askForName } from "../changes/naming";
import { fieldsOf, namesOf } from "../document/paths";
import { BRAIN } from "../document/schema";
import { Edits, Form, Hint, Row, Section } from "../fields/Form";
import { AddButton, AddChoice, RemoveButton } from "../fields/inputs";
import { DescriptionKey, ToggleKey } from "../fields/keys";
import { keepAsScenario } from "../scenarios/keeping";
import { brainNames, openBrain } from "../state/files/opening";
import { rewrite } from "../state/previews";
import { useDocument, useEditor } from "../state/store";

const SECTIONS = {
  inputs: "Inputs",
  targets: "Target groups",
  tables: "Tables",
  memory: "Memory",
  events: "Events",
  values: "Values",
  functions: "Functions",
  lookups: "Lookups",
  curves: "Curves",
  fuzzy: "Rule sets",
  networks: "Networks",
  considerations: "Named considerations",
  actions: "Actions",
  deciders: "Named deciders",
  layers: "Layers",
  outputs: "Outputs",
};

const parentsIn = (written: unknown): string[] => (typeof written === "string" ? [written] : namesOf(written));

export function BrainForm() {
  const root = fieldsOf(useDocument());
  const others = useEditor(useShallow((now) => brainNames(now).filter((name) => name !== now.brain)));
  const parents = parentsIn(root.extends);
  const extend = (change: (names: string[]) => string[]) =>
    rewrite(["extends"], (old) => (change(parentsIn(old)).length ? change(parentsIn(old)) : undefined));
  const count = (key: string) => <span className="figure">{namesOf(root[key]).length}</span>;
  return (
    <Form of={BRAIN} path={[]}>
      <DescriptionKey label="About" isTall />
      <Row name="extends" label="Extends">
        <div className="wrap">
          {parents.map((name) => (
            <span className="line" key={name}>
              <button
                type="button"
                className="chip"
                title={`Open ${name}`}
                onClick={() => others.includes(name) && openBrain(name)}
              >
                {name}
              </button>
              <RemoveButton
                what={`${name} as an ancestor`}
                onClick={() => extend((names) => names.filter((each) => each !== name))}
              />
            </span>
          ))}
          <AddChoice
            label="Extend a brain"
            choices={others.filter((name) => !parents.includes(name))}
            onAdd={(name) => extend((names) => [...names, name])}
          />
        </div>
      </Row>
      <ToggleKey name="abstract" label="Abstract" />
      <Section title="Contents">
        <Hint>Click a node to edit it.</Hint>
        {Object.entries(SECTIONS).map(([key, label]) => (
          <Edits key={key} keys={[key]}>
            <div className="line">
              <span className="grow">{label}</span>
              {count(key)}
              <AddButton onClick={() => askForName(templatesFor(root).find(({ holder }) => holder[0] === key))}>
                <span aria-hidden>Add</span>
                <span className="unseen">Add to {label.toLowerCase()}</span>
              </AddButton>
            </div>
          </Edits>
        ))}
        <Edits keys={["scenarios"]}>
          <div className="line">
            <span className="grow">Scenarios</span>
            {count("scenarios")}
            <AddButton onClick={keepAsScenario}>
              <span aria-hidden>Add</span>
              <span className="unseen">Add to scenarios</span>
            </AddButton>
          </div>
        </Edits>
      </Section>
    </Form>
  );
}
