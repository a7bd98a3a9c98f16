/**
 * Unsaved drafts, kept in the browser. Its tabs share one draft of each brain: each writes its changes here at once,
 * and takes in the others'. A tab never writes over a change that it has not seen, but beside it.
 */

import type { Workspace } from "../../api/types";
import { keysUnder, read, write } from "../../browser/storage";
import { combinedCells } from "../../document/cellMerging";
import { freshName } from "../../document/names";
import { own } from "../../document/paths";
import { draftLabel, isBrain, isSheet } from "../../document/worlds";
import { type BrainRef, brainRef } from "../brains";
import { changeDraft, cleanDraft, draftOf, needsSaving, putDraft, setTexts } from "../drafts";
import { warnOfPage } from "../notices";
import { type Draft, state, useEditor } from "../store";
import { draftRenamesAfter, withoutFile } from "./movedDrafts";
import { lastRenameIn } from "./renameLog";

type Content = Pick<Draft, "text" | "moves" | "base" | "tiedTo" | "staysTied">;

interface Kept extends Content {
  key: string;
  name: string;
  /** The point in the log of renames at which it had that name. */
  seen: number;
  /** When it was last edited. The fraction is random, so that no two changes have the same. */
  at: number;
}

/** By brain, the kept version that this tab's draft is. */
let known = new Map<BrainRef, Pick<Kept, "key" | "at">>();
let isTakingIn = false;
let isAllKept = true;

const prefixOf = (workspace: Workspace | null) => `${workspace?.id}:draft:`;
const contentOf = ({ text, moves, base, tiedTo, staysTied }: Content): Content => ({
  text,
  moves,
  base,
  tiedTo,
  staysTied,
});
const asDraft = (kept: Kept): Draft => ({ ...contentOf(kept), undo: [], redo: [] });

/** Newest first. */
function allKept(workspace = state().workspace): Kept[] {
  const all = keysUnder(prefixOf(workspace)).flatMap((key) => {
    const kept = read<Kept>(key);
    return kept
      ? [
          {
            ...kept,
            key,
            seen: kept.seen ?? 0,
            moves: kept.moves ?? [],
            base: { ...kept.base, moves: kept.base.moves ?? [] },
          },
        ]
      : [];
  });
  return all.sort((a, b) => b.at - a.at);
}

function store({ key, ...kept }: Kept): void {
  const isKept = write(key, kept);
  if (!isKept && isAllKept) warnOfPage("The browser will not store this draft, so save it before you close the page.");
  isAllKept = isKept;
}

function keep(name: string): void {
  const [draft, last] = [draftOf(name), known.get(brainRef(name))];
  const ownKey = last && read<Kept>(last.key)?.at === last.at ? last.key : undefined;
  known.delete(brainRef(name));
  if (draft && needsSaving(name)) {
    const key = ownKey ?? prefixOf(state().workspace) + Math.random().toString(36).slice(2);
    const at = Date.now() + Math.random();
    known.set(brainRef(name), { key, at });
    store({ ...contentOf(draft), key, name, seen: state().renamesSeen, at });
  } else if (ownKey) write(ownKey, undefined);
}

const isAlike = (old?: Draft, draft?: Draft) =>
  old?.text === draft?.text &&
  old?.base.source === draft?.base.source &&
  old?.staysTied === draft?.staysTied &&
  old?.tiedTo.join("/") === draft?.tiedTo.join("/");

useEditor.subscribe((now, before) => {
  if (now.drafts === before.drafts || isTakingIn || now.renamesSeen !== before.renamesSeen) return;
  for (const name of Object.keys({ ...before.drafts, ...now.drafts })) {
    const [old, draft] = [own(before.drafts, name), own(now.drafts, name)];
    const hasChanged = old ? !isAlike(old, draft) : needsSaving(name);
    const standsForOthers = draft?.staysTied || draft?.tiedTo.some(isSheet);
    if (hasChanged || (standsForOthers && known.has(brainRef(name)) !== needsSaving(name))) keep(name);
  }
});

/** The latest point in the log of renames that any tab has written at. */
export const newestKept = (): number => Math.max(0, ...allKept().map(({ seen }) => seen));

/** Gives kept drafts the names that their brains have now. One that is past `newest` may know more than `workspace`. */
export async function renameKept(workspace: Workspace, newest: number): Promise<void> {
  const latest = lastRenameIn(workspace);
  for (const seen of new Set(allKept(workspace).map((kept) => kept.seen))) {
    if (seen === latest || seen > Math.max(latest, newest)) continue;
    const group = () => allKept(workspace).filter((kept) => kept.seen === seen);
    const { moved } = await draftRenamesAfter(seen, workspace, () => group().map((kept) => [kept.name, asDraft(kept)]));
    for (const kept of group()) {
      const [name, draft] = moved(kept.name, asDraft(kept)) ?? [];
      if (name && draft) store({ ...kept, ...contentOf(draft), name, seen: latest });
      else write(kept.key, undefined);
    }
  }
}

