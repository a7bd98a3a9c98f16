/** What a scenario, or one of its steps, sends. */

import { type Id, idsOf } from "../document/groups";
import { freshMemberId, idOf } from "../document/members";
import { actionsOf, groupsOf, isRequired, variablesOf } from "../document/names";
import {
  append,
  type Fields,
  fieldsOf,
  lastOf,
  listOf,
  namesOf,
  type Path,
  remove,
  removeEntry,
  set,
  valueAt,
  without,
} from "../document/paths";
import { Edits, Fold, Labelled, Row, useKey } from "../fields/Form";
import { AddChoice, ChoiceInput, RemoveButton, TextInput } from "../fields/inputs";
import { NumberKey } from "../fields/keys";
import { startingValue, ValueInput } from "../fields/ValueInput";
import { edit } from "../state/previews";
import { useDocument } from "../state/store";
import { decided } from "../state/whatIf";
import { EventFields, newEvent } from "./EventFields";

export function GivenFields({ path }: { path: Path }) {
  const root = useDocument();
  return (
    <>
      <Edits keys={["inputs"]}>
        <Values root={root} path={[...path, "inputs"]} />
      </Edits>
      <Edits keys={["targets"]}>
        <Members root={root} path={[...path, "targets"]} />
      </Edits>
    </>
  );
}

export function RequestFields({ path, hasEvents }: { path: Path; hasEvents: boolean }) {
  const root = useDocument();
  return (
    <>
      <GivenFields path={path} />
      <Fold title="Agent, time and events" keys={["id", "time", "seed", "events", "ended", "state"]}>
        <AgentId />
        <NumberKey name="time" label="Time" unset={0} />
        <NumberKey name="seed" label="Seed" unset={0} />
        <StartingState />
        {hasEvents && <Happenings root={root} path={path} />}
      </Fold>
    </>
  );
}

function AgentId() {
  const { value, write } = useKey("id");
  return (
    <Row name="id" label="Agent's id">
      <TextInput
        label="Agent's id"
        value={String(value ?? "")}
        onChange={(text, gesture) => write(idOf(text), gesture)}
      />
    </Row>
  );
}

/** Only a game can make one, so it is shown and not edited. */
function StartingState() {
  const { value, write } = useKey("state");
  const lines = Object.entries(without(fieldsOf(value), "version", "brain")).map(
    ([key, each]) => `${key} = ${JSON.stringify(each)}`,
  );
  return (
    value !== undefined && (
      <Row name="state" label="Its state">
        <span className="grow hint" title={lines.join("\n")}>
          as it was recorded
        </span>
        <RemoveButton what="the recorded state" onClick={() => write(undefined)} />
      </Row>
    )
  );
}

/** The members that a group has at a place in a scenario, where its last step that writes the group decides. */
function sentIds(root: Fields | null, place: Path, group: string): Id[] | undefined {
  const scenario = fieldsOf(valueAt(root, place.slice(0, 2)));
  const steps = place[2] === "steps" ? listOf(scenario.steps).slice(0, Number(place[3]) + 1) : [];
  const members = [scenario, ...steps].map((step) => valueAt(step, ["targets", group])).findLast(Array.isArray);
  return members && idsOf(root, { [group]: members.map(fieldsOf) }, group);
}

function Values({ root, path, group }: { root: Fields | null; path: Path; group?: string }) {
  const written = fieldsOf(valueAt(root, path));
  const declared = new Map(variablesOf(root, group).map((each) => [lastOf(each.path), each.definition]));
  const names = Object.keys(written).filter((name) => !group || name !== "id");
  const sent = (group: string) => sentIds(root, path, group);
  const add = (name: string) =>
    edit([set([...path, name], declared.get(name)?.default ?? startingValue(declared.get(name) ?? {}))]);
  return (
    <>
      {names.map((name) => (
        <Labelled key={name} label={name}>
          <ValueInput
            label={name}
            definition={declared.get(name) ?? {}}
            value={written[name]}
            members={sent(`${declared.get(name)?.of}`)}
            onChange={(value, gesture) => edit([set([...path, name], value)], gesture)}
          />
          <RemoveButton
            what={name}
            onClick={() => edit((root) => [group ? remove([...path, name]) : removeEntry(root, [...path, name])])}
          />
        </Labelled>
      ))}
      <AddChoice
        label={group ? "Set a variable" : "Set an input"}
        choices={[...declared.keys()].filter((name) => !names.includes(name))}
        onAdd={add}
      />
    </>
  );
}

function Members({ root, path }: { root: Fields | null; path: Path }) {
  const membersOf = (group: string) => listOf(valueAt(root, [...path, group])).map(fieldsOf);

  function add(group: string) {
    const needed = variablesOf(root, group).filter(({ definition }) => isRequired(definition));
    const values = Object.fromEntries(needed.map((each) => [lastOf(each.path), startingValue(each.definition)]));
    void edit((root) => [append(root, [...path, group], { id: freshMemberId(group, membersOf(group)), ...values })]);
  }

  return (
    <>
      {namesOf(valueAt(root, path)).flatMap((group) =>
        membersOf(group).map((member, index) => {
          const place = [...path, group, index];
          return (
            <div className="card" key={`${group} ${index}`}>
              <Labelled label={group}>
                <TextInput
                  label={`Id of ${group} ${index + 1}`}
                  value={String(member.id ?? "")}
                  placeholder={String(index)}
                  onChange={(text, gesture) =>
                    edit([text ? set([...place, "id"], idOf(text)) : remove([...place, "id"])], gesture)
                  }
                />
                <RemoveButton what={`${group} ${index + 1}`} onClick={() => edit([remove(place)])} />
              </Labelled>
              <Values root={root} path={place} group={group} />
            </div>
          );
        }),
      )}
      <AddChoice label="Add a target" choices={groupsOf(root)} onAdd={add} />
    </>
  );
}

function Happenings({ root, path }: { root: Fields | null; path: Path }) {
  const entries = (key: string) =>
    listOf(valueAt(root, [...path, key])).map((entry, index): [Fields, Path] => [
      fieldsOf(entry),
      [...path, key, index],
    ]);
  const removal = (what: string, place: Path) => (
    <RemoveButton what={what} onClick={() => edit((root) => [removeEntry(root, place)])} />
  );
  return (
    <>
      <Edits keys={["events"]}>
        {entries("events").map(([event, place], index) => (
          <div key={index} className="card">
            <div className="line">
              <strong className="grow">{String(event.type)}</strong>
              {removal(`event ${index + 1}`, place)}
            </div>
            <EventFields
              event={event}
              onChange={(key, value, gesture) =>
                edit([value === undefined ? remove([...place, key]) : set([...place, key], value)], gesture)
              }
            />
          </div>
        ))}
        <AddChoice
          label="Add event"
          choices={namesOf(root?.events)}
          onAdd={(type) => edit((root) => [append(root, [...path, "events"], newEvent(type, decided().id))])}
        />
      </Edits>
      <Edits keys={["ended"]}>
        {entries("ended").map(([report, place], index) => (
          <Labelled key={index} label={`${report.action} has`}>
            <ChoiceInput
              label={`How ${report.action} ended`}
              value={String(report.status)}
              choices={[["done", "finished"], "failed"]}
              onChange={(status) => edit([set([...place, "status"], status)])}
            />
            {removal(`the end of ${report.action}`, place)}
          </Labelled>
        ))}
        <AddChoice
          label="Report an action ended"
          choices={actionsOf(root)}
          onAdd={(action) => edit((root) => [append(root, [...path, "ended"], { action, status: "done" })])}
        />
      </Edits>
    </>
  );
}
