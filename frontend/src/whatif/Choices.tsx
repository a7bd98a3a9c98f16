import type { DecisionSummary } from "../api/types";
import { brief } from "../document/numbers";
import { ActionName } from "../nodes/ActionName";

/** What the scores do not tell: each layer's choice, the states of machines, and plans. */
export function Choices({ decision: { choices, deciders }, hasPast }: { decision: DecisionSummary; hasPast: boolean }) {
  const readings = Object.values(deciders);
  const states = readings.flatMap(({ state }) => state ?? []);
  const plans = readings.flatMap(({ goals }) => goals).filter(({ steps }) => steps.length);
  return (
    <>
      {(hasPast || choices.length > 1) && (
        <div className="wrap choices" role="status" aria-label="Choices">
          {states.length > 0 && <span className="hint">in {states.join(" › ")}</span>}
          {choices.map(({ layer, action, target, targets, started, held }) => (
            <span key={layer} className="line">
              {layer && <span className="hint">{layer}:</span>}
              <ActionName action={action} target={target} targets={targets} />
              <span className="hint">{held ? "held" : started ? "starts" : action !== null && "goes on"}</span>
            </span>
          ))}
        </div>
      )}
      {plans.map(({ goal, steps }, index) => (
        <ol key={index} className="wrap choices plan" aria-label="Plan" title={goal}>
          {steps.map(({ action, total }, step) => (
            <li key={step}>
              <ActionName action={action} />{" "}
              {total !== null && <small>+{brief(total - (steps[step - 1]?.total ?? 0))}</small>}
            </li>
          ))}
          {steps[0]?.total !== null && <li className="hint">costs {brief(steps.at(-1)?.total ?? 0)}</li>}
        </ol>
      ))}
    </>
  );
}
