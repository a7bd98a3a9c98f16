"""A worker's end of the conversation: a task is answered with results, then each count with a time."""

import json
import sys
from collections.abc import Callable
from importlib.metadata import version

from benchmarks.timing import timer


def release_of(distribution: str) -> str:
    return f"{distribution} {version(distribution)}"


def serve(prepare: Callable[..., tuple[str, Callable[[], object]]]) -> None:
    """`prepare` takes the task, and gives the peer's name and its work."""
    name, work = prepare(**json.loads(sys.stdin.readline()))
    introduction = [name, work()]
    print(json.dumps(introduction, default=lambda array: array.tolist()), flush=True)
    seconds_each = timer(work)
    for line in sys.stdin:
        print(seconds_each(int(line)), flush=True)
