/** Target groups and tables, which expressions and actions treat alike. */

import { type Fields, namesOf, own, valueAt } from "./paths";

export type Id = string | number;

export const tablesOf = (root: unknown): string[] => namesOf(valueAt(root, ["tables"]));
export const isTable = (root: unknown, name: string): boolean => tablesOf(root).includes(name);
export const groupsAndTablesOf = (root: unknown): string[] => [
  ...namesOf(valueAt(root, ["targets"])),
  ...tablesOf(root),
];
export const rowsOf = (root: unknown, table: string): string[] => namesOf(valueAt(root, ["tables", table, "rows"]));

/** What an action's `for` names, which is one group or a list of them. */
export const groupsIn = (written: unknown): string[] => [written ?? []].flat().map(String);
export const writtenGroups = (groups: string[]): unknown => (groups.length > 1 ? groups : groups[0]);
export const groupsOfAction = (root: unknown, action: string): string[] =>
  groupsIn(valueAt(root, ["actions", action, "for"]));

/** A table's rows, or the members that `targets` sends. */
export function idsOf(root: unknown, targets: Record<string, Fields[]> | undefined, group: string): Id[] {
  if (isTable(root, group)) return rowsOf(root, group);
  return own(targets, group)?.map((member, position) => (member.id ?? position) as Id) ?? [];
}

export interface Aimed {
  target?: Id | null;
  targets?: Record<string, Id>;
}

/** The members of a choice or an option, in the order of its action's groups. */
export const targetIds = ({ target, targets }: Aimed): Id[] =>
  targets ? Object.values(targets) : target === null || target === undefined ? [] : [target];
export const targetText = (aimed: Aimed): string => targetIds(aimed).join(" · ");

export const choiceText = (choice: ({ action: string | null } & Aimed) | undefined): string =>
  `${choice?.action ?? "nothing"} ${targetText(choice ?? {})}`.trim();
