import { type ReactNode, useMemo, useState } from "react";
import { answer, api } from "../api/client";
import type { Behaviour } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { Dialog } from "../dialogs/Dialog";
import { counted, shareText } from "../document/numbers";
import { Hint } from "../fields/Form";
import { AddChoice, RemoveButton } from "../fields/inputs";
import { Bar } from "../plot/Bar";
import { useActionColour } from "../plot/colours";
import { draftBody } from "../state/drafts";
import { brainNames } from "../state/files/opening";
import { loadWitness } from "../state/witnesses";
import { basisText, type Recording, RecordingChoice } from "./RecordingChoice";
import "./analysis.css";

const MOST_VARIANTS = 7;

const labelOf = ({ layer, action }: Behaviour["wins"][number]): string =>
  `${layer && `${layer}: `}${action ?? "(nothing)"}`;

const sharesIn = ({ rows }: Behaviour, table: string): Map<string, number> =>
  new Map(rows.filter((each) => each.table === table).map(({ row, share }) => [row, share]));

export function ReportDialog({ name }: { name: string }) {
  // Null stands for the brain's family.
  const [variants, setVariants] = useState<string[] | null>(null);
  const [recording, setRecording] = useState<Recording | null>(null);
  const question = useMemo(() => ({ variants, recording: recording?.text }), [variants, recording]);
  const { body, failure } = useAnswer(question, () =>
    answer(api.POST("/v1/analysis/report", { body: { ...draftBody(name), ...question } })),
  );
  const brains = body?.brains ?? [];
  const others = variants ?? brains.slice(1).map((each) => each.name);
  const actions = [...new Set(brains.flatMap(({ wins }) => wins.map(labelOf)))];
  const tables = [...new Set(brains.flatMap(({ rows }) => rows.map(({ table }) => table)))];
  const sways = brains[0]?.inputs.toSorted((a, b) => b.share - a.share) ?? [];
  const row = (label: string, cell: (brain: Behaviour) => ReactNode) => (
    <tr key={label}>
      <th scope="row">{label}</th>
      {brains.map((brain) => (
        <td key={brain.name}>{cell(brain)}</td>
      ))}
    </tr>
  );
  return (
    <Dialog title={`How ${name} behaves`} size={Math.min(1040, 480 + 180 * others.length)}>
      <div className="wrap">
        {others.map((other) => (
          <span className="line" key={other}>
            beside {other}
            <RemoveButton what={other} onClick={() => setVariants(others.filter((each) => each !== other))} />
          </span>
        ))}
        <AddChoice
          label="Compare with"
          choices={
            others.length < MOST_VARIANTS ? brainNames().filter((each) => ![name, ...others].includes(each)) : []
          }
          onAdd={(other) => setVariants([...others, other])}
        />
        <RecordingChoice brain={name} recording={recording} onChange={setRecording} />
      </div>
      {!body && <Awaiting label={recording ? "Replaying" : "Trying situations"} failure={failure} />}
      {body && (
        <>
          <Table title="How often it wins" brains={brains}>
            {actions.map((label) => row(label, (brain) => <WinsCell brain={brain} label={label} />))}
            {brains.length > 1 &&
              row(`differs from ${name}`, (brain) => brain !== brains[0] && <Share share={brain.differs} />)}
          </Table>
          {tables.map((table) => (
            <Table key={table} title={`How often each ${table} is chosen`} brains={brains}>
              {[...new Set(brains.flatMap((brain) => [...sharesIn(brain, table).keys()]))].map((label) =>
                row(label, (brain) => {
                  const share = sharesIn(brain, table).get(label);
                  return share !== undefined && <Share share={share} />;
                }),
              )}
            </Table>
          ))}
          <Table title="How often each input changes the decision" brains={brains}>
            {sways.map(({ input }) =>
              row(input, ({ inputs }) => <Share share={inputs.find((each) => each.input === input)?.share ?? 0} />),
            )}
          </Table>
          <Hint>
            Over {counted(body.tries, body.basis === "recording" ? "recorded request" : "situation")}.{" "}
            {basisText(body.basis)} Click a percentage to see a situation where that action wins. An action that is not
            seen never won, even in a search for such a situation.
          </Hint>
          {body.remarks.map((remark) => (
            <Hint key={remark}>{remark}</Hint>
          ))}
        </>
      )}
    </Dialog>
  );
}

function Table({ title, brains, children }: { title: string; brains: Behaviour[]; children: ReactNode }) {
  return (
    <table className="report" aria-label={title}>
      <thead>
        <tr>
          <th>{title}</th>
          {brains.map(({ name }) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

function WinsCell({ brain, label }: { brain: Behaviour; label: string }) {
  const wins = brain.wins.find((each) => labelOf(each) === label);
  const colour = useActionColour(wins?.action);
  if (!wins) return null;
  const { share, witness } = wins;
  if (!witness) return <Share share={share} colour={colour} isUnseen />;
  return (
    <button
      type="button"
      className="plain-button"
      title={`Show ${brain.name} choosing ${label}`}
      onClick={() => loadWitness(witness, [], brain.name)}
    >
      <Share share={share} colour={colour} />
    </button>
  );
}

function Share({ share, colour, isUnseen }: { share: number; colour?: string; isUnseen?: boolean }) {
  return (
    <span className="line grow">
      <Bar share={share} colour={colour} />
      <span className="figure">{share || isUnseen ? shareText(share) : "0%"}</span>
    </span>
  );
}
