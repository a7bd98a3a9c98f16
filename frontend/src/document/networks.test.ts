import { expect, test } from "vitest";
import { networkOf, withHiddenLayer, withoutHiddenLayer, withoutInput, withoutNeuron } from "./networks";

const layers = (written: string) => JSON.parse(written).map(([weights, biases]: unknown[]) => ({ weights, biases }));
const NETWORK = networkOf({
  inputs: ["a", "b"],
  layers: layers("[[[[1, 2], [3, 4]], [5, 6]], [[[7, 8]], [9]]]"),
  outputs: ["c"],
});

test("what is removed takes its own weights with it", () => {
  expect(withoutInput(NETWORK, 0).layers).toEqual(layers("[[[[2], [4]], [5, 6]], [[[7, 8]], [9]]]"));
  expect(withoutNeuron(NETWORK, 0, 0).layers).toEqual(layers("[[[[3, 4]], [6]], [[[8]], [9]]]"));
});

test("a removed layer is multiplied into the next", () => {
  expect(withoutHiddenLayer(NETWORK, 0).layers).toEqual(layers("[[[[31, 46]], [92]]]"));
  expect(withoutHiddenLayer(withHiddenLayer(NETWORK), 1)).toEqual(NETWORK);
});
