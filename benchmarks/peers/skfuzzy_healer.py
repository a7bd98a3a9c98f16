"""brains/fuzzy_healer.yaml in scikit-fuzzy's control system, whose defuzzifiers work on areas only."""

from collections.abc import Callable
from typing import Any

import numpy as np
import skfuzzy
from skfuzzy import control

from .healer_sets import CORNERS
from .worker import release_of, serve


def variable(kind: Any, name: str, high: float) -> Any:
    # It joins its samples with lines, so one at each twelfth holds the sets exactly, and is its quickest way.
    made = kind(np.array([high * x / 12 for x in range(13)]), name)
    for term, corners in CORNERS.items():
        made[term] = skfuzzy.trapmf(made.universe, [high * x / 12 for x in corners])
    return made


def prepare(defuzzifier: str, columns: dict[str, list[float]]) -> tuple[str, Callable[[], object]]:
    health, resistance = variable(control.Antecedent, "health", 300), variable(control.Antecedent, "resistance", 100)
    heal, buff, attack = (variable(control.Consequent, name, 1) for name in ("heal", "buff", "attack"))
    for output in (heal, buff, attack):
        output.defuzzify_method = defuzzifier
    opposites = {"low": "high", "medium": "medium", "high": "low"}
    rules = [
        *(control.Rule(health[term], heal[opposite]) for term, opposite in opposites.items()),
        *(control.Rule(resistance[term], buff[opposite]) for term, opposite in opposites.items()),
        control.Rule(health["low"] | resistance["low"], attack["low"]),
        control.Rule(health["medium"] & resistance["medium"], attack["medium"]),
        control.Rule(health["high"] & resistance["high"], attack["high"]),
    ]
    # Its cache would answer the benchmark's repeated requests from memory, and a game's never repeat.
    simulation = control.ControlSystemSimulation(control.ControlSystem(rules), cache=False)

    def evaluate(health_value: float, resistance_value: float) -> dict[str, float]:
        simulation.inputs({"health": health_value, "resistance": resistance_value})
        simulation.compute()
        # It leaves out an output for which no rule fires.
        return {"heal": 0.0, "buff": 0.0, "attack": 0.0, **simulation.output}

    pairs = list(zip(columns["health"], columns["resistance"], strict=True))
    return release_of("scikit-fuzzy"), lambda: [evaluate(*pair) for pair in pairs]


if __name__ == "__main__":
    serve(prepare)
