import { Checkbox, Popover } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { namesOf } from "../document/paths";
import { ChoiceInput } from "../fields/inputs";
import { complain } from "../state/notices";
import { type Column, cellText, parseCell } from "./columns";

interface Props {
  label: string;
  column: Column;
  cell: unknown;
  /** What the CSV has there, if that could not be read. */
  unread?: string;
  /** The id of the list of a reference's rows. */
  list?: string;
  onChange: (cell: unknown) => Promise<void>;
}

/** An empty cell shows its column's default faintly. */
export function CellInput(props: Props) {
  const { label, column, cell, unread, onChange } = props;
  const fallback = column.declaration.default;
  if (column.kind === "enum" && unread === undefined) {
    return (
      <ChoiceInput
        label={label}
        value={cellText(column, cell)}
        choices={[["", fallback === undefined ? "" : `(${fallback})`], ...(column.choices ?? [])]}
        onChange={(choice) => onChange(choice || undefined)}
      />
    );
  }
  if (column.kind === "bool" && unread === undefined && typeof (cell ?? false) === "boolean") {
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={!!(cell ?? fallback)}
        onChange={(event) => onChange(event.target.checked)}
        onKeyDown={({ key }) => (key === "Delete" || key === "Backspace") && onChange(undefined)}
      />
    );
  }
  return (
    <div className="cell-line">
      <TypedCell {...props} />
      {column.kind === "tags" && <TagTicks {...props} />}
    </div>
  );
}

/** As in a spreadsheet, a click selects its text, and what is typed counts once the cell is left. */
function TypedCell({ label, column, cell, unread, list, onChange }: Props) {
  const saved = unread ?? cellText(column, cell);
  const [typed, setTyped] = useState<string>();
  const pending = useRef<string>(undefined);

  async function finish() {
    const text = pending.current;
    if (text === undefined) return;
    pending.current = undefined;
    try {
      await onChange(parseCell(column, text));
    } catch (error) {
      complain(`"${text}" ${(error as Error).message}.`);
    }
    setTyped(pending.current);
  }

  function type(text: string | undefined) {
    pending.current = text;
    setTyped(text);
  }

  // A row that scrolls out of view loses the focus without an event.
  const onGone = useEffectEvent(finish);
  useEffect(() => () => void onGone(), []);

  return (
    <input
      className="control"
      aria-label={label}
      spellCheck={false}
      autoComplete="off"
      list={list}
      placeholder={cellText(column, column.declaration.default)}
      value={typed ?? saved}
      onChange={(event) => type(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={finish}
      onKeyDown={({ key }) => key === "Escape" && type(undefined)}
    />
  );
}

function TagTicks({ label, column, cell, onChange }: Props) {
  // One may be ticked before the last one's edit is in.
  const [ticked, setTicked] = useState<string[]>();
  const held = ticked ?? namesOf(cell ?? column.declaration.default);
  function tick(tag: string, isTicked: boolean) {
    const tags = (column.choices ?? []).filter((each) => (each === tag ? isTicked : held.includes(each)));
    setTicked(tags);
    void onChange(tags.length || column.declaration.default ? tags : undefined).then(() =>
      setTicked((now) => (now === tags ? undefined : now)),
    );
  }
  return (
    <Popover position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <button type="button" className="icon-button on-hover" aria-label={`Choose ${label}`}>
          <ChevronDown size={13} />
        </button>
      </Popover.Target>
      <Popover.Dropdown className="tag-ticks edits">
        {column.choices?.map((tag) => (
          <Checkbox
            key={tag}
            size="xs"
            label={tag}
            checked={held.includes(tag)}
            onChange={(event) => tick(tag, event.target.checked)}
          />
        ))}
      </Popover.Dropdown>
    </Popover>
  );
}
