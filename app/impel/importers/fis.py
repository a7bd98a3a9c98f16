"""MATLAB's fuzzy inference systems, as `writeFIS` saves them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from impel.importers import shapes
from impel.importers.reading import FaultError, Remark, Token, chosen, number_of
from impel.importers.systems import Block, Conclusion, Joined, Output, Rule, System, Term, Test, Variable
from impel.wording import counted, quoted

_Kind = TypeVar("_Kind", bound=Variable)

_SAMPLES = 101
# The longer names are those of Octave's toolkit.
_AND = {"min": "min", "prod": "product", "algebraic_product": "product", "bounded_difference": "bounded"}
_OR = {"max": "max", "probor": "probabilistic", "algebraic_sum": "probabilistic", "bounded_sum": "bounded"}
_AND |= {f"{name}_product": name for name in ("einstein", "hamacher", "drastic")}
_OR |= {f"{name}_sum": name for name in ("einstein", "hamacher", "drastic")}
_MAMDANI = {"centroid": "centroid", "bisector": "bisector", "mom": "mean_of_max"}
_MAMDANI |= {"som": "smallest_of_max", "lom": "largest_of_max"}
_SUGENO = {"wtaver": "weighted_average", "wtsum": "weighted_sum"}
# Our shape, and where each of its parameters stands in the file.
_SHAPES = {
    "trimf": ("triangle", (0, 1, 2)),
    "trapmf": ("trapezoid", (0, 1, 2, 3)),
    "gaussmf": ("gaussian", (1, 0)),
    "gauss2mf": ("gaussian_product", (1, 0, 3, 2)),
    "gbellmf": ("bell", (2, 0, 1)),
    "sigmf": ("sigmoid", (1, 0)),
    "dsigmf": ("sigmoid_difference", (0, 1, 2, 3)),
    "psigmf": ("sigmoid_product", (1, 0, 2, 3)),
    "pimf": ("pi_shape", (0, 1, 2, 3)),
    "smf": ("s_shape", (0, 1)),
    "zmf": ("z_shape", (0, 1)),
    "linsmf": ("ramp", (0, 1)),
    "linzmf": ("ramp", (1, 0)),
}
# Octave writes a hedge as the hundredths of a term's number.
_HEDGES = {0: (), 5: ("somewhat",), 20: ("very",), 40: ("very", "very")}
_TERM = re.compile(r"'(.*)'\s*:\s*'(.*?)'\s*,\s*\[(.*)\]")
_RULE = re.compile(r"([^,()]*),([^,()]*)\((.*)\)\s*:\s*([12])")


class _Section(NamedTuple):
    heading: Token
    entries: dict[str, Token]
    lines: list[Token]

    def get(self, key: str, otherwise: str | None = None) -> tuple[str, int]:
        if (token := self.entries.get(key.lower())) is None and otherwise is None:
            raise FaultError(self.heading.line, f"[{self.heading.text}] lacks its {key}.")
        text, line = token or Token(otherwise or "", self.heading.line)
        return text[1:-1].replace("''", "'") if re.fullmatch(r"'.*'|\".*\"", text) else text, line

    def check_count(self, key: str, count: int) -> None:
        """A file that was cut short would otherwise pass for a smaller system."""
        text, line = self.get(key, str(count))
        if number_of(text, line) != count:
            raise FaultError(line, f"{key} is {text}, but the file holds {count}.")


def read_fis(text: str) -> list[System]:
    sections = _sections(text)
    if (head := sections.pop("system", None)) is None:
        raise FaultError(1, "A .fis file starts with [System].")
    is_sugeno = chosen({"mamdani": False, "sugeno": True}, *head.get("Type"), "type of system")
    system = System(head.get("Name", "")[0])
    while section := sections.pop(f"input{len(system.inputs) + 1}", None):
        system.inputs.append(_described(Variable(*section.get("Name")), section, None))
    while section := sections.pop(f"output{len(system.outputs) + 1}", None):
        system.outputs.append(output := Output(*section.get("Name")))
        _described(output, section, system.inputs if is_sugeno else None)
        _set_method(output, head, is_sugeno, system.remarks)
    rules = sections.pop("rules", _Section(head.heading, {}, []))
    for stray in sections.values():
        raise FaultError(stray.heading.line, f"The section [{stray.heading.text}] does not belong here.")
    block = Block("", rules.heading.line, rules=[_rule(line, system) for line in rules.lines])
    block.and_ = chosen(_AND, *head.get("AndMethod", "prod" if is_sugeno else "min"), "AndMethod")
    block.or_ = chosen(_OR, *head.get("OrMethod", "probor" if is_sugeno else "max"), "OrMethod")
    block.implication = None if is_sugeno else chosen(_AND, *head.get("ImpMethod", "min"), "ImpMethod")
    system.blocks.append(block)
    for key, items in (("NumInputs", system.inputs), ("NumOutputs", system.outputs), ("NumRules", block.rules)):
        head.check_count(key, len(items))
    return [system]


def _sections(text: str) -> dict[str, _Section]:
    sections: dict[str, _Section] = {}
    section = None
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if not content or content[0] in "%#":
            continue
        if heading := re.fullmatch(r"\[\s*(\w+)\s*\]", content):
            if heading[1].lower() in sections:
                raise FaultError(line, f"There is a section {content} already.")
            section = sections[heading[1].lower()] = _Section(Token(heading[1], line), {}, [])
        elif section and section.heading.text.lower() == "rules":
            section.lines.append(Token(content, line))
        elif section and (entry := re.fullmatch(r"(\w+)\s*=\s*(.*)", content)):
            if section.entries.setdefault(entry[1].lower(), Token(entry[2], line)).line != line:
                raise FaultError(line, f"{entry[1]} has been set already.")
        else:
            raise FaultError(line, "This should be a heading such as [System], or Key=value below one.")
    return sections


def _numbers(text: str, line: int) -> list[float]:
    return [number_of(word, line) for word in re.findall(r"[^\s,;\[\]]+", text)]


def _described(variable: Variable, section: _Section, sugeno_inputs: Sequence[Variable] | None) -> Variable:
    if len(ends := _numbers(*section.get("Range"))) != 2:
        raise FaultError(section.get("Range")[1], "A range is two numbers.")
    variable.range = ends[0], ends[1]
    while token := section.entries.get(f"mf{len(variable.terms) + 1}"):
        variable.terms.append(_term(token, sugeno_inputs))
    known = {"name", "range", "nummfs", *(f"mf{number + 1}" for number in range(len(variable.terms)))}
    for key in sorted(section.entries.keys() - known):
        raise FaultError(
            section.entries[key].line,
            f"{quoted(key)} cannot be carried over. Only type-1 terms, numbered from MF1, can.",
        )
    section.check_count("NumMFs", len(variable.terms))
    return variable


def _term(token: Token, sugeno_inputs: Sequence[Variable] | None) -> Term:
    line = token.line
    if not (match := _TERM.fullmatch(token.text)):
        raise FaultError(line, "A term reads MF1='name':'trimf',[0 5 10].")
    name, numbers = match[1].replace("''", "'"), _numbers(match[3], line)
    if sugeno_inputs is not None:
        if chosen({"constant": False, "linear": True}, match[2], line, "Sugeno term"):
            shapes.require_count(name, line, numbers, len(sugeno_inputs) + 1)
            return shapes.linear(name, line, numbers, sugeno_inputs)
        shape, order = "constant", tuple[int, ...]([0])
    else:
        shape, order = chosen(_SHAPES, match[2], line, "membership function")
    # Older versions fill the parameters up with zeros.
    numbers = numbers if any(numbers[len(order) :]) else numbers[: len(order)]
    shapes.require_count(name, line, numbers, len(order))
    if shape == "sigmoid_difference":
        return shapes.clipped_difference(name, line, numbers)
    if shape == "ramp" and numbers[0] == numbers[1]:
        return shapes.shaped(name, line, "binary", [numbers[0], numbers[0] + (-1 if order[0] else 1)])
    return shapes.shaped(name, line, shape, [numbers[place] for place in order])


def _set_method(output: Output, head: _Section, is_sugeno: bool, remarks: list[Remark]) -> None:
    method, line = head.get("DefuzzMethod", "wtaver" if is_sugeno else "centroid")
    output.defuzzify = chosen(_SUGENO if is_sugeno else _MAMDANI, method, line, "DefuzzMethod")
    output.default = sum(output.range or ()) / 2
    output.aggregation = (
        "sum" if is_sugeno else chosen({**_OR, "sum": "sum"}, *head.get("AggMethod", "max"), "AggMethod")
    )
    if not is_sugeno:
        output.resolution, output.is_sampled_at_ends = _SAMPLES, True
    if output.defuzzify == "bisector":
        remarks.append(
            Remark(line, "The bisector is the sample nearest to half of the area. MATLAB's may be the next.")
        )
    if method.lower() in ("som", "lom") and min(output.range or (0,)) < 0:
        remarks.append(Remark(line, f"{method} goes by value here. Some versions of MATLAB go by absolute value."))


def _rule(token: Token, system: System) -> Rule:
    line = token.line
    if not (match := _RULE.fullmatch(token.text)):
        raise FaultError(
            line, 'A rule reads "1 2, 3 (1) : 1": the terms of the inputs, of the outputs, a weight, and 1 or 2.'
        )
    tests = [Test(variable, *part) for variable, part in _terms(match[1], line, system.inputs, "input")]
    conclusions = []
    for output, (hedges, term) in _terms(match[2], line, system.outputs, "output"):
        if "not" in hedges:
            raise FaultError(line, f"A rule that concludes the opposite of {quoted(term.name)} cannot be carried over.")
        conclusions.append(Conclusion(output, hedges, term))
    condition = Joined("and" if match[4] == "1" else "or", tuple(tests))
    return Rule(line, condition, tuple(conclusions), number_of(match[3], line))


def _terms(
    text: str, line: int, variables: Sequence[_Kind], noun: str
) -> list[tuple[_Kind, tuple[tuple[str, ...], Term]]]:
    numbers, terms = _numbers(text, line), []
    if len(numbers) != len(variables):
        raise FaultError(line, f"This rule has {counted(len(numbers), noun)}, and the system {len(variables)}.")
    for variable, number in zip(variables, numbers, strict=True):
        if not number:
            continue
        if not 1 <= abs(number) < len(variable.terms) + 1:
            raise FaultError(line, f"{variable.name} has no term number {abs(number):g}.")
        if (hedges := _HEDGES.get(round(abs(number) % 1 * 100))) is None:
            raise FaultError(line, f"The hedge in {number:g} cannot be carried over.")
        terms.append((variable, (("not",) * (number < 0) + hedges, variable.terms[int(abs(number)) - 1])))
    return terms
