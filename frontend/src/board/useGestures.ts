/** The pointer and the keyboard on the board. */

import { type FocusEvent, type KeyboardEvent, type MouseEvent, type PointerEvent, useRef, useState } from "react";
import { digitsFor, rounded } from "../document/numbers";
import { settled } from "../state/queue";
import { add, move, paint, removePiece } from "./changes";
import { distance, freePlace, nextToward, type Point, plus, snapped } from "./geometry";
import { AGENT, isSamePiece, layerOf, type Piece, type PieceKey, pieceOf, type Scene } from "./scene";
import type { Settings } from "./settings";
import type { Camera } from "./useCamera";

export interface Board {
  scene: Scene;
  camera: Camera;
  settings: Settings;
  selected: PieceKey | null;
  /** Puts its best combination on show too. */
  onPick: (piece: Piece | null) => void;
  onSelect: (key: PieceKey | null) => void;
  /** Where a piece is drawn until the preview has caught up with it. */
  onMoving: (moving: (PieceKey & { at: Point }) | null) => void;
}

interface Drag {
  kind: "pan" | "move" | "paint";
  start: Point;
  last: Point;
  piece?: Piece;
  /** As the drag found it. */
  scene: Scene;
  hasMoved: boolean;
  at?: Point;
}

/** A click may slip by this many pixels. */
const SLIP = 4;
const PAN_STEP = 48;
export const ZOOM_STEP = 1.3;
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const isSnapping = ({ settings, scene }: Pick<Board, "settings" | "scene">): boolean =>
  settings.isSnapping ??
  (scene.lattice.isSquare && scene.layers.some(({ areTiles, pieces }) => areTiles && pieces.length > 0));

