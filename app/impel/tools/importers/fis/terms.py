"""The membership functions of a .fis file."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impel.tools.importers.fis.sections import built_in, numbers_in
from impel.tools.importers.fuzzy import fuzzylite, memberships, shapes
from impel.tools.importers.fuzzy.dialects import FUZZYLITE, MATLAB, OCTAVE, undecided
from impel.tools.importers.fuzzy.systems import Output, System, Term, Variable, X
from impel.tools.importers.reading import FaultError, Token

SAMPLES = 101
# Our shape, and where each of its parameters stands in the file.
_SHAPES = {
    "trimf": ("triangle", (0, 1, 2)),
    "trapmf": ("trapezoid", (0, 1, 2, 3)),
    "gaussmf": ("gaussian", (1, 0)),
    "gauss2mf": ("gaussian_product", (1, 0, 3, 2)),
    "gbellmf": ("bell", (2, 0, 1)),
    "sigmf": ("sigmoid", (1, 0)),
    "dsigmf": ("sigmoid_difference", (1, 0, 2, 3)),
    "psigmf": ("sigmoid_product", (1, 0, 2, 3)),
    "pimf": ("pi_shape", (0, 1, 2, 3)),
    "smf": ("s_shape", (0, 1)),
    "zmf": ("z_shape", (0, 1)),
    "linsmf": ("ramp", (0, 1)),
    "linzmf": ("ramp", (1, 0)),
}
# Their parameters stand as they do in FLL.
OF_FUZZYLITE = {
    **{f"{shape}mf": shape for shape in ("binary", "concave", "cosine", "discrete", "ramp", "spike")},
    "rectmf": "rectangle",
    "function": "function",
}
_VALUES = {"constant": "constant", "linear": "linear"}
# FuzzyLite leaves out the quote that closes binarymf.
_TERM = re.compile(r"""(?:'(.*)'|"(.*)"|([^':]*?))\s*:\s*['"]?\s*(\w+)\s*['"]?\s*,?\s*(?:\[(.*)\]|([^\[\]]+))""")
# A difference of sigmoids that dips no lower than this is the same set to every tool.
_NEGLIGIBLE = 1e-3


class Written(NamedTuple):
    name: str
    kind: str
    parameters: str
    line: int


def parsed(token: Token) -> Written:
    if not (match := _TERM.fullmatch(token.text)):
        raise FaultError(token.line, "A term reads MF1='name':'trimf',[0 5 10].")
    name = match[1] or match[2] or match[3] or ""
    return Written(name.replace("''", "'"), match[4], match[5] or match[6] or "", token.line)


def sugeno_term(written: Written, system: System) -> Term:
    name, kind, parameters, line = written
    numbers = numbers_in(parameters, line)
    if built_in(_VALUES, kind, line, "Sugeno term") == "constant":
        return shapes.shaped(name, line, "constant", _unpadded(numbers, 1))
    shapes.require_count(name, line, numbers, len(system.inputs) + 1)
    if not any(numbers[:-1]):
        return shapes.shaped(name, line, "constant", numbers[-1:])
    return shapes.linear(name, line, numbers, system.inputs)


def term_of(written: Written, variable: Variable, system: System, tool: str | None) -> Term:
    name, kind, parameters, line = written
    if tool == OCTAVE and kind == "constant" and isinstance(variable, Output) and variable.range:
        return _spike(written, *variable.range)
    if tool == OCTAVE and kind == "linear":
        return _line(written, variable)
    kinds: dict[str, str | tuple[str, tuple[int, ...]]] = {
        **_SHAPES,
        **(OF_FUZZYLITE | _VALUES if tool == FUZZYLITE else {}),
    }
    known = built_in(kinds, kind, line, "membership function")
    if isinstance(known, str):
        return fuzzylite.term_of(name, line, known, parameters, system)
    shape, order = known
    numbers = _unpadded(numbers_in(parameters, line), len(order))
    shapes.require_count(name, line, numbers, len(order))
    if shape == "ramp" and numbers[0] == numbers[1]:
        return shapes.shaped(name, line, "binary", [numbers[0], numbers[0] + (-1 if order[0] else 1)])
    term = shapes.shaped(name, line, shape, [numbers[place] for place in order])
    is_degenerate = (shape == "bell" and term.value[2] <= 0) or (shape == "gaussian_product" and 0 in term.value[1::2])
    if is_degenerate and tool != FUZZYLITE:
        # The formula holds, though our shape takes no such parameters.
        return Term(name, line, "function", memberships.membership(term))
    if shape != "sigmoid_difference" or tool in (MATLAB, FUZZYLITE):
        return term
    if tool is None and _dips(term, variable):
        difference = "Where dsigmf's second sigmoid is the higher, MATLAB gives their distance and Octave gives 0."
        raise undecided(line, difference, MATLAB, OCTAVE)
    return memberships.clipped_difference(term) if tool else term


def samples_over(low: float, high: float) -> NDArray[np.float64]:
    """To the last bit as Octave lays them: from both ends towards the middle."""
    steps = np.arange(SAMPLES // 2) * ((high - low) / (SAMPLES - 1))
    return np.concatenate([low + steps, [(low + high) / 2], high - steps[::-1]])


def _spike(written: Written, low: float, high: float) -> Term:
    """Octave's constant, as a membership function: it holds at the samples that are less than a step away."""
    name, _, parameters, line = written
    centre, xs = shapes.shaped(name, line, "constant", numbers_in(parameters, line)).value, samples_over(low, high)
    step = xs[1] - xs[0]
    if not len(near := xs[np.abs(centre - xs) < step]):
        return shapes.shaped(name, line, "constant", [0.0])
    ends = (near[0] - step / 2, near[-1] + step / 2)
    return shapes.shaped(name, line, "rectangle", [float(f"{end:.15g}") for end in ends])


def _line(written: Written, variable: Variable) -> Term:
    """Octave's linear, as a membership function: the first of several numbers is a slope, and the last a constant."""
    name, _, parameters, line = written
    if not (numbers := numbers_in(parameters, line)):
        shapes.require_count(name, line, numbers, 2)
    slope, constant = numbers[0] if numbers[1:] else 0.0, numbers[-1]
    is_bounded = variable.range and all(0 <= slope * x + constant <= 1 for x in variable.range)
    formula = memberships.filled("{a} * {x} + {b}", line, a=slope, x=[X], b=constant)
    return Term(name, line, "function" if is_bounded else "unbounded", formula)


def _unpadded(numbers: list[float], count: int) -> list[float]:
    """Older versions of MATLAB fill the parameters up with zeros."""
    return numbers if any(numbers[count:]) else numbers[:count]


def _dips(term: Term, variable: Variable) -> bool:
    left, rising, falling, right = term.value
    low, high = variable.range or (left, right)
    xs = np.linspace(low, high, 10 * SAMPLES)
    with np.errstate(all="ignore"):
        return bool((np.tanh(falling * (xs - right) / 2) - np.tanh(rising * (xs - left) / 2)).max() / 2 > _NEGLIGIBLE)
