import { useEffect, useRef } from "react";
import type { Slice } from "../api/types";
import { brief } from "../document/numbers";
import { paintCells } from "../plot/cells";
import { actionColour } from "../plot/colours";

const FADED = 0.3;

const endText = (value: unknown): string => (typeof value === "number" ? brief(value) : String(value));

/** The winner along two inputs, before and after. What is the same in both is faded. */
export function SliceMaps({ slice }: { slice: Slice }) {
  const shown = new Set([...slice.old, ...slice.new]);
  return (
    <div className="slices">
      <SliceMap slice={slice} cells={slice.old} title="Before" />
      <SliceMap slice={slice} cells={slice.new} title="After" />
      <div className="slice-legend">
        {[...slice.actions.keys(), -1]
          .filter((index) => shown.has(index))
          .map((index) => (
            <span className="line" key={index}>
              <span className="swatch" style={{ background: index < 0 ? "var(--track)" : actionColour(index) }} />
              {slice.actions[index] ?? "nothing"}
            </span>
          ))}
        <small>What changed is bright. The other inputs are those of one example.</small>
      </div>
    </div>
  );
}

function SliceMap({ slice, cells, title }: { slice: Slice; cells: number[]; title: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { x, y, changed } = slice;
  const [across, up] = [x.values.length, y?.values.length ?? 1];
  useEffect(() => {
    paintCells(canvas.current, cells, (cell, index) =>
      cell < 0 ? null : { colour: actionColour(cell), opacity: changed[index] ? 1 : FADED },
    );
  }, [cells, changed]);
  return (
    <figure className="slice">
      <figcaption>{title}</figcaption>
      <Axis axis={y} />
      <canvas ref={canvas} width={across} height={up} role="img" aria-label={`Decision map, ${title.toLowerCase()}`} />
      <Axis axis={x} />
    </figure>
  );
}

function Axis({ axis }: { axis: Slice["y"] }) {
  return (
    <div className="slice-axis">
      {axis &&
        [endText(axis.values[0]), axis.name, endText(axis.values.at(-1))].map((text, at) => (
          <span key={at}>{text}</span>
        ))}
    </div>
  );
}
