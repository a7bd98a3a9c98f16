import { CircleCheck, CircleDashed, CircleMinus, CircleX, CornerLeftUp, Undo2 } from "lucide-react";
import type { ScenarioResult } from "../api/types";
import { pointer } from "../document/paths";
import { Hint } from "../fields/Form";
import { IconButton } from "../fields/inputs";
import { loadedStep, loadScenario } from "../state/scenarios";
import { select, useEditor } from "../state/store";
import { inheritAgain } from "./Inheritance";

export function ScenarioList() {
  const scenarios = useEditor((now) => now.scenarios);
  const loaded = useEditor((now) => loadedStep(now)?.title);
  const isCurrent = useEditor((now) => now.isGraphViewCurrent);
  const isOpen = useEditor((now) => now.previewedText !== null);
  const failing = scenarios.filter(({ failures }) => failures.length).length;
  return (
    <section className="side-list" aria-label="Scenarios">
      <h2>
        <span className="grow">Scenarios</span>
        {scenarios.length > 0 && isCurrent && (
          <small data-failing={failing || undefined}>{failing ? `${failing} failing` : "all pass"}</small>
        )}
      </h2>
      <ul>
        {scenarios.map((scenario) => (
          <Listed key={scenario.title} scenario={scenario} isLoaded={scenario.title === loaded} isCurrent={isCurrent} />
        ))}
      </ul>
      {!scenarios.length && !isCurrent && <Hint>They run once the problems are fixed.</Hint>}
      {isOpen && !scenarios.length && isCurrent && (
        <Hint>Set up a what-if below, and keep it as a scenario. It is checked on every edit.</Hint>
      )}
    </section>
  );
}

function Listed({
  scenario,
  isLoaded,
  isCurrent,
}: {
  scenario: ScenarioResult;
  isLoaded: boolean;
  isCurrent: boolean;
}) {
  const { title, failures, range, inherited_from: ancestor, dropped_by: dropper } = scenario;
  const isDroppedHere = useEditor((now) => dropper === now.brain);
  const origin = dropper ? `Dropped by ${dropper}` : ancestor && !range ? `Inherited from ${ancestor}` : undefined;
  return (
    <li data-current={isLoaded || undefined} data-dropped={dropper ?? undefined}>
      <button
        type="button"
        className="plain-button"
        title={[title, origin ?? [], failures].flat().join("\n")}
        onClick={() => {
          loadScenario(scenario);
          select(isDroppedHere ? null : pointer(["scenarios", title]));
        }}
      >
        <Outcome scenario={scenario} isCurrent={isCurrent} />
        <span className="two-lines">{title}</span>
        {origin && !dropper && (
          <CornerLeftUp className="scenario-origin" size={13} color="var(--muted)" role="img" aria-label={origin} />
        )}
      </button>
      {isDroppedHere && (
        <IconButton label={`Inherit ${title} again`} icon={Undo2} onClick={() => inheritAgain(title)} />
      )}
    </li>
  );
}

function Outcome({ scenario, isCurrent }: { scenario: ScenarioResult; isCurrent: boolean }) {
  const [Icon, label, colour] = scenario.dropped_by
    ? [CircleMinus, "dropped", "var(--muted)"]
    : !isCurrent
      ? [CircleDashed, "not run", "var(--muted)"]
      : scenario.failures.length
        ? [CircleX, "fails", "var(--bad)"]
        : [CircleCheck, "passes", "var(--good)"];
  return <Icon size={15} color={colour} role="img" aria-label={label} />;
}
