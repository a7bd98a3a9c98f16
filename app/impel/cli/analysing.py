"""`impel why`, `impel diff` and `impel report`."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from impel.cli.shared import note, require, with_progress
from impel.cli.spreading import spreading
from impel.content.folder import ContentFolder, brain_name, enclosing_content
from impel.content.loader import folder_of, load
from impel.errors import ImpelError, printable
from impel.formats.replays import read_replay
from impel.limits import Limits
from impel.runtime.brain import Brain, blueprint_of
from impel.tools.analysis.comparing import wording
from impel.tools.analysis.comparing.abstract import through_descendants
from impel.tools.analysis.comparing.diff import Diff, diff
from impel.tools.analysis.comparing.recorded import requests_for
from impel.tools.analysis.comparing.report import Behaviour, report
from impel.tools.analysis.comparing.revisions import Requests, diffs_since
from impel.tools.analysis.why.answer import why_not
from impel.wording import nearest, normalised

_UNSEEN = "unseen"


def why(
    brain: Path, file: Path, action: str, targets: Sequence[str], as_json: bool, seed: int, encoding: str | None
) -> None:
    requests = [each for recorded in _replay(file, encoding).values() for each in recorded]
    if len(requests) > 1:
        raise ImpelError(printable(f"{file} holds {len(requests):,} requests. Give one."))
    (loaded,) = _loaded(brain)
    unnamed, named = _members(loaded, targets)
    answer = why_not(loaded, requests[0], action, unnamed, seed, named)
    if as_json:
        _print_json(answer)
    else:
        print(printable(answer["reason"]), *filter(None, [printable(answer["remedy"])]), sep="\n")


def _members(brain: Brain, targets: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The ids that come alone, and those that come with their group. An id may itself hold a "="."""
    groups, unnamed, named = blueprint_of(brain).compiled.group_names, [], dict[str, str]()
    for text in targets:
        group, is_named, member = normalised(text).partition("=")
        if not is_named or not (group in groups or nearest(group, groups)):
            unnamed.append(text)
        elif named.setdefault(group, member) != member:
            raise ImpelError(printable(f"--target names two members of {group}. Give one."))
    return unnamed, named


def show_diff(old: str, new: Path | None, requests: Path | None, form: str, seed: int, encoding: str | None) -> None:
    replay = _replay(requests, encoding) if requests else None
    if is_of_files := Path(old).suffix.lower() in (".yaml", ".yml") or Path(old).is_file():
        if new is None:
            raise ImpelError(printable(f"Give the brain to compare {old} with, or a git revision such as HEAD."))
        pairs = _of_descendants(Path(old), new)
        is_of_files = not pairs
        diffs = [
            diff(before, after, seed, None if replay is None else requests_for(replay, before, after), _replaying)
            for before, after in pairs or [_loaded(Path(old), new)]
        ]
    else:
        diffs = _since(old, new or Path("content"), replay, seed)
    if form == "json":
        _print_json(_without_map(diffs[0]) if is_of_files else _of_folder(diffs))
        return
    for each in diffs:
        print(*(wording.as_markdown if form == "markdown" else wording.as_text)(each), sep="\n")
    if not diffs:
        print("No change: every brain means the same.")


def show_report(files: Sequence[Path], requests: Path | None, as_json: bool, seed: int, encoding: str | None) -> None:
    replay, loaded = _replay(requests, encoding) if requests else None, _loaded(*_with_descendants_for_abstract(files))
    found = report(loaded, seed, None if replay is None else requests_for(replay, *loaded), _replaying)
    if as_json:
        _print_json(found)
        return
    brains = found["brains"]
    wins = [
        {
            ": ".join(filter(None, [row["layer"], row["action"] or "(nothing)"])): (
                _UNSEEN if row["witness"] is None else _share(row["share"])
            )
            for row in each["wins"]
        }
        for each in brains
    ]
    sways = [
        {row["input"]: _share(row["share"]) for row in sorted(each["inputs"], key=lambda row: -row["share"])}
        for each in brains
    ]
    _print_table("How often it wins", brains, wins)
    for table in dict.fromkeys(row["table"] for each in brains for row in each["rows"]):
        shares = [
            {row["row"]: _share(row["share"]) for row in each["rows"] if row["table"] == table} for each in brains
        ]
        _print_table(f"How often each {table} is chosen", brains, shares)
    _print_table("How often each input changes the decision", brains, sways)
    if len(brains) > 1:
        _print_table(
            "Decisions that differ", brains, [{f"from {brains[0]['name']}": _share(each["differs"])} for each in brains]
        )
    print(f"Over {wording.tries_text(found['tries'], found['basis'])}. {wording.basis_text(found['basis'])}")
    if any(_UNSEEN in each.values() for each in wins):
        print("An action marked unseen never won, even in a search for a situation where it wins.")
    for remark in found["remarks"]:
        print(printable(remark))


