/** Sets that are only named, and divide the range among them. */

import { clamped, numberOf, type Range, rounded, sum } from "../document/numbers";
import { type Fields, fieldsOf, listOf, type Path, set, without } from "../document/paths";
import { Form, Problems, Row } from "../fields/Form";
import { ChoiceInput, NumberInput, Slider } from "../fields/inputs";
import { DescriptionKey, NumberKey } from "../fields/keys";
import { DragHandle } from "../plot/DragHandle";
import { type Gesture, rewrite, takeBack } from "../state/previews";

interface Props {
  /** Of the partition. */
  path: Path;
  partition: Fields;
  names: string[];
  range: Range;
}

function partsOf({ partition, names }: Props) {
  const count = names.length;
  const isTriangle = partition.shape === "triangle";
  const weights = names.map((_, index) => numberOf(listOf(partition.weights)[index]) ?? 1);
  const usualOverlap = isTriangle ? 1 / Math.max(1, count - 1) : 0.5;
  return { count, isTriangle, weights, usualOverlap, overlap: numberOf(partition.overlap) ?? usualOverlap };
}

/** The widest overlap that leaves every trapezoid a top. An outer set gives way at one border only. */
function widestOverlap(weights: number[]): number {
  const room = weights.map((weight, index) => (index === 0 || index === weights.length - 1 ? 2 : 1) * weight);
  return Math.floor((100 * weights.length * Math.min(...room)) / sum(weights) + 1e-9) / 100;
}

/** The overlap narrows where it has to, so that the brain stays valid. */
export function weighted(partition: Fields, weights: number[]): Fields {
  const widest = widestOverlap(weights);
  return { ...partition, weights, ...((numberOf(partition.overlap) ?? 0.5) > widest ? { overlap: widest } : {}) };
}

export function PartitionHandles(props: Props) {
  const { path, partition, names, range } = props;
  const { count, isTriangle, weights, overlap } = partsOf(props);
  const placeOf = (share: number) => range[0] + share * (range[1] - range[0]);
  const shareOf = (x: number) => (x - range[0]) / (range[1] - range[0]);
  const borders = weights.slice(0, -1).map((_, index) => sum(weights.slice(0, index + 1)) / sum(weights));
  if (count < 2) return null;
  // Where the first set reaches zero.
  const [middle, perOverlap] = isTriangle ? [0.5 / (count - 1), 0.5] : [borders[0] ?? 0, 0.5 / count];
  const overlapAt = (x: number) =>
    rounded(clamped((shareOf(x) - middle) / perOverlap, 0, isTriangle ? 2 : widestOverlap(weights)), 2);

  function movingBorder(index: number, x: number) {
    const pair = sum(weights.slice(index, index + 2));
    const left = rounded(clamped(shareOf(x) * sum(weights) - sum(weights.slice(0, index)), pair / 20, pair * 0.95), 2);
    return [set(path, weighted(partition, weights.toSpliced(index, 2, left, rounded(pair - left, 2))))];
  }

  return (
    <>
      {(isTriangle ? [] : borders).map((border, index) => (
        <DragHandle
          key={index}
          label={`Border of ${names[index]} and ${names[index + 1]}`}
          x={placeOf(border)}
          y={0.5}
          moves="x"
          editsFor={(x) => movingBorder(index, x)}
        />
      ))}
      <DragHandle
        label="Overlap corner"
        x={placeOf(middle + overlap * perOverlap)}
        y={0}
        moves="x"
        shape="diamond"
        editsFor={(x) => [set(path, { ...partition, overlap: overlapAt(x) })]}
      />
    </>
  );
}

export function PartitionFields(props: Props) {
  const { path, names } = props;
  const { isTriangle, weights, usualOverlap } = partsOf(props);
  const weigh = (index: number) => (weight: number, gesture: Gesture) =>
    weight > 0
      ? rewrite(
          path,
          (old) => weighted(fieldsOf(old), partsOf({ ...props, partition: fieldsOf(old) }).weights.with(index, weight)),
          gesture,
        )
      : takeBack(gesture);
  return (
    <Form of="Partition" path={path}>
      <Row name="shape" label="Shapes">
        <ChoiceInput
          label="Shapes"
          value={isTriangle ? "triangle" : "trapezoid"}
          choices={[
            ["trapezoid", "Trapezoids"],
            ["triangle", "Triangles"],
          ]}
          onChange={(shape) => rewrite(path, (old) => ({ ...without(fieldsOf(old), "weights", "overlap"), shape }))}
        />
      </Row>
      <NumberKey
        name="overlap"
        label="Overlap"
        unset={usualOverlap}
        slider={[0, isTriangle ? 1 : Math.max(0.01, widestOverlap(weights))]}
      />
      {!isTriangle && (
        <Row name="weights" label="Share of the range" isTall>
          <div className="edits points">
            {names.map((name, index) => (
              <div className="line" key={index}>
                <span className="share-name">{name}</span>
                <Slider
                  label={`Share of ${name}`}
                  value={weights[index] ?? 1}
                  range={[0.1, 4]}
                  onChange={weigh(index)}
                />
                <NumberInput label={`Share of ${name}`} value={weights[index]} onChange={weigh(index)} />
              </div>
            ))}
          </div>
        </Row>
      )}
      <Problems path={path} />
      <DescriptionKey label="Sets' note" />
    </Form>
  );
}
