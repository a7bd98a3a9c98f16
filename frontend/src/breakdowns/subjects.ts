/** What a grid or a board can be coloured by, and how the groups that it does not show are reduced. */

import type { Breakdown, BreakdownRequest, GraphNode } from "../api/types";
import type { Id } from "../document/groups";
import { own } from "../document/paths";
import { decidedIds } from "../state/whatIf";

export interface Question {
  /** A node's id. */
  subject?: string;
  /** For an action: in place of the score, which member of this group gives it. */
  winnerOf?: string;
  /** The one member to take of a group, by id. */
  pins: Record<string, Id>;
  takesLowest?: boolean;
}

export const hasHeat = ({ type, groups }: GraphNode): boolean =>
  groups.length > 0 && type !== "vector" && type !== "tags";

export function subjectLabel({ kind, name, path }: GraphNode): string {
  return kind === "action" ? `Score of ${name}` : kind === "consideration" ? `${path[1]}: ${name}` : name;
}

export function requestFor(node: GraphNode, over: string[], { pins, takesLowest }: Question): BreakdownRequest {
  const positions = Object.entries(pins).map(([group, id]) => [group, decidedIds(group).indexOf(id)] as const);
  return {
    subject: node.id,
    over,
    pins: Object.fromEntries(positions.filter(([, position]) => position >= 0)),
    takes_lowest: node.kind !== "action" && !!takesLowest,
  };
}

/** The positions of the members of the subject's other groups, at one cell. */
export const othersAt = ({ members }: Breakdown, cell: number): Record<string, number> =>
  Object.fromEntries(Object.entries(members).map(([group, positions]) => [group, positions[cell] ?? 0]));

export const membersText = (positions: Record<string, number>): string =>
  Object.entries(positions)
    .map(([group, position]) => decidedIds(group)[position])
    .join(" · ");

/** With each available cell's member of `group` in place of its score. */
export function withWinners(breakdown: Breakdown, group: string | undefined): Breakdown {
  const winners = own(breakdown.members, group ?? "");
  if (!group || !winners) return breakdown;
  const cells = breakdown.cells.map((cell, index) => (cell === null ? null : (winners[index] ?? null)));
  return { ...breakdown, cells, categories: decidedIds(group).map(String) };
}
