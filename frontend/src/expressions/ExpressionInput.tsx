import { Combobox, useCombobox } from "@mantine/core";
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { readingText } from "../document/numbers";
import { type Path, pointer } from "../document/paths";
import { offsetOf } from "../document/rawText";
import type { Gesture } from "../state/previews";
import { state, useEditor } from "../state/store";
import { useTyping } from "../state/typing";
import { type Completion, completionsFor } from "./completion";
import { tokensOf } from "./highlighting";
import "./expressions.css";

interface Props {
  label: string;
  /** Where the expression is written, which its problems and its live value go by. */
  path: Path;
  value: unknown;
  placeholder?: string;
  isTruth?: boolean;
  onChange: (value: string | number | boolean | undefined, gesture: Gesture) => void;
}

const MOST_OPTIONS = 40;

/** A bare number or truth is written as one, so that it takes no quotes. */
function written(typed: string): string | number | boolean | undefined {
  const text = typed.trim();
  if (text === "true" || text === "false") return text === "true";
  const isNumber = /^-?(\d+\.?\d*|\.\d+|\d+,\d{1,2}|0,\d+)$/.test(text);
  return isNumber ? Number(text.replace(",", ".")) : text || undefined;
}

export function ExpressionInput({ label, path, value, placeholder, isTruth, onChange }: Props) {
  const id = pointer(path);
  const saved = value === undefined || value === null || typeof value === "object" ? "" : String(value);
  const typing = useTyping(saved, (text, gesture) => onChange(written(text), gesture));
  const problem = useEditor((now) => now.problems.find((each) => pointer(each.path) === id));
  // The short form of a value has its reading at the value itself.
  const reading = useEditor(({ graphView, isGraphViewCurrent }) =>
    isGraphViewCurrent ? graphView?.readings[path[0] === "values" ? pointer(path.slice(0, 2)) : id] : undefined,
  );
  const area = useRef<HTMLTextAreaElement>(null);
  const caret = useRef<number | null>(null);
  const [offer, setOffer] = useState<{ from: number; to: number; options: Completion[] } | null>(null);
  const combobox = useCombobox({ opened: offer !== null });

  useLayoutEffect(() => {
    if (caret.current !== null) area.current?.setSelectionRange(caret.current, caret.current);
    caret.current = null;
  });

  function suggest(text: string, to: number) {
    const { document, vocabulary } = state();
    const { from, options } = vocabulary
      ? completionsFor(text.slice(0, to), document, vocabulary, path, text)
      : { from: 0, options: [] };
    const isFinished = options[0]?.label === text.slice(from, to);
    setOffer(options.length && !isFinished ? { from, to, options: options.slice(0, MOST_OPTIONS) } : null);
    combobox.resetSelectedOption();
  }

  function accept(index: number) {
    const insert = offer?.options[index]?.insert;
    if (!offer || !insert) return;
    const text = typing.text.slice(0, offer.from) + insert + typing.text.slice(offer.to);
    caret.current = offer.from + insert.length;
    typing.type(text);
    if (/[ (]$/.test(insert)) suggest(text, caret.current);
    else setOffer(null);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.nativeEvent.isComposing) return;
    const chosen = combobox.getSelectedOptionIndex();
    const isMidWord = offer !== null && offer.from < offer.to;
    if (offer && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      combobox[event.key === "ArrowDown" ? "selectNextOption" : "selectPreviousOption"]();
    } else if (
      offer &&
      ((event.key === "Enter" && chosen >= 0) || (event.key === "Tab" && (isMidWord || chosen >= 0)))
    ) {
      accept(Math.max(chosen, 0));
    } else if (event.key === "Enter" || (event.key === "Escape" && offer)) {
      setOffer(null);
    } else if (event.key === " " && event.ctrlKey) {
      suggest(typing.text, event.currentTarget.selectionStart);
    } else {
      return;
    }
    event.preventDefault();
  }

  const indent = typing.text.length - typing.text.trimStart().length;
  const fault =
    typing.text.trim() === saved ? problem?.within?.map((each) => indent + offsetOf(saved, each)) : undefined;
  return (
    <Combobox
      store={combobox}
      onOptionSubmit={(index) => accept(Number(index))}
      keepMounted={false}
      size="xs"
      shadow="md"
    >
      <Combobox.DropdownTarget>
        <div className="expression control" data-invalid={problem?.severity === "error" || undefined}>
          <div className="expression-text">
            <Coloured text={typing.text} fault={fault} />
            <textarea
              ref={area}
              rows={1}
              aria-label={label}
              aria-invalid={problem?.severity === "error"}
              aria-autocomplete="list"
              placeholder={placeholder}
              spellCheck={false}
              value={typing.text}
              onChange={({ target }) => {
                const text = target.value.replace(/\n/g, " ");
                typing.type(text);
                suggest(text, target.selectionStart);
              }}
              onClick={() => (typing.text ? setOffer(null) : suggest("", 0))}
              onKeyDown={onKeyDown}
              onBlur={() => {
                setOffer(null);
                void typing.finish();
              }}
            />
          </div>
          {reading !== undefined && saved !== "" && (
            <output aria-label={`${label}, now`} aria-live="off">
              {readingText(reading, isTruth)}
            </output>
          )}
        </div>
      </Combobox.DropdownTarget>
      <Combobox.Dropdown>
        <Combobox.Options className="completions" aria-label="Completions">
          {offer?.options.map((option, index) => (
            <Combobox.Option key={index} value={String(index)}>
              <code>{option.label}</code> <small>{option.note}</small>
            </Combobox.Option>
          ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}

/** Lies under the text area, whose own letters are clear. It also gives it its height. */
function Coloured({ text, fault }: { text: string; fault?: number[] }) {
  const keywords = state().vocabulary?.keywords ?? [];
  const [from = 0, to = 0] = fault ?? [];
  const tokens = (part: string) =>
    tokensOf(part, keywords).map(({ text, kind }, index) => (
      <span key={index} className={kind}>
        {text}
      </span>
    ));
  return (
    <div aria-hidden>
      {tokens(text.slice(0, from))}
      {to > from && <mark>{text.slice(from, to) || " "}</mark>}
      {tokens(text.slice(to))}{" "}
    </div>
  );
}