export function pixelOf({ clientX, clientY }: { clientX: number; clientY: number }, surface: Element): Point {
  const { left, top } = surface.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** Near `wanted`, where no unit stands, or no tile for a tile. */
export function addNear({ scene, camera, onSelect }: Board, group: string, wanted: Point, model?: Piece): void {
  const layer = layerOf(scene, group);
  if (!layer || layer.isFixed || group === AGENT) return;
  const taken = scene.layers
    .filter(({ areTiles }) => areTiles === layer.areTiles)
    .flatMap(({ pieces }) => pieces.map(({ at }) => at));
  camera.hold();
  onSelect({ group, index: add(scene, layer, freePlace(wanted, taken, scene.lattice), model) });
}

export function useGestures(board: Board) {
  const { scene, camera, settings, selected, onPick, onSelect, onMoving } = board;
  const drag = useRef<Drag | null>(null);
  const moves = useRef(0);
  const [hovered, setHovered] = useState<PieceKey | null>(null);
  const isTile = (piece: PieceKey) => !!layerOf(scene, piece.group)?.areTiles;
  const isMovable = (piece: PieceKey) => !layerOf(scene, piece.group)?.isFixed;

  function pieceAt(target: EventTarget | null): Piece | undefined {
    const { group, index } = (target instanceof Element && target.closest<SVGElement>("[data-index]")?.dataset) || {};
    return group === undefined ? undefined : pieceOf(scene, { group, index: Number(index) });
  }

  async function place(from: Scene, piece: Piece, at: Point) {
    const turn = ++moves.current;
    camera.hold();
    onMoving({ group: piece.group, index: piece.index, at });
    move(from, piece, at, settings.tilesFollow);
    await settled();
    if (turn === moves.current) onMoving(null);
  }

  function onPointerDown(event: PointerEvent<SVGSVGElement>) {
    if (event.button > 1) return;
    const [piece, model] = [event.button ? undefined : pieceAt(event.target), pieceOf(scene, selected)];
    const isPainting = event.shiftKey && !!piece && piece.group === model?.group && isMovable(piece);
    // Tiles may fill the view, so a drag on any but the selected one pans.
    const isMoving = !!piece && isMovable(piece) && (!isTile(piece) || isSamePiece(piece, selected));
    const start = pixelOf(event, event.currentTarget);
    const kind = isPainting ? "paint" : isMoving ? "move" : "pan";
    drag.current = { kind, start, last: start, piece: isPainting ? model : piece, scene, hasMoved: false };
    event.currentTarget.setPointerCapture(event.pointerId);
    if (isPainting) paint(piece, model);
  }

  function onPointerMove(event: PointerEvent<SVGSVGElement>) {
    const [now, pixel] = [drag.current, pixelOf(event, event.currentTarget)];
    if (!now) {
      const piece = pieceAt(event.target) ?? null;
      return setHovered((old) => (isSamePiece(old, piece) ? old : piece));
    }
    now.hasMoved ||= distance(pixel, now.start) > SLIP;
    if (!now.hasMoved) return;
    setHovered(null);
    if (now.kind === "pan") camera.panBy(plus(pixel, now.last, -1));
    else if (now.kind === "move" && now.piece) dragTo(now, now.piece, pixel, event.altKey);
    else paintAt(now, pieceAt(document.elementFromPoint(event.clientX, event.clientY)));
    now.last = pixel;
  }

  function dragTo(now: Drag, piece: Piece, pixel: Point, isOtherWay: boolean) {
    const free = plus(piece.at, plus(pixel, now.start, -1), 1 / camera.zoom);
    const digits = digitsFor([0, 400 / camera.zoom]);
    const at =
      isSnapping({ settings, scene: now.scene }) !== isOtherWay
        ? snapped(free, now.scene.lattice)
        : (free.map((part) => rounded(part, digits)) as Point);
    if (distance(at, now.at ?? piece.at) === 0) return;
    now.at = at;
    onSelect(piece);
    void place(now.scene, piece, at);
  }

  function paintAt(now: Drag, piece: Piece | undefined) {
    if (!piece || piece.group !== now.piece?.group || piece.at.join() === now.at?.join()) return;
    now.at = piece.at;
    paint(piece, now.piece);
  }

  function onPointerUp() {
    const now = drag.current;
    drag.current = null;
    if (now && !now.hasMoved && now.kind !== "paint") onPick(now.piece ?? null);
  }

  /** Adds a member like the last that was selected, of those that may stand there. */
  function onDoubleClick(event: MouseEvent<SVGSVGElement>) {
    const under = pieceAt(document.elementFromPoint(event.clientX, event.clientY));
    const units = scene.layers.filter(({ group, areTiles, isFixed }) => group !== AGENT && !areTiles && !isFixed);
    const layer =
      units.find(({ group }) => group === lastUnits.current) ??
      units.findLast(({ pieces }) => pieces.length) ??
      units[0];
    if (layer && (!under || isTile(under)))
      addNear(board, layer.group, camera.toBoard(pixelOf(event, event.currentTarget)));
  }
  const lastUnits = useRef<string>(null);
  if (selected?.group && !isTile(selected)) lastUnits.current = selected.group;

  function onArrow(target: EventTarget, direction: Point, hasShift: boolean) {
    const tiles = target instanceof SVGElement ? layerOf(scene, target.dataset.tiles) : undefined;
    const piece = pieceAt(target) ?? (tiles && selected?.group === tiles.group ? pieceOf(scene, selected) : undefined);
    if (tiles && !(piece && hasShift)) {
      const from = piece?.at ?? plus(camera.centre, direction, -scene.lattice.spacing);
      const next =
        tiles.pieces[
          nextToward(
            tiles.pieces.map(({ at }) => at),
            from,
            direction,
          ) ?? (piece ? -1 : 0)
        ];
      if (next) onPick(next);
      if (next) keepInSight(next.at);
    } else if (piece && isMovable(piece)) {
      const at = plus(piece.at, direction, scene.lattice.spacing * (hasShift && !tiles ? 0.1 : 1));
      onSelect(piece);
      void place(scene, piece, at);
      keepInSight(at);
    } else {
      camera.panBy(plus([0, 0], direction, -PAN_STEP));
    }
  }

  function keepInSight(at: Point) {
    const beyond = camera
      .toScreen(at)
      .map((pixel, axis) => Math.max(20 - pixel, 0) + Math.min((camera.size[axis] ?? 0) - 20 - pixel, 0));
    if (beyond.some(Boolean)) camera.panBy(beyond as Point);
  }

  function onKeyDown(event: KeyboardEvent<SVGSVGElement>) {
    const [direction, focused] = [DIRECTIONS[event.key], pieceAt(event.target)];
    const piece = focused ?? pieceOf(scene, selected);
    const isMember = !!piece && piece.group !== AGENT && isMovable(piece);
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key.toLowerCase()}`;
    if (event.altKey) return;
    if (direction) onArrow(event.target, direction, event.shiftKey);
    else if (key === "+" || key === "=" || key === "-") camera.zoomBy(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    else if (key === "f") camera.fit();
    else if ((key === "enter" || key === " ") && focused) onPick(focused);
    else if (key === "escape" && selected) onPick(null);
    else if (key === "ctrl+d" && isMember) addNear(board, piece.group, piece.at, piece);
    else if ((key === "delete" || key === "backspace") && isMember) {
      event.currentTarget.focus();
      camera.hold();
      removePiece(piece);
      onSelect(null);
    } else return;
    event.preventDefault();
  }

  const onFocus = ({ target }: FocusEvent) => setHovered((target.matches(":focus-visible") && pieceAt(target)) || null);
  const onPointerCancel = () => {
    drag.current = null;
  };
  const onPointerLeave = () => setHovered(null);
  const handlers = {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onPointerCancel,
    onPointerLeave,
    onDoubleClick,
    onKeyDown,
    onFocus,
    onBlur: onPointerLeave,
  };
  return { hovered: pieceOf(scene, hovered), handlers };
}
