/** What the board's gestures do to the what-if. */

import { freshMemberId } from "../document/members";
import { type Fields, own, without } from "../document/paths";
import { state, type WhatIf } from "../state/store";
import { changeWhatIf, decided } from "../state/whatIf";
import { distance, movedTo, type Place, type Point, plus, project, type Vector, vectorOf } from "./geometry";
import { AGENT, type Layer, layerOf, type Piece, type Scene } from "./scene";

/** As many as the server keeps of a group. */
export const MOST_MEMBERS = 1000;

function withMembers(whatIf: WhatIf, group: string, change: (members: Fields[]) => Fields[]): WhatIf {
  const before = own(whatIf.targets, group) ?? own(decided().targets, group) ?? [];
  return { ...whatIf, targets: { ...whatIf.targets, [group]: change(before) } };
}

/** Only `shown` stays on show, so that the rest follows the new decision. */
const change = (group: string, to: (members: Fields[]) => Fields[], shown?: number) =>
  changeWhatIf((whatIf) => withMembers(whatIf, group, to), { members: shown === undefined ? {} : { [group]: shown } });

/** `scene` is as the gesture found it. With `tilesFollow`, the agent takes the tiles along. */
export function move(scene: Scene, piece: Piece, to: Point, tilesFollow = false): void {
  const { variable = "" } = layerOf(scene, piece.group) ?? {};
  const placed = { [variable]: movedTo(piece.vector, to, scene.plane) };
  if (piece.group !== AGENT) {
    change(
      piece.group,
      (members) => members.map((each, index) => (index === piece.index ? { ...each, ...placed } : each)),
      piece.index,
    );
    return;
  }
  const shift = plus(to, piece.at, -1);
  const carry = (whatIf: WhatIf, { group, variable, pieces }: Layer) =>
    withMembers(whatIf, group, (members) =>
      members.map((member, index) => {
        const tile = pieces[index];
        return tile ? { ...member, [variable]: movedTo(tile.vector, plus(tile.at, shift), scene.plane) } : member;
      }),
    );
  const carried = scene.layers.filter(({ areTiles, isFixed }) => tilesFollow && areTiles && !isFixed);
  changeWhatIf((whatIf) => carried.reduce(carry, { ...whatIf, inputs: { ...whatIf.inputs, ...placed } }), {
    members: {},
  });
}

/** Like `model`, or else with the variables at their defaults. Gives its position in the group. */
export function add(scene: Scene, { group, variable, pieces }: Layer, at: Point, model?: Piece): number {
  const vector = movedTo((model ?? pieces[0])?.vector ?? [0, 0, 0], at, scene.plane);
  const count = (own(state().whatIf?.targets, group) ?? pieces).length;
  change(
    group,
    (members) => [...members, { ...model?.variables, id: freshMemberId(group, members), [variable]: vector }],
    count,
  );
  return count;
}

export const removePiece = ({ group, index }: Piece): void => change(group, (members) => members.toSpliced(index, 1));

/** Gives a member the variables of another, but for its position. */
export function paint({ group, index }: Piece, model: Piece): void {
  change(
    group,
    (members) => members.map((each, at) => (at === index ? { ...each, ...model.variables } : each)),
    model.index,
  );
}

/** In place of the group's members. One that stood at a new place passes its variables on. */
export function layOut({ plane, lattice }: Scene, { group, variable }: Layer, places: Place[], ground: Vector): void {
  change(group, (members) =>
    places.map(({ id, at }) => {
      const isHere = (vector?: Vector) => vector && distance(project(vector, plane), at) < lattice.spacing / 100;
      const earlier = members.find((member) => isHere(vectorOf(member[variable])));
      return { id, ...(earlier ? without(earlier, "id") : {}), [variable]: movedTo(ground, at, plane) };
    }),
  );
}
