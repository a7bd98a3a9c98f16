import { memo, type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { afterConfirming } from "../dialogs/Dialog";
import { brief, digitsFor, rounded } from "../document/numbers";
import { type Fields, fieldsOf, isFields, listOf, type Path, set, valueAt } from "../document/paths";
import { Form, Problems, Row } from "../fields/Form";
import { Segments } from "../fields/inputs";
import { DescriptionKey } from "../fields/keys";
import { DetailPlot, usePlot } from "../plot/DetailPlot";
import { Plot } from "../plot/Plot";
import { brainRef } from "../state/brains";
import { pathNow, seenDocument } from "../state/editing/following";
import { enqueueEdit } from "../state/editing/waitingEdits";
import { type Change, edit, Gesture, makeEdit } from "../state/previews";
import { state, useEditor, useValue } from "../state/store";
import { FormulaFields, FormulaHandles, longCurve } from "./FormulaCurve";
import { drawKey, KeyFields, KeyHandles, keyAt, keysThrough } from "./KeysCurve";
import { drawPoint, PointFields, PointHandles, pointsOf } from "./Points";
import { type Surface, surfaceOf } from "./surface";
import "./curves.css";

interface Props {
  /** The node that is plotted, which for a consideration may not be where its curve is written. */
  id: string;
  path: Path;
  axis: string;
  isScaled: boolean;
  isInverted?: boolean;
  colour?: string;
  /** Stands right under the plot, where it stays in sight during a drag. */
  children?: ReactNode;
}

// A difference in height that is about as thick as the plotted line.
const UNNOTICED = 0.02;
const KINDS = { FormulaCurve: "Formula", PointsCurve: "Points", KeysCurve: "Keys" };

/** The same shape, as nearly as points or keys can draw it. */
function converted(kind: string, curve: Fields, surface: Surface): Fields {
  if (kind === "KeysCurve" && curve.points) return { keys: keysThrough(pointsOf(curve.points)) };
  const [first, last] = surface.extent;
  const xs = (kind === "KeysCurve" ? [0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1]).map(
    (share) => first + share * (last - first),
  );
  const points = xs
    .map((x) => rounded(x, digitsFor(surface.extent)))
    .map((x) => [x, rounded(surface.heightAt(x), 2)] as const);
  return kind === "KeysCurve" ? { keys: points.map(([x, y]) => keyAt(surface, x, y)) } : { points };
}

const replacement =
  (path: Path, curve: Fields): Change =>
  (root) => {
    const old = valueAt(root, path);
    if (!isFields(old) && JSON.stringify(longCurve(old)) === JSON.stringify(curve)) return [];
    const { description } = fieldsOf(old);
    return [set(path, description === undefined ? curve : { ...curve, description })];
  };
const replacing = (path: Path, curve: Fields) => edit(replacement(path, curve));

/** Takes the nearest formula, and asks first if that is not the same shape. */
function fitFormula(seenPath: Path): void {
  const [brain, seen] = [brainRef(state().brain ?? ""), seenDocument()];
  void enqueueEdit(brain, async (signal) => {
    if (state().brain !== brain.name) return;
    const path = pathNow(seenPath, seen);
    const drawn = fieldsOf(valueAt(state().document, path));
    if (!drawn.points && !drawn.keys) return;
    const { curve, difference } = await answer(api.POST("/v1/drafts/fit", { body: { curve: drawn } }));
    if (state().brain !== brain.name || signal.aborted) return;
    if (difference <= UNNOTICED) return makeEdit(brain.name, replacement(path, curve), new Gesture(false), signal);
    afterConfirming(
      `No formula has this shape. The nearest is ${curve.formula}, whose height differs from it by up to ${brief(difference)}.`,
      () => replacing(path, curve),
    );
  });
}

export function CurveEditor({ id, path, axis, isScaled, isInverted = false, colour, children }: Props) {
  const plot = usePlot(id);
  const point = useEditor((now) => now.nodes[id]?.point);
  const written = useValue(path);
  const [picked, setPicked] = useState(0);
  const curve = isFields(written) ? written : longCurve(written);
  const kind = curve.points ? "PointsCurve" : curve.keys ? "KeysCurve" : "FormulaCurve";
  const surface = surfaceOf(plot ?? { x_range: [0, 1], y_range: [0, 1], series: [] }, isScaled, isInverted);
  const shared = { path, curve, surface, colour };
  const points = { ...shared, path: [...path, "points"], points: pointsOf(curve.points) };
  const keys = { ...shared, active: Math.min(picked, listOf(curve.keys).length - 1), onPick: setPicked };

  function addAt(x: number, y: number) {
    if (kind === "PointsCurve") void drawPoint(points.path, surface.toWritten(x, y));
    if (kind === "KeysCurve") void drawKey(path, surface, surface.toWritten(x, y));
  }

  return (
    <>
      {plot && (
        <DetailPlot plot={plot} label="Curve" axis={axis} point={point} colour={colour} onDoubleClick={addAt}>
          {kind === "FormulaCurve" && <FormulaHandles {...shared} />}
          {kind === "PointsCurve" && <PointHandles {...points} />}
          {kind === "KeysCurve" && <KeyHandles {...keys} />}
        </DetailPlot>
      )}
      {children}
      <Presets path={path} isInverted={isInverted} />
      <Segments
        label="Kind of curve"
        value={kind}
        choices={KINDS}
        onChange={(wanted) =>
          wanted === "FormulaCurve" ? fitFormula(path) : replacing(path, converted(wanted, curve, surface))
        }
      />
      <Problems path={path} />
      {kind === "FormulaCurve" && <FormulaFields {...shared} />}
      {kind === "KeysCurve" && <KeyFields {...keys} />}
      <Form of={kind} path={path} expand={longCurve}>
        {kind === "PointsCurve" && (
          <Row name="points" label={isScaled ? "Points, with x from 0 to 1" : "Points"} isTall>
            <PointFields {...points} />
          </Row>
        )}
        {!isScaled || curve.description ? <DescriptionKey label="Curve's note" /> : null}
      </Form>
    </>
  );
}

const Presets = memo(
  function Presets({ path, isInverted }: { path: Path; isInverted: boolean }) {
    const presets = useEditor((now) => now.vocabulary?.presets);
    return (
      <div className="presets" data-inverted={isInverted || undefined}>
        {presets?.map(({ label, curve, line }) => (
          <button key={label} type="button" title={label} onClick={() => replacing(path, curve)}>
            <Plot plot={{ x_range: [0, 1], y_range: [0, 1], series: [line] }} width={36} height={26} label={label} />
          </button>
        ))}
      </div>
    );
  },
  (a, b) => a.isInverted === b.isInverted && a.path.join() === b.path.join(),
);
