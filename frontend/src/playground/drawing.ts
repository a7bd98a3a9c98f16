/** Draws a frame of a world. One unit is one cell, so `pixel` says how wide a thin line is. */

import type { Frame, KindLook, Scene, Sensed } from "../api/types";
import { actionColour } from "../plot/colours";

export interface Body {
  id: number;
  x: number;
  y: number;
  heading: number;
  action: number;
  gauge: number;
  look: KindLook;
}

export const TOKENS = ["surface", "border", "text", "faint", "accent", "good"] as const;
export type Theme = Record<(typeof TOKENS)[number], string>;
type Pen = CanvasRenderingContext2D;

const TURN = 2 * Math.PI;
const MOST_NAMED = 40;
const RAYS = 120;
const RAY_STEP = 0.1;

/** `share` of the way from one frame to the next. */
export function bodiesOf(scene: Scene, { things }: Frame, from: Frame | undefined, share: number): Body[] {
  const rows = new Map(share < 1 ? from?.things.id.map((id, row) => [id, row]) : []);
  const bodies = things.id.flatMap((id, row) => {
    const look = scene.kinds[things.kind[row] ?? -1];
    const between = (axis: "x" | "y") => {
      const now = things[axis][row] ?? 0;
      return now + ((from?.things[axis][rows.get(id) ?? -1] ?? now) - now) * (1 - share);
    };
    const [heading = 0, action = -1, gauge = -1] = [things.heading[row], things.action[row], things.gauge[row]];
    return look ? [{ id, x: between("x"), y: between("y"), heading, action, gauge, look }] : [];
  });
  return bodies.sort((a, b) => Number(!!a.look.brain) - Number(!!b.look.brain));
}

/** An agent wins over an object that it stands on. */
export function bodyAt(bodies: Body[], x: number, y: number, slack: number): Body | undefined {
  const gap = (body: Body) => Math.hypot(body.x - x, body.y - y) - body.look.radius;
  const isHit = (body: Body) =>
    gap(body) <= slack ||
    body.look.boxes.some(
      ([left = 0, top = 0, width = 0, height = 0]) =>
        x >= body.x + left && x <= body.x + left + width && y >= body.y + top && y <= body.y + top + height,
    );
  return bodies.filter(isHit).sort((a, b) => Number(!a.look.brain) - Number(!b.look.brain) || gap(a) - gap(b))[0];
}

const outlines = new WeakMap<Scene, Path2D>();

