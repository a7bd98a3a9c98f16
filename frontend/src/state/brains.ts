/**
 * A brain can be renamed at any time, here or elsewhere, so nothing holds on to its name. Memory holds a `BrainRef`,
 * and the browser's storage is reached through `storageKey`. Both follow a rename with no help from their users.
 */

import type { Workspace } from "../api/types";
import { keysUnder, read, write } from "../browser/storage";
import { lastRenameIn, type NewNames, renamedAfter } from "./files/renameLog";
import { type EditorState, state } from "./store";

/** One object for each brain, which can be a map's key. `name` is always what the brain is called now. */
export interface BrainRef {
  readonly name: string;
}

const refs = new Map<string, { name: string }>();

export function brainRef(name: string): BrainRef {
  const ref = refs.get(name) ?? { name };
  refs.set(name, ref);
  return ref;
}

/** A later brain of this name is another brain. */
export const forgetRef = (name: string): void => void refs.delete(name);

const PREFIXES = {
  nodePositions: (name, folder) => `${folder}:places:${name}:`,
  statePositions: (name) => `states ${name} `,
  savedMoves: (name, folder) => `${folder}:moves:${name}:`,
  descendant: (name, folder) => `${folder}:descendant:${name}:`,
  board: (name, folder) => `${folder}:board:${name}:`,
  tuning: (name, folder) => `${folder}:tuning:${name}:`,
} satisfies Record<string, (name: string, folder?: string) => string>;

export const storageKey = (kind: keyof typeof PREFIXES, name: string, rest = ""): string =>
  PREFIXES[kind](name, state().workspace?.id) + rest;

/** The tabs share the storage, so the first to see a rename moves it for all. */
function renameStored(workspace: Workspace): void {
  const seenKey = `${workspace.id}:places seen`;
  const entries = [...renamedAfter(read<number>(seenKey) ?? 0, workspace)].flatMap(([old, name]) =>
    Object.values(PREFIXES).flatMap((prefix) => {
      const [from, to] = [prefix(old, workspace.id), prefix(name, workspace.id)];
      return keysUnder(from).map((key) => ({ key, to: to + key.slice(from.length), value: read(key) }));
    }),
  );
  for (const { key } of entries) write(key, undefined);
  for (const { to, value } of entries) write(to, value);
  write(seenKey, lastRenameIn(workspace));
}

export function renameBrains(names: NewNames, workspace: Workspace): void {
  const renamed = [...names].map(([old, name]) => Object.assign(brainRef(old), { name }));
  for (const old of names.keys()) refs.delete(old);
  for (const ref of renamed) refs.set(ref.name, ref);
  renameStored(workspace);
}

/** Whether another brain was opened, rather than the open one renamed. */
export const isSwitch = (now: EditorState, before: EditorState): boolean =>
  now.brain !== before.brain && now.renamesSeen === before.renamesSeen;
