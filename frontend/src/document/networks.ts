/** Changes to a network's shape. Each keeps its lists in step, and what is added changes no output at first. */

import { numberOf, rounded, sum } from "./numbers";
import { type Fields, fieldsOf, listOf, namesOf } from "./paths";

type Layer = Fields & { weights: number[][]; biases: number[] };
export type Network = Fields & { inputs: unknown[]; layers: Layer[]; outputs: string[] };

const numbersOf = (list: unknown): number[] => listOf(list).map((each) => numberOf(each) ?? 0);
const dot = (some: number[], others: number[]) => sum(some.map((each, at) => each * (others[at] ?? 0)));

/** Whatever is written, mistakes and all, as lists that can be walked. */
export function networkOf(written: unknown): Network {
  const fields = fieldsOf(written);
  const layers = listOf(fields.layers)
    .map(fieldsOf)
    .map((layer) => ({ ...layer, weights: listOf(layer.weights).map(numbersOf), biases: numbersOf(layer.biases) }));
  return { ...fields, inputs: listOf(fields.inputs), layers, outputs: namesOf(fields.outputs) };
}

/** How many values the layer at `depth` weighs. */
export const widthBefore = ({ inputs, layers }: Network, depth: number): number =>
  depth ? (layers[depth - 1]?.weights.length ?? 0) : inputs.length;

function changingLayer(network: Network, depth: number, change: (layer: Layer) => Partial<Layer>): Network {
  const layers = network.layers.map((layer, at) => (at === depth ? { ...layer, ...change(layer) } : layer));
  return { ...network, layers };
}

const changingRows = (network: Network, depth: number, change: (row: number[]) => number[]): Network =>
  changingLayer(network, depth, ({ weights }) => ({ weights: weights.map(change) }));

export const withInput = (network: Network, expression: unknown): Network =>
  changingRows({ ...network, inputs: [...network.inputs, expression] }, 0, (row) => [...row, 0]);

export const withoutInput = (network: Network, index: number): Network =>
  changingRows({ ...network, inputs: network.inputs.toSpliced(index, 1) }, 0, (row) => row.toSpliced(index, 1));

export function withNeuron(network: Network, depth: number): Network {
  const grown = changingLayer(network, depth, ({ weights, biases }) => ({
    weights: [...weights, Array(widthBefore(network, depth)).fill(0)],
    biases: [...biases, 0],
  }));
  return changingRows(grown, depth + 1, (row) => [...row, 0]);
}

export function withoutNeuron(network: Network, depth: number, index: number): Network {
  const shrunk = changingLayer(network, depth, ({ weights, biases }) => ({
    weights: weights.toSpliced(index, 1),
    biases: biases.toSpliced(index, 1),
  }));
  return changingRows(shrunk, depth + 1, (row) => row.toSpliced(index, 1));
}

export const withOutput = (network: Network, name: string): Network =>
  withNeuron({ ...network, outputs: [...network.outputs, name] }, network.layers.length - 1);

/** It stands before the output layer, and passes each value on as it is. */
export function withHiddenLayer(network: Network): Network {
  const depth = Math.max(network.layers.length - 1, 0);
  const biases: number[] = Array(widthBefore(network, depth)).fill(0);
  const weights = biases.map((_, neuron) => biases.with(neuron, 1));
  return { ...network, layers: network.layers.toSpliced(depth, 0, { activation: "linear", weights, biases }) };
}

/** The next layer takes over its weights, so that only its activation is lost. */
export function withoutHiddenLayer(network: Network, depth: number): Network {
  const { weights: inner = [], biases: offsets = [] } = network.layers[depth] ?? {};
  const columns = Array.from({ length: widthBefore(network, depth) }, (_, at) => inner.map((row) => row[at] ?? 0));
  const folded = changingLayer(network, depth + 1, ({ weights, biases }) => ({
    weights: weights.map((row) => columns.map((column) => rounded(dot(row, column), 6))),
    biases: weights.map((row, at) => rounded(dot(row, offsets) + (biases[at] ?? 0), 6)),
  }));
  return { ...folded, layers: folded.layers.toSpliced(depth, 1) };
}
