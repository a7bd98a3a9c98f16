import { ChevronRight } from "lucide-react";
import { newDecider, WRAPPERS } from "../changes/deciding";
import { afterConfirming } from "../dialogs/Dialog";
import { type DeciderKind, deciderKind, summaryOf } from "../document/deciders";
import { deciderUsed, namedDeciders, wouldUseItself } from "../document/namedParts";
import { actionsOf } from "../document/names";
import { fieldsOf, isFields, type Path, pointer, remove, set, valueAt, without } from "../document/paths";
import { Labelled, Problems } from "../fields/Form";
import { type Choice, ChoiceInput, LinkButton } from "../fields/inputs";
import { ReuseButton } from "../library/ReuseButton";
import { edit } from "../state/previews";
import { select, useDocument, useValue } from "../state/store";

// No action can be called any of these, since each holds a space.
const [DRAW, NOTHING] = [" draw", " nothing"];
const WAYS: Choice[] = [
  [" utility", "The highest score"],
  [DRAW, "At random, by score"],
  [" rules", "The first rule that holds"],
  [" if", "By a question"],
  [" switch", "By a choice"],
  [" machine", "A state machine"],
  [" plan", "A plan for a goal"],
  [" lookahead", "By looking ahead"],
];

interface Props {
  path: Path;
  label: string;
  /** Whether leaving it out means nothing, rather than the highest score. */
  isOptional?: boolean;
  /** Whether its own form is the one on show. */
  isOpen?: boolean;
}

function choose(path: Path, way: string): void {
  void edit((root) => {
    if (way === NOTHING) return [remove(path)];
    if (!way.startsWith(" ")) return [set(path, way)];
    const kind = way === DRAW ? "utility" : (way.trim() as DeciderKind);
    const old = valueAt(root, path) ?? (path.at(-1) === "decide" ? { utility: "all" } : undefined);
    const made = newDecider(root, kind, old);
    const decider = way === DRAW ? { ...made, select: "weighted" } : without(made, "select", "top", "within");
    return { edits: [set(path, decider)], selected: pointer(path) };
  });
}

/** A place that holds a decider. */
export function Slot({ path, label, isOptional, isOpen }: Props) {
  const written = useValue(path);
  const kind = deciderKind(written);
  const root = useDocument() ?? {};
  const actions = actionsOf(root).map((name): Choice => [name, `Just ${name}`]);
  const used = deciderUsed(root, written);
  const named = namedDeciders(root)
    .filter((name) => !wouldUseItself(root, ["deciders", name], path))
    .map((name): Choice => [name, `Use ${name}`]);
  const structure = fieldsOf(written).select === "weighted" ? DRAW : ` ${kind}`;
  const way = typeof written === "string" ? written : written === undefined && isOptional ? NOTHING : structure;

  function change(to: string) {
    const isKept =
      WRAPPERS.some((each) => to === ` ${each}`) || (kind === "utility" && [DRAW, " utility"].includes(to));
    const isSlight = !isFields(written) || (kind === "utility" && !isFields(written.else));
    afterConfirming(!isKept && !isSlight && `What it holds now is removed: ${summaryOf(written)}.`, () =>
      choose(path, to),
    );
  }

  return (
    <>
      <Labelled label={label}>
        <ChoiceInput
          label={label}
          value={way}
          choices={[...(isOptional ? [[NOTHING, "Do nothing"] as Choice] : []), ...WAYS, ...named, ...actions]}
          onChange={change}
        />
      </Labelled>
      {!isOpen && isFields(written) && (
        <LinkButton icon={ChevronRight} onClick={() => select(pointer(path))}>
          <span className="grow">Edit: {summaryOf(written)}</span>
        </LinkButton>
      )}
      {used && (
        <LinkButton icon={ChevronRight} onClick={() => select(pointer(["deciders", used]))}>
          <span className="grow">Edit {used}, for all its uses</span>
        </LinkButton>
      )}
      {used && !isOpen && <ReuseButton path={path} />}
      <Problems path={path} isDeep={!isOpen} />
    </>
  );
}
