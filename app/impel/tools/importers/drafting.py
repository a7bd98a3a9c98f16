"""A brain in the making: its document, where each part came from, and its names."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from impel.errors import Problem
from impel.limits import Limits
from impel.schema.brain import FORMAT_VERSION
from impel.syntax.expressions.names import legal
from impel.syntax.yaml.nodes import Document, Path
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import Source
from impel.tools.importers.reading import Remark
from impel.wording import normalised, quoted


class Draft:
    def __init__(self) -> None:
        self.document: dict[str, Any] = {"impel": FORMAT_VERSION}
        # The line of the imported file that each part was made from.
        self.origins: dict[Path, int] = {}
        self.remarks: list[Remark] = []

    def put(self, path: Path, value: Any, line: int) -> None:
        """A last step of -1 appends to a list."""
        holder: Any = self.document
        for step, following in pairwise(path):
            holder = holder.setdefault(step, [] if following == -1 else {})
        if path[-1] == -1:
            path = (*path[:-1], len(holder))
            holder.append(value)
        else:
            holder[path[-1]] = value
        self.origins[path] = line

    def name(self, original: str, line: int, taken: set[str], stand_in: str, prefix: str = "") -> str:
        """The original, if it is legal and free. `stand_in` is for what has no name, and `prefix` tells twins apart."""
        name = legal(original) or stand_in
        name = claimed(f"{prefix}_{name}" if name in taken and prefix else name, taken)
        if original and name != normalised(original):
            self.remarks.append(Remark(line, f"{quoted(original)} is called {name} in the brain."))
        return name


def claimed(wanted: str, taken: set[str]) -> str:
    """A legal name like the wanted one, numbered if that is taken. It is added to `taken`."""
    name = stem = legal(wanted)
    number = 1
    while name in taken:
        name = f"{stem}_{(number := number + 1)}"
    taken.add(name)
    return name


def traced(draft: Draft, body: str, problems: Sequence[Problem], limits: Limits) -> list[Remark]:
    """Problems in the draft's text, `body`, at the lines that it was made from."""
    document = Document(read_yaml(Source("", body), limits, []))  # type: ignore[arg-type]
    starts = sorted((document.key_span(path).start, line) for path, line in draft.origins.items())
    places = [document.root.span.source.index(each.line, each.column) for each in problems]
    return [
        Remark(next((line for start, line in reversed(starts) if start <= place), 1), problem.message)
        for problem, place in zip(problems, places, strict=True)
    ]
