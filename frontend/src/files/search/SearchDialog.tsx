import { Checkbox, Loader, Modal, TextInput } from "@mantine/core";
import { Brain, Globe, Search, Sheet } from "lucide-react";
import { type KeyboardEvent, useMemo } from "react";
import { create } from "zustand";
import { answer, api } from "../../api/client";
import type { FileHits, Hit, SearchReply } from "../../api/types";
import { counted } from "../../document/numbers";
import { isInRow, kindOf, ownerOf, pointer } from "../../document/paths";
import { draftLabel } from "../../document/worlds";
import { Segments } from "../../fields/inputs";
import { openBrain } from "../../state/files/opening";
import { settled } from "../../state/queue";
import { closeDialog, select, showDialog, state, update, useEditor } from "../../state/store";
import { LongList, rowAfter } from "../LongList";
import { folderOf } from "../tree/entries";
import { UnsavedMark } from "../tree/RowContent";
import { useUnsavedTexts } from "../unsaved";
import { useLatestAnswer } from "../useLatestAnswer";
import { showWorld } from "./WorldText";
import "./search.css";

const SHOWN = { all: "All", definitions: "Definitions", uses: "Uses" };
const ROLES = { definition: "defines", override: "overrides", removal: "removes", use: "used in", text: "in its text" };

/** It outlasts the dialog, so that the results can be gone through one by one. */
const useSearch = create(() => ({ query: "", isWhole: false, shown: "all", cursor: 0 }));

export function searchAll(query?: string, isWhole = false): void {
  if (query !== undefined) useSearch.setState({ query, isWhole, shown: "all", cursor: 0 });
  showDialog(<SearchDialog />);
}

/** The node that holds it, or else its line in the YAML. */
async function openHit({ name, is_world, sheet }: FileHits, { role, path, line, column }: Hit): Promise<void> {
  if (is_world) return showWorld(name, line);
  closeDialog();
  const holder = role === "removal" ? undefined : kindOf(path) ? path : ownerOf(path);
  const selected = holder ? pointer(holder) : null;
  openBrain(name, selected);
  select(selected);
  const { view } = state();
  const isOnlyText = role === "text" || role === "removal";
  const hasText = !sheet && (view === "yaml" || view === "split");
  if (isOnlyText && !hasText) update({ view: "split" });
  else if (holder && !hasText && holder[0] !== "scenarios")
    update({ view: holder[0] === "decide" || holder[0] === "deciders" || holder[2] === "decide" ? "flow" : "graph" });
  await settled();
  if (holder && isInRow(path) && state().brain === name) update({ cellToShow: path });
  if ((isOnlyText || hasText) && state().brain === name) update({ caret: { line, column } });
}

interface Line {
  file: FileHits;
  /** Without one, the line is its file's heading. */
  hit?: Hit;
  count: number;
}

function linesOf(reply: SearchReply | null | undefined, shown: string): Line[] {
  const isShown = ({ role }: Hit) => shown === "all" || (role === "use" || role === "text") === (shown === "uses");
  return (reply?.files ?? []).flatMap((file) => {
    const hits = file.hits.filter(isShown);
    return hits.length ? [undefined, ...hits].map((hit) => ({ file, hit, count: hits.length })) : [];
  });
}

