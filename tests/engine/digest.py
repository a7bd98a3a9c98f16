"""Prints a hash of every bit of many decisions: `python -m tests.engine.digest`. It needs no test library."""

import hashlib

import impel
from tests.compatibility import samples
from tests.runtime.generated import Author

GENERATED_BRAINS = 40


def replies():
    for seed in range(GENERATED_BRAINS):
        author = Author(seed)
        brain = author.brain()
        for agent in range(6):
            yield brain.decide(**author.agent(40), id=agent, seed=seed, time=agent / 3, explain=True).to_dict()
    for name in ("functions", "operators", "villager", "duellist"):
        brain = impel.load(samples.FOLDER / f"{name}.yaml")
        yield from (brain.decide(**{"seed": 0, **request}).to_dict() for request, _ in samples.exchanges(name))


def digest():
    return hashlib.sha256(repr(list(replies())).encode()).hexdigest()


if __name__ == "__main__":
    print(digest())
