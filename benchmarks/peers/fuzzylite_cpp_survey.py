"""Times many engines of C++ FuzzyLite roughly, in one worker, since starting a worker takes longer than timing one."""

from collections.abc import Callable

from benchmarks.timing import timer

from . import fuzzylite_cpp_engine
from .worker import serve


def prepare(flls: list[str], column: list[float], library: str, rounds: int) -> tuple[str, Callable[[], object]]:
    """Its answers are each engine's best seconds."""
    names, works = zip(*(fuzzylite_cpp_engine.prepare(fll, column, library) for fll in flls), strict=True)
    return names[0], lambda: [min(timer(work)(1) for _ in range(rounds)) for work in works]


if __name__ == "__main__":
    serve(prepare)
