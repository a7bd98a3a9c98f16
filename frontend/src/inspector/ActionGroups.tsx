import { ArrowUp } from "lucide-react";
import { groupsAndTablesOf, groupsIn, groupsOfAction, writtenGroups } from "../document/groups";
import { lastOf, type Path, remove, set, valueAt } from "../document/paths";
import { listed } from "../document/wording";
import { Hint, Row, useKey } from "../fields/Form";
import { AddChoice, type Choice, ChoiceInput, IconButton, RemoveButton } from "../fields/inputs";
import { edit } from "../state/previews";
import { useDocument } from "../state/store";

const each = (group: string): Choice => [group, `Each ${group}`];

/** An action's `for`: the groups and tables that it combines, in the order of nested loops. */
export function ActionGroups({ path }: { path: Path }) {
  const all = groupsAndTablesOf(useDocument());
  const groups = groupsIn(useKey("for").value);
  const unused = all.filter((group) => !groups.includes(group));
  if (!all.length && !groups.length) return null;

  const change = (to: (old: string[]) => string[]) =>
    edit((root) => {
      const next = to(groupsOfAction(root, lastOf(path))).filter(Boolean);
      const per = valueAt(root, [...path, "cooldown_per"]);
      return [
        next.length ? set([...path, "for"], writtenGroups(next)) : remove([...path, "for"]),
        ...(per === undefined || next.includes(`${per}`) ? [] : [remove([...path, "cooldown_per"])]),
      ];
    });

  return (
    <Row name="for" label={groups.length > 1 ? "Targets" : "Target"}>
      <div className="edits points">
        {(groups.length ? groups : [""]).map((group, index) => (
          <div className="line" key={index}>
            <ChoiceInput
              label={index ? `Target ${index + 1}` : "Target"}
              value={group}
              choices={[
                ...(groups.length > 1 ? [] : [["", "None"] as Choice]),
                ...all.filter((other) => other === group || unused.includes(other)).map(each),
              ]}
              onChange={(to) => change((old) => old.toSpliced(index, 1, to))}
            />
            {groups.length > 1 && (
              <>
                <IconButton
                  label={`Move ${group} earlier`}
                  icon={ArrowUp}
                  isDisabled={index === 0}
                  onClick={() => change((old) => old.toSpliced(index, 1).toSpliced(index - 1, 0, group))}
                />
                <RemoveButton what={`target ${group}`} onClick={() => change((old) => old.toSpliced(index, 1))} />
              </>
            )}
          </div>
        ))}
        {groups.length > 0 && (
          <AddChoice label="Combine with" choices={unused.map(each)} onAdd={(to) => change((old) => [...old, to])} />
        )}
        {groups.length > 1 && <Hint>It is scored for every combination of {listed(groups)}.</Hint>}
      </div>
    </Row>
  );
}
