import { useElementSize } from "@mantine/hooks";
import { type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { brief, clamped, extentOf, percentText } from "../document/numbers";
import { shortened } from "../document/shortening";
import { Hint } from "../fields/Form";
import { paintCells } from "../plot/cells";
import { actionColour, HEAT, heatColour, setColour } from "../plot/colours";
import { state, update, useEditor } from "../state/store";
import { setVariable } from "../state/whatIf";
import { axisOf } from "./axes";
import type { Drawn } from "./useMap";

const MARGIN = { left: 72, right: 8, top: 8, bottom: 40 };
const [LONGEST_NAME, LONGEST_TICK] = [20, 9];

function paletteOf({ cells, categories, question }: Drawn) {
  const present = cells.filter((cell) => cell !== null);
  if (categories.length) {
    const colours = categories.map((_, index) =>
      question.subject === "/decide" ? actionColour(index) : setColour(index, categories.length),
    );
    return { colourOf: (cell: number) => colours[cell] ?? "", ends: null };
  }
  const ends = extentOf(present);
  const shareOf = (cell: number) => clamped((cell - ends[0]) / (ends[1] - ends[0] || 1), 0, 1);
  return {
    colourOf: (cell: number) => heatColour(shareOf(cell)),
    ends: present.length
      ? [
          `${brief(ends[0])}${present.some((cell) => cell < ends[0]) ? " or less" : ""}`,
          `${brief(ends[1])}${present.some((cell) => cell > ends[1]) ? " or more" : ""}`,
        ]
      : null,
  };
}

/** Where to name each region: at the cell that lies deepest inside it. Names make the map readable without colour. */
function regionLabels(
  { cells, categories }: Drawn,
  across: number,
): { key: number; name: string; column: number; row: number }[] {
  const depths = cells.map(() => 0);
  const best = new Map<number, number>();
  // The side of the largest square of one kind that ends at each cell.
  cells.forEach((cell, index) => {
    const behind = index % across ? [index - 1, index - across, index - across - 1] : [-1];
    depths[index] = 1 + Math.min(...behind.map((other) => (cells[other] === cell ? (depths[other] ?? 0) : 0)));
    if (cell !== null && (depths[index] ?? 0) > (depths[best.get(cell) ?? -1] ?? 0)) best.set(cell, index);
  });
  return [...best].flatMap(([cell, index]) => {
    const side = depths[index] ?? 0;
    const [column, row] = [(index % across) + 1 - side / 2, Math.floor(index / across) + 1 - side / 2];
    return side >= across / 10 && categories[cell]
      ? [{ key: cell, name: shortened(categories[cell], LONGEST_NAME), column, row }]
      : [];
  });
}

export function MapPlot({ drawn }: { drawn: Drawn }) {
  const { cells, categories, question } = drawn;
  const { ref, width, height } = useElementSize();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hovered, setHovered] = useState<[number, number] | null>(null);
  const xNode = useEditor((now) => now.nodes[question.x.node]);
  const yNode = useEditor((now) => now.nodes[question.y?.node ?? ""]);
  const [across, up] = [drawn.x.values.length, drawn.y?.values.length ?? 1];
  const [x, y] = [axisOf(drawn.x.values), drawn.y && axisOf(drawn.y.values)];
  const palette = useMemo(() => paletteOf(drawn), [drawn]);
  const labels = useMemo(() => (drawn.categories.length ? regionLabels(drawn, across) : []), [drawn, across]);
  const box = {
    left: MARGIN.left,
    top: MARGIN.top,
    width: Math.max(0, width - MARGIN.left - MARGIN.right),
    height: Math.max(0, height - MARGIN.top - MARGIN.bottom),
  };
  const [toX, toY] = [
    (share: number) => box.left + share * box.width,
    (share: number) => box.top + (1 - share) * box.height,
  ];

  useEffect(() => {
    paintCells(canvas.current, cells, (cell) => (cell === null ? null : { colour: palette.colourOf(cell) }));
  }, [cells, palette]);

  function point(event: PointerEvent) {
    const area = event.currentTarget.getBoundingClientRect();
    const at: [number, number] = [
      (event.clientX - area.left) / area.width,
      (area.bottom - event.clientY) / area.height,
    ];
    setHovered(at);
    if (event.buttons !== 1 || !state().isGraphViewCurrent) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { nodes, members, graphView } = state();
    // The cells are of the member on show, who would otherwise give way to the new winner's target.
    if (nodes[question.subject]?.groups.length) update({ members: { ...members, ...graphView?.members } });
    if (xNode) setVariable(xNode.path, x.valueAt(at[0]));
    if (yNode && y) setVariable(yNode.path, y.valueAt(at[1]));
  }

  const nothing = question.subject === "/decide" ? "nothing" : "not available";
  const cell = hovered && cells[(y?.cellAt(hovered[1]) ?? 0) * across + x.cellAt(hovered[0])];
  return (
    <div className="map-body">
      <div ref={ref} className="map-plot">
        <canvas
          ref={canvas}
          width={across}
          height={up}
          style={box}
          aria-label="Map cells"
          onPointerDown={point}
          onPointerMove={point}
          onPointerLeave={() => setHovered(null)}
        />
        <svg className="plot" width={width} height={height} role="img" aria-label="Map axes">
          {x.ticks(box.width / 70).map(([share, text]) => (
            <text key={text} x={toX(share)} y={toY(0) + 15} textAnchor="middle">
              {text}
            </text>
          ))}
          {y?.ticks(box.height / 55).map(([share, text]) => (
            <text key={text} x={box.left - 7} y={toY(share)} dy="0.32em" textAnchor="end">
              {yNode?.type === "number" ? text : shortened(text, LONGEST_TICK)}
            </text>
          ))}
          <text className="plot-axis-name" x={toX(0.5)} y={toY(0) + 33} textAnchor="middle">
            {xNode?.name}
          </text>
          <text className="plot-axis-name" transform={`translate(14,${toY(0.5)}) rotate(-90)`} textAnchor="middle">
            {yNode?.name}
          </text>
          {labels.map(({ key, name, column, row }) => (
            <text
              key={key}
              className="map-label"
              x={clamped(toX(column / across), toX(0) + 4 * name.length, toX(1) - 4 * name.length)}
              y={toY(row / up)}
              dy="0.32em"
              textAnchor="middle"
            >
              {name}
            </text>
          ))}
          <g
            className="map-marker"
            transform={`translate(${toX(x.shareOf(xNode?.value))},${toY(y ? y.shareOf(yNode?.value) : 0.5)})`}
          >
            <circle r={7} />
            <circle r={7} />
          </g>
        </svg>
      </div>
      <div className="map-legend edits">
        {palette.ends && (
          <div className="map-ramp">
            <span style={{ background: `linear-gradient(to top, ${HEAT.join()})` }} />
            <div>
              <span>{palette.ends[1]}</span>
              <span>{palette.ends[0]}</span>
            </div>
          </div>
        )}
        {[...categories.keys(), null].map((index) => {
          const count = cells.filter((each) => each === index).length;
          return count ? (
            <div className="line" key={index}>
              <span className="swatch" style={index === null ? undefined : { background: palette.colourOf(index) }} />
              <span className="grow" title={categories[index ?? -1]}>
                {index === null ? nothing : categories[index]}
              </span>
              <span className="figure">{percentText(count / cells.length)}</span>
            </div>
          ) : null;
        })}
        <Hint>Click the map to set the what-if there. The other inputs stay as they are.</Hint>
        {hovered && (
          <output className="card">
            <b>{typeof cell === "number" ? (categories[cell] ?? brief(cell)) : nothing}</b>
            <small>
              {xNode?.name} {String(x.valueAt(hovered[0]))}
            </small>
            {y && (
              <small>
                {yNode?.name} {String(y.valueAt(hovered[1]))}
              </small>
            )}
          </output>
        )}
      </div>
    </div>
  );
}
