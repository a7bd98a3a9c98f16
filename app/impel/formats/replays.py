"""The requests in a file to replay: a recording from the debugger, or plain requests."""

from typing import Any, NamedTuple

from impel.decoding import decode, require_decoded
from impel.errors import RequestError, refusal
from impel.formats.engine_json import in_usual_shapes
from impel.formats.recordings import left_out, read_lines, request_fault
from impel.wording import normalised


class Replay(NamedTuple):
    # By the brain that each was recorded from, or under None.
    requests: dict[str | None, list[dict[str, Any]]]
    # On the lines that were left out.
    remarks: list[str]


def read_replay(data: bytes, label: str, encoding: str | None = None) -> Replay:
    """A recording's lines at fault are left out, as wherever it is opened. Among plain requests, one is refused."""
    lines = list(read_lines(label, text := decode(data, encoding), encoding))
    is_recording = any(isinstance(entry, dict) and "request" in entry for _, entry in lines)
    if not is_recording:
        require_decoded(label, text, encoding)
    found: dict[str | None, list[dict[str, Any]]] = {}
    faults: dict[int, str] = {}
    for line, entry in lines:
        if isinstance(entry, RequestError):
            faults[line] = entry.errors[0].message
        elif "request" not in entry:
            found.setdefault(None, []).append(in_usual_shapes(entry))
        elif fault := request_fault(entry):
            faults[line] = fault
        else:
            found.setdefault(normalised(entry["brain"]), []).append(in_usual_shapes(entry["request"]))
    if faults and not (found and is_recording):
        raise refusal(f"{label}:{min(faults)}", faults[min(faults)])
    if not found:
        raise refusal(label, "This holds no request.")
    return Replay(found, left_out(faults))
