"""Grows a decision tree as ID3 does, with thresholds for numbers, and prunes it by description length."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from impel.compiler.variables import Kind
from impel.runtime.requests.plain_lists import Array
from impel.tools.learning.examples import Column, Examples, Rows
from impel.tools.learning.rounding import threshold_between

# A leaf of numbers has to explain this share of their variance, since a smooth curve could use any number of leaves.
_LEAST_SHARE = 0.0005
_FEWEST_TO_AVERAGE = 3


@dataclass
class Tree:
    """A leaf has no feature. A number's branches are True below its threshold, and False from there on."""

    answer: float
    size: int
    # The entropy of all its rows in nats, or the sum of their squared errors.
    loss: float
    # How many numbers a leaf here would stand for: its mean, or the shares of the actions that it holds.
    parameters: int
    feature: Column | None = None
    threshold: float = 0.0
    branches: dict[int, "Tree"] = field(default_factory=dict)

    def nodes(self) -> Iterator["Tree"]:
        yield self
        for branch in self.branches.values():
            yield from branch.nodes()

    def leaves(self) -> list["Tree"]:
        return [node for node in self.nodes() if not node.branches]


class _Split(NamedTuple):
    loss: float
    feature: Column
    ways: int
    threshold: float = 0.0


def grow_tree(examples: Examples, rows: Rows, depth: int) -> Tree:
    grower = _Grower(examples, rows)
    return grower.pruned(grower.grown(rows, depth))


def gains_of(tree: Tree) -> dict[Column, float]:
    """How much loss each feature's splits take away, the greatest first."""
    gains: dict[Column, float] = {}
    for node in tree.nodes():
        if node.feature:
            gain = node.loss - sum(branch.loss for branch in node.branches.values())
            gains[node.feature] = gains.get(node.feature, 0.0) + gain
    return dict(sorted(gains.items(), key=lambda entry: -entry[1]))


class _Grower:
    def __init__(self, examples: Examples, rows: Rows) -> None:
        self._examples = examples
        answers = examples.answer.values
        # A row's tallies add up, over any rows, to all that their loss depends on.
        if examples.has_actions:
            self._tallies = np.eye(len(examples.answer.choices), dtype=np.int32)[answers]
        else:
            centred = answers - answers[rows].mean()
            self._tallies = np.column_stack([np.ones(len(answers)), centred, centred**2])
        self._fewest = 1 if examples.has_actions or examples.are_cases else _FEWEST_TO_AVERAGE
        self._root_loss = float(self._loss(self._tallies[rows].sum(0)))
        self._tie = 1e-10 * self._root_loss

    def _loss(self, sums: Array) -> Array:
        if self._examples.has_actions:
            return np.asarray(_x_log_x(sums.sum(-1)) - _x_log_x(sums).sum(-1))
        return np.asarray(np.maximum(sums[..., 2] - sums[..., 1] ** 2 / sums[..., 0], 0))

    def grown(self, rows: Rows, depth: int) -> Tree:
        """It goes on where no split gains anything, since the next may: XOR has no better first question."""
        tallies, answers = self._tallies[rows], self._examples.answer.values[rows]
        sums = tallies.sum(0)
        parameters = int(np.count_nonzero(sums)) - 1 if self._examples.has_actions else 1
        tree = Tree(self._examples.usual_answer(rows), len(rows), float(self._loss(sums)), parameters)
        if not depth or answers.min() == answers.max():
            return tree
        splits = [split for feature in self._examples.features if (split := self._split(feature, rows, tallies))]
        if not splits:
            return tree
        # Each further branch gains something by chance alone.
        scale = 1 if self._examples.has_actions else 2 * tree.loss / len(rows)
        costs = [each.loss + scale * self._price(tree, each.feature, each.ways) for each in splits]
        best = next(each for each, cost in zip(splits, costs, strict=True) if cost <= min(costs) + self._tie)
        tree.feature, tree.threshold = best.feature, best.threshold
        values = best.feature.values[rows]
        ways = values < best.threshold if best.feature.kind is Kind.NUMBER else values
        tree.branches = {int(way): self.grown(rows[ways == way], depth - 1) for way in np.unique(ways)}
        return tree

    def _split(self, feature: Column, rows: Rows, tallies: Array) -> _Split | None:
        order = np.argsort(feature.values[rows])
        values = feature.values[rows[order]]
        starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
        if len(starts) < 2:
            return None
        sums = np.add.reduceat(tallies[order], starts)
        if feature.kind is not Kind.NUMBER:
            return _Split(float(self._loss(sums).sum()), feature, len(starts))
        below, starts = np.cumsum(sums, 0)[:-1], starts[1:]
        losses = self._loss(below) + self._loss(sums.sum(0) - below)
        losses[np.minimum(starts, len(rows) - starts) < self._fewest] = np.inf
        if np.isinf(least := losses.min()):
            return None
        start = starts[np.argmax(losses <= least + self._tie)]
        return _Split(float(least), feature, 2, threshold_between(values[start - 1], values[start]))

    def _price(self, tree: Tree, feature: Column, ways: int) -> float:
        """The nats that it takes to write a split down. Cases that are all meant are fitted at any price."""
        if self._examples.are_cases:
            return 0.0
        parameters = (ways - 1) * tree.parameters + (feature.kind is Kind.NUMBER and feature.distinct > 2)
        return math.log(len(self._examples.features)) + parameters * math.log(tree.size) / 2

    def pruned(self, tree: Tree) -> Tree:
        scale, least = 1.0, 0.0
        if not self._examples.has_actions and not self._examples.are_cases:
            leaves = tree.leaves()
            noise = sum(leaf.loss for leaf in leaves) / max(tree.size - 2 * len(leaves), len(leaves))
            scale, least = 2 * noise, _LEAST_SHARE * self._root_loss
        self._prune(tree, scale, least)
        return tree

    def _prune(self, tree: Tree, scale: float, least: float) -> float:
        """Returns its loss with the price of the splits that stay."""
        if tree.feature is None:
            return tree.loss
        ways = len(tree.branches)
        cost = sum(self._prune(branch, scale, least) for branch in tree.branches.values())
        cost += max(scale * self._price(tree, tree.feature, ways), least * (ways - 1))
        is_worth_it = cost < tree.loss - self._tie
        if not is_worth_it or len({leaf.answer for leaf in tree.leaves()}) == 1:
            tree.feature, tree.branches = None, {}
        return cost if is_worth_it else tree.loss


def _x_log_x(counts: Array) -> Array:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))
