import { useComputedColorScheme } from "@mantine/core";
import { type PointerEvent, useEffect, useRef, type WheelEvent } from "react";
import { clamped } from "../document/numbers";
import { type Body, bodiesOf, bodyAt, draw, type Theme, TOKENS } from "./drawing";
import { pick, playing, usePlaying } from "./playing";

const MARGIN = 6;
const CLICK_SLACK = 8;

/** The zoom is 1 where the whole map fits, and the offset is in cells from its middle. */
const WHOLE = { zoom: 1, x: 0, y: 0 };

function themeOf(element: Element): Theme {
  const style = getComputedStyle(element);
  const token = (name: string) => style.getPropertyValue(`--${name}`);
  return Object.fromEntries(TOKENS.map((name) => [name, token(name)])) as Theme;
}

/** Where the map's corner is on the canvas, and the pixels of a cell. */
function placing(canvas: HTMLCanvasElement, camera: typeof WHOLE) {
  const rows = playing().scene?.rows ?? [];
  const [width, height] = [rows[0]?.length ?? 1, rows.length || 1];
  const fit = Math.min((canvas.clientWidth - 2 * MARGIN) / width, (canvas.clientHeight - 2 * MARGIN) / height);
  const cell = Math.max(fit, 0.01) * camera.zoom;
  const left = canvas.clientWidth / 2 - (width / 2 + camera.x) * cell;
  return { cell, left, top: canvas.clientHeight / 2 - (height / 2 + camera.y) * cell, width, height };
}

export function WorldCanvas({ world }: { world: string }) {
  const element = useRef<HTMLCanvasElement>(null);
  const shown = useRef({ camera: WHOLE, bodies: [] as Body[], dragged: 0, redraw: () => {} }).current;
  const scheme = useComputedColorScheme();

  // biome-ignore lint/correctness/useExhaustiveDependencies: the theme's colours are read from the page.
  useEffect(() => {
    const canvas = element.current;
    const pen = canvas?.getContext("2d");
    if (!canvas || !pen) return;
    let request = 0;
    const paint = () => {
      request = 0;
      const { scene, frame, glide } = playing();
      const share = glide ? clamped((performance.now() - glide.since) / glide.span, 0, 1) : 1;
      const { cell, left, top } = placing(canvas, shown.camera);
      // Setting the size also clears it.
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      if (!scene || !frame) return;
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.transform(cell, 0, 0, cell, left, top);
      shown.bodies = bodiesOf(scene, frame, glide?.from, share);
      draw(pen, scene, frame, shown.bodies, themeOf(canvas), 1 / cell);
      if (share < 1) shown.redraw();
    };
    shown.redraw = () => {
      request ||= requestAnimationFrame(paint);
    };
    const resizing = new ResizeObserver(shown.redraw);
    resizing.observe(canvas);
    const unsubscribe = usePlaying.subscribe(shown.redraw);
    return () => {
      cancelAnimationFrame(request);
      resizing.disconnect();
      unsubscribe();
    };
  }, [shown, scheme]);

  function under({ currentTarget, nativeEvent }: PointerEvent<HTMLCanvasElement> | WheelEvent<HTMLCanvasElement>) {
    const place = placing(currentTarget, shown.camera);
    const [x, y] = [(nativeEvent.offsetX - place.left) / place.cell, (nativeEvent.offsetY - place.top) / place.cell];
    return { ...place, x, y, body: bodyAt(shown.bodies, x, y, CLICK_SLACK / place.cell) };
  }

  function moveCamera(zoom: number, x: number, y: number, { width, height }: { width: number; height: number }) {
    const within = (offset: number, span: number) =>
      clamped(offset, (span / zoom - span) / 2, (span - span / zoom) / 2);
    shown.camera = { zoom, x: within(x, width), y: within(y, height) };
    shown.redraw();
  }

  function onWheel(event: WheelEvent<HTMLCanvasElement>) {
    const [place, { zoom, x, y }] = [under(event), shown.camera];
    const wanted = clamped(zoom * Math.exp(-event.deltaY / 400), 1, Math.max(place.width, place.height) / 4 + 1);
    const pull = 1 - zoom / wanted;
    moveCamera(wanted, x + (place.x - place.width / 2 - x) * pull, y + (place.y - place.height / 2 - y) * pull, place);
  }

  function onPointerMove(event: PointerEvent<HTMLCanvasElement>) {
    const [place, { zoom, x, y }] = [under(event), shown.camera];
    event.currentTarget.title = place.body ? `${place.body.look.name} ${place.body.id}` : "";
    event.currentTarget.style.cursor = place.body ? "pointer" : zoom > 1 ? "grab" : "";
    if (event.buttons !== 1 || zoom === 1) return;
    shown.dragged += Math.hypot(event.movementX, event.movementY);
    moveCamera(zoom, x - event.movementX / place.cell, y - event.movementY / place.cell, place);
  }

  // What was under the pointer as it went down, since a quick agent has moved on by the time that it comes up.
  const pressed = useRef<number | null>(null);
  return (
    <canvas
      ref={element}
      className="world"
      role="img"
      aria-label={`The world ${world}`}
      onWheel={onWheel}
      onPointerMove={onPointerMove}
      onPointerDown={(event) => {
        [shown.dragged, pressed.current] = [0, under(event).body?.id ?? null];
      }}
      onPointerUp={({ button }) => button === 0 && shown.dragged < CLICK_SLACK && pick(pressed.current)}
    />
  );
}
