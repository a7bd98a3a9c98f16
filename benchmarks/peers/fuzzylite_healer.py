"""brains/fuzzy_healer.yaml in pyfuzzylite."""

from collections.abc import Callable
from typing import Any

import fuzzylite as fl
import numpy as np

from .healer_sets import CORNERS
from .worker import release_of, serve

RESOLUTION = 100
RULES = [
    "if health is low then heal is high",
    "if health is medium then heal is medium",
    "if health is high then heal is low",
    "if resistance is low then buff is high",
    "if resistance is medium then buff is medium",
    "if resistance is high then buff is low",
    "if health is low or resistance is low then attack is low",
    "if health is medium and resistance is medium then attack is medium",
    "if health is high and resistance is high then attack is high",
]


def trapezoids(high: float) -> list[Any]:
    return [fl.Trapezoid(name, *(high * x / 12 for x in corners)) for name, corners in CORNERS.items()]


def output(name: str, centroid: bool) -> Any:
    if centroid:
        parts = {"terms": trapezoids(1), "defuzzifier": fl.Centroid(RESOLUTION), "aggregation": fl.Maximum()}
    else:
        # Constants at the sets' centres are its cheapest way to the same weighted average.
        centres = [fl.Constant(term, (left + right) / 24) for term, (_, left, right, _) in CORNERS.items()]
        parts = {"terms": centres, "defuzzifier": fl.WeightedAverage("TakagiSugeno")}
    return fl.OutputVariable(name, minimum=0, maximum=1, default_value=0, **parts)


def healer(defuzzifier: str) -> Any:
    health = fl.InputVariable("health", minimum=0, maximum=300, terms=trapezoids(300))
    resistance = fl.InputVariable("resistance", minimum=0, maximum=100, terms=trapezoids(100))
    heal, buff, attack = (output(name, defuzzifier == "centroid") for name in ("heal", "buff", "attack"))
    rules = fl.RuleBlock(
        conjunction=fl.Minimum(),
        disjunction=fl.Maximum(),
        implication=fl.Minimum(),
        activation=fl.General(),
        rules=[fl.Rule.create(text) for text in RULES],
    )
    return fl.Engine(input_variables=[health, resistance], output_variables=[heal, buff, attack], rule_blocks=[rules])


def prepare(defuzzifier: str, columns: dict[str, list[float]], batch: bool) -> tuple[str, Callable[[], object]]:
    engine = healer(defuzzifier)
    (health, resistance), (heal, buff, attack) = engine.input_variables, engine.output_variables

    def evaluate(health_value: Any, resistance_value: Any) -> dict[str, Any]:
        health.value, resistance.value = health_value, resistance_value
        engine.process()
        return {"heal": heal.value, "buff": buff.value, "attack": attack.value}

    if batch:
        arrays = np.array(columns["health"]), np.array(columns["resistance"])
        return release_of("pyfuzzylite"), lambda: evaluate(*arrays)
    pairs = list(zip(columns["health"], columns["resistance"], strict=True))
    return release_of("pyfuzzylite"), lambda: [evaluate(*pair) for pair in pairs]


if __name__ == "__main__":
    serve(prepare)
