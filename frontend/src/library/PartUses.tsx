import type { CSSProperties } from "react";
import { answer, api } from "../api/client";
import type { PartUse } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { isNamedPart, overridesOf, partUsedAt } from "../document/namedParts";
import { scoreText } from "../document/numbers";
import { namesOf, own, type Path, pathOf, pointer, valueAt } from "../document/paths";
import { listed } from "../document/wording";
import { Hint, Section } from "../fields/Form";
import { useActionColour } from "../plot/colours";
import { Plot } from "../plot/Plot";
import { draftBody } from "../state/drafts";
import { openBrain } from "../state/files/opening";
import { select, state, useDocument, useEditor, useNode } from "../state/store";
import "./library.css";

const overriding = (keys: string[]) => (keys.length ? `overrides ${listed(keys, 4)}` : "");

function UseLink({ label, note, onClick }: { label: string; note: string; onClick: () => void }) {
  return (
    <button type="button" className="plain-button node-link" title={`${label} ${note}`} onClick={onClick}>
      <span className="grow">{label}</span>
      <small>{note}</small>
    </button>
  );
}

/** Where a named consideration or decider is used, in this brain and in its relatives. */
export function PartUses({ path }: { path: Path }) {
  const root = useDocument();
  const uses = useNode(pointer(path))?.uses ?? [];
  const asked = useEditor((now) => now.graphView?.decision.deciders);
  const isCurrent = useEditor((now) => now.isGraphViewCurrent);
  // An unused part has no copies, and so neither has what it uses.
  const inLibrary = namesOf(root?.[`${path[0]}`])
    .map((name) => [...path.slice(0, 1), name])
    .filter((other) => pointer(partUsedAt(root, other) ?? []) === pointer(path));

  function noteOn({ id, written }: PartUse): string {
    if (path[0] === "considerations") return overriding(overridesOf(valueAt(root, pathOf(written, root))));
    const reading = own(asked, id);
    return reading ? `now ${reading.action ?? "nothing"}` : "";
  }

  return (
    <>
      <Section title="Used by">
        {uses.map((use) => (
          <UseLink key={use.id} label={use.label} note={noteOn(use)} onClick={() => select(use.written)} />
        ))}
        {inLibrary.map((other) => (
          <UseLink key={other[1]} label={`${other[1]}`} note="in the library" onClick={() => select(pointer(other))} />
        ))}
        {!uses.length && isCurrent && (
          <Hint>
            This brain's decision does not use it. Drag it from the library onto{" "}
            {path[0] === "considerations" ? "an action" : "a decider or a state, in the Flow view"}.
          </Hint>
        )}
      </Section>
      <InOtherBrains path={path} />
    </>
  );
}

function InOtherBrains({ path }: { path: Path }) {
  // Nothing else that is done here changes what the others write.
  const workspace = useEditor((now) => now.workspace);
  const { body, failure } = useAnswer(workspace, () =>
    answer(api.POST("/v1/drafts/part-uses", { body: { ...draftBody(state().brain ?? ""), path } })),
  );
  if (!failure && !body?.uses.length) return null;
  return (
    <Section title="In other brains">
      {failure && <p className="problem">{failure}</p>}
      {body?.uses.map(({ brain, label, overrides, path: place }) => (
        <UseLink
          key={`${brain} ${pointer(place)}`}
          label={`${brain}: ${label}`}
          note={overriding(overrides)}
          onClick={() => openBrain(brain, pointer(place))}
        />
      ))}
    </Section>
  );
}

/** Each use of a named consideration as it scores now, to watch while that is changed. */
export function UsePlots({ part, shown }: { part: Path; shown: string }) {
  const uses = useNode(pointer(part))?.uses?.filter(({ id }) => id !== shown);
  if (!isNamedPart(part) || !uses?.length) return null;
  return (
    <ul className="use-plots" aria-label={`Uses of ${part[1]}`}>
      {uses.map((use) => (
        <UsePlot key={use.id} use={use} />
      ))}
    </ul>
  );
}

function UsePlot({ use: { id, label } }: { use: PartUse }) {
  const node = useNode(id);
  const plot = useEditor((now) => now.graphView?.plots[node?.plot ?? ""]);
  const colour = useActionColour(node?.path[1]);
  return (
    <li style={{ "--colour": colour } as CSSProperties}>
      <button type="button" className="plain-button" title={label} onClick={() => select(id)}>
        <span className="line">
          <small className="grow">{label}</small>
          <small className="figure">{typeof node?.value === "number" ? scoreText(node.value) : "–"}</small>
        </span>
        {plot && <Plot plot={plot} width={84} height={30} label="" point={node?.point} colour={colour} />}
      </button>
    </li>
  );
}
