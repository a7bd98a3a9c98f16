"""A warning about a brain, its code, and the comment that would silence it."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from impel.errors import Problem, printable
from impel.syntax.yaml.nodes import Document, Path
from impel.syntax.yaml.source import Source, Span
from impel.tools.analysis.sampling.survey import Survey, share_text

Code: TypeAlias = Literal[
    "never_wins",
    "nothing_chosen",
    "flicker",
    "unreachable_state",
    "unplannable_goal",
    "search_cut",
    "no_rule_fires",
    "rule_never_fires",
    "rule_repeats",
    "rules_contradict",
    "uncovered_range",
    "flat_curve",
    "division_by_zero",
    "self_comparison",
    "compared_with_none",
    "stale_ending",
    "redrawn_wait",
    "unused_input",
    "unused_value",
    "unused_output",
    "unused_set",
    "unused_curve",
    "unused_function",
    "unused_parameter",
    "unused_lookup",
    "unused_table",
    "unused_column",
    "unused_tag",
    "unused_network",
    "unused_consideration",
    "unused_decider",
]

# These say that a definition is of no use in one brain. A relative may have a use for it, so they are reported only if
# they hold wherever it is inherited. The static checks do the same for the unused_ codes, without sampling.
IDLE_CODES: frozenset[Code] = frozenset(
    {"never_wins", "unreachable_state", "unplannable_goal", "rule_never_fires", "flat_curve"}
)

# The typical situations are too few to tell smaller shares apart.
_LEAST_SHARE = 0.001


class Finding(NamedTuple):
    """`span` is the part of the text at `path` that is at fault, where it is not the name.

    One with no path is about no definition, and cannot be silenced.
    """

    code: Code | Literal["unused_silence"]
    path: Path | None
    message: str
    witness: dict[str, Any] | None = None
    span: Span | None = None
    # It is no fault in this brain and is not reported, but neither does it speak against a relative's like finding.
    is_excused: bool = False

    def place(self, document: Document) -> Span:
        """Where its definition starts."""
        return self.span if self.span and self.path is None else document.key_span(self.path or ())

    def problem(self, document: Document) -> Problem:
        span = self.span or self.place(document)
        return replace(span.warning(self.message), code=self.code, witness=self.witness)


def how_often(survey: Survey, share: float) -> str:
    """Tries whose searches the check cut short are left out of a share, and may be the very ones that count."""
    is_known = np.concatenate([run.is_sure for run in survey.runs if run.is_even]).mean() > 0.9
    if not is_known:
        return "some situations"
    return f"{share_text(share) if share >= _LEAST_SHARE else f'under {_LEAST_SHARE:.1%}'} of typical situations"


def with_silence(source: Source, line: int, code: str, reason: str) -> str:
    """The text, with a silence above that line."""
    start, text = source.index(line, 1), source.lines[line - 1]
    ending = "\r\n" if "\r\n" in source.text else "\n"
    words = printable(f"{code}: {reason}").replace("#", " ").split()
    comment = f"{text[: len(text) - len(text.lstrip(' '))]}# silence {' '.join(words)}"
    return source.text[:start] + comment + ending + source.text[start:]