/** Whether only the server can tell what another tab did: it has followed a rename, or saved or discarded a draft. */
export function isKeptUnclear(): boolean {
  const all = allKept();
  const keys = new Set(all.map(({ key }) => key));
  return all.some(({ seen }) => seen !== state().renamesSeen) || [...known.values()].some(({ key }) => !keys.has(key));
}

/** A CSV has no other name to take, so two tabs' changes of it become one draft. */
function withCellsOf(older: Kept, newer: Kept): Kept {
  const text = combinedCells(newer.text, older.base.source, older.text);
  if (text === undefined)
    warnOfPage(`Two tabs changed the same cells of ${draftLabel(newer.name)}. The later is kept.`);
  const tiedTo = [...new Set([...newer.tiedTo, ...older.tiedTo])];
  const both = { ...newer, text: text ?? newer.text, tiedTo, at: Date.now() + Math.random() };
  write(older.key, undefined);
  store(both);
  return both;
}

/** Of two different drafts of one brain, the older becomes a draft under another name. */
function oneForEachBrain(all: Kept[]): Map<string, Kept> {
  const byName = new Map<string, Kept>();
  for (const kept of all) {
    const newer = byName.get(kept.name);
    if (!newer) byName.set(kept.name, kept);
    else if (newer.text === kept.text || kept.text === kept.base.source) write(kept.key, undefined);
    else if (isSheet(kept.name)) byName.set(kept.name, withCellsOf(kept, newer));
    else {
      const taken = [...all, ...(state().workspace?.brains ?? [])].map(({ name }) => name);
      const name = freshName(kept.name, [...taken, ...byName.keys()]);
      const copy = { ...kept, ...contentOf(withoutFile(kept.text)), name };
      store(copy);
      byName.set(name, copy);
      warnOfPage(
        `Two tabs had different drafts of ${draftLabel(kept.name)}. The older is now the unsaved brain ${name}.`,
      );
    }
  }
  return byName;
}

/** Takes in what other tabs, and earlier pages, have done. Here it is a step that can be undone. */
export function takeInKept(): void {
  const all = allKept();
  if (all.some(({ seen }) => seen !== state().renamesSeen)) return;
  const kept = oneForEachBrain(all);
  const changes = new Map<string, Content>();
  for (const name of new Set([...[...known.keys()].map(({ name }) => name), ...kept.keys()])) {
    const [now, draft] = [kept.get(name), draftOf(name)];
    const content = now ?? (draft && cleanDraft(draft.base));
    if (content && now?.at !== known.get(brainRef(name))?.at) changes.set(name, contentOf(content));
  }
  known = new Map([...kept].map(([name, { key, at }]) => [brainRef(name), { key, at }]));
  isTakingIn = true;
  for (const first of changes.keys()) {
    const tied = new Map([[first, changes.get(first) as Content]]);
    for (const [name, { tiedTo }] of tied) {
      changes.delete(name);
      for (const other of [...tiedTo, ...(draftOf(name)?.tiedTo ?? [])]) {
        if (changes.has(other)) tied.set(other, changes.get(other) as Content);
      }
    }
    takeIn([...tied]);
  }
  isTakingIn = false;
}

/** Drafts that are tied make one step. An undo history that is of another version of the file ends here. */
function takeIn(tied: [string, Content][]): void {
  if (tied.some(([name]) => draftOf(name))) {
    for (const [name, { base }] of tied) if (!draftOf(name)) putDraft(name, cleanDraft(base));
  }
  const continues = ([name, { text, base }]: [string, Content]) =>
    draftOf(name)?.base.source === base.source || draftOf(name)?.text === text;
  if (tied.every(continues)) {
    const names = tied.map(([name]) => name);
    const origin = names.find((name) => name === state().brain) ?? names.find((name) => isBrain(name)) ?? `${names[0]}`;
    setTexts(origin, Object.fromEntries(tied));
    for (const [name, content] of tied) {
      const base = draftOf(name)?.base;
      changeDraft(
        name,
        base?.source === content.base.source
          ? { ...content, base: { ...base, moves: content.base.moves } }
          : { ...content, onDisk: undefined },
      );
    }
  } else for (const [name, content] of tied) putDraft(name, { ...content, undo: [], redo: [] });
}

window.addEventListener("storage", ({ key }) => {
  // The site's data was cleared, which discards nothing that is open.
  if (key === null) for (const { name } of [...known.keys()]) keep(name);
});

window.addEventListener("beforeunload", (event) => {
  if (!isAllKept && known.size) event.preventDefault();
});
