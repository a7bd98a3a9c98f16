import { Legend } from "../breakdowns/Legend";
import { own } from "../document/paths";
import { listed } from "../document/wording";
import { useEditor } from "../state/store";
import type { Heat } from "./heat";
import type { Scene } from "./scene";
import type { Settings } from "./settings";

export function BoardLegend({
  scene: { layers },
  heat,
  looks,
}: { scene: Scene; heat: Heat } & Pick<Settings, "looks">) {
  const nodes = useEditor((now) => now.nodes);
  const tiles = layers.flatMap(({ areTiles, pieces }) => (areTiles ? pieces : []));
  const unusual = [...new Set(tiles.flatMap((tile) => tile.unusual))];
  const units = layers.filter(({ group, areTiles, pieces }) => group && !areTiles && pieces.length);
  return (
    <Legend palette={heat.palette}>
      {unusual.length > 0 && (
        <span className="line" title="These tiles differ from most.">
          <span className="swatch board-unusual-swatch" /> {listed(unusual, 2)}
        </span>
      )}
      {units.map(({ group, colour }) => (
        <span key={group} className="line">
          <span className="swatch board-unit-swatch" style={{ background: colour }} /> {group}
        </span>
      ))}
      {layers.map(({ group, colour }) => {
        const radius = own(nodes, own(looks, group)?.radius ?? "");
        return (
          radius && (
            <span key={group} className="line">
              <span className="swatch board-circle-swatch" style={{ color: colour }} /> {radius.name}
            </span>
          )
        );
      })}
    </Legend>
  );
}
