import { useShallow } from "zustand/react/shallow";
import type { GraphNode } from "../api/types";
import { own, without } from "../document/paths";
import { type Choice, ChoiceInput } from "../fields/inputs";
import { useEditor } from "../state/store";
import { decidedIds } from "../state/whatIf";
import { type Question, subjectLabel } from "./subjects";

interface Props {
  question: Question;
  /** The subject, which the question may leave open. */
  node: GraphNode;
  /** The groups that have a cell for each member. */
  shown: string[];
  onChange: (question: Question) => void;
}

const KINDS_IN_ORDER = ["action", "consideration", "value"];
const rankOf = ({ kind }: GraphNode) => (KINDS_IN_ORDER.includes(kind) ? KINDS_IN_ORDER.indexOf(kind) : Infinity);

/** `unset` names the choice of no subject, if there is one. */
export function SubjectChoice({
  subjects,
  unset,
  question,
  node,
  shown,
  onChange,
}: Props & { subjects: GraphNode[]; unset?: string }) {
  const winners = (each: GraphNode) =>
    each.kind === "action" ? each.groups.filter((group) => !shown.includes(group)) : [];
  const choices = subjects
    .toSorted((a, b) => rankOf(a) - rankOf(b) || 0)
    .flatMap((each): Choice[] => [
      [each.id, subjectLabel(each)],
      ...winners(each).map((group): Choice => [`${group} ${each.id}`, `Best ${group} for ${each.name}`]),
    ]);
  const winnerOf = winners(node).find((group) => group === question.winnerOf);

  function choose(chosen: string) {
    const at = chosen.indexOf("/");
    onChange({
      ...question,
      subject: chosen.slice(at) || undefined,
      winnerOf: chosen.slice(0, at).trim() || undefined,
    });
  }

  return (
    <span className="line">
      Colour by
      <ChoiceInput
        label="Colour by"
        value={unset && question.subject !== node.id ? "" : `${winnerOf ? `${winnerOf} ` : ""}${node.id}`}
        choices={unset ? [["", unset], ...choices] : choices}
        onChange={choose}
      />
    </span>
  );
}

/** For each of the subject's other groups: the best of its members, or one of them. */
export function RestChoices({ shown, ...props }: Props) {
  return props.node.groups
    .filter((group) => !shown.includes(group))
    .map((group) => <RestChoice key={group} group={group} {...props} />);
}

function RestChoice({ group, question, node, onChange }: Omit<Props, "shown"> & { group: string }) {
  const ids = useEditor(useShallow((now) => decidedIds(group, now)));
  const pinned = ids.indexOf(own(question.pins, group) ?? Number.NaN);
  const isAction = node.kind === "action";
  const ways: Choice[] = isAction
    ? [["highest", `best ${group}`]]
    : [
        ["highest", `highest for any ${group}`],
        ["lowest", `lowest for any ${group}`],
      ];

  function choose(chosen: string) {
    const id = ids[Number(chosen)];
    if (id !== undefined) return onChange({ ...question, pins: { ...question.pins, [group]: id } });
    onChange({
      ...question,
      pins: without(question.pins, group) as Question["pins"],
      takesLowest: chosen === "lowest",
    });
  }

  return (
    <span className="line">
      <ChoiceInput
        label={`Which ${group}`}
        value={pinned >= 0 ? String(pinned) : question.takesLowest && !isAction ? "lowest" : "highest"}
        choices={[...ways, ...ids.map((id, position): Choice => [String(position), `only ${id}`])]}
        onChange={choose}
      />
    </span>
  );
}
