import { useRef } from "react";
import { settled } from "../state/queue";
import { AddChoice } from "./inputs";

interface Props {
  label: string;
  tags: string[];
  held: string[];
  onChange: (held: string[]) => void;
}

/** With more than this, only those that are held are shown, and the rest are in a list. */
const MOST_SHOWN = 12;

export function TagsInput({ label, tags, held, onChange }: Props) {
  // One may be pressed before another's edit is in.
  const pressed = useRef<string[]>(null);
  // A mistake in the file is shown, so that it can be taken out.
  const all = [...new Set([...tags, ...held])];
  const isLong = tags.length > MOST_SHOWN;

  async function toggle(tag: string) {
    const before = pressed.current ?? held;
    const after = all.filter((each) => before.includes(each) !== (each === tag));
    pressed.current = after;
    onChange(after);
    await settled();
    if (pressed.current === after) pressed.current = null;
  }

  return (
    <fieldset className="wrap tags" aria-label={label}>
      {(isLong ? held : all).map((tag) => (
        <button key={tag} type="button" className="chip" aria-pressed={held.includes(tag)} onClick={() => toggle(tag)}>
          {tag}
        </button>
      ))}
      {isLong && <AddChoice label="Add tag" choices={tags.filter((tag) => !held.includes(tag))} onAdd={toggle} />}
    </fieldset>
  );
}
