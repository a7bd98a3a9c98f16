/** Named considerations and deciders in a document, and the places that use them. */

import { actionsOf } from "./names";
import {
  type Fields,
  fieldsOf,
  isFields,
  kindOf,
  namesOf,
  type Path,
  pointer,
  stepsOf,
  valueAt,
  without,
} from "./paths";

export const isNamedPart = (path: Path): boolean =>
  path.length === 2 && (path[0] === "considerations" || path[0] === "deciders");

export const isConsideration = (path: Path): boolean =>
  kindOf(path) === "consideration" || kindOf(path) === "named_consideration";

export const isDecider = (path: Path): boolean => kindOf(path) === "decision" || kindOf(path) === "named_decider";

export const namedConsiderations = (root: unknown): string[] => namesOf(valueAt(root, ["considerations"]));
export const namedDeciders = (root: unknown): string[] => namesOf(valueAt(root, ["deciders"]));

/** What a decider can name: these share one namespace. */
export const choosables = (root: unknown): string[] => [...actionsOf(root), ...namedDeciders(root)];

/** A bare name stands for `{use: name}`. */
export const longConsideration = (written: unknown): Fields =>
  typeof written === "string" ? { use: written } : fieldsOf(written);

export const shortConsideration = (fields: Fields): unknown =>
  Object.keys(fields).join() === "use" ? fields.use : fields;

/** The named decider that a written one stands for, if it does. */
export const deciderUsed = (root: unknown, written: unknown): string | undefined =>
  typeof written === "string" && namedDeciders(root).includes(written) ? written : undefined;

/** The part that the consideration or decider at `path` uses. */
export function partUsedAt(root: unknown, path: Path): Path | undefined {
  const written = valueAt(root, path);
  const [section, name] = isConsideration(path)
    ? ["considerations", longConsideration(written).use]
    : ["deciders", written];
  return typeof name === "string" && valueAt(root, [section, name]) !== undefined ? [section, name] : undefined;
}

/** A place, the part that it uses, the part that this uses, and so on. A draft may have a cycle. */
export function usedFrom(root: unknown, path: Path): Path[] {
  const chain = new Map<string, Path>();
  for (let at: Path | undefined = path; at && !chain.has(pointer(at)); at = partUsedAt(root, at))
    chain.set(pointer(at), at);
  return [...chain.values()];
}

/** A consideration with all that it takes from the one that it uses. */
export function wholeConsideration(root: unknown, path: Path): Fields {
  const layers = usedFrom(root, path).map((each) => Object.entries(longConsideration(valueAt(root, each))));
  const entries = layers.toReversed().flatMap((layer) => layer.filter(([, value]) => value !== null));
  return without(Object.fromEntries(entries), "use");
}

export const overridesOf = (written: unknown): string[] =>
  Object.keys(without(longConsideration(written), "use", "description"));

/** Those in the value at `path`, itself included. */
function partsWithin(value: unknown, path: Path): Path[] {
  const steps = isFields(value) || Array.isArray(value) ? stepsOf(value) : [];
  const inner = steps.flatMap((step) => partsWithin(valueAt(value, [step]), [...path, step]));
  return value !== undefined && (isConsideration(path) || isDecider(path)) ? [path, ...inner] : inner;
}

/** The other places, outside the library's own entries, at which just the same is written. */
export function twinsOf(root: Fields, path: Path): Path[] {
  const text = (at: Path) => JSON.stringify(withoutWeight(valueAt(root, at)));
  const sections = isConsideration(path) ? ["actions"] : ["decide", "layers", "deciders"];
  return sections
    .flatMap((section) => partsWithin(root[section], [section]))
    .filter((each) => !isNamedPart(each) && pointer(each) !== pointer(path) && text(each) === text(path));
}

/** A weight is a consideration's place among its action's others, and so no part of what is shared. */
export const withoutWeight = (part: unknown): unknown => (isFields(part) ? without(part, "weight") : part);

/** Whether putting a use of `part` at `path` would make that part use itself. */
export function wouldUseItself(root: Fields, part: Path, path: Path): boolean {
  const reached = new Map([[pointer(part), part]]);
  for (const each of reached.values())
    for (const inner of partsWithin(valueAt(root, each), each)) {
      const used = partUsedAt(root, inner);
      if (used) reached.set(pointer(used), used);
    }
  return reached.has(pointer(path.slice(0, 2)));
}
