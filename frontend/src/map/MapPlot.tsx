import { useElementSize } from "@mantine/hooks";
import { scaleLinear } from "d3-scale";
import { type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { brief, clamped, digitsFor, type Range, rounded } from "../document/numbers";
import { Hint } from "../fields/Form";
import { paintCells } from "../plot/cells";
import { actionColour, HEAT, setColour } from "../plot/colours";
import { tickText } from "../plot/Plot";
import { state, useEditor } from "../state/store";
import { setVariable } from "../state/whatIf";
import type { Drawn } from "./useMap";

type Value = number | string | boolean;

const MARGIN = { left: 72, right: 8, top: 8, bottom: 40 };
const SHADES = 64;

/** Between an axis's values and shares of its length. Each cell is centred on its value. */
function axisOf(values: Value[]) {
  const count = values.length;
  const ends = typeof values[0] === "number" ? ([values[0], values.at(-1)] as Range) : null;
  const scale = scaleLinear(ends ?? [0, count - 1], [0.5 / count, 1 - 0.5 / count]);
  const cellAt = (share: number) => clamped(Math.floor(share * count), 0, count - 1);
  return {
    cellAt,
    valueAt: (share: number) =>
      ends ? rounded(Number(values[cellAt(share)]), digitsFor(ends) + 1) : values[cellAt(share)],
    shareOf: (value: unknown) =>
      clamped(scale(typeof value === "string" ? values.indexOf(value) : Number(value)), 0, 1),
    ticks: (most: number): [number, string][] =>
      ends
        ? scale.ticks(most).map((tick) => [scale(tick), tickText(scale, tick)])
        : values.map((value, index) => [scale(index), String(value)]),
  };
}

function paletteOf({ cells, categories, question }: Drawn) {
  const present = cells.filter((cell) => cell !== null);
  if (categories.length) {
    const colours = categories.map((_, index) =>
      question.subject === "/decide" ? actionColour(index) : setColour(index, categories.length),
    );
    return { colourOf: (cell: number) => colours[cell] ?? "", ends: null };
  }
  const ends: Range = [Math.min(...present), Math.max(...present)];
  const ramp = scaleLinear(
    HEAT.map((_, index) => index / (HEAT.length - 1)),
    HEAT,
  );
  const shades = Array.from({ length: SHADES + 1 }, (_, index) => ramp(index / SHADES));
  return {
    colourOf: (cell: number) => shades[Math.round((SHADES * (cell - ends[0])) / (ends[1] - ends[0] || 1))] ?? "",
    ends: present.length ? ends : null,
  };
}

/** Where to name each region: at the cell that lies deepest inside it. Names make the map readable without colour. */
function regionLabels({ cells, categories }: Drawn, across: number): { name: string; column: number; row: number }[] {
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
    return side >= across / 10 && categories[cell] ? [{ name: categories[cell], column, row }] : [];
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
    if (event.buttons !== 1 || !state().isPictureCurrent) return;
    event.currentTarget.setPointerCapture(event.pointerId);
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
              {text}
            </text>
          ))}
          <text className="plot-axis-name" x={toX(0.5)} y={toY(0) + 33} textAnchor="middle">
            {xNode?.name}
          </text>
          <text className="plot-axis-name" transform={`translate(14,${toY(0.5)}) rotate(-90)`} textAnchor="middle">
            {yNode?.name}
          </text>
          {labels.map(({ name, column, row }) => (
            <text
              key={name}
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
              <span>{brief(palette.ends[1])}</span>
              <span>{brief(palette.ends[0])}</span>
            </div>
          </div>
        )}
        {[...categories.keys(), null].map((index) => {
          const count = cells.filter((each) => each === index).length;
          return count ? (
            <div className="line" key={index}>
              <span className="swatch" style={index === null ? undefined : { background: palette.colourOf(index) }} />
              <span className="grow">{index === null ? nothing : categories[index]}</span>
              <span className="figure">{Math.max(1, Math.round((100 * count) / cells.length))}%</span>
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
