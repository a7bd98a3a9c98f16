import { type Id, isTable, rowsOf } from "../document/groups";
import { idOf } from "../document/members";
import type { Gesture } from "../state/previews";
import { useDocument } from "../state/store";
import { type Choice, ChoiceInput, TextInput } from "./inputs";

interface Props {
  label: string;
  group: string;
  /** A sent group's members, where they are known. Else any id can be typed. */
  members?: Id[];
  value: unknown;
  onChange: (id: Id | null, gesture?: Gesture) => void;
}

/** One member of a group or table, or none. */
export function ReferenceInput({ label, group, members, value, onChange }: Props) {
  const root = useDocument();
  const ids = isTable(root, group) ? rowsOf(root, group) : members;
  const text = String(value ?? "");
  if (!ids) {
    return (
      <TextInput
        label={label}
        value={text}
        placeholder="none"
        onChange={(typed, gesture) => onChange(idOf(typed) ?? null, gesture)}
      />
    );
  }
  const choices: Choice[] = [["", "none"], ...ids.map(String)];
  return (
    <ChoiceInput
      label={label}
      value={text}
      choices={choices}
      onChange={(chosen) => onChange(ids.find((id) => String(id) === chosen) ?? null)}
    />
  );
}
