import { useEffect, useEffectEvent, useState } from "react";
import type { GraphNode } from "../api/types";
import { type BrainRef, brainRef } from "../state/brains";
import { state, useEditor } from "../state/store";
import type { Question } from "./subjects";

// Each brain's, for each view, while the page is open.
const remembered = new WeakMap<BrainRef, Record<string, Question>>();

/** What a view is asked to show. Selecting one of its `subjects` makes that the subject. */
export function useQuestion<Own extends Question>(view: string, subjects: GraphNode[]): [Own, (to: Own) => void] {
  const brain = brainRef(state().brain ?? "");
  const [question, setQuestion] = useState((remembered.get(brain)?.[view] ?? { pins: {} }) as Own);
  const selected = useEditor((now) => subjects.find(({ id }) => id === now.selected)?.id);

  function ask(to: Own) {
    remembered.set(brain, { ...remembered.get(brain), [view]: to });
    setQuestion(to);
  }

  const follow = useEffectEvent((subject: string) => {
    if (subject !== question.subject) ask({ ...question, subject, winnerOf: undefined });
  });
  useEffect(() => void (selected && follow(selected)), [selected]);
  return [question, ask];
}
