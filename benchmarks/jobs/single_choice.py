"""One choice among three scores, validation included, beside zen-engine."""

from collections.abc import Iterator

import impel
from benchmarks.answers import require_close, require_equal
from benchmarks.peers.client import peer
from benchmarks.report import Row, speedup
from benchmarks.timing import Effort, best_seconds, timer
from benchmarks.workloads import BRAINS, SINGLE_REQUESTS, as_rows, random_columns

WORK = "one `decide`, best of three scores"


def measure(effort: Effort) -> Iterator[Row]:
    decide = impel.load(BRAINS / "three_scores.yaml").decide
    requests = as_rows(random_columns({"health": 100, "ammo": 30, "threat": 1}, SINGLE_REQUESTS))

    def decide_all() -> list[impel.Decision]:
        return [decide(inputs=inputs) for inputs in requests]

    with peer("zen_choice", requests=requests) as other:
        decisions = decide_all()
        require_equal("action", (each.action for each in decisions), (row["action"] for row in other.answers))
        require_close("score", (each.score for each in decisions), (row["score"] for row in other.answers))
        ours, theirs = best_seconds(WORK, effort, timer(decide_all), other.seconds_each)
    yield speedup(WORK, 1.5, ours / len(requests), other.name, theirs / len(requests))
