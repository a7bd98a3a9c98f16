import type { Option } from "../api/types";
import { brief, scoreText } from "../document/numbers";
import { ActionName } from "../nodes/ActionName";
import { Bar } from "../plot/Bar";
import { useActionColour } from "../plot/colours";
import { goToOption, reasonText } from "../whatif/options";
import "./breakdowns.css";

/** One option's score, what it is made of, and why it won or lost. */
export function OptionDetail({ option }: { option: Option }) {
  const { action, target, targets, score, available, reason, considerations } = option;
  const colour = useActionColour(action);
  return (
    <section className="option-detail" aria-label="This option" data-unavailable={!available || undefined}>
      <header className="line">
        <span className="grow">
          <ActionName action={action} target={target} targets={targets} />
        </span>
        <b>{available ? scoreText(score) : "not available"}</b>
      </header>
      {considerations.map((each, position) => (
        <button
          key={position}
          type="button"
          className="plain-button"
          title={`Edit ${each.name}`}
          onClick={() => goToOption(option, position)}
        >
          <span className="grow">{each.name}</span>
          <small title="Its input">{brief(each.value)}</small>
          <Bar share={each.score} colour={colour} />
          <span className="figure">{scoreText(each.score)}</span>
        </button>
      ))}
      <p className="hint">{reasonText(reason)}</p>
    </section>
  );
}
