/** Finds a path again after its document has changed, since a path names a list's item by position. */

import { type Move, movedDocument, movedPath, type Rename } from "./moves";
import { fieldsOf, kindOf, type Path, type Step, valueAt } from "./paths";

/** For a change that no move explains, such as typing. An item is found only where it stood, or by its exact value. */
function positionAfter(before: unknown[], after: unknown[], index: number): number | undefined {
  const [old, fresh] = [before, after].map((items) => items.map((item) => JSON.stringify(item))) as [
    string[],
    string[],
  ];
  if (old.length !== fresh.length) {
    const isOnly = (texts: string[]) => texts.filter((text) => text === old[index]).length === 1;
    return isOnly(old) && isOnly(fresh) ? fresh.indexOf(`${old[index]}`) : undefined;
  }
  // Numbers are told apart by position alone, as the ends of a range are.
  if (old[index] === fresh[index] || typeof before[index] === "number") return index;
  const moved = fresh.findIndex((text, at) => text === old[index] && text !== old[at]);
  const isDisplaced = old.some((text, at) => text === fresh[index] && text !== fresh[at]);
  return moved >= 0 ? moved : isDisplaced ? undefined : index;
}

/** The rename that typing has made in a mapping: one key differs, with the same position and the same value. */
export function retypedKey(before: unknown, after: unknown, holder: Path): Omit<Rename, "id"> | undefined {
  const [was, is] = [fieldsOf(valueAt(before, holder)), fieldsOf(valueAt(after, holder))];
  const [oldKeys, keys] = [Object.keys(was), Object.keys(is)];
  const [changed, ...others] = oldKeys.flatMap((old, at) => (old === keys[at] ? [] : { old, to: `${keys[at]}` }));
  if (!changed || others.length || oldKeys.length !== keys.length) return undefined;
  if (JSON.stringify(was[changed.old]) !== JSON.stringify(is[changed.to])) return undefined;
  return { paths: [[...holder, changed.old]], ...changed };
}

const isNamed = (path: Path) => path.length > 1 && ![undefined, "decision"].includes(kindOf(path));

/** Undefined if the item or the node that it leads through is gone. What was never there stays as it is. */
export function pathAfter(before: unknown, moves: Move[], after: unknown, start: Path): Path | undefined {
  let [old, fresh, path] = [before, after, start];
  for (const move of moves) {
    const moved = movedDocument(old, move);
    const next = moved === old ? path : movedPath(path, move);
    if (!next) return undefined;
    [old, path] = [moved, next];
  }
  const found: Path = [];
  for (const [depth, step] of path.entries()) {
    if (old === fresh || valueAt(old, [step]) === undefined) return [...found, ...path.slice(depth)];
    let moved: Step | undefined = step;
    if (Array.isArray(old)) moved = Array.isArray(fresh) ? positionAfter(old, fresh, Number(step)) : undefined;
    else if (valueAt(fresh, [step]) === undefined && isNamed(path.slice(0, depth + 1))) moved = undefined;
    if (moved === undefined) return undefined;
    found.push(moved);
    [old, fresh] = [valueAt(old, [step]), valueAt(fresh, [moved])];
  }
  return found;
}
