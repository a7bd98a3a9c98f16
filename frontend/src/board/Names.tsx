/** The labels of the choice and of the units, which lie over everything else. */

import type { Choice } from "../api/types";
import { scoreText } from "../document/numbers";
import { shortened } from "../document/shortening";
import { colourIn } from "../plot/colours";
import { useDocument } from "../state/store";
import { decidedIds, positionsOf } from "../state/whatIf";
import type { Heat } from "./heat";
import { type Box, boxesAlong, placeLabels, type Wanted } from "./labels";
import { piecesOf } from "./Marks";
import { unitRadius } from "./Pieces";
import { layerOf, type Piece, type Scene } from "./scene";
import type { Camera } from "./useCamera";

interface Label extends Wanted {
  name: string;
  figure: string;
  /** Only a choice has one. */
  colour?: string;
}

const [CHARACTER, LONGEST_NAME] = [6.3, 18];
/** With more units in sight, their names would hide them. */
const MOST_NAMES = 60;

export function Names({
  scene,
  camera,
  heat,
  choices,
}: {
  scene: Scene;
  camera: Camera;
  heat: Heat;
  choices: Choice[];
}) {
  const root = useDocument();
  const [unit, tileSide] = [2 * unitRadius(camera, scene.lattice) + 6, scene.lattice.spacing * camera.zoom];
  const boxOf = ({ at }: Piece, side: number): Box => ({ centre: camera.toScreen(at), size: [side, side] });
  const [labels, lines]: [Label[], Box[]] = [[], []];

  for (const choice of choices) {
    const members = positionsOf(choice);
    const { agent, tile, targets } = piecesOf(scene, members);
    const anchor = tile ?? agent ?? targets[0];
    if (!anchor || choice.action === null) continue;
    const unplaced = Object.entries(members).filter(([group]) => !layerOf(scene, group));
    const name = [choice.action, ...unplaced.map(([group, index]) => decidedIds(group)[index])].join(" · ");
    const figure = choice.score === null ? "" : scoreText(choice.score);
    labels.push({
      anchor: boxOf(anchor, Math.max(tile ? tileSide + 6 : 0, unit)),
      size: [(name + figure).length * CHARACTER + 38, 23],
      name,
      figure,
      colour: colourIn(root, choice.action),
    });
    for (const other of [agent ?? anchor, ...targets])
      lines.push(...boxesAlong(camera.toScreen(anchor.at), camera.toScreen(other.at)));
  }

  const isInSight = ({ at }: Piece) =>
    camera.toScreen(at).every((pixel, axis) => pixel > 0 && pixel < (camera.size[axis] ?? 0));
  const units = scene.layers.flatMap(({ areTiles, pieces }) => (areTiles ? [] : pieces.filter(isInSight)));
  for (const piece of units.length > MOST_NAMES ? [] : units) {
    const value = heat.valueAt(piece);
    const [name, figure] = [
      shortened(String(piece.id), LONGEST_NAME),
      typeof value === "number" ? heat.palette.textOf(value) : "",
    ];
    labels.push({ anchor: boxOf(piece, unit), size: [(name + figure).length * CHARACTER + 10, 16], name, figure });
  }

  const marked = scene.layers.flatMap(({ areTiles, pieces }) =>
    areTiles ? pieces.filter((tile) => tile.unusual.length) : [],
  );
  const centres = placeLabels(
    labels,
    [...lines, ...marked.filter(isInSight).map((tile) => boxOf(tile, tileSide))],
    camera.size,
  );
  return labels.map(({ name, figure, colour }, index) => {
    const [left, top] = centres[index] ?? [];
    return colour ? (
      <output key={index} className="board-label board-choice-label" aria-label="Choice" style={{ left, top }}>
        <span className="swatch" style={{ background: colour }} />
        {name} <small>{figure}</small>
      </output>
    ) : (
      <span key={index} className="board-label" style={{ left, top }} aria-hidden>
        {name} {figure && <small>{figure}</small>}
      </span>
    );
  });
}
