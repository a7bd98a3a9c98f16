import type { ActionOptions, Option } from "../api/types";
import { targetText } from "../document/groups";
import { counted, scoreText } from "../document/numbers";
import { Hint } from "../fields/Form";
import { Bar } from "../plot/Bar";
import { useActionColour } from "../plot/colours";
import { positionsOf, showMembers } from "../state/whatIf";
import "./breakdowns.css";

/** A click puts one on show. */
export function BestCombinations({
  options: { count, available, best, shown },
  most,
}: {
  options: ActionOptions;
  most?: number;
}) {
  const colour = useActionColour(best[0]?.action);
  const top = Math.max(0, ...best.map(({ score }) => score)) || 1;
  const isShown = (option: Option) => !!shown && targetText(shown) === targetText(option);
  return (
    <>
      <Hint>
        {available.toLocaleString("en")} of {counted(count, "combination")} {available === 1 ? "is" : "are"} available.
      </Hint>
      <ol className="combinations" aria-label="Best combinations">
        {best.slice(0, most).map((option, rank) => (
          <li key={rank} data-chosen={option.reason === "chosen" || undefined}>
            <button
              type="button"
              className="plain-button"
              aria-current={isShown(option)}
              title={`${targetText(option)}: ${option.reason}`}
              onClick={() => showMembers(positionsOf(option))}
            >
              <span className="grow">{targetText(option)}</span>
              <Bar share={option.score / top} colour={colour} />
              <span className="figure">{scoreText(option.score)}</span>
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
