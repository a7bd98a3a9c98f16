import { Button, Loader } from "@mantine/core";
import { useState } from "react";
import { BehaviourDiff } from "../analysis/BehaviourDiff";
import type { FileChange } from "../api/types";
import { counted } from "../document/numbers";
import { Hint } from "../fields/Form";
import { SheetDiff } from "../sheets/SheetDiff";
import { draftOf } from "../state/drafts";
import { isUnsaved } from "../state/store";
import { Diff } from "../yaml/Diff";
import { alikeText, folded } from "./alike";
import { compare, type Selection, useBehaviours } from "./useBehaviours";

// A base can have a thousand children, and each takes a while to compare.
const PAGE = 20;

interface Props {
  ticked: FileChange[];
  selection: Selection;
  /** The brains that change through what they extend. Undefined until the server has said. */
  inheriting?: string[];
}

/** What a commit does to each file's text, and to each brain's behaviour. */
export function CommitChanges({ ticked, selection, inheriting }: Props) {
  const [limit, setLimit] = useState(PAGE);
  const own = ticked.slice(0, limit);
  const children = inheriting?.slice(0, limit - own.length) ?? [];
  const hidden = ticked.length + (inheriting?.length ?? 0) - own.length - children.length;
  const isCompared = ({ kind, status }: FileChange) => kind === "brain" && status !== "deleted";
  const names = inheriting ? [...own.filter(isCompared).map(({ name }) => name), ...children] : [];
  const behaviours = useBehaviours(selection, names);

  const kinds = new Set(ticked.map(({ kind }) => kind));
  const causes = [kinds.has("sheet") && "a CSV that it reads", kinds.has("brain") && "a brain that it extends"];
  const cause = causes.filter(Boolean).join(" or ");

  function behaviourOf(name: string) {
    const found = behaviours.get(name);
    if (!found) return <Loader size="sm" aria-label="Comparing behaviour" />;
    if ("failure" in found) return <Hint>Its behaviour could not be compared. {found.failure}</Hint>;
    return <BehaviourDiff change={found.change} replay={(recording) => compare(selection, name, recording)} />;
  }

  return (
    <div className="changes">
      {own.map((change) => {
        const { file, old_file, kind, name, status, before, after } = change;
        const Comparison = kind === "sheet" ? SheetDiff : Diff;
        return (
          <section className="edits" key={file} aria-label={kind === "brain" ? name : file}>
            {kind !== "world" && isUnsaved(draftOf(kind === "sheet" ? `/${name}` : name)) && (
              <Hint>{name} also has unsaved changes, which are not part of this.</Hint>
            )}
            <div className="change">
              {old_file && before === after ? (
                <p>
                  <b>{old_file}</b> is now <b>{file}</b>, with the same text.
                </p>
              ) : (
                <Comparison
                  titles={[`${old_file ?? file}, as last committed`, old_file ? `${file}, as saved` : "As saved"]}
                  before={before}
                  after={after}
                />
              )}
              {isCompared(change) ? behaviourOf(name) : status === "deleted" && <Hint>It is deleted.</Hint>}
            </div>
          </section>
        );
      })}
      {folded(children, behaviours).map(({ name, alike }) => (
        <section className="change" key={name} aria-label={name}>
          <p>
            <b>{name}</b> changes because {cause} has changed. {alike.length > 0 && alikeText(alike)}
          </p>
          {behaviourOf(name)}
        </section>
      ))}
      {hidden > 0 && (
        <div className="line">
          <Hint>This commit also changes {counted(hidden, "other")}.</Hint>
          <Button size="compact-xs" variant="default" onClick={() => setLimit(limit + PAGE)}>
            Show {Math.min(hidden, PAGE)} more
          </Button>
        </div>
      )}
    </div>
  );
}
