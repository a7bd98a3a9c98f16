import { ArrowDown, ArrowUp, Focus } from "lucide-react";
import { ActionCombinations } from "../breakdowns/ActionCombinations";
import { deleteDefinition } from "../changes/deleting";
import { addingUse } from "../changes/reusing";
import { wiring } from "../changes/wiring";
import { afterConfirming } from "../dialogs/Dialog";
import { groupsIn } from "../document/groups";
import { namedConsiderations } from "../document/namedParts";
import { actionsOf, freshName, readables, sentByGame } from "../document/names";
import { fieldsOf, lastOf, move, namesOf, pointer, remove, set, stepsOf } from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Edits, Fold, Form, Hint, Labelled, Problems, Section, useKey } from "../fields/Form";
import {
  AddButton,
  AddChoice,
  IconButton,
  LinkButton,
  NameInput,
  RemoveButton,
  Segments,
  Toggle,
} from "../fields/inputs";
import { ChoiceKey, DescriptionKey, ExpressionKey, NumberKey } from "../fields/keys";
import { NamedExpressions } from "../fields/NamedExpressions";
import { NodeLink } from "../nodes/NodeLink";
import { useActionColour } from "../plot/colours";
import { renameDefinition } from "../state/editing/renaming";
import { edit, rewrite } from "../state/previews";
import { state, useDocument, useValue } from "../state/store";
import { focusOn } from "../state/whatIf";
import { ActionGroups } from "./ActionGroups";

const UNTIL_DONE = "until_done";

export function ActionForm({ id, path }: FormProps) {
  const root = useDocument();
  const action = fieldsOf(useValue(path));
  const [name, groups, actions] = [lastOf(path), groupsIn(action.for), actionsOf(root)];
  const position = actions.indexOf(name);
  const changeable = sentByGame(root).filter(
    (each) => (!each.group || groups.includes(each.group)) && !namesOf(action.effects).includes(each.name),
  );
  return (
    <Form of="Action" path={path}>
      <ActionGroups path={path} />
      <ExpressionKey name="when" label="Only when" unset="always" isTruth />
      <DescriptionKey />
      <Score id={id} path={path} />
      <ActionCombinations id={id} />
      <Fold title="Timing" keys={["duration", "cooldown", "cooldown_per", "retry_after", "abort_if"]}>
        <Hint>Times are in seconds. While it lasts, only a higher priority or another branch interrupts it.</Hint>
        <Duration />
        <ExpressionKey name="cooldown" label="Cooldown" unset="none" />
        {((groups.length > 0 && action.cooldown !== undefined) || action.cooldown_per !== undefined) && (
          <ChoiceKey
            name="cooldown_per"
            label="Kept for"
            none="The whole action"
            choices={groups.map((group) => [group, `Each ${group}`])}
          />
        )}
        <ExpressionKey name="retry_after" label="Retry after" unset="0" />
        <ExpressionKey name="abort_if" label="Abort if" unset="never" isTruth />
      </Fold>
      <Fold title="Outputs" keys={["outputs"]}>
        <Edits keys={["outputs"]}>
          <Hint>The game gets these when {name} is chosen.</Hint>
          <NamedExpressions
            path={[...path, "outputs"]}
            noun="Output"
            nameOf={(output, place) => (
              <NameInput
                label={`Name of output ${output}`}
                name={output}
                onRename={(to) => renameDefinition(place, to)}
              />
            )}
          />
          <AddButton
            onClick={() =>
              rewrite([...path, "outputs"], (old) => ({ ...fieldsOf(old), [freshName("speed", namesOf(old))]: 1 }))
            }
          >
            Add output
          </AddButton>
        </Edits>
      </Fold>
      <Fold title="Effects and cost" keys={["effects", "cost"]}>
        <Edits keys={["effects"]}>
          <Hint>For plans: what the inputs become once it is done.</Hint>
          <NamedExpressions
            path={[...path, "effects"]}
            noun="Effect on"
            nameOf={(input) => <span className="grow">{input}</span>}
          />
          <AddChoice
            label="Add effect"
            choices={changeable.map((each) => each.name)}
            onAdd={(input) => edit([set([...path, "effects", input], input)])}
          />
        </Edits>
        <ExpressionKey name="cost" label="Cost" unset="1" />
      </Fold>
      <Section title="Place">
        <Labelled label="Order" help="When two actions tie, the earlier one wins.">
          <span className="grow">
            {position + 1} of {actions.length}
          </span>
          <IconButton
            label="Move earlier"
            icon={ArrowUp}
            isDisabled={position === 0}
            onClick={() => edit([move(path, position - 1)])}
          />
          <IconButton
            label="Move later"
            icon={ArrowDown}
            isDisabled={position === actions.length - 1}
            onClick={() => edit([move(path, position + 1)])}
          />
        </Labelled>
        <LinkButton icon={Focus} onClick={() => focusOn(id)}>
          Show only what feeds {name}
        </LinkButton>
      </Section>
    </Form>
  );
}

