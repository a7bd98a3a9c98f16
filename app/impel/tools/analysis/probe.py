"""Any value, set, rule or consideration of a brain as a column, with any of them overridden."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from impel.compiler.brain import compile_brain
from impel.compiler.compiled import CompiledBrain, Site
from impel.compiler.variables import Input, Kind
from impel.errors import refusal
from impel.ir.assembler import assemble
from impel.ir.routine import Routine
from impel.runtime.batch_replies import typed_column
from impel.runtime.batch_tick import BatchTick
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.requests.columns import Batch
from impel.runtime.requests.fields import path_text
from impel.runtime.requests.plain_lists import Array
from impel.runtime.state.stored import StateFormat
from impel.syntax.yaml.nodes import Path
from impel.wording import did_you_mean


def sites_of(brain: Brain) -> Mapping[Path, Site]:
    """Everything in the brain that has a value, by its YAML path."""
    return blueprint_of(brain).compiled.sites


def probe(
    brain: Brain,
    wanted: Sequence[Path],
    *,
    inputs: Mapping[str, Any] | None = None,
    targets: Mapping[str, Mapping[str, Any]] | None = None,
    overrides: Mapping[Path, Any] | None = None,
    seed: int = 0,
) -> dict[Path, Array]:
    """The column of each wanted site, for a batch as `decide_batch` takes it.

    An override is a column or one value, which everything that reads its site sees instead. To plot a
    curve, sweep the override and give each input as one value.
    """
    overrides, sites = overrides or {}, sites_of(brain)
    for path in (*wanted, *overrides):
        if path not in sites:
            hint = did_you_mean(path_text(path), map(path_text, sites))
            raise refusal(path_text(path), f"Nothing in the brain has a value at this path.{hint}")
    compiled, routine = _prepared(brain, tuple(wanted), frozenset(overrides))
    limits = blueprint_of(brain).limits
    batch = Batch(compiled, limits, inputs, targets, None)
    for path, value in overrides.items():
        site = sites[path]
        # A truth may be overridden with any degree.
        kind = Kind.NUMBER if site.kind is Kind.TRUTH else site.kind
        variable = Input(site.name, kind, compiled.override_columns[path], None, None, site.choices, "")
        batch.add(path_text(path), value, variable, site.domain)
    batch.raise_errors()
    columns = iter(BatchTick(compiled, StateFormat(brain.name, compiled.state, limits), batch, None, seed).run(routine))
    return {path: typed_column(compiled, sites[path], [next(columns) for _ in sites[path].results]) for path in wanted}


# While a slider is dragged, the same plot is asked for again and again.
@lru_cache(maxsize=32)
def _prepared(brain: Brain, wanted: tuple[Path, ...], overridden: frozenset[Path]) -> tuple[CompiledBrain, Routine]:
    blueprint = blueprint_of(brain)
    compiled = blueprint.compiled
    if overridden:
        # Lowered again, since sharing and folding leave no one instruction that stands for a site alone.
        compiled = compile_brain(blueprint.definition, blueprint.document, blueprint.limits, overridden)
    return compiled, assemble(compiled.program, [result for path in wanted for result in compiled.sites[path].results])
