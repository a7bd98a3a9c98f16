import { memo, useState } from "react";
import type { Option, Reading } from "../api/types";
import { targetText } from "../document/groups";
import { brief, extentOf, readingText, scoreText } from "../document/numbers";
import { Hint } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import { Bar } from "../plot/Bar";
import { useActionColour } from "../plot/colours";
import { useEditor } from "../state/store";
import { Breakable } from "./Breakable";
import { Choices } from "./Choices";
import { goToOption, reasonText } from "./options";

const FIRST_SHOWN = 8;

export function Scores() {
  const decision = useEditor((now) => now.graphView?.decision);
  const hasPast = useEditor((now) => !!now.graphView?.has_past);
  const [isWhole, setWhole] = useState(false);
  if (!decision) return null;
  const { options, outputs, remarks } = decision;
  const [, top] = extentOf([1, ...options.filter((option) => option.available).map((option) => option.score)]);
  return (
    <>
      <Choices decision={decision} hasPast={hasPast} />
      {options.length > 0 && decision.choices.every(({ action }) => action === null) && (
        <Hint>Nothing is chosen. Each action says why.</Hint>
      )}
      {!options.length && !Object.keys(outputs).length && (
        <Hint>Actions are ranked here, with the reasons for their scores.</Hint>
      )}
      <ol className="options" aria-label="Ranked scores">
        {(isWhole ? options : options.slice(0, FIRST_SHOWN)).map((option, rank) => (
          <OptionRow key={rank} option={option} top={top} />
        ))}
      </ol>
      {options.length > FIRST_SHOWN && (
        <LinkButton onClick={() => setWhole(!isWhole)}>
          {isWhole
            ? "Show fewer"
            : `Show ${options.length < decision.option_count ? `the best ${options.length} of` : "all"} ${decision.option_count.toLocaleString("en")}`}
        </LinkButton>
      )}
      <dl className="outputs">
        {Object.entries(outputs).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{readingText(value as Reading)}</dd>
          </div>
        ))}
      </dl>
      {remarks.slice(0, 5).map((remark) => (
        <p key={remark} className="problem" data-severity="warning">
          {remark}
        </p>
      ))}
    </>
  );
}

const OptionRow = memo(function OptionRow({ option, top }: { option: Option; top: number }) {
  const { action, score, available, reason, considerations } = option;
  const target = targetText(option);
  const colour = useActionColour(action);
  const isExplained = !available || !considerations.length || !/scores higher$|^chosen$/.test(reason);
  return (
    <li
      data-combined={!!option.targets || undefined}
      data-chosen={/^(chosen$|held,)/.test(reason) || undefined}
      data-unavailable={!available || undefined}
    >
      <button type="button" className="plain-button" title={reason} onClick={() => goToOption(option)}>
        <span className="swatch" style={{ background: colour }} />
        <span>
          <Breakable text={action} /> {target && <small>{target}</small>}
        </span>
      </button>
      <Bar share={available ? score / top : 0} colour={colour} />
      <span className="figure">{available ? scoreText(score) : "–"}</span>
      <span className="reasons">
        {available &&
          considerations.map((each, position) => (
            <button
              key={position}
              type="button"
              className="plain-button"
              title={`${each.name} is ${brief(each.value)}`}
              onClick={() => goToOption(option, position)}
            >
              <span>
                <Breakable text={each.name} />
              </span>{" "}
              <b>{scoreText(each.score)}</b>
            </button>
          ))}
        {isExplained && (
          <span>
            <Breakable text={reasonText(reason)} />
          </span>
        )}
      </span>
    </li>
  );
});
