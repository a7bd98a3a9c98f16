/** The what-if holds what the designer has set. The server fills in the rest. */

import { retypedKey } from "../document/following";
import { type Aimed, groupsOfAction, type Id, idsOf, targetIds } from "../document/groups";
import { isRename, type Move, movesBetween, type Rename } from "../document/moves";
import { groupsOf } from "../document/names";
import { type Fields, fieldsOf, own, type Path, valueAt, without } from "../document/paths";
import type { BrainRef } from "./brains";
import { type EditorState, type Shown, state, update, type WhatIf } from "./store";

export type WhatIfState = Pick<Shown, "whatIf" | "history" | "members" | "loadedStep" | "moves">;

export const whatIfState = ({ whatIf, history, members, loadedStep, moves }: WhatIfState = state()): WhatIfState => ({
  whatIf,
  history,
  members,
  loadedStep,
  moves,
});

/** As each was when another brain was opened. */
export const leftWhatIfs = new WeakMap<BrainRef, WhatIfState>();

/** Puts the designer's own request in the what-if. The live debugger gives way to it. */
export const setWhatIf = (whatIf: WhatIf, more: Partial<Shown>): void =>
  update({ whatIf, loadedStep: null, whatIfChanges: state().whatIfChanges + 1, ...more });

/** The request that the graph view shows, with every value in it. */
export const decided = ({ graphView }: EditorState = state()): WhatIf => graphView?.request ?? {};

/** Of a table's rows, or of a group's members in the request that the graph view shows. */
export const decidedIds = (group: string, now: EditorState = state()): Id[] =>
  idsOf(now.document, decided(now).targets, group);

/** Puts these members on show, by their positions. */
export const showMembers = (positions: Record<string, number>): void =>
  update({ members: { ...state().members, ...positions } });

/** The position of each member of an option or a choice, by group. */
export function positionsOf(
  option: { action: string | null } & Aimed,
  now: EditorState = state(),
): Record<string, number> {
  const ids = targetIds(option);
  const positions = groupsOfAction(now.document, option.action ?? "").map(
    (group, index) => [group, decidedIds(group, now).indexOf(ids[index] as Id)] as const,
  );
  return Object.fromEntries(positions.filter(([, position]) => position >= 0));
}

/** A game's request as a what-if. A group that it leaves out is empty, where a what-if's would be made up. */
export function asSent(request: Fields): WhatIf {
  const nobody = Object.fromEntries(groupsOf(state().document).map((group) => [group, []]));
  return { ...request, targets: { ...nobody, ...(fieldsOf(request.targets) as WhatIf["targets"]) } };
}

export function changeWhatIf(change: (whatIf: WhatIf) => WhatIf, more: Partial<Shown> = {}): void {
  const { whatIf, document } = state();
  setWhatIf(change(whatIf ?? (document?.scenarios ? decided() : {})), more);
}

export function changeMembers(group: string, change: (members: Fields[]) => Fields[], shown?: number): void {
  const members = { ...state().members, [group]: shown as number };
  if (shown === undefined) delete members[group];
  changeWhatIf(
    (whatIf) => {
      const before = own(whatIf.targets, group) ?? own(decided().targets, group) ?? [];
      return { ...whatIf, targets: { ...whatIf.targets, [group]: change(before) } };
    },
    { members },
  );
}

/** For a group's variable it sets one member's, by default the one shown, which then stays shown. */
export function setVariable([section, name, variable]: Path, value: unknown, member?: number): void {
  if (section === "inputs") {
    changeWhatIf((whatIf) => ({ ...whatIf, inputs: { ...whatIf.inputs, [`${name}`]: value } }));
    return;
  }
  const position = member ?? own(state().graphView?.members, `${name}`) ?? 0;
  const changed = (each: Fields, index: number) => (index === position ? { ...each, [`${variable}`]: value } : each);
  changeMembers(`${name}`, (members) => members.map(changed), position);
}

const withKey = <Value>(row: Record<string, Value>, old: string, to: string): Record<string, Value> =>
  Object.hasOwn(row, old) ? { ...(without(row, old) as typeof row), [to]: row[old] as Value } : row;

