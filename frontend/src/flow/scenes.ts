/** The flow view shows one tree or one machine at a time: the one that holds the selection. */

import { deciderKind, machineOf } from "../document/deciders";
import { isNamedPart } from "../document/namedParts";
import { type Fields, fieldsOf, kindOf, lastOf, ownerOf, type Path, valueAt } from "../document/paths";

export interface Scene {
  /** Of the machine, or of the tree's root. The layers' tree has ["layers"]. */
  path: Path;
  isMachine: boolean;
  title: string;
}

function sceneAt(root: Fields | null, path: Path): Scene {
  const decider = valueAt(root, path);
  if (isNamedPart(path)) return { path, isMachine: deciderKind(decider) === "machine", title: lastOf(path) };
  if (path.length !== 1 || path[0] === "decide") {
    if (deciderKind(decider) === "machine") return { path, isMachine: true, title: `${fieldsOf(decider).machine}` };
  }
  return {
    path,
    isMachine: false,
    title: path.length > 1 ? lastOf(path.slice(0, -1)) : root?.layers ? "Layers" : "Decision",
  };
}

/** The scene of a place, after each that it lies inside. */
export function scenesTo(root: Fields | null, selected: Path): Scene[] {
  const kind = kindOf(selected);
  const inner: Path[] = [];
  const first = kind === "state" || kind === "transition" ? machineOf(selected) : kind === "decision" ? selected : [];
  for (let path: Path | undefined = first; path && path.length > 1; path = ownerOf(path)) {
    const isRoot = path.at(-1) === "do" && path.at(-3) === "states";
    const decider = kindOf(path) === "decision" ? valueAt(root, path) : undefined;
    if (decider !== undefined && (deciderKind(decider) === "machine" || (isRoot && typeof decider !== "string")))
      inner.unshift(path);
  }
  const part = selected.slice(0, 2);
  if (part[0] === "deciders" && valueAt(root, part) !== undefined) inner.unshift(part);
  return [root?.layers ? ["layers"] : ["decide"], ...inner].map((path) => sceneAt(root, path));
}
