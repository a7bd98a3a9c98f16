import { useEffect, useEffectEvent, useRef } from "react";
import { useEditor } from "../state/store";
import { GroundLines, Rulers } from "./Ground";
import type { Heat } from "./heat";
import { ChoiceLines, Circles, OptionLines, Outline } from "./Marks";
import { Names } from "./Names";
import { HATCH, Tiles, Units } from "./Pieces";
import { layerOf, pieceOf } from "./scene";
import { Tooltip } from "./Tooltip";
import { type Board, pixelOf, useGestures } from "./useGestures";

const WHEEL_PIXELS_TO_DOUBLE = 400;
const PIXELS_A_WHEEL_LINE = 30;

export function Surface({ board, heat }: { board: Board; heat: Heat }) {
  const { scene, camera, settings, selected } = board;
  const choices = useEditor((now) => now.graphView?.decision.choices) ?? [];
  const { hovered, handlers } = useGestures(board);
  const surface = useRef<SVGSVGElement>(null);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_A_WHEEL_LINE : event.ctrlKey ? 4 : 1);
    camera.zoomBy(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), pixelOf(event, event.currentTarget as Element));
  });
  // React's own listener is passive, and so could not keep the page from zooming.
  useEffect(() => {
    const listening = new AbortController();
    surface.current?.addEventListener("wheel", (event) => onWheel(event), { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, []);

  const drawn = { lattice: scene.lattice, camera, heat };
  const [tiles, units] = [true, false].map((areTiles) => scene.layers.filter((layer) => layer.areTiles === areTiles));
  const picked = pieceOf(scene, selected);
  const pointed = hovered ?? picked;
  return (
    <>
      {/* biome-ignore lint/a11y: an SVG has no element for this */}
      <svg ref={surface} role="application" aria-label="Board surface" tabIndex={0} {...handlers}>
        <pattern id={HATCH} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width={6} height={6} fill="var(--surface)" />
          <rect width={1.5} height={6} fill="var(--border)" opacity={0.6} />
        </pattern>
        <GroundLines camera={camera} />
        {tiles?.map((layer) => (
          <Tiles
            key={layer.group}
            units={units?.flatMap(({ pieces }) => pieces) ?? []}
            layer={layer}
            selected={selected}
            {...drawn}
          />
        ))}
        <g className="board-marks">
          <Circles scene={scene} camera={camera} looks={settings.looks} />
          {pointed && heat.node?.kind === "action" && typeof heat.valueAt(pointed) === "number" && (
            <g className="board-alternative">
              <OptionLines scene={scene} camera={camera} members={heat.membersAt(pointed)} />
            </g>
          )}
          {choices.map((choice) => (
            <ChoiceLines key={choice.layer} scene={scene} camera={camera} choice={choice} />
          ))}
          {[hovered, picked].map(
            (piece, order) =>
              piece &&
              layerOf(scene, piece.group)?.areTiles && (
                <Outline
                  key={order}
                  className={order ? "board-selected" : "board-hovered"}
                  scene={scene}
                  camera={camera}
                  tile={piece}
                />
              ),
          )}
        </g>
        {units?.map((layer) => (
          <Units key={layer.group} layer={layer} selected={selected} {...drawn} />
        ))}
        <g className="board-marks">
          <Rulers camera={camera} plane={scene.plane} />
        </g>
      </svg>
      <Names scene={scene} camera={camera} heat={heat} choices={choices} />
      {hovered && <Tooltip piece={hovered} heat={heat} camera={camera} />}
    </>
  );
}
