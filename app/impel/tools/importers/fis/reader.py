"""Fuzzy inference systems as MATLAB, Octave's fuzzy-logic-toolkit and FuzzyLite save them."""

import math
import re
from collections.abc import Iterator
from itertools import count

from impel.schema.fuzzy import WEIGHTED_METHODS
from impel.tools.importers.fis import terms
from impel.tools.importers.fis.defuzzifiers import METHODS
from impel.tools.importers.fis.departures import departures
from impel.tools.importers.fis.dialects import FUZZYLITE_KEYS, FUZZYLITE_TYPES, terms_in, tool_of
from impel.tools.importers.fis.inference import Inference
from impel.tools.importers.fis.rules import Connective, RuleWriter, WrittenRule, parsed_rule
from impel.tools.importers.fis.sections import Section, built_in, comments_in, numbers_in, sections_of
from impel.tools.importers.fuzzy import fuzzylite
from impel.tools.importers.fuzzy.dialects import FUZZYLITE, MATLAB, OCTAVE, fuzzylite_version, undecided
from impel.tools.importers.fuzzy.systems import Block, Output, System, Variable, repeated
from impel.tools.importers.reading import FaultError, Remark, Token, chosen, number_of
from impel.wording import quoted

_AND = {"min": "min", "prod": "product", "algebraic_product": "product", "bounded_difference": "bounded"}
_OR = {"max": "max", "probor": "probabilistic", "algebraic_sum": "probabilistic", "bounded_sum": "bounded"}
_AND |= {f"{name}_product": name for name in ("einstein", "hamacher", "drastic")} | {"nilpotent_minimum": "nilpotent"}
_OR |= {f"{name}_sum": name for name in ("einstein", "hamacher", "drastic")} | {"nilpotent_maximum": "nilpotent"}
_OR |= {"normalized_sum": "bounded", "sum": "sum"}
_MAXIMA = {"mom": "mean_of_max", "som": "smallest_of_max", "lom": "largest_of_max"}
_BY_AREA = {"centroid": "centroid", "centroid_integral": "centroid", "bisector": "bisector", **_MAXIMA}
_BY_WEIGHT = {"wtaver": "weighted_average", "wtsum": "weighted_sum"}


def read_fis(text: str, tool: str | None = None) -> list[System]:
    sections = sections_of(text)
    if "system" not in sections:
        raise FaultError(1, "A .fis file starts with [System].")
    return [_Reader(sections, tool or tool_of(sections, comments_in(text)), fuzzylite_version(text)).read()]


