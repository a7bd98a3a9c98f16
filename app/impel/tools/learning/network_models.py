"""A small network of tanh neurons, trained by back-propagation from several starts."""

import warnings
from typing import Any

import numpy as np

from impel.compiler.variables import Kind
from impel.errors import ImpelError
from impel.runtime.requests.plain_lists import Array
from impel.tools.importers.drafting import claimed
from impel.tools.learning.brains import evaluated
from impel.tools.learning.examples import Column, Examples, Model, Rows, Sent, Settings
from impel.tools.learning.rounding import digits_for, rounded
from impel.tools.learning.tree_models import learn_tree

_MOST_ROWS = 10_000
_MOST_STEPS = 300
# It starts afresh until it has taken so many steps. Cases have to be fitted exactly, and are cheap to try again.
_STEPS_FOR_CASES = 2000
_STEPS_TIMES_ROWS = 600_000
_DECIMALS = 4


def learn_network(examples: Examples, rows: Rows, settings: Settings) -> Model:
    random, answer = np.random.default_rng(settings.seed), examples.answer
    rows = np.sort(random.permutation(rows)[:_MOST_ROWS])
    answers = answer.values[rows]
    if answers.min() == answers.max():
        # As when the one row that differs is held out.
        return learn_tree(examples, rows, settings)
    inputs, x = _inputs(examples.features, rows)
    # Training sees each input centred. The first layer's biases then take that over.
    centres, spread = x.mean(0), 1.0 if examples.has_actions else answers.std()
    trained = _trained(examples, x - centres, answers if examples.has_actions else _standard(answers), settings, random)
    weights, biases = [each.T for each in trained.coefs_], list(trained.intercepts_)
    biases[0] = biases[0] - weights[0] @ centres
    layers = [_layer("tanh", *each, _DECIMALS) for each in zip(weights[:-1], biases[:-1], strict=True)]
    if examples.has_actions:
        activation, outputs, scores = _choosing(examples, [answer.choices[each] for each in trained.classes_])
        layers.append(_layer(activation, weights[-1], biases[-1], _DECIMALS))
    else:
        outputs, scores, digits = [answer.name], {}, digits_for(spread, _DECIMALS + 1)
        layers.append(_layer("linear", weights[-1] * spread, biases[-1] * spread + answers.mean(), digits))
    shape = "-".join(map(str, [len(inputs), *settings.hidden, len(outputs)]))
    network = {"inputs": inputs, "layers": layers, "outputs": outputs}
    return Model(f"a network of {shape} neurons", examples.features, {"networks": {"learned": network}}, scores)


def _standard(values: Array) -> Array:
    return np.asarray((values - values.mean()) / values.std())


def _inputs(features: list[Column], rows: Rows) -> tuple[list[str], Array]:
    """The expressions that feed the network, and their values."""
    columns = [Column(each.name, each.kind, each.values[rows], each.choices) for each in features]
    inputs = [text for column in columns for text in _expressions(column)]
    return inputs, np.column_stack(evaluated(Sent(len(rows), columns, {}), inputs))


def _expressions(column: Column) -> list[str]:
    name = column.name
    if column.kind is Kind.ENUM:
        return [f"{name} is {choice}" for choice in column.choices[: 1 if len(column.choices) == 2 else None]]
    if column.kind is Kind.TRUTH or column.distinct == 1:
        return [name]
    deviation = column.values.std()
    spread, centre = rounded(2 * deviation, digits_for(2 * deviation, 1)), column.values.mean()
    centre = rounded(centre, digits_for(spread, 1 if abs(centre) < spread / 4 else 2))
    centred = f"({name} {'-' if centre > 0 else '+'} {abs(centre)})" if centre else name
    return [centred.strip("()") if spread == 1 else f"{centred} / {spread}"]


def _trained(examples: Examples, x: Array, y: Array, settings: Settings, random: np.random.Generator) -> Any:
    try:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier, MLPRegressor
    except ImportError:
        raise ImpelError(
            'Training a network needs the "learn" extra. In a clone, "python scripts/run.py" installs it.'
            ' Elsewhere, run "pip install scikit-learn".'
        ) from None
    # Weight decay keeps a network from following noise, and cases have none.
    if examples.are_cases:
        decay, steps = 1e-3 if examples.has_actions else 1e-4, _STEPS_FOR_CASES
    else:
        decay, steps = 0.3 if examples.has_actions else 0.03, min(_STEPS_TIMES_ROWS // len(x), 2 * _MOST_STEPS)
    fits = []
    while steps > 0:
        network = (MLPClassifier if examples.has_actions else MLPRegressor)(
            hidden_layer_sizes=settings.hidden,
            activation="tanh",
            solver="lbfgs",
            alpha=decay,
            max_iter=_MOST_STEPS,
            random_state=random.integers(2**32),
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fits.append(network.fit(x, y))
        if network.score(x, y) > 0.9999:
            return network
        steps -= max(network.n_iter_, _MOST_STEPS // 3)
    return min(fits, key=lambda each: each.loss_)


def _choosing(examples: Examples, actions: list[str]) -> tuple[str, list[str], dict[str, str]]:
    """The last layer's activation and outputs, and each action's score. Two actions share one neuron."""
    taken = set(examples.taken)
    chances = [claimed(f"p_{action}", taken) for action in actions]
    if len(actions) == 2:
        return "sigmoid", chances[1:], {actions[0]: f"1 - {chances[1]}", actions[1]: chances[1]}
    return "softmax", chances, dict(zip(actions, chances, strict=True))


def _layer(activation: str, weights: Array, biases: Array, digits: int) -> dict[str, Any]:
    return {
        "activation": activation,
        "weights": [[rounded(weight, digits) for weight in row] for row in weights],
        "biases": [rounded(bias, digits) for bias in biases],
    }
