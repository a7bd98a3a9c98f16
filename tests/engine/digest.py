"""Prints a hash of every bit of many decisions and assets: `python -m tests.engine.digest`.

It needs no test library.
"""

import hashlib

from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_of
from tests.conformance import cases
from tests.runtime import nested_loops
from tests.runtime.generated import Author

GENERATED_BRAINS = 40


def replies():
    for seed in range(GENERATED_BRAINS):
        author = Author(seed)
        brain = author.brain()
        for agent in range(6):
            yield brain.decide(**author.agent(40), id=agent, seed=seed, time=agent / 3, explain=True).to_dict()
    for name in cases.NAMES:
        brain = cases.brain_of(name)
        yield from (brain.decide(**request).to_dict() for request, _ in cases.exchanges(name))


def assets():
    brains = [*map(cases.brain_of, cases.NAMES), *(Author(seed).brain() for seed in range(GENERATED_BRAINS))]
    brains += [nested_loops.Author(seed).brain() for seed in range(GENERATED_BRAINS // 4)]
    return [asset_of(blueprint_of(brain)) for brain in brains]


def digest():
    return hashlib.sha256(repr([*replies(), *assets()]).encode()).hexdigest()


if __name__ == "__main__":
    print(digest())
