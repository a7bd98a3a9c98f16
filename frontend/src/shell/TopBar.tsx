import { Button, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import {
  ChartBar,
  GitCommitHorizontal,
  History,
  Keyboard,
  Moon,
  PanelBottom,
  PanelLeft,
  PanelRight,
  Radio,
  Redo2,
  Save,
  Sun,
  Undo2,
} from "lucide-react";
import { useEffect } from "react";
import { ReportDialog } from "../analysis/ReportDialog";
import { placeableGroups } from "../board/scene";
import { isInGrid } from "../breakdowns/GridView";
import { without } from "../document/paths";
import { IconButton, Segments } from "../fields/inputs";
import { startCommit } from "../files/CommitDialog";
import { HistoryDialog } from "../files/HistoryDialog";
import { save } from "../files/saving";
import { toggleLive } from "../live/watching";
import { brainRef } from "../state/brains";
import { needsSaving } from "../state/drafts";
import { nextToRedo, useWaitingEdits, waitingEdits } from "../state/editing/waitingEdits";
import { isAbstract } from "../state/families";
import { useLive } from "../state/live";
import { openDraft, showDialog, update, useEditor, type View } from "../state/store";
import { TuneButton } from "../tuning/TuneButton";
import type { PanelName } from "./panels";
import { showShortcuts, step } from "./shortcuts";

const VIEW_LABELS: Record<View, string> = {
  graph: "Graph",
  flow: "Flow",
  map: "Map",
  yaml: "YAML",
  split: "Split",
  play: "Play",
  board: "Board",
  grid: "Grid",
};
const PANELS = [
  ["lists", "Brains and scenarios", PanelLeft],
  ["whatIf", "What-if panel", PanelBottom],
  ["inspector", "Inspector panel", PanelRight],
] as const;

export function TopBar({ hidden, onToggle }: { hidden: PanelName[]; onToggle: (panel: PanelName) => void }) {
  const brain = useEditor((now) => now.brain);
  const view = useEditor((now) => now.view);
  const hasBoard = useEditor((now) => placeableGroups(now.document).length > 0);
  const hasGrid = useEditor((now) => !!now.graphView?.nodes.some(isInGrid));
  const idleViews = [hasBoard ? [] : "board", hasGrid ? [] : "grid"].flat().filter((each) => each !== view);
  const isOffline = useEditor((now) => now.isOffline);
  const hasWaitingEdits = useWaitingEdits(
    (edits) => isOffline && waitingEdits(brainRef(brain ?? ""), edits).length > 0,
  );
  const isChanged = useEditor((now) => needsSaving(now.brain, now)) || hasWaitingEdits;
  const canUndo = useEditor((now) => !!openDraft(now)?.undo.length) || hasWaitingEdits;
  const undone = useWaitingEdits((edits) => edits.undone);
  const canRedo = useEditor(
    (now) => !!openDraft(now)?.redo.length || !!nextToRedo(brainRef(brain ?? ""), openDraft(now), undone),
  );
  const isReadOnly = useEditor((now) => !!now.workspace?.is_read_only);
  const changes = useEditor((now) => now.repository?.changes ?? 0);
  const isLive = useLive((now) => now.isOpen);
  const isUnserved = useEditor(isAbstract);
  const isDark = useComputedColorScheme() === "dark";
  const { setColorScheme } = useMantineColorScheme();
  useEffect(() => {
    document.title = brain === null ? "Impel" : `${isChanged ? "● " : ""}${brain} · Impel`;
  }, [brain, isChanged]);

  return (
    <header className="top-bar">
      <div className="line">
        <img src="favicon.svg" alt="" width={22} height={22} />
        <strong>Impel</strong>
        <div className="open-brain">
          <h1 title={brain ?? undefined}>{brain}</h1>
          <span className="hint" role="status" aria-label="Draft">
            {brain !== null && (isChanged ? "Unsaved" : "Saved")}
            {isReadOnly && " · read-only server"}
          </span>
        </div>
      </div>
      <Segments
        label="View"
        value={view}
        choices={without(VIEW_LABELS, ...idleViews) as typeof VIEW_LABELS}
        onChange={(to) => update({ view: to as View })}
      />
      <div className="line">
        <Button
          size="compact-sm"
          variant={isLive ? "filled" : "default"}
          color="red.8"
          leftSection={<Radio size={14} />}
          aria-pressed={isLive}
          title={isUnserved ? "An abstract brain is not served. Watch a descendant" : "Watch the running game think"}
          disabled={brain === null || (isUnserved && !isLive)}
          onClick={toggleLive}
        >
          Live
        </Button>
        <TuneButton />
        {PANELS.map(([name, label, icon]) => (
          <IconButton
            key={name}
            label={label}
            icon={icon}
            isPressed={!hidden.includes(name)}
            onClick={() => onToggle(name)}
          />
        ))}
        <IconButton
          label={isDark ? "Light theme" : "Dark theme"}
          icon={isDark ? Sun : Moon}
          onClick={() => setColorScheme(isDark ? "light" : "dark")}
        />
        <IconButton label="Keyboard shortcuts" hint="?" icon={Keyboard} onClick={showShortcuts} />
        <hr />
        <IconButton label="Undo" hint="Ctrl+Z" icon={Undo2} isDisabled={!canUndo} onClick={() => step("undo")} />
        <IconButton label="Redo" hint="Ctrl+Y" icon={Redo2} isDisabled={!canRedo} onClick={() => step("redo")} />
        <IconButton
          label="Behaviour report"
          icon={ChartBar}
          isDisabled={brain === null}
          onClick={() => brain !== null && showDialog(<ReportDialog name={brain} />)}
        />
        <IconButton
          label="History"
          icon={History}
          isDisabled={brain === null}
          onClick={() => brain !== null && showDialog(<HistoryDialog name={brain} />)}
        />
        <Button
          size="compact-sm"
          variant={isChanged ? "filled" : "default"}
          leftSection={<Save size={14} />}
          disabled={isReadOnly || brain === null}
          onClick={() => save()}
        >
          Save
        </Button>
        <Button
          size="compact-sm"
          variant="default"
          leftSection={<GitCommitHorizontal size={15} />}
          disabled={isReadOnly}
          onClick={startCommit}
        >
          Commit{changes > 0 && ` (${changes})`}
        </Button>
      </div>
    </header>
  );
}
