"""`impel learn`."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from impel.cli.made_brains import require_replaceable, write_brain
from impel.cli.shared import note, require, with_progress
from impel.errors import printable
from impel.syntax.csv.rows import is_csv
from impel.tools.importers.writing import stamped
from impel.tools.learning.assessment import Learned, learn
from impel.tools.learning.columns import Reading
from impel.tools.learning.examples import Examples, Rows, Settings
from impel.tools.learning.from_csv import examples_from_csv
from impel.tools.learning.from_recording import examples_from_recording
from impel.wording import counted, listed

_LARGE_FILE_BYTES = 1_000_000


def learn_file(
    kind: str,
    file: Path,
    predicted: str,
    output: Path,
    *,
    reading: Reading,
    settings: Settings,
    as_json: bool,
    is_forced: bool,
) -> None:
    require(file)
    require_replaceable(output, "learning", is_forced)
    data = file.read_bytes()
    read = examples_from_csv if is_csv(file, data[:256], reading.encoding) else examples_from_recording
    if is_large := len(data) > _LARGE_FILE_BYTES:
        note(printable(f"Reading {file}..."))
    examples = read(data, predicted, reading)
    for message in reading.notes:
        note(printable(message))
    learned = learn(kind, examples, settings, _counting if is_large and not sys.stderr.isatty() else _with_bar)
    # It may have been edited meanwhile.
    require_replaceable(output, "learning", is_forced)
    write_brain(output, stamped(learned.text, "Learned", str(file)))
    if as_json:
        print(json.dumps(_as_json(kind, examples, learned, reading.notes), indent=2, ensure_ascii=False))
    else:
        print("\n".join(_lines(examples, learned)))


def _with_bar(folds: Sequence[Rows]) -> Iterable[Rows]:
    return with_progress(folds, "Learning")


def _counting(folds: Sequence[Rows]) -> Iterator[Rows]:
    for number, fold in enumerate(folds, 1):
        note(f"Fit {number} of {len(folds)}...")
        yield fold


def _used(examples: Examples, learned: Learned) -> list[str]:
    return [each.name for each in examples.features if each in learned.model.used]


def _as_json(kind: str, examples: Examples, learned: Learned, notes: list[str]) -> dict[str, Any]:
    return {
        "kind": kind,
        "model": learned.model.summary,
        "predicts": examples.answer.name,
        "rows": len(examples),
        "reads": _used(examples, learned),
        "measure": "accuracy" if examples.has_actions else "rmse",
        "fitted": learned.fitted,
        "held_out": learned.held_out,
        "baseline": learned.baseline,
        "method": learned.method,
        "targets": {name: aim._asdict() for name, aim in learned.aims.items()},
        "notes": notes,
    }


def _lines(examples: Examples, learned: Learned) -> Iterator[str]:
    used, rows, name = _used(examples, learned), counted(len(examples), "row"), examples.answer.name
    yield f"Learned {name} from {rows}: {learned.model.summary}, reading {listed(used) or 'no input'}."
    if examples.has_actions:
        usual = examples.answer.choices[int(examples.usual_answer(examples.rows))]
        measure, guess, style = "Accuracy", f'always guessing "{usual}"', ".1%"
    else:
        measure, guess, style = "Error (root mean square)", "always guessing the mean", ".4g"
    figures = {
        f"on held-out rows ({learned.method})": learned.held_out,
        "on the rows that it learned from": learned.fitted,
        f"by {guess}": learned.baseline,
    }
    yield f"{measure}:"
    yield from (f"  {figure:>9{style}}  {label}" for label, figure in figures.items())
    for action, aim in learned.aims.items():
        member = f"the {aim.group} for which {aim.gate}" if aim.gate else f"the first {aim.group}"
        yield f"{action} targets {member}, which matches {aim.share:.1%} of its rows."
    if learned.held_out <= learned.baseline if examples.has_actions else learned.held_out >= learned.baseline:
        cause = "With so few rows for each case, a held-out row may resemble no other." if examples.are_cases else ""
        yield f"On held-out rows it does no better than guessing. {cause}".rstrip()
