"""Measure Impel beside its peers and print a Markdown table."""

import argparse
import importlib
import sys
from pathlib import Path

# A script's path starts with its own folder, and the packages below are found from the checkout.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import report
from benchmarks.answers import DisagreementError
from benchmarks.timing import FULL, QUICK
from scripts.bootstrap.environment import ROOT, Environment
from scripts.bootstrap.processes import SetupError, hand_over, run_script, say

PAGE = ROOT / "docs" / "benchmarks.md"
JOBS = (
    "single_fuzzy",
    "single_choice",
    "batch_fuzzy",
    "batch_curves",
    "service",
    "start",
    "stalls",
    "branches",
    "stateful_batch",
    "planning",
    "combinations",
    "stream",
    "recording",
    "csharp",
    "simulation",
    "scaling",
    "checking",
    "families",
    "recompile",
    "defuzzifiers",
    "editor",
)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=JOBS, help="run this job; may be repeated")
    parser.add_argument("--quick", action="store_true", help="the same work, in fewer and shorter rounds")
    parser.add_argument("--write", action="store_true", help="also put the figures into docs/benchmarks.md")
    options = parser.parse_args(arguments)
    use_the_checkouts_impel(arguments)

    effort = QUICK if options.quick else FULL
    rows: dict[str, list[report.Row]] = {}
    skipped = []
    for name in options.only or JOBS:
        say(f"== {name}")
        try:
            rows.setdefault(name, []).extend(importlib.import_module(f"benchmarks.jobs.{name}").measure(effort))
        except SetupError as error:
            say(f"SKIPPED {name}: {error}")
            skipped.append(name)
        except DisagreementError as error:
            say(f"Stopped in {name}, because the answers differ. {error}")
            return 1
    report.show([row for each in rows.values() for row in each], skipped, effort)
    if options.write and (finished := {name: each for name, each in rows.items() if name not in skipped}):
        page = report.with_figures(PAGE.read_text(encoding="utf-8"), finished, effort)
        PAGE.write_text(page, encoding="utf-8", newline="\n")
    return 0


def use_the_checkouts_impel(arguments: list[str]) -> None:
    environment = Environment(ROOT)
    if Path(sys.prefix).resolve() != environment.folder.resolve():
        environment.install_impel()
        hand_over([environment.python, __file__, *arguments])


if __name__ == "__main__":
    run_script(main)
