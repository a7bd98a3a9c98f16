import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { BehaviourChange, Example } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { brief, counted, shareText } from "../document/numbers";
import { Hint } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import { loadWitness } from "../state/witnesses";
import { basisText, type Recording, RecordingChoice } from "./RecordingChoice";
import { SliceMaps } from "./SliceMap";
import "./analysis.css";

const signed = (value: number): string => `${value > 0 ? "+" : ""}${brief(value)}`;

function exampleText({ old, new: now }: Example): string {
  const [before, after] = [old, now].map(({ action, target }) =>
    [action ?? "nothing", target].filter((part) => part !== null).join(" on "),
  );
  return before === after ? "another example" : `${before} → ${after}`;
}

function headline({ tries, basis, changed_share, renames, remarks }: BehaviourChange): string {
  const count = basis === "recording" ? counted(tries, "recorded request") : `${tries.toLocaleString("en")} tries`;
  if (!tries) return renames.length ? "No change: only names differ" : remarks.length ? "" : "It behaves as it did";
  return changed_share
    ? `${shareText(changed_share)} of decisions change, in ${count}`
    : `No decision changed in ${count}`;
}

interface Props {
  change: BehaviourChange;
  /** The same comparison, over a recording's text. */
  replay: (recording: string) => Promise<BehaviourChange>;
}

export function BehaviourDiff({ change, replay }: Props) {
  const { name } = change;
  const [recording, setRecording] = useState<Recording | null>(null);
  const { body, failure } = useAnswer(recording, async () => (recording ? replay(recording.text) : undefined));
  const shown = recording ? body : change;
  const choice = change.tries > 0 && <RecordingChoice brain={name} recording={recording} onChange={setRecording} />;
  return (
    <section className="card behaviour" aria-label={`Behaviour of ${name}`}>
      {shown ? <Changes change={shown} choice={choice} /> : <Awaiting label="Replaying" failure={failure} />}
      {!shown && choice}
    </section>
  );
}

function Changes({ change, choice }: { change: BehaviourChange; choice: ReactNode }) {
  const { name, basis, transitions, outputs, examples, remarks, map } = change;
  return (
    <>
      {headline(change) && <strong>{headline(change)}</strong>}
      {basis && transitions.length + outputs.length > 0 && <Hint>{basisText(basis)}</Hint>}
      {choice}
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
              <b>{name}</b>{" "}
              {lowest === null || highest === null
                ? "changes"
                : `moves by ${[...new Set([signed(lowest), signed(highest)])].join(" to ")}`}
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
    </>
  );
}
