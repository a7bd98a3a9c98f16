import { ChevronDown, ChevronRight, CircleAlert, Globe, Lock, Shapes } from "lucide-react";
import { counted } from "../../document/numbers";
import { GitBadge } from "../GitBadge";
import type { Counts, Row } from "./entries";

export const UnsavedMark = ({ label = "unsaved" }: { label?: string }) => (
  <span className="unsaved" role="img" aria-label={label} title={label} />
);

const BrokenMark = ({ label, title = label }: { label: string; title?: string }) => (
  <span className="line" title={title}>
    <CircleAlert size={14} color="var(--bad)" role="img" aria-label={label} />
  </span>
);

function Inside({ brains, unsaved, changed, broken }: Counts) {
  const uncommitted = `${changed} changed since the last commit`;
  return (
    <>
      {unsaved > 0 && <UnsavedMark label={`${unsaved} unsaved`} />}
      {broken > 0 && <BrokenMark label={`${broken} with problems`} />}
      {changed > 0 && (
        <span className="git-badge" role="img" aria-label={uncommitted} title={uncommitted}>
          M
        </span>
      )}
      <small title={counted(brains, "brain")}>{brains.toLocaleString("en")}</small>
    </>
  );
}

export function RowContent({ entry, isOpen }: Row) {
  const { kind, name, counts, file, status } = entry;
  const Icon = kind === "world" ? Globe : isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      {kind !== "brain" && <Icon size={14} className="tree-icon" />}
      <span className="grow">{name}</span>
      {file?.is_abstract && (
        <span className="line" title="Abstract: it is there to be extended">
          <Shapes size={13} color="var(--muted)" role="img" aria-label="abstract" />
        </span>
      )}
      {kind === "folder" && !isOpen && <Inside {...counts} />}
      {kind === "brain" && counts.unsaved > 0 && <UnsavedMark />}
      {file && !file.is_writable && <Lock size={12} role="img" aria-label="read-only" />}
      {!!file?.problems.length && <BrokenMark label="has problems" title={file.problems.slice(0, 8).join("\n")} />}
      <GitBadge status={status} />
    </>
  );
}