class _Reader:
    def __init__(self, sections: dict[str, Section], tool: str | None, version: int | None) -> None:
        self._sections = sections
        self._tool = tool
        self._head = head = sections.pop("system")
        stated = head.get("Version", "").text[:1]
        # FuzzyLite 5 states none.
        self._version = version or (int(stated) if stated in list("3456789") else 5)
        types = ["mamdani", "sugeno", *FUZZYLITE_TYPES * (tool == FUZZYLITE)]
        is_valued = all(term.kind in ("constant", "linear") for term in terms_in(sections, "output"))
        if tool == OCTAVE and is_valued and head.get("Type").text != "mamdani":
            # To Octave, even "Mamdani" is Sugeno.
            self._type = "sugeno"
        else:
            self._type = chosen({each: each for each in types}, *head.get("Type"), "type of system")
        self._is_sugeno = self._type == "sugeno"
        sets = terms_in(sections, "input" if self._is_sugeno else "")
        self._linear_sets = {each.line for each in sets if each.kind == "linear"}
        # Until version 6, FuzzyLite's "sum" was the algebraic one.
        self._or = {**_OR, "sum": "probabilistic"} if tool == FUZZYLITE and self._version < 6 else _OR
        self._system = System(head.get("Name", "").text)

    def read(self) -> System:
        system, head = self._system, self._head
        declared = [(section, Variable(*section.get("Name"))) for section in self._numbered("input")]
        system.inputs += [variable for _, variable in declared]
        for section in self._numbered("output"):
            system.outputs.append(output := Output(*section.get("Name")))
            declared.append((section, output))
        rules = self._sections.pop("rules", Section(head.heading, {}, []))
        for stray in self._sections.values():
            raise FaultError(stray.heading.line, f"The section [{stray.heading.text}] does not belong here.")
        for section, variable in declared:
            self._describe(section, variable)
        lines = self._counted(rules.lines)
        for key, items in (("NumInputs", system.inputs), ("NumOutputs", system.outputs), ("NumRules", lines)):
            head.check_count(key, len(items), allows_more=self._tool == FUZZYLITE)
        outputs, connectives = system.outputs[:], self._connectives(rules.heading.line)
        aggregation = self._operator("AggMethod", "sum" if self._is_sugeno else "max", self._or, _AND)
        is_summed = self._is_sugeno and self._tool == MATLAB
        writer = RuleWriter(system, self._tool, self._is_sugeno, "sum" if is_summed else aggregation)
        written = [parsed_rule(line, system, self._tool) for line in lines]
        for variable in system.inputs:
            # The rules that read these hold their formulas.
            variable.terms = [term for term in variable.terms if not term.is_unbounded]
        if self._tool == OCTAVE:
            stated = head.get("DefuzzMethod", "wtaver" if self._is_sugeno else "centroid")
            method = built_in({each: each for each in METHODS}, *stated, "DefuzzMethod")
            system.remarks += departures(head, self._is_sugeno, written, connectives, self._linear_sets)
            if obstacle := next(self._obstacles(method, written, writer, connectives), None):
                message = f"A rule set cannot express {obstacle.message}, so the brain computes each output in values."
                system.remarks.append(Remark(obstacle.line, message))
                Inference(system, head, self._is_sugeno, method).write(written, writer, connectives)
                return system
        for output in outputs:
            output.aggregation = "sum" if is_summed else aggregation
        for rule in written:
            writer.write(rule, connectives)
        if self._tool == FUZZYLITE:
            self._settle_as_fuzzylite(declared, outputs)
        else:
            for output in outputs:
                (self._settle_sugeno if self._is_sugeno else self._settle_mamdani)(output)
        return system

    def _counted(self, lines: list[Token]) -> list[Token]:
        """Octave stops reading after as many rules as NumRules says."""
        stated = self._head.get("NumRules", "").text
        if self._tool != OCTAVE or not re.fullmatch(r"[0-9]{1,9}", stated) or len(lines) <= int(stated):
            return lines
        message = f"NumRules is {stated}, so this line and the rest are left out, as they are in Octave."
        self._system.remarks.append(Remark(lines[int(stated)].line, message))
        return lines[: int(stated)]

    def _operator(self, key: str, otherwise: str, usual: dict[str, str], others: dict[str, str]) -> str:
        """Octave takes the `others` too, for which a rule set has no word."""
        known = (usual | dict.fromkeys(others, "")) if self._tool == OCTAVE else usual
        return built_in(known, *self._head.get(key, otherwise), key)

    def _obstacles(
        self, method: str, rules: list[WrittenRule], writer: RuleWriter, connectives: dict[str, Connective]
    ) -> Iterator[Remark]:
        """What Octave evaluates and a rule set cannot express."""
        unusual = {"AggMethod": tuple(_AND), "DefuzzMethod": ("centroid", "centroid_integral", "bisector")}
        if not self._is_sugeno:
            unusual |= {"ImpMethod": tuple(_OR), "DefuzzMethod": ("wtsum",)}
        for key, words in unusual.items():
            if (token := self._head.get(key, "")).text.lower() in words:
                yield Remark(token.line, f"{token.text} as the {key} of a {self._type.title()} system")
        for output in self._system.outputs:
            if not output.terms:
                yield Remark(output.line, "an output without sets")
            for term in output.terms:
                if term.is_unbounded:
                    yield Remark(term.line, "a set with degrees below 0 or above 1")
                elif term.shape == "expression" and method in _MAXIMA:
                    yield Remark(term.line, f"a linear term under {method}")
        for rule in (each for each in rules if not writer.fits(each, connectives)):
            yield Remark(rule.line, "a rule whose degree can be below 0 or above 1")

    def _numbered(self, kind: str) -> Iterator[Section]:
        for number in count(1):
            if (section := self._sections.pop(f"{kind}{number}", None)) is None:
                return
            yield section

    def _describe(self, section: Section, variable: Variable) -> None:
        if len(ends := numbers_in(*section.get("Range"))) != 2:
            raise FaultError(section.get("Range").line, "A range is two numbers.")
        variable.range = None if any(map(math.isinf, ends)) else (ends[0], ends[1])
        is_value = self._is_sugeno and isinstance(variable, Output) and self._tool != FUZZYLITE
        while token := section.entries.get(f"mf{len(variable.terms) + 1}"):
            written = terms.parsed(token)
            variable.terms.append(
                terms.sugeno_term(written, self._system)
                if is_value
                else terms.term_of(written, variable, self._system, self._tool)
            )
        known = {"name", "range", "nummfs", *(f"mf{number + 1}" for number in range(len(variable.terms)))}
        for key in sorted(section.entries.keys() - known - set(FUZZYLITE_KEYS * (self._tool == FUZZYLITE))):
            message = f"{quoted(key)} cannot be carried over. Only type-1 terms, numbered from MF1, can."
            raise FaultError(section.entries[key].line, message)
        section.check_count("NumMFs", len(variable.terms), allows_more=self._tool == FUZZYLITE)

    def _connectives(self, line: int) -> dict[str, Connective]:
        """Octave takes any operator for either connective, and a block has one of each kind."""
        head, blocks, connectives = self._head, self._system.blocks, dict[str, Connective]()
        is_shaped = not self._is_sugeno or self._tool == FUZZYLITE
        implication = self._operator("ImpMethod", "min", _AND, _OR) if is_shaped else None
        ands = {word: ("and", norm) for word, norm in _AND.items()}
        ors = {word: ("sum" if norm == "sum" else "or", norm) for word, norm in self._or.items()}
        usual = ("prod", "probor") if self._is_sugeno else ("min", "max")
        for number, key, known, otherwise in (
            ("1", "AndMethod", ands | ors, usual[0]),
            ("2", "OrMethod", ors | ands, usual[1]),
        ):
            operator, norm = built_in(known, *(word := head.get(key, otherwise)), key)
            if not blocks or operator == connectives["1"].operator:
                blocks.append(Block("", line, implication=implication))
            if operator == "and":
                blocks[-1].and_ = norm
            elif operator == "or":
                blocks[-1].or_ = norm
            connectives[number] = Connective(operator, word, blocks[-1])
        return connectives

    def _settle_mamdani(self, output: Output) -> None:
        method, line = self._head.get("DefuzzMethod", "centroid")
        # Octave's wtaver weighs the samples, as MATLAB's centroid does.
        output.defuzzify = built_in({**_BY_AREA, "wtaver": "centroid"}, method, line, "DefuzzMethod")
        has_trapezoids = method.lower() == "centroid_integral" or (method.lower(), self._tool) == ("centroid", OCTAVE)
        output.resolution, output.sampling = terms.SAMPLES, "trapezoids" if has_trapezoids else "ends"
        low, high = output.range or (0, 0)
        output.default = (low + high) / 2
        if output.defuzzify not in ("smallest_of_max", "largest_of_max"):
            return
        is_smallest = output.defuzzify == "smallest_of_max"
        if self._tool == OCTAVE:
            # Where no rule fires, every sample is a maximum.
            output.default = low if is_smallest else high
        elif low < 0 and self._tool is None:
            raise undecided(line, f"{method} goes by absolute value in MATLAB, and by value in Octave.", MATLAB, OCTAVE)
        elif low < 0 < high:
            message = f"MATLAB's {method} goes by absolute value, which cannot be carried over for a range across 0."
            raise FaultError(line, f"{message} To go by value, give --format {OCTAVE}.")
        elif low < 0:
            output.defuzzify = "largest_of_max" if is_smallest else "smallest_of_max"

    def _settle_sugeno(self, output: Output) -> None:
        """MATLAB adds up all rules, whatever AggMethod says. Octave first merges those of equal value by it."""
        method, line = self._head.get("DefuzzMethod", "wtaver")
        output.defuzzify = built_in({**_BY_WEIGHT, **_MAXIMA}, method, line, "DefuzzMethod of a Sugeno system")
        output.default = sum(output.range or ()) / 2
        if output.defuzzify not in WEIGHTED_METHODS:
            for term in (each for each in output.terms if each.shape == "expression"):
                raise FaultError(term.line, f"Under {method}, only a constant can be carried over.")
            for term in output.terms:
                term.shape = "singleton"
            ends = [*(output.range or ()), *(term.value for term in output.terms)]
            output.range, self._system.blocks[0].implication = (min(ends), max(ends)), "min"
        elif self._tool == OCTAVE:
            output.merge_equal_terms()
        elif output.aggregation != "sum":
            if rule := repeated((rule, term.key) for rule, term in self._system.concluding(output)):
                difference = (
                    "This rule concludes what an earlier one does. MATLAB adds them, and Octave applies AggMethod."
                )
                raise undecided(rule.line, difference, MATLAB, OCTAVE)
            output.aggregation = "sum"

    def _settle_as_fuzzylite(self, declared: list[tuple[Section, Variable]], outputs: list[Output]) -> None:
        """The file names only the first output's defuzzifier."""
        system, (method, line) = self._system, self._head.get("DefuzzMethod", "centroid")
        named = chosen({**_BY_AREA, **_BY_WEIGHT}, method, line, "DefuzzMethod")
        for position, output in enumerate(outputs):
            is_valued = all(term.shape in ("constant", "expression", "function") for term in output.terms)
            output.defuzzify = named
            if position and self._type in ("hybrid", "unknown") and is_valued != (named in WEIGHTED_METHODS):
                output.defuzzify = "weighted_average" if is_valued else "centroid"
                message = f"The file names no defuzzifier for {output.name}. From its terms, it is {output.defuzzify}."
                system.remarks.append(Remark(output.line, message))
            if output.defuzzify in WEIGHTED_METHODS and output.aggregation == "max" and self._version >= 6:
                # It writes max where there is no aggregation.
                output.aggregation = "sum"
        for section, variable in declared:
            if isinstance(variable, Output):
                default = number_of(*section.get("Default", "nan"))
                variable.default = None if math.isnan(default) else default
                variable.keeps_last = any(_is_on(section, key) for key in ("Lock", "LockValid", "LockPrevious"))
            variable.is_clamped = _is_on(section, "LockRange") and variable.range is not None
        fuzzylite.settle(
            system, self._version, [each for section, each in declared if not _is_on(section, "Enabled", "1")]
        )
        lost = ["defaults", "locks", "enabled"] * (self._version >= 6) + [
            "heights",
            "resolutions",
            "activation methods",
        ]
        lost += [
            "a second test of one variable",
            "tests of outputs",
            "operators that differ between rule blocks or outputs",
        ]
        fuzzylite.remark_on_losses(system, self._head.heading.line, lost)


def _is_on(section: Section, key: str, otherwise: str = "0") -> bool:
    return chosen(
        {"1": True, "0": False, "true": True, "false": False}, *section.get(key, otherwise), f"value of {key}"
    )
