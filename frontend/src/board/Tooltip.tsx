import type { Reading } from "../api/types";
import { membersText } from "../breakdowns/subjects";
import { readingText } from "../document/numbers";
import { without } from "../document/paths";
import type { Heat } from "./heat";
import { nameOf } from "./Pieces";
import type { Piece } from "./scene";
import type { Camera } from "./useCamera";

const MOST_VARIABLES = 6;
const valueText = (value: unknown) =>
  typeof value === "boolean" ? String(value) : readingText((value ?? "none") as Reading);

/** Beside a piece, on the side that has more room. */
export function Tooltip({ piece, heat, camera }: { piece: Piece; heat: Heat; camera: Camera }) {
  const [[left, top], value] = [camera.toScreen(piece.at), heat.valueAt(piece)];
  const others = membersText(without(heat.membersAt(piece), piece.group) as Record<string, number>);
  const translate = [left > camera.size[0] / 2, top > camera.size[1] / 2].map((isPast) =>
    isPast ? "calc(-100% - 18px)" : "18px",
  );
  return (
    <div className="board-tooltip" role="tooltip" style={{ left, top, translate: translate.join(" ") }}>
      <div>
        <b>{nameOf(piece)}</b> <small>at {readingText(piece.vector)}</small>
      </div>
      {heat.node && value !== undefined && (
        <div>
          {heat.label}: <b>{heat.palette.textOf(value)}</b>
          {value !== null && others && others !== heat.palette.textOf(value) && <small> with {others}</small>}
        </div>
      )}
      {Object.entries(piece.variables)
        .slice(0, MOST_VARIABLES)
        .map(([name, each]) => (
          <small key={name}>
            {name}: {valueText(each)}
          </small>
        ))}
    </div>
  );
}
