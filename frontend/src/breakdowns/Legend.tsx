import type { ReactNode } from "react";
import { HEAT } from "../plot/colours";
import type { Palette } from "./palette";
import "./breakdowns.css";

const MOST_SWATCHES = 12;

export function Legend({
  palette: { ends, swatches, gap, textOf },
  children,
}: {
  palette: Palette;
  children?: ReactNode;
}) {
  return (
    <figure className="legend" aria-label="Legend">
      {ends && (
        <span className="line">
          {textOf(ends[0])}
          <span className="legend-ramp" style={{ background: `linear-gradient(to right, ${HEAT.join()})` }} />
          {textOf(ends[1])}
        </span>
      )}
      {swatches.slice(0, MOST_SWATCHES).map(({ name, colour }, index) => (
        <span className="line" key={index}>
          <span className="swatch" style={{ background: colour }} /> {name}
        </span>
      ))}
      {swatches.length > MOST_SWATCHES && <span>and {swatches.length - MOST_SWATCHES} more</span>}
      {gap && (
        <span className="line">
          <span className="swatch hatched" /> {gap}
        </span>
      )}
      {children}
    </figure>
  );
}
