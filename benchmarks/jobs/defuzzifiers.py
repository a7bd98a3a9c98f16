"""Each exact defuzzifier, beside C++ FuzzyLite at 1,000 samples, under the operators that suit Impel least."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks import peers
from benchmarks.answers import require_close
from benchmarks.native import shared_library
from benchmarks.peers.client import Peer, peer
from benchmarks.report import Row, speedup
from benchmarks.timing import Effort, best_seconds, progress, timer
from benchmarks.workloads import load_document, random_columns
from impel.tools.importers.fuzzy import fuzzylite
from scripts.bootstrap.processes import SetupError

SAMPLES, AGENTS = 1000, 200
COLUMNS = random_columns({"x": 100}, AGENTS)
# Every case is timed roughly on a few agents, the worst few again in turns with the peer, and their worst with care.
FEW_COLUMNS, FINALISTS, ROUGH_ROUNDS = {"x": np.linspace(2, 99, 24)}, 6, 2
# Of a range of 100. The peer's samples can miss an edge by half of their spacing.
WITHIN = 0.5

METHODS = {
    "centroid": "Centroid",
    "bisector": "Bisector",
    "mean_of_max": "MeanOfMaximum",
    "smallest_of_max": "SmallestOfMaximum",
    "largest_of_max": "LargestOfMaximum",
}
IMPLICATIONS = {ours: theirs for theirs, ours in fuzzylite.T_NORMS.items()}
AGGREGATIONS = {ours: theirs for theirs, ours in fuzzylite.S_NORMS.items()}
AGGREGATIONS |= {"bounded": "BoundedSum", "sum": "UnboundedSum"}

Sets = list[tuple[str, list[float]]]


class Rules(NamedTuple):
    """Each of the input's sets has one rule. They share the output's sets out evenly, in order."""

    inputs: Sets
    outputs: Sets

    def texts(self) -> list[str]:
        return [f"if x is s{i} then y is s{i * len(self.outputs) // len(self.inputs)}" for i in range(len(self.inputs))]


def _gaussians(count: int, deviation: float) -> Sets:
    return [("gaussian", [100 * i / (count - 1), deviation]) for i in range(count)]


_TRIANGLES: Sets = [("triangle", [peak - 50, peak, peak + 50]) for peak in (0, 50, 100)]
_NARROW_TRIANGLES: Sets = [("triangle", [12.5 * (i + side) for side in (-1, 0, 1)]) for i in range(9)]
_TRAPEZOIDS: Sets = [("trapezoid", each) for each in ([0, 0, 25, 42], [25, 42, 58, 75], [58, 75, 100, 100])]
# Two rules that fire alike put a bisector between their sets, where it needs the most care.
_TWINS: Sets = [("ramp", [0, 100])] * 2
_PI_SHAPES: Sets = [("pi_shape", [start, start + 12, start + 18, start + 30]) for start in (5, 65)]
_GAUSSIAN_PRODUCTS: Sets = [("gaussian_product", each) for each in ([25, 5, 40, 12], [55, 15, 70, 4])]
# Gaussians in the input make every rule fire.
RULE_SETS = {
    "3 trapezoids": Rules(_TRIANGLES, _TRAPEZOIDS),
    "3 Gaussians": Rules(_TRIANGLES, _gaussians(3, 20)),
    "9 triangles that all fire": Rules(_gaussians(9, 7), _NARROW_TRIANGLES),
    "9 Gaussians that all fire": Rules(_gaussians(9, 7), _gaussians(9, 7)),
    "25 overlapping rules on 5 Gaussians": Rules(_gaussians(25, 20), _gaussians(5, 10)),
    "25 rules on 5 Gaussians that all span the range": Rules(_gaussians(25, 40), _gaussians(5, 30)),
    "2 Gaussians that nearly coincide": Rules(_TWINS, [("gaussian", [mean, 10]) for mean in (50, 50.01)]),
    "2 equal `pi_shape` sets with a gap": Rules(_TWINS, _PI_SHAPES),
    "2 equal Gaussians with a valley": Rules(_TWINS, [("gaussian", [mean, 4]) for mean in (25, 75)]),
    "2 `gaussian_product` sets": Rules(_TWINS, _GAUSSIAN_PRODUCTS),
}


class Case(NamedTuple):
    sets: str
    method: str
    implication: str
    aggregation: str


# The default operators, and the usual ones that bend a straight set.
ALWAYS_SHOWN = [
    Case("3 trapezoids", "centroid", "min", "max"),
    Case("3 Gaussians", "centroid", "min", "max"),
    Case("3 trapezoids", "centroid", "einstein", "probabilistic"),
]


def measure(effort: Effort) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(peers.__file__).with_name("fuzzylite_batch.cpp")
        try:
            library = str(shared_library("g++", source, Path(folder), "-O2", "-lfuzzylite"))
        except SetupError as error:
            raise SetupError(f"C++ FuzzyLite comes from Debian's libfuzzylite-dev. {error}") from None
        for case in ALWAYS_SHOWN:
            yield _compare(effort, case, library, "")
        for sets in RULE_SETS:
            cases = [Case(sets, *choice) for choice in product(METHODS, IMPLICATIONS, AGGREGATIONS)]
            worst = max(_worst_first(cases, library)[:FINALISTS], key=partial(_ratio_in_turns, library=library))
            yield _compare(effort, worst, library, f", the worst of {len(cases)} combinations")


def _worst_first(cases: list[Case], library: str) -> list[Case]:
    task = {"flls": [_fll(case) for case in cases], "column": FEW_COLUMNS["x"].tolist(), "rounds": ROUGH_ROUNDS}
    with peer("fuzzylite_cpp_survey", library=library, **task) as other:
        theirs = other.answers
    ratios = {cases[i]: _rough_seconds(cases[i]) / theirs[i] for i in progress(cases[0].sets, len(cases))}
    return sorted(cases, key=ratios.__getitem__, reverse=True)


def _rough_seconds(case: Case) -> float:
    seconds_each = timer(_deciding(case, FEW_COLUMNS))
    # The first call also prepares the batch.
    return min(seconds_each(1) for _ in range(ROUGH_ROUNDS + 1))


def _ratio_in_turns(case: Case, library: str) -> float:
    ours = timer(_deciding(case, COLUMNS))
    with _peer(case, library) as other:
        our_rounds, their_rounds = zip(*((ours(1), other.seconds_each(1)) for _ in range(3)), strict=True)
    return float(min(our_rounds) / min(their_rounds))


def _compare(effort: Effort, case: Case, library: str, remark: str) -> Row:
    work = f"{case.sets}, `{case.method}`, `{case.implication}` and `{case.aggregation}`{remark}"
    # The peer lets heights within 10⁻⁶ tie, which moves a maximum. The centroid shows that the shapes are the same.
    centroid = case._replace(method="centroid")
    with _peer(centroid, library) as other:
        # Where nothing is left of the shape, the peer gives NaN and Impel its default of 0.
        require_close(work, _deciding(centroid, COLUMNS)().outputs["y"], np.nan_to_num(other.answers), WITHIN)
    with _peer(case, library) as other:
        ours, theirs = best_seconds(work, effort, timer(_deciding(case, COLUMNS)), other.seconds_each)
    return speedup(work, ours / AGENTS, other.name, theirs / AGENTS)


def _deciding(case: Case, columns: dict[str, Any]) -> Callable[[], Any]:
    x, y = (
        {"range": [0, 100], "sets": {f"s{i}": {shape: numbers} for i, (shape, numbers) in enumerate(sets)}}
        for sets in RULE_SETS[case.sets]
    )
    rule_set = {
        "implication": case.implication,
        "aggregation": case.aggregation,
        "outputs": {"y": {**y, "defuzzify": case.method}},
        "rules": RULE_SETS[case.sets].texts(),
    }
    brain = load_document({"impel": 1, "inputs": {"x": x}, "fuzzy": {"rules": rule_set}, "outputs": ["y"]})
    return partial(brain.decide_batch, inputs=columns)


def _peer(case: Case, library: str) -> AbstractContextManager[Peer]:
    return peer("fuzzylite_cpp_engine", fll=_fll(case), column=COLUMNS["x"].tolist(), library=library)


def _fll(case: Case) -> str:
    x, y = (
        [
            f"term: s{i} {shape.title().replace('_', '')} {' '.join(map(str, numbers))}"
            for i, (shape, numbers) in enumerate(sets)
        ]
        for sets in RULE_SETS[case.sets]
    )
    lines = [
        *("Engine: defuzzifiers", "InputVariable: x", "range: 0 100", *x),
        *("OutputVariable: y", "range: 0 100", *y, f"aggregation: {AGGREGATIONS[case.aggregation]}"),
        f"defuzzifier: {METHODS[case.method]} {SAMPLES}",
        *("RuleBlock: rules", "activation: General", f"implication: {IMPLICATIONS[case.implication]}"),
        *(f"rule: {rule}" for rule in RULE_SETS[case.sets].texts()),
    ]
    return "\n".join(lines)
