/** The subject's value at each piece. */

import type { Breakdown, GraphNode } from "../api/types";
import { type Palette, paletteOf } from "../breakdowns/palette";
import { othersAt, type Question, requestFor, subjectLabel, withWinners } from "../breakdowns/subjects";
import { useBreakdowns } from "../state/breakdowns";
import { useEditor } from "../state/store";
import type { Piece, Scene } from "./scene";

export interface Heat {
  node?: GraphNode;
  /** What the values are. */
  label: string;
  palette: Palette;
  /** Null where nothing is available, and undefined where the subject does not vary over the piece's group. */
  valueAt: (piece: Piece) => number | null | undefined;
  /** The positions of the members that the value at a piece is for, its own included. */
  membersAt: (piece: Piece) => Record<string, number>;
}

export function useHeat({ layers }: Scene, node: GraphNode | undefined, question: Question): Heat {
  const groups = layers.map(({ group }) => group).filter((group) => node?.groups.includes(group));
  const keyOf = (group: string) => `board ${group}`;
  const answerTo = useBreakdowns(
    Object.fromEntries(node ? groups.map((group) => [keyOf(group), requestFor(node, [group], question)]) : []),
  );
  const answers = new Map<string, Breakdown>();
  for (const group of groups) {
    const answer = answerTo(keyOf(group));
    // A member is always its own group's winner, which would tell nothing.
    if (answer && group !== question.winnerOf) answers.set(group, withWinners(answer, question.winnerOf));
  }
  // For a moment, the answers may be about the subject before.
  const answered = useEditor((now) => now.nodes[[...answers.values()][0]?.subject ?? ""]);
  return {
    node: answered,
    label: !answered ? "" : question.winnerOf ? `Best ${question.winnerOf}` : subjectLabel(answered),
    palette: paletteOf(answered, [...answers.values()]),
    valueAt: ({ group, index }) => answers.get(group)?.cells[index],
    membersAt({ group, index }) {
      const answer = answers.get(group);
      return { ...(answer && othersAt(answer, index)), ...(group ? { [group]: index } : {}) };
    },
  };
}
