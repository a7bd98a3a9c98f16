"""`impel test`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from impel.cli.junit import write_junit
from impel.cli.shared import Found, brains_in
from impel.cli.spreading import spreading
from impel.errors import ContentError, printable
from impel.tools.analysis.scenarios import Outcome, Report, run_scenarios
from impel.wording import counted, listed

_MOST_RULES_SHOWN = 50


def test_paths(paths: Sequence[Path], junit: Path | None, seed: int) -> int:
    suites: dict[Path, list[Outcome]] = {}
    brains = brains_in(paths)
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


def _test(shared: tuple[list[Found], int], index: int) -> tuple[list[Outcome], str]:
    brains, seed = shared
    try:
        brain = brains[index].load()
    except ContentError as error:
        report = Report([Outcome("loads", error.problems)], [], [])
    else:
        report = run_scenarios(brain, seed)
    return report.outcomes, "\n".join(_lines(brains[index].file, report))


def _lines(file: Path, report: Report) -> Iterator[str]:
    yield printable(str(file))
    if not report.outcomes:
        yield "  It has no scenarios."
        return
    for outcome in report.outcomes:
        yield f"  {'FAIL' if outcome.failures else 'ok  '}  {printable(outcome.title)}"
        failed_with = {failure.message for failure in outcome.failures}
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
