"""The engine trusts every index in an outline's table, so it must refuse a table with a wrong one."""

import dataclasses

import pytest
import yaml

from impel.engine.vm import Frame
from impel.ir.assembler import assemble
from impel.ir.image_layout import Line
from impel.ir.program import Op
from impel.ir.tables import Cell, Entry, OutlineHeader, OutlineSet, Summary
from impel.runtime.brain import blueprint_of
from tests.brains import brain_from
from tests.compiler.fuzzy.outputs import Output

INDICES = [
    *(("header", field) for field in OutlineHeader._fields if field not in ("is_sampled", "low", "high")),
    ("sets", "first_term"),
    ("cells", "first_entry"),
    ("spans", "first_entry"),
    ("summaries", "set"),
    ("entries", "set"),
]


@pytest.fixture(scope="module")
def routine():
    text = Output([{"gaussian": [3, 1]}, {"triangle": [2, 6, 9]}, {"singleton": 4}]).text("bisector")
    program = blueprint_of(brain_from(yaml.safe_load(text))).compiled.program
    routine = assemble(program, program.routines["decide"])
    Frame(routine, 1)
    return routine


def positions(routine, part, field):
    """Of a field among the routine's numbers, in the first row of a part and in the last."""
    [line] = [line for line in map(Line._make, routine.code.tolist()) if line.op == Op.DEFUZZIFY]
    header = OutlineHeader(*map(int, routine.constants[line.first_number :][: len(OutlineHeader._fields)]))
    assert header.level_count > 1
    parts = {
        "header": (OutlineHeader, 1),
        "sets": (OutlineSet, header.set_count + 1),
        "cells": (Cell, header.cell_count + header.singleton_count + 1),
        "spans": (Cell, header.span_count + 1),
        "summaries": (Summary, header.summary_count),
    }
    start, end = line.first_number, line.first_number + line.number_count
    for name, (row, count) in parts.items():
        if name == part:
            return {start + at * len(row._fields) + row._fields.index(field) for at in (0, count - 1)}
        start += count * len(row._fields)
    return {start, end - len(Entry._fields)}


@pytest.mark.parametrize(("part", "field"), INDICES)
def test_a_wrong_index_is_refused(routine, part, field):
    for position in positions(routine, part, field):
        for wrong in (-1, 0.5, 1e6, float("nan")):
            numbers = routine.constants.copy()
            numbers[position] = wrong
            with pytest.raises(RuntimeError, match="refused"):
                Frame(dataclasses.replace(routine, constants=numbers), 1)
