import { Play } from "lucide-react";
import {
  append,
  type Fields,
  fieldsOf,
  lastOf,
  listOf,
  type Path,
  remove,
  set,
  valueAt,
  without,
} from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Edits, Form, Hint, Section } from "../fields/Form";
import { AddButton, LinkButton, RemoveButton } from "../fields/inputs";
import { DescriptionKey } from "../fields/keys";
import { edit } from "../state/previews";
import { loadedStep, loadScenario } from "../state/scenarios";
import { state, useEditor, useValue } from "../state/store";
import { decided } from "../state/whatIf";
import { loadWitness } from "../state/witnesses";
import { ExpectationFields } from "./ExpectationFields";
import { expectationOf } from "./expectations";
import { InheritKey, ScenarioOrigin } from "./Inheritance";
import { InvariantFields, makeInvariant } from "./InvariantFields";
import { writtenRequest, writtenStep } from "./keeping";
import { GivenFields, RequestFields } from "./RequestFields";

const OF_A_STEP = ["expect", "events", "ended"];

/** A scenario with no steps first moves what it expects into one. */
const addStep = (path: Path) =>
  edit((root) => {
    const scenario = fieldsOf(valueAt(root, path));
    const decision = state().graphView?.decision;
    const before = state()
      .scenarios.find(({ title }) => title === lastOf(path))
      ?.requests.at(-1);
    const step = {
      ...writtenStep(root, decided(), before),
      expect: decision && expectationOf(root, decision),
    };
    if (scenario.steps) return [append(root, [...path, "steps"], step)];
    const first: Fields = Object.fromEntries(Object.entries(scenario).filter(([key]) => OF_A_STEP.includes(key)));
    return [set(path, { ...without(scenario, ...OF_A_STEP), steps: [first, step] })];
  });

const takeWhatIf = (path: Path) =>
  edit((root) => [
    set(path, {
      ...without(fieldsOf(valueAt(root, path)), "inputs", "targets", "events", "ended", "state"),
      ...writtenRequest(root),
    }),
  ]);

export function ScenarioForm({ id, path }: FormProps) {
  const title = lastOf(path);
  const steps = listOf(useValue([...path, "steps"]));
  const result = useEditor((now) => now.scenarios.find((each) => each.title === title));
  const loaded = useEditor((now) => (loadedStep(now)?.title === title ? loadedStep(now)?.step : undefined));
  const isInvariant = useValue([...path, "always"]) !== undefined;
  const counterexample = result?.counterexample;
  const failures = result?.failures.map((failure, index) => (
    <p key={index} className="problem" role="alert">
      {failure}
    </p>
  ));
  if (isInvariant)
    return (
      <Form of="Scenario" path={path}>
        <ScenarioOrigin id={id} path={path} />
        {failures}
        {counterexample && (
          <LinkButton icon={Play} onClick={() => loadWitness(counterexample)}>
            Show the counterexample
          </LinkButton>
        )}
        <InvariantFields path={path} />
        <Section title="Given, in every situation">
          <GivenFields path={path} />
        </Section>
        <InheritKey />
        <DescriptionKey />
      </Form>
    );
  return (
    <Form of="Scenario" path={path}>
      <ScenarioOrigin id={id} path={path} />
      {failures}
      {!steps.length && <ExpectationFields path={[...path, "expect"]} />}
      {steps.length > 0 && <Hint>Its steps follow one agent, and each keeps the inputs of those before it.</Hint>}
      <Section title={steps.length ? "Given, in every step" : "Given"}>
        <RequestFields path={path} hasEvents={!steps.length} />
      </Section>
      {!steps.length && loaded === undefined && (
        <LinkButton onClick={() => takeWhatIf(path)}>Take its inputs from the what-if</LinkButton>
      )}
      <Edits keys={["steps"]}>
        {steps.map((_, index) => (
          <Form key={index} of="Step" path={[...path, "steps", index]}>
            <section className="card" aria-label={`Step ${index + 1}`}>
              <div className="line">
                <strong className="grow">Step {index + 1}</strong>
                {loaded === index ? (
                  <span className="hint">in the what-if</span>
                ) : (
                  <LinkButton icon={Play} onClick={() => result && loadScenario(result, index)}>
                    Load
                  </LinkButton>
                )}
                {steps.length > 1 && (
                  <RemoveButton what={`step ${index + 1}`} onClick={() => edit([remove([...path, "steps", index])])} />
                )}
              </div>
              <ExpectationFields path={[...path, "steps", index, "expect"]} />
              <RequestFields path={[...path, "steps", index]} hasEvents />
              <DescriptionKey label="Step's note" />
            </section>
          </Form>
        ))}
        <AddButton onClick={() => addStep(path)}>Add the what-if as a step</AddButton>
      </Edits>
      {!steps.length && <LinkButton onClick={() => makeInvariant(path)}>Expect this in many situations</LinkButton>}
      <InheritKey />
      <DescriptionKey />
    </Form>
  );
}
