/** An abstract brain is previewed through one of its descendants. The designer's choice of it is remembered. */

import type { Through } from "../api/types";
import { read, write } from "../browser/storage";
import { fieldsOf, type Path, startsWith } from "../document/paths";
import { storageKey } from "./brains";
import { lastRenameIn, renamedAfter } from "./files/renameLog";
import { type EditorState, state, update } from "./store";

/** A descendant, by its name at a point in the log of renames. */
interface Chosen {
  name: string;
  at: number;
}

export const isAbstract = ({ document }: EditorState): boolean => fieldsOf(document).abstract === true;

/** Undefined leaves it to the server, which takes the first. */
export function chosenDescendant(name: string): string | undefined {
  const [chosen, { workspace }] = [read<Chosen>(storageKey("descendant", name)), state()];
  return (chosen && workspace && renamedAfter(chosen.at, workspace).get(chosen.name)) || chosen?.name;
}

export function chooseDescendant(descendant: string): void {
  const { brain, workspace } = state();
  if (brain === null || !workspace) return;
  write(storageKey("descendant", brain), { name: descendant, at: lastRenameIn(workspace) } satisfies Chosen);
  update({ justChosen: descendant });
}

/** Those that are not abstract too, by name. */
export function descendantsOf(name: string, { workspace }: Pick<EditorState, "workspace">): string[] {
  const children = new Map<string, string[]>();
  for (const brain of workspace?.brains ?? []) {
    for (const parent of brain.parents) children.set(parent, [...(children.get(parent) ?? []), brain.name]);
  }
  const found = new Set([name]);
  for (const each of found) for (const child of children.get(each) ?? []) found.add(child);
  const brains = workspace?.brains.filter((each) => found.has(each.name) && each.name !== name && !each.is_abstract);
  return brains?.map((each) => each.name) ?? [];
}

/** Whether it is a part of a definition that only the descendant has. */
export const isBorrowed = (through: Through | null, path: Path): boolean =>
  !!through?.borrowed.some((each) => startsWith(path, each));

/** What the descendant overrides: this part itself, what holds it, or parts of it. */
export const overridesAt = (through: Through | null, path: Path): Path[] =>
  through?.overridden.filter((each) => startsWith(path, each) || startsWith(each, path)) ?? [];
