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

    state = decide(inputs=requests[0]).state

    def decide_with_state() -> list[impel.Decision]:
        return [decide(inputs=inputs, id=7, time=1.5, state=state) for inputs in requests]

    with peer("zen_choice", requests=requests) as other:
        for decisions in (decide_all(), decide_with_state()):
            require_equal("action", (each.action for each in decisions), (row["action"] for row in other.answers))
            require_close("score", (each.score for each in decisions), (row["score"] for row in other.answers))
        rounds = best_seconds(WORK, effort, timer(decide_all), timer(decide_with_state), other.seconds_each)
    ours, with_state, theirs = (seconds / len(requests) for seconds in rounds)
    yield speedup(WORK, 1.5, ours, other.name, theirs)
    yield speedup("the same, with `id`, `time` and `state`", None, with_state, other.name, theirs)
