import { ClipboardPaste, Dices, FlaskConical, Plus, Terminal } from "lucide-react";
import { memo } from "react";
import { useShallow } from "zustand/react/shallow";
import { idsOf, tablesOf } from "../document/groups";
import { freshMemberId, idOf } from "../document/members";
import { groupsOf, type Readable, sentByGame, variablesOf } from "../document/names";
import { lastOf, namesOf, own, pointer, valueAt } from "../document/paths";
import { Hint } from "../fields/Form";
import { type Choice, ChoiceInput, IconButton, LinkButton, NameInput, RemoveButton } from "../fields/inputs";
import { ValueInput } from "../fields/ValueInput";
import { keepAsScenario } from "../scenarios/keeping";
import { settled } from "../state/queue";
import { select, showDialog, useEditor, useValue } from "../state/store";
import { changeMembers, changeWhatIf, setVariable, showMembers } from "../state/whatIf";
import { asked, shownMember } from "./asked";
import { Breakable } from "./Breakable";
import { Clock } from "./Clock";
import { copyAsCurl, PasteRequest } from "./requests";
import "./whatif.css";

/** With more members than this, the others are in a list. */
const MOST_CHIPS = 16;

export const WhatIf = memo(function WhatIf() {
  const [inputs, targets, tables] = [useValue(["inputs"]), useValue(["targets"]), useValue(["tables"])];
  const root = { inputs, targets };
  const hasPast = useEditor((now) => !!now.graphView?.has_past || now.history.length > 0);
  const isOpen = useEditor((now) => now.previewedText !== null);
  const isRandom = useEditor((now) => !!now.graphView?.is_random);
  return (
    <section className="pane" aria-label="What if">
      <header>
        <h2>What if</h2>
        <span className="grow" />
        {isRandom && (
          <IconButton
            label="Draw again, with another seed"
            icon={Dices}
            onClick={() => changeWhatIf((old) => ({ ...old, seed: (old.seed ?? 0) + 1 }))}
          />
        )}
        <IconButton label="Paste a request" icon={ClipboardPaste} onClick={() => showDialog(<PasteRequest />)} />
        <IconButton label="Copy as curl" icon={Terminal} onClick={copyAsCurl} />
        <LinkButton icon={FlaskConical} onClick={keepAsScenario}>
          Keep as scenario
        </LinkButton>
      </header>
      <div className="pane-body">
        {hasPast && <Clock />}
        {isOpen && !sentByGame(root).length && <Hint>Each input gets a slider here, to try the brain with.</Hint>}
        <div className="variables">
          {variablesOf(root).map((variable) => (
            <Variable key={variable.name} variable={variable} />
          ))}
        </div>
        {groupsOf(root).map((group) => (
          <Group key={group} group={group} variables={variablesOf(root, group)} />
        ))}
        {tablesOf({ tables }).map((table) => (
          <ShownRow key={table} table={table} />
        ))}
      </div>
    </section>
  );
});

function Variable({ variable: { name, path, definition, group }, member }: { variable: Readable; member?: number }) {
  const value = useEditor((now) => valueAt(asked(now), group ? ["targets", group, member ?? 0, lastOf(path)] : path));
  const members = useEditor(
    useShallow((now) => (definition.of ? idsOf(now.document, asked(now).targets, `${definition.of}`) : undefined)),
  );
  if (value === undefined) return null;
  return (
    <div className="variable">
      <button type="button" className="plain-button" title={`Edit ${name}`} onClick={() => select(pointer(path))}>
        <span>
          <Breakable text={lastOf(path)} />
        </span>
      </button>
      <ValueInput
        label={name}
        definition={definition}
        value={value}
        hasSlider
        members={members}
        onChange={(to) => setVariable(path, to, member)}
      />
    </div>
  );
}

/** A table is not sent, but the graph shows one of its rows as it does one of a group's members. */
function ShownRow({ table }: { table: string }) {
  const rows = namesOf(useValue(["tables", table, "rows"]));
  const shown = useEditor((now) => own(now.graphView?.members, table));
  if (shown === undefined) return null;
  return (
    <div className="members">
      <div className="variable">
        <strong>{table}</strong>
        <span className="hint">on show:</span>
        <ChoiceInput
          label={`Row of ${table} on show`}
          value={rows[shown] ?? ""}
          choices={rows}
          onChange={(row) => showMembers({ [table]: rows.indexOf(row) })}
        />
      </div>
    </div>
  );
}

function Group({ group, variables }: { group: string; variables: Readable[] }) {
  const ids = useEditor(useShallow((now) => own(asked(now).targets, group)?.map((member) => String(member.id)) ?? []));
  const shown = useEditor((now) => shownMember(now, group));
  const add = () =>
    changeMembers(
      group,
      (members) => [...members, { ...members[shown ?? 0], id: freshMemberId(group, members) }],
      ids.length,
    );

  async function reidentify(id: string) {
    if (ids.includes(id)) return `Another ${group} has the id "${id}".`;
    changeMembers(
      group,
      (members) => members.map((each, index) => (index === shown ? { ...each, id: idOf(id) } : each)),
      shown,
    );
    await settled();
  }

  return (
    <fieldset className="members" aria-label={group}>
      <div className="wrap">
        <strong>{group}</strong>
        {ids.map((id, index) =>
          index === shown ? (
            <span key={id} className="chip shown-member">
              <NameInput label={`Id of this ${group}`} name={id} isProse onRename={reidentify} />
              <RemoveButton what={id} onClick={() => changeMembers(group, (members) => members.toSpliced(index, 1))} />
            </span>
          ) : (
            ids.length <= MOST_CHIPS && (
              <button
                key={id}
                type="button"
                className="chip"
                title={id}
                onClick={() => showMembers({ [group]: index })}
              >
                <span className="grow">{id}</span>
              </button>
            )
          ),
        )}
        {ids.length > MOST_CHIPS && (
          <span className="add-choice">
            <ChoiceInput
              label={`Show another ${group}`}
              value=""
              choices={[["", `of ${ids.length}`], ...ids.map((id, index): Choice => [String(index), id])]}
              onChange={(index) => showMembers({ [group]: Number(index) })}
            />
          </span>
        )}
        {!ids.length && <span className="hint">none</span>}
        <IconButton label={`Add ${group}`} icon={Plus} onClick={add} />
      </div>
      {shown !== undefined && (
        <div className="variables">
          {variables.map((variable) => (
            <Variable key={`${shown} ${variable.name}`} variable={variable} member={shown} />
          ))}
        </div>
      )}
    </fieldset>
  );
}
