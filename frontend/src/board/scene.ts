/** What stands on the board: the agent, and the members of each group that has a position. */

import { groupsAndTablesOf, type Id, isTable } from "../document/groups";
import { variablesOf } from "../document/names";
import { type Fields, fieldsOf, lastOf, own, valueAt, without } from "../document/paths";
import { actionColour } from "../plot/colours";
import type { WhatIf } from "../state/store";
import {
  type Lattice,
  latticeFor,
  latticeOf,
  likelyPlane,
  PLANES,
  type Plane,
  type Point,
  project,
  type Vector,
  vectorOf,
} from "./geometry";
import type { Settings } from "./settings";

/** The agent's, in place of a group's name. */
export const AGENT = "";

export interface PieceKey {
  group: string;
  /** The member's position in its group. */
  index: number;
}

export interface Piece extends PieceKey {
  id: Id;
  vector: Vector;
  at: Point;
  /** Its other variables. */
  variables: Fields;
  /** Those of them in which it differs from most of its group. */
  unusual: string[];
}

export interface Layer {
  group: string;
  variable: string;
  areTiles: boolean;
  /** A table's rows are part of the brain, and so not the what-if's to change. */
  isFixed: boolean;
  colour: string;
  pieces: Piece[];
}

export interface Scene {
  plane: Plane;
  layers: Layer[];
  lattice: Lattice;
}

const POSITION = /^(position|pos|location|at)$/i;
const TILES = /tile|cell|square|spot|point|place|node|site/i;
const MANY = 30;
const COLOURS: [RegExp, string][] = [
  [/^$/, "#4263eb"],
  [/enem|foe|hostile|threat|predator|intruder/i, "#d9381e"],
  [/all(y|ies)|friend|mate/i, "#0c8f66"],
];

export const vectorsOf = (root: unknown, group: string): string[] =>
  variablesOf(root, group || undefined)
    .filter(({ definition }) => definition.type === "vector")
    .map(({ path }) => lastOf(path));

export const placeableGroups = (root: unknown): string[] =>
  groupsAndTablesOf(root).filter((group) => vectorsOf(root, group).length);

export function positionVariable(root: unknown, group: string, { looks }: Settings): string | undefined {
  const [vectors, chosen] = [vectorsOf(root, group), own(looks, group)?.variable];
  if (chosen === "") return undefined;
  return vectors.find((name) => name === chosen) ?? vectors.find((name) => POSITION.test(name)) ?? vectors[0];
}

function membersOf(root: unknown, request: WhatIf, group: string): Fields[] {
  if (group === AGENT) return [{ ...request.inputs, id: request.id ?? "agent" }];
  if (!isTable(root, group)) return own(request.targets, group) ?? [];
  const defaults = variablesOf(root, group).map(({ path, definition }) => [lastOf(path), definition.default]);
  return Object.entries(fieldsOf(valueAt(root, ["tables", group, "rows"]))).map(([id, cells]) => ({
    ...Object.fromEntries(defaults),
    ...fieldsOf(cells),
    id,
  }));
}

/** For each variable, the JSON of the value that over half of the members have, if there is one. */
function usualValues(members: Fields[]): Map<string, string> {
  const usual = Object.keys(members[0] ?? {}).flatMap((name) =>
    [...Map.groupBy(members, (member) => JSON.stringify(member[name]))]
      .filter(([, alike]) => alike.length > members.length / 2)
      .map(([text]) => [name, text] as const),
  );
  return new Map(usual);
}

export function sceneOf(root: unknown, request: WhatIf, settings: Settings): Scene {
  const groups = [...placeableGroups(root), AGENT].flatMap((group) => {
    const variable = positionVariable(root, group, settings);
    return variable ? [{ group, variable, members: membersOf(root, request, group) }] : [];
  });
  const vectors = groups.flatMap(({ variable, members }) => members.map((member) => vectorOf(member[variable])));
  const plane =
    settings.plane && settings.plane in PLANES ? settings.plane : likelyPlane(vectors.filter((each) => !!each));
  const layers = groups.map(({ group, variable, members }, order): Layer => {
    const usual = [...usualValues(members)].filter(([name]) => name !== variable && name !== "id");
    const pieces = members.flatMap((member, index) => {
      const vector = vectorOf(member[variable]);
      if (!vector) return [];
      const unusual = usual.filter(([name, text]) => JSON.stringify(member[name]) !== text).map(([name]) => name);
      const [id, variables] = [(member.id ?? index) as Id, without(member, "id", variable)];
      return [{ group, index, id, vector, at: project(vector, plane), variables, unusual }];
    });
    return {
      group,
      variable,
      areTiles:
        group !== AGENT && (own(settings.looks, group)?.areTiles ?? (TILES.test(group) || members.length > MANY)),
      isFixed: isTable(root, group),
      colour: COLOURS.find(([pattern]) => pattern.test(group))?.[1] ?? actionColour(order + 7),
      pieces,
    };
  });
  const tiles = layers.filter(({ areTiles }) => areTiles).flatMap(({ pieces }) => pieces.map(({ at }) => at));
  const all = layers.flatMap(({ pieces }) => pieces.map(({ at }) => at));
  return { plane, layers, lattice: tiles.length > 1 ? rememberedLattice(tiles) : latticeFor(all, tiles[0]) };
}

let last = { text: "", lattice: latticeOf([]) };

/** Finding it compares every pair of tiles, and they stay where they are while a unit is dragged. */
function rememberedLattice(tiles: Point[]): Lattice {
  const text = tiles.join();
  if (text !== last.text) last = { text, lattice: latticeOf(tiles) };
  return last.lattice;
}

export const layerOf = ({ layers }: Scene, group: string | undefined): Layer | undefined =>
  layers.find((layer) => layer.group === group);

export const pieceOf = (scene: Scene, key: PieceKey | null | undefined): Piece | undefined =>
  layerOf(scene, key?.group)?.pieces.find(({ index }) => index === key?.index);

export const isSamePiece = (a: PieceKey | null | undefined, b: PieceKey | null | undefined): boolean =>
  !!a && a.group === b?.group && a.index === b.index;
