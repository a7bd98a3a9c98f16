"""Each exact defuzzifier, beside C++ FuzzyLite at 1,000 samples, under the operators that suit Impel least."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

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
_TRIANGLES: Sets = [("triangle", [peak - 50, peak, peak + 50]) for peak in (0, 50, 100)]
_TRAPEZOIDS: Sets = [("trapezoid", each) for each in ([0, 0, 25, 42], [25, 42, 58, 75], [58, 75, 100, 100])]
_SEVEN: Sets = [("gaussian", [100 * i / 6, 7]) for i in range(7)]
# The input's sets and the output's, with a rule from each to its like. Gaussians in the input make every rule fire.
RULE_SETS: dict[str, tuple[Sets, Sets]] = {
    "3 trapezoids": (_TRIANGLES, _TRAPEZOIDS),
    "3 Gaussians": (_TRIANGLES, [("gaussian", [mean, 20]) for mean in (0, 50, 100)]),
    "7 Gaussians that all fire": (_SEVEN, _SEVEN),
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
        for sets, method in product(RULE_SETS, METHODS):
            cases = [Case(sets, method, *pair) for pair in product(IMPLICATIONS, AGGREGATIONS)]
            ratios = {cases[i]: _rough_ratio(cases[i], library) for i in progress(f"{sets}, {method}", len(cases))}
            yield _compare(effort, max(ratios, key=ratios.__getitem__), library, f", the worst of {len(cases)} pairs")


def _rough_ratio(case: Case, library: str) -> float:
    ours = timer(_deciding(case))
    with _peer(case, library) as other:
        our_rounds, their_rounds = zip(*((ours(1), other.seconds_each(1)) for _ in range(3)), strict=True)
    return float(min(our_rounds) / min(their_rounds))


def _compare(effort: Effort, case: Case, library: str, remark: str) -> Row:
    work = f"{case.sets}, `{case.method}`, `{case.implication}` and `{case.aggregation}`{remark}"
    # The peer lets heights within 10⁻⁶ tie, which moves a maximum. The centroid shows that the shapes are the same.
    centroid = case._replace(method="centroid")
    with _peer(centroid, library) as other:
        require_close(work, _deciding(centroid)().outputs["y"], other.answers, WITHIN)
    with _peer(case, library) as other:
        ours, theirs = best_seconds(work, effort, timer(_deciding(case)), other.seconds_each)
    return speedup(work, ours / AGENTS, other.name, theirs / AGENTS)


def _rules(case: Case) -> list[str]:
    return [f"if x is s{i} then y is s{i}" for i in range(len(RULE_SETS[case.sets][0]))]


def _deciding(case: Case) -> Callable[[], Any]:
    x, y = (
        {"range": [0, 100], "sets": {f"s{i}": {shape: numbers} for i, (shape, numbers) in enumerate(sets)}}
        for sets in RULE_SETS[case.sets]
    )
    rule_set = {
        "implication": case.implication,
        "aggregation": case.aggregation,
        "outputs": {"y": {**y, "defuzzify": case.method}},
        "rules": _rules(case),
    }
    brain = load_document({"impel": 1, "inputs": {"x": x}, "fuzzy": {"rules": rule_set}, "outputs": ["y"]})
    return partial(brain.decide_batch, inputs=COLUMNS)


def _peer(case: Case, library: str) -> AbstractContextManager[Peer]:
    x, y = (
        [f"term: s{i} {shape.title()} {' '.join(map(str, numbers))}" for i, (shape, numbers) in enumerate(sets)]
        for sets in RULE_SETS[case.sets]
    )
    lines = [
        *("Engine: defuzzifiers", "InputVariable: x", "range: 0 100", *x),
        *("OutputVariable: y", "range: 0 100", *y, f"aggregation: {AGGREGATIONS[case.aggregation]}"),
        f"defuzzifier: {METHODS[case.method]} {SAMPLES}",
        *("RuleBlock: rules", "activation: General", f"implication: {IMPLICATIONS[case.implication]}"),
        *(f"rule: {rule}" for rule in _rules(case)),
    ]
    return peer("fuzzylite_cpp_engine", fll="\n".join(lines), column=COLUMNS["x"].tolist(), library=library)
