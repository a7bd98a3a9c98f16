import { Grid3x3, Magnet, Maximize, Trash2, ZoomIn, ZoomOut } from "lucide-react";
import { AddChoice, IconButton, LinkButton } from "../fields/inputs";
import { showDialog } from "../state/store";
import { removePiece } from "./changes";
import { canLayOut, LayOutDialog } from "./LayOutDialog";
import { nameOf } from "./Pieces";
import { SettingsMenu } from "./SettingsMenu";
import { pieceOf } from "./scene";
import type { ChangeSettings } from "./settings";
import { addNear, type Board, isSnapping, ZOOM_STEP } from "./useGestures";

/** Those that change the what-if. */
export function MemberTools({ board, onSettings }: { board: Board; onSettings: ChangeSettings }) {
  const { scene, camera, settings, selected, onSelect } = board;
  const groups = canLayOut(scene).map(({ group }) => group);
  const piece = groups.includes(selected?.group ?? "") ? pieceOf(scene, selected) : undefined;

  function onLaidOut(group: string) {
    onSettings({ looks: { [group]: { ...settings.looks?.[group], areTiles: true } } });
    onSelect(null);
    camera.fit();
  }

  return (
    <span className="line">
      {piece && (
        <IconButton
          label={`Remove ${nameOf(piece)}`}
          hint="Del"
          icon={Trash2}
          onClick={() => {
            camera.hold();
            removePiece(piece);
            onSelect(null);
          }}
        />
      )}
      <AddChoice label="Add" choices={groups} onAdd={(group) => addNear(board, group, camera.centre)} />
      {groups.length > 0 && (
        <LinkButton icon={Grid3x3} onClick={() => showDialog(<LayOutDialog scene={scene} onLaidOut={onLaidOut} />)}>
          Lay out tiles
        </LinkButton>
      )}
    </span>
  );
}

/** Those that change how it is seen. */
export function ViewTools({ board, onSettings }: { board: Board; onSettings: ChangeSettings }) {
  const { scene, camera, settings } = board;
  return (
    <span className="line board-view-tools">
      <IconButton
        label="Snap to the tiles"
        hint="Alt while dragging"
        icon={Magnet}
        isPressed={isSnapping(board)}
        onClick={() => onSettings({ isSnapping: !isSnapping(board) })}
      />
      <IconButton label="Zoom out" hint="-" icon={ZoomOut} onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
      <IconButton label="Zoom in" hint="+" icon={ZoomIn} onClick={() => camera.zoomBy(ZOOM_STEP)} />
      <IconButton label="Fit" hint="F" icon={Maximize} onClick={camera.fit} />
      <SettingsMenu scene={scene} settings={settings} onChange={onSettings} />
    </span>
  );
}
