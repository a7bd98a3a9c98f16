import { useElementSize } from "@mantine/hooks";
import { scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import type { KeyboardEvent, PointerEvent } from "react";
import type { Choice, DebugFrame, Watch } from "../api/types";
import { choiceText } from "../document/groups";
import { brief, clamped, extentOf } from "../document/numbers";
import { fieldsOf, listOf } from "../document/paths";
import { actionColour } from "../plot/colours";
import { useLive } from "../state/live";
import { scrubTo } from "./watching";

const MARGIN = { left: 34, right: 8, top: 10, bottom: 16 };
const [STRIP, CHARACTER] = [18, 6.5];
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -20,
  PageDown: 20,
  Home: -Infinity,
  End: Infinity,
};

/** The stretches in which a layer goes on with one pair. */
function runsOf(frames: DebugFrame[], layer: number): { first: number; end: number; choice?: Choice }[] {
  const runs: ReturnType<typeof runsOf> = [];
  frames.forEach(({ choices, request }, index) => {
    const [choice, last] = [choices[layer], runs.at(-1)];
    // A game that sends no state is told that its action starts every time.
    const isAgain = choice?.started && request.state;
    if (last && choiceText(last.choice) === choiceText(choice) && !isAgain) last.end++;
    else runs.push({ first: index, end: index + 1, choice });
  });
  return runs;
}

/** Frames stand evenly apart, since a game's clock may stop or jump. */
export function Timeline({ watch: { frames, actions } }: { watch: Watch }) {
  const { ref, width, height } = useElementSize();
  const cursor = useLive((now) => frames.findIndex(({ number }) => number === now.cursor));
  const layers = frames.at(-1)?.choices.map(({ layer }) => layer) ?? [];
  const scores = frames.flatMap((frame) => frame.scores.filter((score) => score !== null));
  const [bottom, top] = [height - MARGIN.bottom, MARGIN.top + layers.length * (STRIP + 2) + 8];
  const x = scaleLinear([0, frames.length], [MARGIN.left, width - MARGIN.right]);
  const y = scaleLinear([0, extentOf([1, ...scores])[1]], [bottom, top]).clamp(true);
  const colourOf = (action?: string | null) =>
    actions.includes(action ?? "") ? actionColour(actions.indexOf(action ?? "")) : "var(--border)";
  const goTo = (index: number) => scrubTo(frames[clamped(index, 0, frames.length - 1)] as DebugFrame);
  const stepsOf = (action: number) =>
    line<[number, number | null]>(
      ([at]) => x(at),
      ([, score]) => y(score ?? 0),
    )
      .digits(1)
      .defined(([, score]) => score !== null)(
      frames.flatMap(({ scores }, index) =>
        [0.1, 0.9].map((share): [number, number | null] => [index + share, scores[action] ?? null]),
      ),
    ) ?? "";

  function onPointer(event: PointerEvent) {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      goTo(Math.floor(x.invert(event.clientX - event.currentTarget.getBoundingClientRect().left)));
  }

  function onKey(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (step) goTo(cursor + step);
  }

  return (
    <div
      ref={ref}
      className="timeline"
      role="slider"
      tabIndex={0}
      aria-label="Frame"
      aria-valuemin={1}
      aria-valuemax={frames.length}
      aria-valuenow={cursor + 1}
      aria-valuetext={`${brief(frames[cursor]?.time ?? 0)} seconds`}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onKeyDown={onKey}
    >
      {width > 0 && (
        <svg className="plot" width={width} height={height} role="img" aria-label="Actions and their scores over time">
          {y.ticks(2).map((tick) => (
            <g key={tick} transform={`translate(0,${y(tick)})`}>
              <line className="plot-grid" x1={x(0)} x2={x(frames.length)} />
              <text x={x(0) - 6} dy="0.32em" textAnchor="end">
                {brief(tick)}
              </text>
            </g>
          ))}
          {x.ticks(width / 90).map(
            (tick) =>
              frames[tick] && (
                <text key={tick} x={x(tick + 0.5)} y={height - 3} textAnchor="middle">
                  {brief(frames[tick].time)} s
                </text>
              ),
          )}
          {actions.map((action, index) => (
            <path key={action} className="plot-line" color={actionColour(index)} d={stepsOf(index)}>
              <title>{action}</title>
            </path>
          ))}
          {layers.flatMap((layer, row) =>
            runsOf(frames, row).map(({ first, end, choice }) => {
              const span = x(end) - x(first);
              const name = choiceText(choice);
              const label = [
                name,
                choiceText({ action: choice?.action ?? null, target: choice?.target }),
                choice?.action ?? "nothing",
              ].find((text) => text.length * CHARACTER + 6 < span);
              return (
                <g
                  key={`${layer} ${first}`}
                  className="timeline-run"
                  color={colourOf(choice?.action)}
                  transform={`translate(${x(first)},${MARGIN.top + row * (STRIP + 2)})`}
                >
                  <title>{layer ? `${layer}: ${name}` : name}</title>
                  <rect width={Math.max(span - 1, 0.5)} height={STRIP} rx={2} />
                  <text x={4} y={13}>
                    {label}
                  </text>
                </g>
              );
            }),
          )}
          {frames.map(({ number, request, would_choose }, index) => (
            <g key={number} transform={`translate(${x(index)},0)`}>
              {listOf(request.events).length > 0 && (
                <circle className="timeline-event" cx={(x(1) - x(0)) / 2} cy={5} r={3}>
                  <title>
                    {listOf(request.events)
                      .map((event) => fieldsOf(event).type)
                      .join(", ")}
                  </title>
                </circle>
              )}
              {would_choose && <rect className="timeline-change" y={top - 7} width={x(1) - x(0)} height={3} />}
            </g>
          ))}
          {cursor >= 0 && (
            <line
              className="timeline-cursor"
              x1={x(cursor + 0.5)}
              x2={x(cursor + 0.5)}
              y1={MARGIN.top - 2}
              y2={bottom}
            />
          )}
        </svg>
      )}
    </div>
  );
}