function withRowRenamed(request: WhatIf, table: string, old: string, to: string): WhatIf {
  const inRow = (holder: Path) => (row: Fields) => {
    const refers = (name: string) => valueAt(state().document, [...holder, name, "of"]) === table;
    return Object.fromEntries(Object.entries(row).map(([name, id]) => [name, id === old && refers(name) ? to : id]));
  };
  const { inputs, targets, events } = request;
  const groups = Object.entries(targets ?? {}).map(([group, members]) => [
    group,
    members.map(inRow(["targets", group])),
  ]);
  return {
    ...request,
    ...(inputs && { inputs: inRow(["inputs"])(inputs) }),
    ...(targets && { targets: Object.fromEntries(groups) }),
    ...(events && { events: events.map((event) => inRow(["events", `${event.type}`, "fields"])(event)) }),
  };
}

/** `path` is that of a variable, one of its values or tags, a group, a row, an event or an action. Others change nothing. */
function renamedRequest(request: WhatIf, path: Path, old: string, to: string): WhatIf {
  const [section, owner = ""] = path.map(String);
  const depth = { inputs: 2, events: 4 }[`${section}`] ?? 3;
  const variable = String(path[depth - 1]);
  function inRow(row: Fields): Fields {
    if (path.length <= depth) return withKey(row, old, to);
    if (path[depth] === "tags" && Array.isArray(row[variable]))
      return { ...row, [variable]: row[variable].map((tag) => (tag === old ? to : tag)) };
    return path[depth] === "values" && row[variable] === old ? { ...row, [variable]: to } : row;
  }
  const inEventOrReport = (key: string) => (each: Fields) =>
    each[key] !== owner ? each : path.length === 2 ? { ...each, [key]: to } : inRow(each);

  if (section === "tables")
    return path[2] === "rows" && path.length === 4 ? withRowRenamed(request, owner, old, to) : request;
  const { inputs, targets = {}, events, ended } = request;
  const members = own(targets, owner);
  if (section === "inputs" && inputs) return { ...request, inputs: inRow(inputs) };
  if (section === "events" && events) return { ...request, events: events.map(inEventOrReport("type")) };
  if (section === "actions" && path.length === 2 && ended)
    return { ...request, ended: ended.map(inEventOrReport("action")) };
  if (section !== "targets" || !members) return request;
  return {
    ...request,
    targets: path.length > 2 ? { ...targets, [owner]: members.map(inRow) } : withKey(targets, old, to),
  };
}

function withRenames(earlier: WhatIfState, renames: Omit<Rename, "id">[], moves: Move[]): WhatIfState {
  let { whatIf, history, members } = earlier;
  for (const { paths, old, to } of renames) {
    for (const path of paths) {
      whatIf &&= renamedRequest(whatIf, path, old, to);
      history = history.map((request) => renamedRequest(request, path, old, to));
      if ((path[0] === "targets" || path[0] === "tables") && path.length === 2) members = withKey(members, old, to);
    }
  }
  return { whatIf, history, members, loadedStep: earlier.loadedStep, moves };
}

/** The what-if, in the names of the version of its brain that these moves led to. */
export const whatIfAsOf = (earlier: WhatIfState, moves: Move[]): WhatIfState =>
  withRenames(earlier, movesBetween(earlier.moves, moves).filter(isRename), moves);

/** The same for the next document to be shown, where a name may also have been retyped in the YAML. */
export function whatIfFor(shown: WhatIfState & Pick<Shown, "document">, next: Fields, moves: Move[]): WhatIfState {
  if (movesBetween(shown.moves, moves).length) return whatIfAsOf(shown, moves);
  const holders = [["inputs"], ["targets"], ...groupsOf(next).map((group) => ["targets", group])];
  const retyped = holders.flatMap((holder) => retypedKey(shown.document, next, holder) ?? []);
  return withRenames(shown, retyped, moves);
}

/** Shows only what feeds a node and, for an action with targets, its best one. */
export function focusOn(id: string): void {
  const { nodes, members, graphView } = state();
  const best = nodes[id]?.best?.members ?? {};
  const isElsewhere = Object.entries(best).some(([group, position]) => position !== own(graphView?.members, group));
  update({ focus: id, visitors: [], members: isElsewhere ? { ...members, ...best } : members });
}
