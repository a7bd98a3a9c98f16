import { useState } from "react";
import { Dialog } from "../dialogs/Dialog";
import { counted } from "../document/numbers";
import { Hint, Labelled } from "../fields/Form";
import { ChoiceInput, NumberInput, Segments } from "../fields/inputs";
import { layOut, MOST_MEMBERS } from "./changes";
import { gridOf, type Point, ringsOf, snapped } from "./geometry";
import { AGENT, pieceOf, type Scene } from "./scene";

interface Props {
  scene: Scene;
  onLaidOut: (group: string) => void;
}

export const canLayOut = ({ layers }: Scene) => layers.filter(({ group, isFixed }) => group !== AGENT && !isFixed);

/** An odd count of tiles that covers the units, with room to spare. */
function countFor(points: Point[], axis: 0 | 1, centre: Point, spacing: number): number {
  const reach = Math.max(0, ...points.map((point) => Math.abs(point[axis] - centre[axis])));
  return Math.min(Math.max(2 * Math.ceil(reach / spacing) + 5, axis ? 11 : 17), 31);
}

export function LayOutDialog({ scene, onLaidOut }: Props) {
  const layers = canLayOut(scene);
  const agent = pieceOf(scene, { group: AGENT, index: 0 });
  const units = scene.layers.filter(({ areTiles }) => !areTiles).flatMap(({ pieces }) => pieces.map(({ at }) => at));
  const middle = ([0, 1] as const).map((axis) => {
    const parts = units.map((point) => point[axis]);
    return units.length ? (Math.min(...parts) + Math.max(...parts)) / 2 : 0;
  }) as Point;

  const [group, setGroup] = useState((layers.find(({ areTiles }) => areTiles) ?? layers.at(-1))?.group ?? "");
  const [pattern, setPattern] = useState("grid");
  const [around, setAround] = useState("all");
  const [spacing, setSpacing] = useState(scene.lattice.spacing);
  const [columns, setColumns] = useState(countFor(units, 0, middle, spacing));
  const [rows, setRows] = useState(countFor(units, 1, middle, spacing));
  const [rings, setRings] = useState(6);

  const layer = layers.find((each) => each.group === group);
  const sizes = pattern === "grid" ? [columns, rows] : [rings];
  const count = pattern === "grid" ? columns * rows : 1 + 3 * rings * (rings + 1);
  const fault = !sizes.every((size) => Number.isInteger(size) && size > 0)
    ? "Write whole numbers from 1."
    : spacing <= 0
      ? "The spacing must be above 0."
      : count > MOST_MEMBERS &&
        `That is ${counted(count, "tile")}, and a what-if keeps ${MOST_MEMBERS.toLocaleString("en")} at most.`;

  function submit() {
    if (!layer) return;
    // In line with the agent, so that its own place is one of them.
    const origin = agent?.at ?? scene.lattice.origin;
    const centre = around === "agent" ? origin : snapped(middle, { origin, spacing });
    const places = pattern === "grid" ? gridOf(centre, columns, rows, spacing) : ringsOf(centre, rings, spacing);
    layOut(scene, layer, places, (layer.pieces[0] ?? agent)?.vector ?? [0, 0, 0]);
    onLaidOut(group);
  }

  return (
    <Dialog title="Lay out tiles" action="Lay out" isDisabled={!!fault} onSubmit={submit}>
      <div className="edits">
        <Labelled label="Group">
          <ChoiceInput label="Group" value={group} choices={layers.map((each) => each.group)} onChange={setGroup} />
        </Labelled>
        <Labelled label="Pattern">
          <Segments label="Pattern" value={pattern} choices={{ grid: "Grid", rings: "Rings" }} onChange={setPattern} />
        </Labelled>
        {pattern === "grid" ? (
          <Labelled label="Size">
            <NumberInput label="Columns" value={columns} onChange={setColumns} /> ×
            <NumberInput label="Rows" value={rows} onChange={setRows} />
          </Labelled>
        ) : (
          <Labelled label="Rings">
            <NumberInput label="Rings" value={rings} onChange={setRings} />
          </Labelled>
        )}
        <Labelled label="Spacing">
          <NumberInput label="Spacing" value={spacing} onChange={setSpacing} />
        </Labelled>
        {agent && (
          <Labelled label="Centred on">
            <Segments
              label="Centred on"
              value={around}
              choices={{ all: "Everyone", agent: "The agent" }}
              onChange={setAround}
            />
          </Labelled>
        )}
        {fault ? (
          <p className="problem" role="alert">
            {fault}
          </p>
        ) : (
          <Hint>
            The what-if gets {counted(count, "tile")}
            {!!layer?.pieces.length && `, in place of the ${layer.pieces.length} that ${group} has`}. The brain does not
            change.
          </Hint>
        )}
      </div>
    </Dialog>
  );
}
