"""The three depths at which a brain runs. Each returns the decision's results first, then more."""

from collections.abc import Sequence

from impel.compiler.compiled import CompiledBrain
from impel.ir.assembler import assemble
from impel.ir.program import Result
from impel.ir.routine import Routine
from impel.runtime.explaining.explanations import explanation_results, ranking_results

DECIDE, RANK, EXPLAIN = range(3)


def detail_for(explain: bool | None, ranked: int | None) -> int:
    return EXPLAIN if explain else DECIDE if ranked is None else RANK


class Routines(dict[int, Routine]):
    """Assembles each depth when it is first asked for."""

    def __init__(self, compiled: CompiledBrain, explained: Sequence[Result] | None = None) -> None:
        """`explained` takes the place of the results that an explanation needs."""
        self._compiled = compiled
        self._explained = explained

    def __missing__(self, detail: int) -> Routine:
        more: Sequence[Result] = ranking_results(self._compiled) if detail == RANK else []
        if detail == EXPLAIN:
            more = explanation_results(self._compiled) if self._explained is None else self._explained
        program = self._compiled.program
        return self.setdefault(detail, assemble(program, [*program.routines["decide"], *more]))
