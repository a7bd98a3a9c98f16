import { scaleLinear } from "d3-scale";
import { PLANES, type Plane } from "./geometry";
import type { Camera } from "./useCamera";

const PIXELS_A_LINE = 64;

function ticksOf({ size, toBoard, zoom }: Camera) {
  const [[left, top], [right, bottom]] = [toBoard([0, 0]), toBoard(size)];
  const [first = 0, second = 1] = scaleLinear([0, (10 * PIXELS_A_LINE) / zoom], [0, 1]).ticks(10);
  const step = second - first;
  const between = (from: number, to: number) =>
    Array.from(
      { length: Math.min(200, Math.ceil((to - from) / step)) },
      (_, index) => (Math.ceil(from / step) + index) * step,
    );
  return { xs: between(left, right), ys: between(top, bottom) };
}

export function GroundLines({ camera }: { camera: Camera }) {
  const { xs, ys } = ticksOf(camera);
  const lines = [
    ...xs.map((x) => `M${camera.toScreen([x, 0])[0]},0v${camera.size[1]}`),
    ...ys.map((y) => `M0,${camera.toScreen([0, y])[1]}h${camera.size[0]}`),
  ];
  return <path className="board-lines" d={lines.join("")} />;
}

/** The game's coordinates, along two edges. */
export function Rulers({ camera, plane }: { camera: Camera; plane: Plane }) {
  const { xs, ys } = ticksOf(camera);
  const textOf = (value: number) => Number(value.toPrecision(12)) + 0;
  return (
    <g className="board-rulers">
      {xs.map((x) => (
        <text key={x} x={camera.toScreen([x, 0])[0]} y={camera.size[1] - 5} textAnchor="middle">
          {textOf(x)}
        </text>
      ))}
      {ys.map((y) => (
        <text key={y} x={5} y={camera.toScreen([0, y])[1]} dy="0.32em">
          {textOf(y * PLANES[plane].sign)}
        </text>
      ))}
    </g>
  );
}