function summaryOf({ files, file_count, hit_count, unread }: SearchReply): string {
  const listed = files.reduce((total, { hits }) => total + hits.length, 0);
  return [
    hit_count
      ? `${counted(hit_count, "place")} in ${counted(file_count, "file")}.`
      : "No brain or world has that name.",
    listed < hit_count && `The first ${listed.toLocaleString("en")} are listed.`,
    unread.length > 0 && `${counted(unread.length, "file")} could not be read: ${unread.slice(0, 3).join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function SearchDialog() {
  const { query, isWhole, shown, cursor } = useSearch();
  const drafts = useUnsavedTexts();
  const workspace = useEditor((now) => now.workspace);
  // The workspace stands for the files.
  const question = useMemo(
    () => ({ workspace, body: { query: query.trim(), is_whole: isWhole, drafts } }),
    [query, isWhole, drafts, workspace],
  );
  const { body, failure, isBehind } = useLatestAnswer(question, async ({ body }) =>
    body.query ? answer(api.POST("/v1/editor/search", { body })) : null,
  );
  const lines = useMemo(() => linesOf(body, shown), [body, shown]);
  const stops = useMemo(() => [...lines.keys()].filter((index) => lines[index]?.hit), [lines]);
  const at = stops[Math.min(cursor, stops.length - 1)] ?? -1;

  function open(index: number): void {
    const [line, stop] = [lines[index], stops.findIndex((each) => each >= index)];
    const hit = lines[stops[stop] ?? -1]?.hit;
    useSearch.setState({ cursor: stop });
    if (line && hit) void openHit(line.file, hit);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = rowAfter(event.key, Math.min(cursor, stops.length - 1), stops.length);
    if (next !== undefined) useSearch.setState({ cursor: next });
    else if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    else if (!isBehind && at >= 0) open(at);
    event.preventDefault();
  }

  return (
    <Modal
      opened
      size={920}
      onClose={closeDialog}
      title="Search all brains"
      closeButtonProps={{ "aria-label": "Close" }}
    >
      <div className="search">
        <div className="search-controls">
          <TextInput
            data-autofocus
            role="combobox"
            aria-expanded
            aria-controls="search-results"
            aria-activedescendant={at < 0 ? undefined : `search-line-${at}`}
            aria-label="Name"
            placeholder="An input, action, value, state, brain…"
            spellCheck={false}
            maxLength={200}
            leftSection={isBehind && query ? <Loader size={14} /> : <Search size={14} />}
            value={query}
            onFocus={(event) => event.target.select()}
            onChange={(event) => useSearch.setState({ query: event.target.value, cursor: 0 })}
            onKeyDown={onKeyDown}
          />
          <Checkbox
            size="xs"
            label="Whole name"
            checked={isWhole}
            onChange={(event) => useSearch.setState({ isWhole: event.target.checked, cursor: 0 })}
          />
          <Segments
            label="Show"
            value={shown}
            choices={SHOWN}
            onChange={(to) => useSearch.setState({ shown: to, cursor: 0 })}
          />
        </div>
        <LongList
          id="search-results"
          className="search-results"
          role="listbox"
          aria-label="Results"
          aria-busy={isBehind}
          count={lines.length}
          rowHeight={28}
          current={cursor ? at : Math.min(at, 0)}
        >
          {(index, style) => {
            const { file, hit, count } = lines[index] as Line;
            const Icon = file.is_world ? Globe : file.sheet ? Sheet : Brain;
            return (
              // biome-ignore lint/a11y/useFocusableInteractive: the field keeps the focus, and names the active line.
              // biome-ignore lint/a11y/useKeyWithClickEvents: the field takes the keys.
              <div
                key={index}
                id={`search-line-${index}`}
                role="option"
                aria-selected={index === at}
                className={hit ? "search-hit" : "search-file"}
                style={style}
                onClick={() => open(index)}
              >
                {hit ? (
                  <>
                    <span className="search-role" data-role={hit.role}>
                      {ROLES[hit.role]}
                    </span>
                    <span className="search-place" title={hit.label}>
                      {hit.label}
                    </span>
                    <code className="grow code">
                      {hit.excerpt[0]}
                      <mark>{hit.excerpt[1]}</mark>
                      {hit.excerpt[2]}
                    </code>
                    <small>line {hit.line}</small>
                  </>
                ) : (
                  <>
                    <Icon size={14} />
                    <b>{file.sheet ? draftLabel(file.sheet) : file.name}</b>
                    {!file.is_world && Object.hasOwn(drafts, file.sheet ?? file.name) && <UnsavedMark />}
                    <small className="grow">{file.is_world ? file.file : folderOf(file.file)}</small>
                    <small>{count}</small>
                  </>
                )}
              </div>
            );
          }}
        </LongList>
        <p className={failure ? "problem" : "hint"} role="status">
          {failure ??
            (body
              ? summaryOf(body)
              : "Unsaved drafts, tables and worlds are searched too. Notes and comments are not.")}
        </p>
      </div>
    </Modal>
  );
}
