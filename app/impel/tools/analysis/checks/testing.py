"""Runs the scenarios of a brain that may be abstract, or be there only for an abstract ancestor's sake."""

from collections.abc import Sequence

from impel.tools.analysis.checks.subjects import Subject, is_written_for, loaded
from impel.tools.analysis.scenarios import Report, run_scenarios


def report_of(subject: Subject, asked: Sequence[Subject], seed: int) -> Report | None:
    """None for an abstract brain that has no mistake, and whose scenarios are left to its descendants.

    Raises ContentError.
    """
    brain = loaded(subject)
    if brain is None:
        return None
    report = run_scenarios(brain, seed)
    if subject.is_asked_for:
        return report
    inherited = [each for each in report.outcomes if each.inherited_from and is_written_for(each.inherited_from, asked)]
    return Report(inherited, [], [])
