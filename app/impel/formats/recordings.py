"""The decisions in a recording that the debugger saved. docs/debugger.md describes that format."""

import io
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import orjson

from impel.compiler.variables import is_number
from impel.decoding import EncodingError, decode, find_undecoded
from impel.errors import ImpelError, RequestError, printable
from impel.formats.engine_json import in_usual_shapes
from impel.formats.json_requests import Entry, read_requests
from impel.wording import listed, normalised

VERSION = 1
_MOST_REMARKS = 5
_NOT_WHOLE = 'A recorded decision has "version", "brain", "at", "request" and "reply".'


def agent_name(given: Any) -> str:
    return "" if given is None else str(int(given) if isinstance(given, float) and given.is_integer() else given)


def entry_text(brain: str, at: float, request: Mapping[str, Any], reply: Mapping[str, Any]) -> bytes:
    request = {key: value for key, value in in_usual_shapes(request).items() if key not in ("explain", "ranked")}
    if "seed" in reply:
        request["seed"] = reply["seed"]
    # The next request holds this state.
    reply = {key: value for key, value in reply.items() if key not in ("state", "explain", "ranked")}
    entry = {"version": VERSION, "brain": brain, "at": round(at, 3), "request": request, "reply": reply}
    # orjson's own result keeps a buffer that is larger than the text.
    return orjson.dumps(entry) + b"\n"


def read_entries(
    data: bytes, file: str = "The recording", encoding: str | None = None
) -> tuple[list[dict[str, Any]], list[str]]:
    """A line at fault is left out with a remark, since a file that was cut short is still worth seeing."""
    entries, faults = [], dict[int, str]()
    for line, entry in read_lines(file, decode(data, encoding), encoding):
        if isinstance(entry, RequestError):
            faults[line] = str(entry)
        elif fault := request_fault(entry) or _reply_fault(entry):
            faults[line] = fault
        else:
            entries.append({**entry, "brain": normalised(entry["brain"]), "request": in_usual_shapes(entry["request"])})
    return entries, left_out(faults)


def read_lines(file: str, text: str, encoding: str | None) -> Iterator[Entry]:
    """Raises EncodingError until the encoding is named, since leaving out each line with an accent skews the rest."""
    # A last line that was cut short may end in the middle of a character.
    if encoding is None and (index := find_undecoded(text, 0, text.rfind("}") + 1)) is not None:
        raise EncodingError(file, text, index, encoding)
    return read_requests(io.StringIO(text, newline=None))


def left_out(faults: Mapping[int, str]) -> list[str]:
    """Remarks on the first few of these faults, which are by line, and on their number."""
    remarks = [f"Line {line} was left out. {fault}" for line, fault in islice(faults.items(), _MOST_REMARKS)]
    return remarks if len(faults) <= _MOST_REMARKS else [*remarks, f"In all, {len(faults):,} lines were left out."]


def of_one_brain(entries: list[dict[str, Any]], wanted: str | None, usual: str | None = None) -> list[dict[str, Any]]:
    """The wanted brain's, else the usual one's, else the only one's. Raises ImpelError if that leaves a doubt."""
    brains = list(dict.fromkeys(entry["brain"] for entry in entries))
    name = normalised(wanted) if wanted else brains[0] if len(brains) == 1 else usual
    if brains and name not in brains:
        raise ImpelError(printable(f"The recording is of {listed(brains)}. Choose one of them with --recorded."))
    return [entry for entry in entries if entry["brain"] == name]


def request_fault(entry: Mapping[str, Any]) -> str | None:
    """Why a line's request cannot be replayed."""
    if is_number(version := entry.get("version")) and entry["version"] > VERSION:
        return f"It is of version {version}, and this Impel reads {VERSION}. Upgrade Impel."
    return None if isinstance(entry.get("brain"), str) and isinstance(entry.get("request"), dict) else _NOT_WHOLE


def _reply_fault(entry: Mapping[str, Any]) -> str | None:
    reply = entry.get("reply")
    if entry.get("version") != VERSION or not is_number(entry.get("at")) or not isinstance(reply, dict):
        return _NOT_WHOLE
    is_ours = isinstance(layers := reply.get("layers") or {}, dict) and all(map(_is_choice, [reply, *layers.values()]))
    return None if is_ours else "Its reply is not one that Impel gave."


def _is_choice(reply: Any) -> bool:
    kinds = {"action": str | None, "target": str | int | None, "score": int | float | None}
    kinds["targets"] = dict | None
    return isinstance(reply, dict) and all(isinstance(reply.get(key), kind) for key, kind in kinds.items())
