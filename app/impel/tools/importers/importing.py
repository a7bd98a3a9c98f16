"""A file's bytes to a brain's text, which is known to load."""

import re
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Literal, NamedTuple

from impel.content.folder import ContentFolder
from impel.content.loader import load_blueprint
from impel.decoding import decode, find_undecoded, require_decoded, shown
from impel.errors import ContentError, ImpelError, Problem, printable
from impel.limits import Limits
from impel.tools.importers import fll, unity_curves
from impel.tools.importers.drafting import Draft, traced
from impel.tools.importers.fcl import dialects as fcl_dialects
from impel.tools.importers.fcl import reader as fcl
from impel.tools.importers.fis import dialects as fis_dialects
from impel.tools.importers.fis import reader as fis
from impel.tools.importers.fis import sections as fis_sections
from impel.tools.importers.fuzzy.brains import fuzzy_brain
from impel.tools.importers.reading import FaultError, Remark
from impel.tools.importers.writing import rendered, stamped
from impel.wording import listed, quoted


class _Format(NamedTuple):
    """`read` takes the text, and the tool that it was written for, if the user names one of `tools`."""

    read: Callable[[str, str | None], Draft]
    # Its group "comment" matches what may be in any encoding.
    comments: re.Pattern[str]
    tools: tuple[str, ...] = ()


_FORMATS = {
    "fll": _Format(lambda text, _: fuzzy_brain(fll.read_fll(text)), fll.COMMENT),
    "fcl": _Format(lambda text, tool: fuzzy_brain(fcl.read_fcl(text, tool)), fcl.COMMENT, fcl_dialects.TOOLS),
    "fis": _Format(lambda text, tool: fuzzy_brain(fis.read_fis(text, tool)), fis_sections.COMMENT, fis_dialects.TOOLS),
    "unity": _Format(lambda text, _: unity_curves.unity_curves(text), unity_curves.COMMENT),
}
FORMATS = tuple(_FORMATS)
_TOOLS = tuple(dict.fromkeys(tool for each in _FORMATS.values() for tool in each.tools))
_SUFFIXES = {
    **{f".{name}": name for name in FORMATS},
    **dict.fromkeys([".asset", ".prefab", ".anim", ".curves", ".curvesnormalized"], "unity"),
}
_MOST_PROBLEMS = 20


class Imported(NamedTuple):
    text: str
    warnings: list[Problem]


class UnknownFormatError(ImpelError):
    """The caller has to name one of FORMATS."""


def imported(
    file: str, data: bytes, limits: Limits, encoding: str | None = None, format: str | None = None
) -> Imported:
    """Raises ContentError, with the lines of `file` that cannot be carried over, or EncodingError.

    `format` is one of FORMATS, or the tool that the file was written for.
    """
    (read, comments, _), tool = _format_of(file, format)
    text = _text_of(file, data, encoding, comments)
    lines = text.split("\n")

    def problem(remark: Remark, severity: Literal["error", "warning"] = "error") -> Problem:
        line = lines[min(remark.line, len(lines)) - 1]
        column = len(line) - len(line.lstrip()) + 1
        return Problem(file, remark.line, column, remark.message, line, len(line.strip()), severity)

    try:
        draft = read(text, tool)
        body = rendered(draft.document)
    except FaultError as fault:
        raise ContentError([problem(fault.remark)]) from None
    except RecursionError:
        raise ContentError([problem(Remark(1, "A rule or a term is nested too deeply."))]) from None
    if faults := _faults(draft, body, limits):
        raise ContentError(map(problem, faults))
    return Imported(stamped(body, "Imported", file), [problem(each, "warning") for each in sorted(set(draft.remarks))])


def _format_of(file: str, named: str | None) -> tuple[_Format, str | None]:
    """And the tool, if that is what was named."""
    word, by_suffix = (named or "").lower().lstrip("."), _SUFFIXES.get(PurePath(file).suffix.lower())
    owners = [name for name, each in _FORMATS.items() if word in each.tools]
    if not word:
        found = by_suffix
    elif owners:
        found = owners[0] if len(owners) == 1 else by_suffix
    elif (found := _SUFFIXES.get(f".{word}")) is None:
        choices = f"Choose from {listed(FORMATS, 'or')}, or name the tool: {listed(_TOOLS, 'or')}."
        raise UnknownFormatError(printable(f"There is no format {quoted(word)}. {choices}"))
    if found is None:
        choices = listed(FORMATS, "or")
        raise UnknownFormatError(printable(f"The name {file} does not tell its format. Give --format as {choices}."))
    return _FORMATS[found], word if owners else None


def _text_of(file: str, data: bytes, encoding: str | None, comments: re.Pattern[str]) -> str:
    text, start = decode(data, encoding), 0
    if find_undecoded(text) is not None:
        for comment in (match for match in comments.finditer(text) if match["comment"]):
            require_decoded(file, text, encoding, start, comment.start())
            start = comment.end()
        require_decoded(file, text, encoding, start)
    # Old DOS editors end a file with Ctrl+Z.
    return re.sub(r"\r\n?", "\n", shown(text).rstrip("\x1a"))


def _faults(draft: Draft, body: str, limits: Limits) -> list[Remark]:
    """What the brain's own checks refuse, at the lines that it was made from."""
    try:
        load_blueprint(ContentFolder(Path(), limits), Path("imported.yaml"), body.encode())
    except ContentError as error:
        return traced(draft, body, error.problems[:_MOST_PROBLEMS], limits)
    return []
