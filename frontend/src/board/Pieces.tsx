/** Tiles and units. Each carries its key as data, by which the surface finds what a pointer or a key is aimed at. */

import { memo } from "react";
import { clamped } from "../document/numbers";
import { distance, type Lattice } from "./geometry";
import type { Heat } from "./heat";
import { AGENT, isSamePiece, type Layer, type Piece, type PieceKey } from "./scene";
import type { Camera } from "./useCamera";

interface Props {
  layer: Layer;
  lattice: Lattice;
  camera: Camera;
  heat: Heat;
  selected: PieceKey | null;
}

export const HATCH = "board-hatch";
const CHARACTER = 6.2;

export const unitRadius = (camera: Camera, { spacing }: Lattice): number =>
  clamped(0.36 * spacing * camera.zoom, 8, 15);
export const nameOf = ({ group, id }: Piece): string => (group === AGENT ? "the agent" : `${group} ${id}`);

export function TileShape({
  side,
  isSquare,
  ...rest
}: {
  side: number;
  isSquare: boolean;
  className?: string;
  fill?: string;
}) {
  return (
    <rect
      x={-side / 2}
      y={-side / 2}
      width={side}
      height={side}
      rx={isSquare ? Math.min(3, side / 8) : side}
      {...rest}
    />
  );
}

interface TileProps extends PieceKey {
  x: number;
  y: number;
  side: number;
  isSquare: boolean;
  fill?: string;
  ink?: string;
  text: string;
  isUnusual: boolean;
}

const Tile = memo(function Tile({ group, index, x, y, side, isSquare, fill, ink, text, isUnusual }: TileProps) {
  return (
    <g className="board-tile" transform={`translate(${x},${y})`} data-group={group} data-index={index} color={ink}>
      <TileShape
        className={ink ? undefined : "board-empty"}
        side={side}
        isSquare={isSquare}
        fill={fill ?? "var(--track)"}
      />
      {isUnusual && <TileShape className="board-unusual" side={side * 0.84} isSquare={isSquare} />}
      {text && (
        <text dy="0.34em" fontSize={clamped(side / 4, 9, 13)}>
          {text}
        </text>
      )}
    </g>
  );
});

/** One stop for the Tab key, in which the arrows go from tile to tile. */
export function Tiles({
  layer: { group, pieces },
  lattice: { spacing, isSquare },
  camera,
  heat,
  units,
}: Props & { units: Piece[] }) {
  const isCovered = ({ at }: Piece) => units.some((unit) => distance(unit.at, at) < 0.6 * spacing);
  const pitch = spacing * camera.zoom;
  const side = Math.max(pitch - Math.min(1.5, pitch / 12), 3);
  const { colourOf, inkOf, textOf } = heat.palette;
  const room = Math.floor(side / CHARACTER);
  // Names on only some of the tiles would look like a difference between them.
  const doNamesFit = heat.palette.swatches.every(({ name }) => name.length <= room);
  // In the board's own place, so that a pan redraws no tile.
  const [left, top] = camera.toScreen([0, 0]);
  return (
    // biome-ignore lint/a11y: an SVG has no element for this
    <g
      className="board-tiles"
      transform={`translate(${left},${top})`}
      role="group"
      tabIndex={pieces.length ? 0 : -1}
      aria-label={`Each ${group}`}
      data-tiles={group}
    >
      {pieces.map((piece) => {
        const value = heat.valueAt(piece);
        const text = typeof value === "number" ? textOf(value) : value === undefined ? String(piece.id) : "";
        return (
          <Tile
            key={piece.index}
            group={group}
            index={piece.index}
            x={piece.at[0] * camera.zoom}
            y={piece.at[1] * camera.zoom}
            side={side}
            isSquare={isSquare}
            fill={typeof value === "number" ? colourOf(value) : value === null ? `url(#${HATCH})` : undefined}
            ink={typeof value === "number" ? inkOf(value) : undefined}
            text={doNamesFit && text.length <= room && !isCovered(piece) ? text : ""}
            isUnusual={piece.unusual.length > 0}
          />
        );
      })}
    </g>
  );
}

export function Units({ layer: { group, pieces, colour }, lattice, camera, heat, selected }: Props) {
  const radius = unitRadius(camera, lattice);
  return pieces.map((piece) => {
    const value = heat.valueAt(piece);
    return (
      // biome-ignore lint/a11y: an SVG has no element for this
      <g
        key={piece.index}
        className="board-unit"
        transform={`translate(${camera.toScreen(piece.at)})`}
        role="button"
        tabIndex={0}
        aria-label={nameOf(piece)}
        aria-pressed={isSamePiece(piece, selected)}
        data-group={group}
        data-index={piece.index}
      >
        {value !== undefined && (
          <circle
            className="board-halo"
            r={radius + 4.5}
            fill={value === null ? `url(#${HATCH})` : heat.palette.colourOf(value)}
          />
        )}
        <circle className="board-disc" r={radius} fill={colour} />
        {group === AGENT ? (
          <circle r={radius / 3} fill="#fff" />
        ) : (
          <text dy="0.35em" fontSize={radius}>
            {[...group][0]?.toUpperCase()}
          </text>
        )}
        <circle className="board-ring" r={radius + (value === undefined ? 4 : 7.5)} />
      </g>
    );
  });
}
