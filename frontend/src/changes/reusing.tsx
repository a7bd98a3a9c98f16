/** Makes a named part of a consideration or a decider, uses one, and writes a use out again. */

import { Checkbox } from "@mantine/core";
import { useState } from "react";
import { afterConfirming, NameDialog } from "../dialogs/Dialog";
import { deciderKind, summaryOf } from "../document/deciders";
import {
  isConsideration,
  isDecider,
  isNamedPart,
  longConsideration,
  partUsedAt,
  shortConsideration,
  twinsOf,
  wholeConsideration,
  withoutWeight,
  wouldUseItself,
} from "../document/namedParts";
import { freshName, isName, shortName } from "../document/names";
import { counted } from "../document/numbers";
import {
  type Fields,
  fieldsOf,
  isFields,
  kindOf,
  lastOf,
  type Path,
  pointer,
  set,
  valueAt,
  without,
} from "../document/paths";
import { Hint } from "../fields/Form";
import { complain } from "../state/notices";
import { type Change, edit } from "../state/previews";
import { showDialog, state } from "../state/store";
import { addingConsideration, takenNames } from "./adding";
import { checkedName } from "./naming";
import { aiming } from "./wiring";

/** The decider that a node of the graph or the flow stands for, or else the node itself. */
export function partAt(path: Path): Path {
  if (kindOf(path) === "layer") return [...path, "decide"];
  return kindOf(path) === "state" ? [...path, "do"] : path;
}

/** A decision that is not written is the default one. */
const writtenAt = (root: unknown, path: Path): unknown =>
  valueAt(root, path) ?? (path.at(-1) === "decide" ? { utility: "all" } : undefined);

export const canExtract = (root: unknown, path: Path): boolean =>
  (isConsideration(path) || isDecider(path)) && !isNamedPart(path) && isFields(writtenAt(root, path));

const holderFor = (path: Path): Path => [isConsideration(path) ? "considerations" : "deciders"];

function suggestedName(root: Fields, path: Path): string {
  const written = writtenAt(root, path);
  const { input, machine, use } = fieldsOf(written);
  const candidates = isConsideration(path)
    ? [path.at(-1), use, shortName(`${input}`), "reason"]
    : [machine, path.at(-1) === "do" && path.at(-2), deciderKind(written) === "plan" && "errand", "tactic"];
  return `${candidates.find((each) => typeof each === "string" && isName(each))}`;
}

const extracting =
  (path: Path, name: string, withTwins: boolean): Change =>
  (root) => {
    const part = [...holderFor(path), name];
    const uses = [path, ...(withTwins ? twinsOf(root, path) : [])].map((place) => {
      const { weight } = fieldsOf(valueAt(root, place));
      return set(place, weight === undefined ? name : { use: name, weight });
    });
    return { edits: [set(part, withoutWeight(writtenAt(root, path))), ...uses], selected: pointer(part) };
  };

function ExtractDialog({ root, path }: { root: Fields; path: Path }) {
  const [withTwins, setWithTwins] = useState(true);
  const [holder, twins] = [holderFor(path), twinsOf(root, path)];
  const noun = isConsideration(path) ? "consideration" : "decider";
  return (
    <NameDialog
      title={`Extract a named ${noun}`}
      action="Extract"
      suggestion={freshName(suggestedName(root, path), takenNames(root, holder))}
      onSubmit={(typed) => void edit(extracting(path, checkedName(typed, holder), withTwins))}
    >
      <Hint>It moves to the library and is used from there, so the brain decides as before.</Hint>
      {twins.length > 0 && (
        <Checkbox
          label={`Also use it in the ${counted(twins.length, "other place")} where the same is written`}
          checked={withTwins}
          onChange={(event) => setWithTwins(event.target.checked)}
        />
      )}
    </NameDialog>
  );
}

export function extract(node: Path): void {
  const [root, path] = [state().document ?? {}, partAt(node)];
  if (canExtract(root, path)) showDialog(<ExtractDialog root={root} path={path} />);
  else if (isNamedPart(path) || partUsedAt(root, path)) complain("That is in the library already.");
  else complain("Only a consideration, or a decider that is more than one action, can go in the library.");
}

/** The named part stays, for its other uses. */
export const inlining =
  (path: Path): Change =>
  (root) => {
    const part = partUsedAt(root, path);
    if (!part) return [];
    return [set(path, isConsideration(path) ? wholeConsideration(root, path) : valueAt(root, part))];
  };

export const resetting =
  (path: Path, key: string): Change =>
  (root) => [set(path, shortConsideration(without(longConsideration(valueAt(root, path)), key)))];

/** It keeps what was an override, but not the keys of one that was written out, which would hide all that it takes. */
export const usingInstead =
  (path: Path, name: string): Change =>
  (root) => {
    const old = longConsideration(valueAt(root, path));
    const kept = old.use ? without(old, "use") : old.weight === undefined ? {} : { weight: old.weight };
    return [set(path, shortConsideration({ use: name, ...kept }))];
  };

export const addingUse =
  (action: string, name: string): Change =>
  (root) => {
    const { input } = wholeConsideration(root, ["considerations", name]);
    const read = state().graphView?.nodes.find((node) => node.groups.length && node.name === input && node.type);
    const [added, selected] = addingConsideration(root, action, name, name);
    return { edits: [...(read ? aiming(root, read.groups, ["actions", action]) : []), added], selected };
  };

/** Where a node of the graph or the flow would take a use of `part`, if it can. */
export function placeForUse(root: Fields, part: Path, node: Path): Path | undefined {
  if (part[0] === "considerations") return node[0] === "actions" ? node.slice(0, 2) : undefined;
  const path = partAt(node);
  return isDecider(path) && !wouldUseItself(root, part, path) ? path : undefined;
}

export function putUse(part: Path, place: Path): void {
  const [name, old] = [lastOf(part), valueAt(state().document, place)];
  if (part[0] === "considerations") void edit(addingUse(lastOf(place), name));
  else
    afterConfirming(isFields(old) && `What it holds now is removed: ${summaryOf(old)}.`, () =>
      edit(() => ({ edits: [set(place, name)], selected: pointer(place) })),
    );
}
