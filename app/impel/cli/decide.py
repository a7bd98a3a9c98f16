"""`impel decide`."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, cast

import orjson

from impel.cli.shared import note, require
from impel.content.loader import load
from impel.decoding import ENCODING_HINT, decode, decode_lines
from impel.errors import ImpelError, RequestError, printable, refusal
from impel.formats.json_requests import Entry, UndecodedJsonError, read_requests
from impel.runtime.brain import Brain, blueprint_of
from impel.syntax.csv.rows import is_csv
from impel.syntax.yaml.source import Source

_PROGRESS_EVERY = 20_000


# Raises RequestError.
Answer = Callable[[Brain, dict[str, Any]], dict[str, Any]]


def _decided(brain: Brain, request: dict[str, Any]) -> dict[str, Any]:
    return brain.decide(**request).to_dict()


def decide_file(
    brain_file: Path, file: Path, explain: bool, answer: Answer = _decided, encoding: str | None = None
) -> int:
    """A refused request among several gets an error in its place, so that replies stay in step with lines."""
    is_piped = str(file) == "-"
    for path in [brain_file] if is_piped else [brain_file, file]:
        require(path)
    brain = load(brain_file)
    label = "stdin" if is_piped else str(file)
    if is_piped and sys.stdin.isatty():
        note('Type a request a line, as in {"inputs": {}}. Ctrl+C stops.')
    count = refused = 0
    shows_progress = sys.stderr.isatty() and not sys.stdout.isatty()
    with nullcontext(sys.stdin.buffer) if is_piped else file.open("rb") as stream:
        for count, (line, request) in enumerate(
            _entries(cast(io.BufferedReader, stream), file, label, brain, encoding), 1
        ):
            reply = _reply(brain, request, explain, answer)
            if isinstance(reply, RequestError):
                refused += 1
                note("\n".join(printable(f"{label}:{line}: {error}") for error in reply.errors))
                errors = [{"path": error.path, "message": error.message} for error in reply.errors]
                reply = {"error": {"line": line, "errors": errors}}
            sys.stdout.buffer.write(orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE))
            if is_piped or sys.stdout.isatty():
                sys.stdout.buffer.flush()
            if shows_progress and count % _PROGRESS_EVERY == 0:
                print(f"{count:,} decided", end="\r", file=sys.stderr)
    sys.stdout.buffer.flush()
    if not count:
        raise ImpelError(printable(f"{label} holds no request."))
    return 1 if refused else 0


def _entries(stream: io.BufferedReader, file: Path, label: str, brain: Brain, encoding: str | None) -> Iterator[Entry]:
    if is_csv(file, stream.peek(256), encoding):
        from impel.formats.csv_requests import read_csv

        source = Source(label, decode(stream.read(), encoding))
        return read_csv(
            source, blueprint_of(brain).compiled, encoding, lambda text: note(printable(f"{label}: {text}"))
        )
    return read_requests(decode_lines(iter(stream.read1, b""), encoding))


def _reply(
    brain: Brain, request: dict[str, Any] | RequestError, explain: bool, answer: Answer
) -> dict[str, Any] | RequestError:
    if isinstance(request, UndecodedJsonError):
        return refusal("", f"{request} {ENCODING_HINT}")
    if isinstance(request, RequestError):
        return request
    try:
        return answer(brain, {**request, "explain": True} if explain else request)
    except RequestError as error:
        return error
