import { Brain, Copy, Trash2 } from "lucide-react";
import { type ComponentType, memo, useMemo } from "react";
import { duplicate, isCopied } from "../changes/copying";
import { deleteNode, isDeleted } from "../changes/deleting";
import { isDecider } from "../document/namedParts";
import { shortName } from "../document/names";
import { type Kind, kindOf, lastOf, ownerOf, type Path, pathOf, pointer, rekey, valueAt } from "../document/paths";
import { listed } from "../document/wording";
import { type FormProps, Hint, Problems } from "../fields/Form";
import { IconButton, LinkButton, NameInput } from "../fields/inputs";
import { Comparable } from "../files/family/Comparable";
import { DeciderForm, LayerForm } from "../flow/DeciderForm";
import { StateForm, TransitionForm } from "../flow/MachineForms";
import { ReuseButton } from "../library/ReuseButton";
import { EventForm, MemoryForm } from "../memory/MemoryForms";
import { NetworkForm, NetworkOutputForm } from "../networks/NetworkForm";
import { KINDS } from "../nodes/kinds";
import { useActionColour } from "../plot/colours";
import { ScenarioForm } from "../scenarios/ScenarioForm";
import { renameDefinition } from "../state/editing/renaming";
import { edit } from "../state/previews";
import { select, useEditor } from "../state/store";
import { TableForm } from "../tables/TableForm";
import { ActionForm } from "./ActionForm";
import { BrainForm } from "./BrainForm";
import { ConsiderationForm, CurveForm } from "./ConsiderationForm";
import { DescendantsPart } from "./DescendantsPart";
import { FunctionForm } from "./FunctionForm";
import { LookupForm } from "./LookupForm";
import { OutputsForm } from "./OutputsForm";
import { RuleSetForm } from "./RuleSetForm";
import { FuzzyOutputForm, GroupForm, InputForm, ValueForm } from "./VariableForms";
import "./inspector.css";

const FORMS: Record<Kind, ComponentType<FormProps>> = {
  input: InputForm,
  group: GroupForm,
  table: TableForm,
  value: ValueForm,
  curve: CurveForm,
  function: FunctionForm,
  lookup: LookupForm,
  rule_set: RuleSetForm,
  fuzzy_output: FuzzyOutputForm,
  network: NetworkForm,
  network_output: NetworkOutputForm,
  consideration: ConsiderationForm,
  named_consideration: ConsiderationForm,
  named_decider: DeciderForm,
  action: ActionForm,
  memory: MemoryForm,
  event: EventForm,
  decision: DeciderForm,
  layer: LayerForm,
  state: StateForm,
  transition: TransitionForm,
  outputs: OutputsForm,
  scenario: ScenarioForm,
};

export const Inspector = memo(function Inspector() {
  const brain = useEditor((now) => now.brain);
  const hasDocument = useEditor((now) => now.document !== null);
  const parses = useEditor((now) => now.parses);
  // As text, so that it is the same from one preview to the next.
  const place = useEditor(({ selected, document }) => {
    const path = pathOf(selected ?? "", document);
    return JSON.stringify(
      kindOf(path) &&
        (path.length === 1 ||
          valueAt(document, path.length === 3 && path[0] === "layers" ? path.slice(0, 2) : path) !== undefined)
        ? path
        : [],
    );
  });
  const path: Path = useMemo(() => JSON.parse(place), [place]);
  const kind = kindOf(path);
  const Fields = kind ? FORMS[kind] : BrainForm;
  return (
    <aside className="inspector" aria-label="Inspector" key={`${brain} ${place}`}>
      {kind ? (
        <Heading path={path} kind={kind} />
      ) : (
        <header>
          <div className="inspector-kind">
            <Brain size={13} /> Brain
          </div>
          <h2 className="grow">{brain}</h2>
        </header>
      )}
      <fieldset className="inspector-body edits" disabled={!parses} inert={!parses && hasDocument}>
        {!parses && <p className="problem">The YAML does not parse. Until it does, it can only be edited as text.</p>}
        {kind && <Origin path={path} />}
        {!isDecider(path) && kind !== "curve" && parses && <Problems path={path} />}
        {hasDocument && (
          <DescendantsPart path={path}>
            <Comparable path={path}>
              <Fields id={pointer(path)} path={path} />
            </Comparable>
          </DescendantsPart>
        )}
      </fieldset>
    </aside>
  );
});

function Heading({ path, kind }: { path: Path; kind: Kind }) {
  const { label, icon: Icon } = KINDS[kind];
  const id = pointer(path);
  const shownName = useEditor((now) => now.nodes[id]?.name);
  const colour = useActionColour(path[0] === "actions" && path[1]);
  const owner = ownerOf(path);
  const ownerName = owner && kindOf(owner) !== "decision" ? lastOf(owner) : "the one before it";
  const listedName = useEditor((now) => (kind === "network_output" ? `${valueAt(now.document, path)}` : undefined));
  const name = listedName ?? (kind === "memory" ? shortName(lastOf(path)) : lastOf(path));
  const retitle = (to: string) => edit(() => ({ edits: [rekey(path, to)], selected: pointer(["scenarios", to]) }));
  return (
    <header>
      <div className="inspector-kind">
        <Icon size={13} color={colour} /> {path[0] === "tables" && kind === "input" ? "Column" : label}
        {kind === "memory" && name !== lastOf(path) && ` of each ${lastOf(path).split(".")[0]}`}
        {owner && (
          <button type="button" className="plain-button owner" onClick={() => select(pointer(owner))}>
            of {kind === "state" || (kind === "transition" && isDecider(owner)) ? "the machine" : ownerName}
          </button>
        )}
      </div>
      <div className="line">
        {listedName || (isCopied(path) && typeof path.at(-1) === "string") ? (
          <NameInput
            label="Name"
            name={name}
            isProse={kind === "scenario"}
            onRename={kind === "scenario" ? retitle : (to) => renameDefinition(path, to)}
          />
        ) : (
          <h2 className="grow">{shownName ?? label}</h2>
        )}
        <ReuseButton path={path} />
        {isCopied(path) && <IconButton label="Duplicate" hint="Ctrl+D" icon={Copy} onClick={() => duplicate(id)} />}
        {isDeleted(path) && <IconButton label="Delete" hint="Del" icon={Trash2} onClick={() => deleteNode(id)} />}
      </div>
    </header>
  );
}

/** Said before an edit, as well as after it. */
function Origin({ path }: { path: Path }) {
  const id = pointer(path);
  const isOverridden = useEditor((now) => !!now.nodes[id]?.range);
  const ancestor = useEditor((now) => now.nodes[id]?.inherited_from);
  const twins = useEditor((now) => now.nodes[id]?.shared_with);
  if (ancestor && isOverridden) {
    return (
      <div className="line">
        <span className="hint grow">Overrides {ancestor}.</span>
        <LinkButton onClick={() => edit([{ op: "inherit", path }])}>Inherit it again</LinkButton>
      </div>
    );
  }
  if (ancestor) return <Hint>Inherited from {ancestor}. A change here overrides it for this brain alone.</Hint>;
  if (!twins?.length) return null;
  return <Hint>Its YAML is shared with {listed(twins, 2)}. A change to the first of them reaches all.</Hint>;
}