def _print_table(title: str, brains: Sequence[Behaviour], columns: Sequence[Mapping[str, str]]) -> None:
    rows = [[title, *(each["name"] for each in brains)]]
    for name in dict.fromkeys(name for column in columns for name in column):
        rows.append([f"  {name}", *(column.get(name, "") for column in columns)])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for first, *rest in rows if len(rows) > 1 else ():
        print(
            printable(
                first.ljust(max(widths[0], 32))
                + "".join(cell.rjust(max(width, 6) + 2) for cell, width in zip(rest, widths[1:], strict=True))
            )
        )


def _since(revision: str, path: Path, requests: Requests | None, seed: int) -> list[Diff]:
    require(path)
    root = enclosing_content(path) or (path if path.is_dir() else path.parent)

    def is_wanted(_: str, files: list[Path]) -> bool:
        return any(file.resolve().is_relative_to(path.resolve()) for file in files)

    folder = ContentFolder(root, Limits.from_environment())
    with spreading("Comparing") as spread:
        return diffs_since(folder, revision, is_wanted, seed, requests, spread.map)


def _replaying(requests: Sequence[Any]) -> Iterable[Any]:
    return with_progress(requests, "Replaying")


def _of_folder(diffs: Sequence[Diff]) -> dict[str, Any]:
    return {
        "changed_share": max((each["changed_share"] for each in diffs), default=0.0),
        "examples": [{"brain": each["name"], **example} for each in diffs for example in each["examples"]],
        "brains": list(map(_without_map, diffs)),
    }


def _without_map(found: Diff) -> dict[str, Any]:
    return {key: value for key, value in found.items() if key != "map"}


def _loaded(*files: Path) -> list[Brain]:
    for file in files:
        require(file)
    return list(map(load, files))


def _is_abstract(file: Path) -> bool:
    require(file)
    return _home(file).is_abstract_file(file, is_confined=False)


def _home(file: Path) -> ContentFolder:
    return folder_of(file, Limits.from_environment())


def _of_descendants(old: Path, new: Path) -> list[list[Brain]]:
    """Empty, unless they are versions of an abstract brain."""
    require(old)
    if not _is_abstract(new) or brain_name(old) in _home(new).concrete_descendants(brain_name(new)):
        return []
    return through_descendants(old, _home(old), new, _home(new))


def _with_descendants_for_abstract(files: Sequence[Path]) -> list[Path]:
    """One that nothing extends stays, and is refused when it loads."""
    found, named = list[Path](), {file.resolve() for file in files}
    for file in files:
        home = _home(file)
        heirs = list(map(home.only_file, home.concrete_descendants(brain_name(file)))) if _is_abstract(file) else []
        found += [each for each in heirs if each.resolve() not in named and each not in found] if heirs else [file]
    return found


def _replay(file: Path, encoding: str | None) -> Requests:
    if str(file) == "-":
        data, label = sys.stdin.buffer.read(), "stdin"
    else:
        require(file)
        data, label = file.read_bytes(), str(file)
    requests, remarks = read_replay(data, label, encoding)
    for remark in remarks:
        note(printable(f"{label}: {remark}"))
    return requests


def _print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def _share(share: float) -> str:
    return "0%" if not share else f"{share:.1%}" if share >= 0.001 else "<0.1%"