function wallsOf(scene: Scene): Path2D {
  const known = outlines.get(scene);
  if (known) return known;
  const walls = new Path2D();
  for (const [y, row] of scene.rows.entries()) {
    for (const run of row.matchAll(/#+/g)) walls.rect(run.index, y, run[0].length, 1);
  }
  outlines.set(scene, walls);
  return walls;
}

export function draw(pen: Pen, scene: Scene, frame: Frame, bodies: Body[], theme: Theme, pixel: number): void {
  const [width, height] = [scene.rows[0]?.length ?? 0, scene.rows.length];
  const { selection } = frame;
  const chosen = bodies.find(({ id }) => id === selection?.id);
  pen.beginPath();
  pen.rect(0, 0, width, height);
  pen.clip();
  pen.fillStyle = theme.surface;
  pen.fill();
  if (chosen) for (const sense of selection?.senses ?? []) drawReach(pen, scene, chosen, sense, theme, pixel);
  pen.fillStyle = theme.faint;
  pen.fill(wallsOf(scene));
  const objects = bodies.filter(({ look }) => !look.brain && !look.boxes.length);
  if (objects.length <= MOST_NAMED && 1 / pixel > 14) for (const body of objects) drawName(pen, body, theme, pixel);
  for (const body of bodies) drawBody(pen, body, theme, pixel);
  if (!chosen || !selection) return;
  const here = [chosen.x, chosen.y];
  for (const member of selection.senses.flatMap(({ members }) => members)) {
    line(pen, [here, member], theme.faint, pixel, [2 * pixel, 4 * pixel]);
  }
  line(pen, [here, ...selection.path], theme.accent, 2.5 * pixel);
  for (const target of bodies.filter(({ id }) => selection.targets.includes(id)))
    ring(pen, target, theme.accent, pixel);
  ring(pen, chosen, theme.text, pixel);
}

function line(pen: Pen, points: number[][], colour: string, width: number, dashes: number[] = []): void {
  pen.beginPath();
  for (const [x = 0, y = 0] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

function disc(pen: Pen, x: number, y: number, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

function ring(pen: Pen, { x, y, look }: Body, colour: string, pixel: number): void {
  disc(pen, x, y, look.radius + 4 * pixel);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2 * pixel });
  pen.stroke();
}

function drawReach(pen: Pen, scene: Scene, { x, y, heading }: Body, sense: Sensed, theme: Theme, pixel: number): void {
  const view = (sense.field_of_view / 360) * TURN;
  if (sense.range === null && view === TURN && !sense.line_of_sight) return;
  const range = Math.min(sense.range ?? Infinity, Math.hypot(scene.rows.length, scene.rows[0]?.length ?? 0));
  const rim = Array.from({ length: RAYS + 1 }, (_, ray) => {
    const angle = heading + (ray / RAYS - 0.5) * view;
    const at = (reach: number) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)] as const;
    let reach = sense.line_of_sight ? 0 : range;
    while (reach < range && scene.rows[Math.floor(at(reach)[1])]?.[Math.floor(at(reach)[0])] === ".") reach += RAY_STEP;
    return [...at(Math.min(reach, range))];
  });
  pen.globalAlpha = 0.5;
  line(pen, view < TURN ? [[x, y], ...rim, [x, y]] : rim, theme.accent, pixel);
  pen.globalAlpha = sense.line_of_sight || view < TURN ? 0.16 : 0.05;
  pen.fillStyle = theme.accent;
  pen.fill();
  pen.globalAlpha = 1;
}

function drawName(pen: Pen, { x, y, look }: Body, theme: Theme, pixel: number): void {
  pen.save();
  pen.transform(pixel, 0, 0, pixel, x, y + look.radius);
  Object.assign(pen, { font: "10px sans-serif", textAlign: "center", textBaseline: "top", fillStyle: theme.text });
  pen.fillText(look.name, 0, 1);
  pen.restore();
}

function drawBody(pen: Pen, { x, y, heading, action, gauge, look }: Body, theme: Theme, pixel: number): void {
  const radius = Math.max(look.radius, 1.5 * pixel);
  const doing = action < 0 ? theme.faint : actionColour(action);
  // A colour that the browser does not know leaves the one before it.
  pen.fillStyle = doing;
  pen.fillStyle = look.colour ?? doing;
  pen.globalAlpha = look.brain ? 1 : 0.45;
  for (const [left = 0, top = 0, width = 0, height = 0] of look.boxes) pen.fillRect(x + left, y + top, width, height);
  if (!look.boxes.length) {
    disc(pen, x, y, radius);
    if (look.brain) {
      pen.moveTo(x + 1.6 * radius * Math.cos(heading), y + 1.6 * radius * Math.sin(heading));
      pen.arc(x, y, radius, heading + 0.9, heading - 0.9);
    }
    pen.fill();
  }
  pen.globalAlpha = 1;
  if (look.brain && look.colour && radius > 4 * pixel) {
    disc(pen, x, y, 0.55 * radius);
    Object.assign(pen, { fillStyle: doing, strokeStyle: theme.surface, lineWidth: pixel });
    pen.fill();
    pen.stroke();
  }
  if (gauge < 0 || radius < 4 * pixel) return;
  const [span, top] = [2 * Math.max(radius, 0.35), y - radius - 6 * pixel];
  pen.fillStyle = theme.border;
  pen.fillRect(x - span / 2, top, span, 3 * pixel);
  pen.fillStyle = theme.good;
  pen.fillRect(x - span / 2, top, span * gauge, 3 * pixel);
}
