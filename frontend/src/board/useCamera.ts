import { useState } from "react";
import { clamped, extentOf } from "../document/numbers";
import { type Point, plus } from "./geometry";

interface Framing {
  centre: Point;
  /** Pixels for each of the game's units. */
  zoom: number;
}

export interface Camera extends Framing {
  size: Point;
  toScreen: (point: Point) => Point;
  toBoard: (pixel: Point) => Point;
  /** Shows everything, and goes on doing so as members come and go, until the designer moves anything. */
  fit: () => void;
  hold: () => void;
  panBy: (pixels: Point) => void;
  /** Keeps `pixel` in place, or else the middle. */
  zoomBy: (factor: number, pixel?: Point) => void;
}

const MARGIN = 22;
/** In tiles. With less in sight, there would be nowhere to drag to. */
const LEAST_EXTENT = 8;

function framingOf(points: Point[], spacing: number, size: Point): Framing {
  const [xs, ys] = [extentOf(points.map(([x]) => x)), extentOf(points.map(([, y]) => y))];
  const zoomFor = ([low, high]: Point, pixels: number) =>
    Math.max(pixels - 2 * MARGIN, 1) /
    Math.max(high - low + spacing + (points.length < 30 ? (high - low) / 4 : 0), LEAST_EXTENT * spacing);
  return {
    centre: [(xs[0] + xs[1]) / 2, (ys[0] + ys[1]) / 2],
    zoom: Math.min(zoomFor(xs, size[0]), zoomFor(ys, size[1])),
  };
}

export function useCamera(points: Point[], spacing: number, size: Point): Camera {
  const [held, setHeld] = useState<Framing | null>(null);
  const fitted = framingOf(points, spacing, size);
  const { centre, zoom } = held ?? fitted;
  const change = (to: (old: Framing) => Framing) => setHeld((old) => to(old ?? fitted));
  return {
    centre,
    zoom,
    size,
    toScreen: (point) => plus([size[0] / 2, size[1] / 2], plus(point, centre, -1), zoom),
    toBoard: (pixel) => plus(centre, plus(pixel, size, -0.5), 1 / zoom),
    fit: () => setHeld(null),
    hold: () => change((old) => old),
    panBy: (pixels) => change((old) => ({ ...old, centre: plus(old.centre, pixels, -1 / old.zoom) })),
    zoomBy: (factor, pixel) =>
      change((old) => {
        const next = clamped(
          old.zoom * factor,
          Math.min(old.zoom, fitted.zoom / 50),
          Math.max(old.zoom, 400 / spacing),
        );
        const fromMiddle: Point = pixel ? plus(pixel, size, -0.5) : [0, 0];
        return { centre: plus(old.centre, fromMiddle, 1 / old.zoom - 1 / next), zoom: next };
      }),
  };
}
