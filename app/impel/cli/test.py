"""`impel test`."""

from collections.abc import Sequence
from pathlib import Path

from impel.analysis.scenarios import Outcome, Report, run_scenarios
from impel.cli.junit import write_junit
from impel.cli.shared import load_paths
from impel.errors import printable
from impel.runtime.brain import Brain
from impel.wording import counted, listed

_MOST_RULES_SHOWN = 50


def test_paths(paths: Sequence[Path], junit: Path | None, seed: int) -> int:
    suites: dict[Path, list[Outcome]] = {}
    for file, loaded in load_paths(paths, "Testing"):
        report = (
            run_scenarios(loaded, seed) if isinstance(loaded, Brain) else Report([Outcome("loads", loaded)], [], [])
        )
        suites[file] = report.outcomes
        _print_report(file, report)
    if junit:
        write_junit(junit, suites)
    outcomes = [outcome for suite in suites.values() for outcome in suite]
    failed = sum(bool(outcome.failures) for outcome in outcomes)
    print(f"{len(outcomes) - failed} passed, {failed} failed")
    return 1 if failed else 0


def _print_report(file: Path, report: Report) -> None:
    print(printable(str(file)))
    if not report.outcomes:
        print("  It has no scenarios.")
        return
    for outcome in report.outcomes:
        print(f"  {'FAIL' if outcome.failures else 'ok  '}  {printable(outcome.title)}")
        failed_with = {failure.message for failure in outcome.failures}
        for problem in [*outcome.failures, *(fault for fault in outcome.faults if fault.message not in failed_with)]:
            print(problem)
    if report.unchosen_actions:
        print(f"  No scenario chose {listed(report.unchosen_actions, 'or')}.")
    if rules := report.unfired_rules:
        print(f"  No scenario fired {counted(len(rules), 'rule')}:")
        for rule in rules[:_MOST_RULES_SHOWN]:
            print(printable(f"    {rule.span.source.file}:{rule.span.line}: {rule.name}"))
        if len(rules) > _MOST_RULES_SHOWN:
            print(f"    and {len(rules) - _MOST_RULES_SHOWN:,} more")
