"""Tells which tool a .fis file was written for."""

import re
from collections.abc import Sequence
from itertools import pairwise

from impel.tools.importers.fis.rules import RULE
from impel.tools.importers.fis.sections import Section, numbers_in
from impel.tools.importers.fis.terms import OF_FUZZYLITE, Written, parsed
from impel.tools.importers.fuzzy.dialects import FUZZYLITE, MATLAB, OCTAVE, named_in
from impel.tools.importers.reading import NUMBER

TOOLS = (MATLAB, OCTAVE, FUZZYLITE)
FUZZYLITE_KEYS = ("enabled", "default", "lock", "lockvalid", "lockprevious", "lockrange")
FUZZYLITE_TYPES = ("tsukamoto", "inverse tsukamoto", "hybrid", "unknown")
_OF_MATLAB = {"AndMethod": "min prod", "OrMethod": "max probor", "ImpMethod": "min prod", "AggMethod": "max sum probor"}


def tool_of(sections: dict[str, Section], comments: Sequence[str]) -> str | None:
    """None if MATLAB and Octave's toolkit both read the file."""
    if named := named_in(comments, TOOLS):
        return named
    head = sections["system"]
    terms = terms_in(sections, "")
    rules = [match for line in sections.get("rules", head).lines if (match := RULE.fullmatch(line.text))]
    if _is_of_fuzzylite(sections, terms, rules):
        return FUZZYLITE
    if _needs_octave(sections, rules):
        return OCTAVE
    if _needs_matlab(sections, terms):
        return MATLAB
    # MATLAB's comments start with %, and it saves version 2.0.
    if any(each.startswith("#") for each in comments) or head.get("Version", "").text == "1.0":
        return OCTAVE
    # Octave cuts such a name short, but reads on.
    return MATLAB if any(" " in section.get("Name", "").text for section in sections.values()) else None


def terms_in(sections: dict[str, Section], kind: str) -> list[Written]:
    """Those of the sections whose names start with `kind`."""
    entries = [entry for name, each in sections.items() if name.startswith(kind) for entry in each.entries.items()]
    return [parsed(token) for key, token in entries if re.fullmatch(r"mf\d+", key)]


def _is_of_fuzzylite(sections: dict[str, Section], terms: list[Written], rules: list[re.Match[str]]) -> bool:
    head = sections["system"]
    return (
        head.get("Type").text.lower() in FUZZYLITE_TYPES
        or bool(re.fullmatch(r"[4-9]\.\d.*", head.get("Version", "").text))
        or any(term.kind in OF_FUZZYLITE for term in terms)
        or any(key in FUZZYLITE_KEYS for section in sections.values() for key in section.entries)
        # It alone gives every number decimals, and puts a space before the comma.
        or (bool(rules) and all(re.fullmatch(r"(-?\d+\.\d+ )+", rule[1]) for rule in rules))
    )


def _needs_octave(sections: dict[str, Section], rules: list[re.Match[str]]) -> bool:
    head = sections["system"]
    is_sugeno, method = head.get("Type").text.lower() == "sugeno", head.get("DefuzzMethod", "").text.lower()
    return (
        any(head.get(key, "").text.lower() not in ["", *usual.split()] for key, usual in _OF_MATLAB.items())
        or method == "centroid_integral"
        or (bool(method) and is_sugeno != method.startswith("wt"))
        or any(re.search(r"\.0*[1-9]", rule[1] + rule[2]) or (is_sugeno and "-" in rule[2]) for rule in rules)
        or any(re.fullmatch(rf"\s*-?{NUMBER}\s*", rule[3]) and not 0 <= float(rule[3]) <= 1 for rule in rules)
        or any(term.kind in ("constant", "linear") for term in terms_in(sections, "input" if is_sugeno else ""))
    )


def _needs_matlab(sections: dict[str, Section], terms: list[Written]) -> bool:
    """Whether the file holds what Octave's toolkit refuses."""
    variables = [section for name, section in sections.items() if name not in ("system", "rules")]
    return (
        any(sections["system"].get(key, "").text == "probor" for key in ("OrMethod", "AggMethod"))
        or any(" " in term.name for term in terms)
        or any("pi" in section.get("Range", "").text for section in variables)
        or any(map(_is_refused_by_octave, terms))
    )


def _is_refused_by_octave(term: Written) -> bool:
    if term.kind not in ("trimf", "trapmf", "pimf", "gbellmf"):
        return term.kind in ("linsmf", "linzmf")
    numbers = numbers_in(term.parameters, term.line)
    if term.kind == "gbellmf":
        return any(slope % 1 for slope in numbers[1:2])
    sides = list(pairwise(numbers))
    return any(foot >= top for foot, top in sides[:1] + sides[-1:])
