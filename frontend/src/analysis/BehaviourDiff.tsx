import { Play } from "lucide-react";
import type { BehaviourChange, Example } from "../api/types";
import { brief, shareText } from "../document/numbers";
import { Hint } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import { loadWitness } from "../state/witnesses";
import { SliceMaps } from "./SliceMap";
import "./analysis.css";

const signed = (value: number): string => `${value > 0 ? "+" : ""}${brief(value)}`;

function exampleText({ old, new: now }: Example): string {
  const [before, after] = [old, now].map(({ action, target }) =>
    [action ?? "nothing", target].filter((part) => part !== null).join(" on "),
  );
  return before === after ? "another example" : `${before} → ${after}`;
}

export function BehaviourDiff({ change }: { change: BehaviourChange }) {
  const { name, tries, changed_share, transitions, outputs, examples, remarks, map } = change;
  const count = tries.toLocaleString("en");
  return (
    <section className="card behaviour" aria-label={`Behaviour of ${name}`}>
      {tries > 0 && (
        <strong>
          {changed_share
            ? `${shareText(changed_share)} of decisions change, in ${count} tries`
            : `A changed decision was not found in ${count} tries`}
        </strong>
      )}
      {remarks.map((remark) => (
        <Hint key={remark}>{remark}</Hint>
      ))}
      {map && <SliceMaps slice={map} />}
      <ul>
        {transitions.map(({ layer, old, new: now, share, where }, index) => (
          <li key={index}>
            <span className="figure">{shareText(share)}</span>
            <span>
              {layer && `${layer}: `}
              <b>{old === now ? old : `${old ?? "nothing"} → ${now ?? "nothing"}`}</b>
              {old === now && " starts at another time, or on another target"}
              {where.length > 0 && <small> where {where.join(", and ")}</small>}
            </span>
          </li>
        ))}
        {outputs.map(({ name, share, lowest, highest }) => (
          <li key={name}>
            <span className="figure">{shareText(share)}</span>
            <span>
              <b>{name}</b> moves by {[...new Set([signed(lowest), signed(highest)])].join(" to ")}
            </span>
          </li>
        ))}
      </ul>
      <div className="wrap">
        {examples.map((example, index) => (
          <LinkButton key={index} icon={Play} onClick={() => loadWitness(example.request, example.history, name)}>
            Show {exampleText(example)}
          </LinkButton>
        ))}
      </div>
    </section>
  );
}
