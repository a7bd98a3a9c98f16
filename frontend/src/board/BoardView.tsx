/** The what-if from above: the agent and the members at their positions, under a heat map of any score or value. */

import { useElementSize } from "@mantine/hooks";
import { memo, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { GraphNode } from "../api/types";
import { OptionDetail } from "../breakdowns/OptionDetail";
import { RestChoices, SubjectChoice } from "../breakdowns/QuestionChoices";
import { hasHeat } from "../breakdowns/subjects";
import { useQuestion } from "../breakdowns/useQuestion";
import { own } from "../document/paths";
import { update, useDocument, useEditor } from "../state/store";
import { asked, isAnswered } from "../whatif/asked";
import { BoardLegend } from "./BoardLegend";
import { MemberTools, ViewTools } from "./BoardTools";
import { movedTo, type Point } from "./geometry";
import { useHeat } from "./heat";
import { Surface } from "./Surface";
import { isSamePiece, type PieceKey, pieceOf, placeableGroups, type Scene, sceneOf } from "./scene";
import { type Settings, useSettings } from "./settings";
import { useCamera } from "./useCamera";
import type { Board } from "./useGestures";
import "./board.css";

type Moving = PieceKey & { at: Point };

export const BoardView = memo(function BoardView() {
  const brain = useEditor((now) => now.brain);
  const hasPositions = placeableGroups(useDocument()).length > 0;
  if (hasPositions) return <BrainBoard key={brain} />;
  return (
    <section className="breakdown-view" aria-label="Board">
      <p className="hint breakdown-message">
        A board shows the what-if from above. It needs a target group whose members have a vector, such as a position.
      </p>
    </section>
  );
});

function withMoving(scene: Scene, moving: Moving | null): Scene {
  if (!moving) return scene;
  const layers = scene.layers.map((layer) => ({
    ...layer,
    pieces: layer.pieces.map((piece) =>
      isSamePiece(piece, moving)
        ? { ...piece, at: moving.at, vector: movedTo(piece.vector, moving.at, scene.plane) }
        : piece,
    ),
  }));
  return { ...scene, layers };
}

/** With none asked for, it is the action that is chosen, or else the first that there is. */
function subjectOf(subjects: GraphNode[], asked: string | undefined, chosen: string | null | undefined) {
  const actions = subjects.filter(({ kind }) => kind === "action");
  const values = subjects.filter(({ kind }) => kind !== "input");
  return (
    subjects.find(({ id }) => id === asked) ??
    actions.find(({ name }) => name === chosen) ??
    actions[0] ??
    values[0] ??
    subjects[0]
  );
}

function useScene(settings: Settings): Scene {
  const root = useDocument();
  const request = useEditor((now) => now.graphView?.request);
  const unanswered = useEditor((now) => (isAnswered(now) ? null : now.whatIf));
  return useMemo(
    () => sceneOf(root, unanswered || !request ? asked() : request, settings),
    [root, request, unanswered, settings],
  );
}

function BrainBoard() {
  const graphView = useEditor((now) => now.graphView);
  const isStale = useEditor((now) => !now.isGraphViewCurrent);
  const [settings, changeSettings] = useSettings();
  const [selected, setSelected] = useState<PieceKey | null>(null);
  const [moving, setMoving] = useState<Moving | null>(null);
  const settled = useScene(settings);
  const scene = useMemo(() => withMoving(settled, moving), [settled, moving]);
  const { ref, width, height } = useElementSize();
  const points = settled.layers.flatMap(({ pieces }) => pieces.map(({ at }) => at));
  const camera = useCamera(points, scene.lattice.spacing, [width, height]);

  const groups = scene.layers.map(({ group }) => group);
  const subjects =
    graphView?.nodes.filter((node) => hasHeat(node) && node.groups.some((group) => groups.includes(group))) ?? [];
  const [question, ask] = useQuestion("board", subjects);
  const node = subjectOf(subjects, question.subject, graphView?.decision.action);
  const heat = useHeat(scene, node, node?.id === question.subject ? question : { ...question, winnerOf: undefined });

  // Another scenario is another place, with other members.
  const loadedStep = useEditor((now) => now.loadedStep?.title);
  const startAfresh = useEffectEvent(() => {
    camera.fit();
    setSelected(null);
  });
  useEffect(() => void (loadedStep !== undefined && startAfresh()), [loadedStep]);

  const board: Board = {
    scene,
    camera,
    settings,
    selected,
    onSelect: (key) => setSelected((old) => (isSamePiece(old, key) ? old : key)),
    onMoving: setMoving,
    onPick(piece) {
      setSelected(piece);
      update({ members: piece ? heat.membersAt(piece) : {} });
    },
  };

  // The groups that are laid out as cells. A subject that has none of them is shown on the first of its units.
  const mapped = scene.layers.filter(({ group }) => node?.groups.includes(group));
  const shown = (mapped.find(({ areTiles }) => areTiles) ?? mapped[0])?.group ?? "";
  const choices = node && { question, node, shown: [shown], onChange: ask };
  const option = own(graphView?.action_options, `${heat.node?.path[0] === "actions" && heat.node.path[1]}`)?.shown;
  return (
    <section className="breakdown-view" aria-label="Board" data-stale={isStale || undefined}>
      <div className="breakdown-choices">
        {choices && (
          <SubjectChoice
            subjects={subjects}
            unset={subjects.some(({ kind }) => kind === "action") ? "The chosen action" : undefined}
            {...choices}
          />
        )}
        {choices && <RestChoices {...choices} />}
        <span className="grow" />
        <MemberTools board={board} onSettings={changeSettings} />
      </div>
      <div ref={ref} className="board">
        {width > 0 && <Surface board={board} heat={heat} />}
        {option && selected?.group && pieceOf(scene, selected) && (
          <div
            className="board-option"
            aria-live="polite"
            data-left={camera.toScreen(pieceOf(scene, selected)?.at ?? [0, 0])[0] > width / 2 || undefined}
          >
            <OptionDetail option={option} />
          </div>
        )}
      </div>
      <div className="board-footer">
        <BoardLegend scene={scene} heat={heat} looks={settings.looks} />
        <ViewTools board={board} onSettings={changeSettings} />
      </div>
    </section>
  );
}