function Duration() {
  const { value, write } = useKey("duration");
  return (
    <>
      <Labelled label="Until done" help="It lasts until the game reports that it is done, or has failed.">
        <Toggle
          label="Until done"
          value={value === UNTIL_DONE}
          onChange={(isOn) => write(isOn ? UNTIL_DONE : undefined)}
        />
      </Labelled>
      {value !== UNTIL_DONE && <ExpressionKey name="duration" label="Lasts" unset="no set time" />}
    </>
  );
}

function Score({ id, path }: FormProps) {
  const root = useDocument();
  const action = fieldsOf(useValue(path));
  const colour = useActionColour(lastOf(path));
  const considerations = stepsOf(action.consider);
  const offered = readables(root);

  function consider(sourceId: string) {
    const { [sourceId]: source, [id]: target } = state().nodes;
    if (source && target) void edit(wiring(source, target));
  }

  const loss = considerations.length
    ? "Its considerations are removed."
    : typeof action.score === "string" && `Its expression is removed: ${action.score}`;
  const switchTo = (way: string) =>
    edit(
      way === "score"
        ? [remove([...path, "consider"]), remove([...path, "combine"]), set([...path, "score"], 1)]
        : [remove([...path, "score"])],
    );

  return (
    <Section title="Score">
      <Segments
        label="How it is scored"
        value={action.score === undefined ? "consider" : "score"}
        choices={{ consider: "By considerations", score: "By an expression" }}
        onChange={(way) => afterConfirming(loss, () => switchTo(way))}
      />
      {action.score === undefined ? (
        <Edits keys={["consider"]}>
          {considerations.map((step) => (
            <div className="line" key={step}>
              <NodeLink id={pointer([...path, "consider", step])} name={String(step)} colour={colour} />
              <RemoveButton
                what={`consideration ${typeof step === "number" ? step + 1 : step}`}
                onClick={() => deleteDefinition([...path, "consider", step])}
              />
            </div>
          ))}
          {!considerations.length && (
            <Hint>
              It has no considerations, so its weight is its score. Drag a wire to it from an input to add one.
            </Hint>
          )}
          <AddChoice
            label="Add consideration"
            choices={offered.map((each) => [pointer(each.path), each.name])}
            onAdd={consider}
          />
          <AddChoice
            label="Use from the library"
            choices={namedConsiderations(root)}
            onAdd={(name) => edit(addingUse(lastOf(path), name))}
          />
          <Problems path={[...path, "consider"]} isDeep />
          {(considerations.length > 1 || !!action.combine) && <ChoiceKey name="combine" label="Combine by" />}
        </Edits>
      ) : (
        <ExpressionKey name="score" label="Score" />
      )}
      <ExpressionKey name="weight" label="Weight" unset="1" />
      <NumberKey name="priority" label="Priority" />
    </Section>
  );
}
