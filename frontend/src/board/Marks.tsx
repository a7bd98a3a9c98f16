/** What is drawn over the pieces: the choice, circles, and the selection. */

import type { Choice } from "../api/types";
import { own } from "../document/paths";
import { useEditor } from "../state/store";
import { positionsOf } from "../state/whatIf";
import { distance, type Point, plus } from "./geometry";
import { TileShape, unitRadius } from "./Pieces";
import { AGENT, layerOf, type Piece, pieceOf, type Scene } from "./scene";
import type { Settings } from "./settings";
import type { Camera } from "./useCamera";

interface Props {
  scene: Scene;
  camera: Camera;
}

const HEAD = 11;

function Arrow({ from, to, gaps, className }: { from: Point; to: Point; gaps: Point; className: string }) {
  const length = distance(from, to);
  if (length < gaps[0] + gaps[1] + HEAD / 2) return null;
  const ahead = plus([0, 0], plus(to, from, -1), 1 / length);
  const aside: Point = [-ahead[1], ahead[0]];
  const [start, tip] = [plus(from, ahead, gaps[0]), plus(to, ahead, -gaps[1])];
  const neck = plus(tip, ahead, -HEAD);
  const [shaft, head] = [`M${start}L${neck}`, `M${tip}L${plus(neck, aside, 5)}L${plus(neck, aside, -5)}Z`];
  return (
    <g className={`board-arrow ${className}`}>
      <path className="board-casing" d={shaft + head} />
      <path className="board-shaft" d={shaft} />
      <path className="board-head" d={head} />
    </g>
  );
}

export function piecesOf(scene: Scene, members: Record<string, number>) {
  const pieces = Object.entries(members).flatMap(([group, index]) => pieceOf(scene, { group, index }) ?? []);
  const tile = pieces.find(({ group }) => layerOf(scene, group)?.areTiles);
  return { agent: pieceOf(scene, { group: AGENT, index: 0 }), tile, targets: pieces.filter((piece) => piece !== tile) };
}

/** An option: the agent goes to its tile, if it has one, and acts from there on its other members. */
export function OptionLines({ scene, camera, members }: Props & { members: Record<string, number> }) {
  const { agent, tile, targets } = piecesOf(scene, members);
  const [unit, edge] = [unitRadius(camera, scene.lattice) + 5, Math.min(30, (scene.lattice.spacing * camera.zoom) / 2)];
  const start = tile ?? agent;
  return (
    <>
      {agent && tile && (
        <Arrow
          className="board-move"
          from={camera.toScreen(agent.at)}
          to={camera.toScreen(tile.at)}
          gaps={[unit - 3, edge + 2]}
        />
      )}
      {start &&
        targets.map(({ group, at }) => (
          <Arrow
            key={group}
            className="board-aim"
            from={camera.toScreen(start.at)}
            to={camera.toScreen(at)}
            gaps={[tile ? edge : unit, unit + 1]}
          />
        ))}
    </>
  );
}

export function Outline({ scene: { lattice }, camera, tile, className }: Props & { tile: Piece; className: string }) {
  const side = Math.max(lattice.spacing * camera.zoom, 6);
  return (
    <g className={`board-outline ${className}`} transform={`translate(${camera.toScreen(tile.at)})`}>
      <TileShape className="board-casing" side={side} isSquare={lattice.isSquare} />
      <TileShape side={side} isSquare={lattice.isSquare} />
    </g>
  );
}

export function ChoiceLines({ choice, ...props }: Props & { choice: Choice }) {
  const members = positionsOf(choice);
  const { tile } = piecesOf(props.scene, members);
  return (
    <g className="board-choice">
      {tile && <Outline className="board-chosen" tile={tile} {...props} />}
      <OptionLines members={members} {...props} />
    </g>
  );
}

/** A number that the designer has picked, such as a reach, round each group's member on show. */
export function Circles({ scene, camera, looks }: Props & Pick<Settings, "looks">) {
  const nodes = useEditor((now) => now.nodes);
  const shown = useEditor((now) => now.graphView?.members);
  return scene.layers.map(({ group, colour }) => {
    const node = own(nodes, own(looks, group)?.radius ?? "");
    const piece = pieceOf(scene, { group, index: own(shown, group) ?? 0 });
    const radius = typeof node?.value === "number" ? node.value * camera.zoom : 0;
    if (!piece || radius <= 0 || radius > 1e5) return null;
    return (
      <g key={group} className="board-circle" color={colour} transform={`translate(${camera.toScreen(piece.at)})`}>
        <circle className="board-circle-edge" r={radius} />
        <circle r={radius} />
      </g>
    );
  });
}
