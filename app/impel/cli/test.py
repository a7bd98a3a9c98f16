"""`impel test`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from impel.cli.families import subjects_in
from impel.cli.junit import write_junit
from impel.cli.spreading import spreading
from impel.errors import ContentError, printable
from impel.tools.analysis.checks.subjects import Subject, with_descendants_of_abstract
from impel.tools.analysis.checks.testing import report_of
from impel.tools.analysis.scenarios import Outcome, Report
from impel.wording import counted, listed

_MOST_RULES_SHOWN = 50


def test_paths(paths: Sequence[Path], junit: Path | None, seed: int) -> int:
    suites: dict[Path, list[Outcome]] = {}
    brains = with_descendants_of_abstract(subjects_in(paths))
    with spreading("Testing") as spread:
        for brain, (suite, text) in zip(brains, spread.map(_test, (brains, seed), range(len(brains))), strict=True):
            suites[brain.file] = suite
            print(text)
    if junit:
        write_junit(junit, suites)
    outcomes = [outcome for suite in suites.values() for outcome in suite]
    failed = sum(bool(outcome.failures) for outcome in outcomes)
    print(f"{len(outcomes) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _test(shared: tuple[list[Subject], int], index: int) -> tuple[list[Outcome], str]:
    brains, seed = shared
    brain = brains[index]
    try:
        report = report_of(brain, [] if brain.is_asked_for else [each for each in brains if each.is_asked_for], seed)
    except ContentError as error:
        report = Report([Outcome("loads", error.problems)], [], [])
    if report is None:
        heirs = listed(brain.family.descendant_names(brain.name))
        where = f"run in {heirs}" if heirs else "will run once a brain extends it"
        return [], "\n".join(map(printable, [str(brain.file), f"  It is abstract, so its scenarios {where}."]))
    return report.outcomes, "\n".join(_lines(brain, report))


def _lines(brain: Subject, report: Report) -> Iterator[str]:
    yield printable(str(brain.file))
    if not report.outcomes:
        yield "  It has no scenarios." if brain.is_asked_for else "  It inherits no scenarios."
        return
    for outcome in report.outcomes:
        origin = f" (from {outcome.inherited_from})" if outcome.inherited_from else ""
        yield f"  {'FAIL' if outcome.failures else 'ok  '}  {printable(outcome.title + origin)}"
        failed_with = {failure.message.removeprefix(f"In {brain.name}: ") for failure in outcome.failures}
        for problem in [*outcome.failures, *(fault for fault in outcome.faults if fault.message not in failed_with)]:
            yield str(problem)
    if report.unchosen_actions:
        yield f"  No scenario chose {listed(report.unchosen_actions, 'or')}."
    if rules := report.unfired_rules:
        yield f"  No scenario fired {counted(len(rules), 'rule')}:"
        for rule in rules[:_MOST_RULES_SHOWN]:
            yield printable(f"    {rule.span.source.file}:{rule.span.line}: {rule.name}")
        if len(rules) > _MOST_RULES_SHOWN:
            yield f"    and {len(rules) - _MOST_RULES_SHOWN:,} more"
