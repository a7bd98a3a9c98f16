"""`impel import`."""

import sys
from pathlib import Path

from impel.cli.made_brains import require_replaceable, write_brain
from impel.cli.shared import note, require
from impel.limits import Limits
from impel.tools.importers.importing import imported


def import_file(file: Path, output: Path | None, encoding: str | None, format: str | None, is_forced: bool) -> None:
    require(file)
    if output:
        require_replaceable(output, "importing", is_forced)
    text, warnings = imported(str(file), file.read_bytes(), Limits.from_environment(), encoding, format)
    for warning in warnings:
        note(str(warning).partition("\n")[0])
    if output:
        write_brain(output, text)
    else:
        sys.stdout.buffer.write(text.encode())
