"""What a new file or folder may be called, and where a new CSV may be made."""

import os
import re
from pathlib import Path

from impel.content.refusals import ConflictError
from impel.wording import normalised, quoted

# Safe as a file's name on every system, in a URL and on a command line.
_NAME = re.compile(r"\w[\w -]{0,78}\w|\w")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def is_safe_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _WINDOWS_DEVICES.fullmatch(name)


def refuse_new_sheet(root: Path, file: Path) -> None:
    if not is_safe_name(file.stem):
        raise ConflictError(
            f"{quoted(file.name)} cannot be a file's name. Use letters, digits, _ and inner - or spaces."
        )
    if not file.parent.is_dir() or not file.parent.resolve().is_relative_to(root.resolve()):
        raise ConflictError(f"There is no folder {quoted(file.parent.name)} in the content folder. Make it first.")
    # Windows and macOS would take two names that differ in case for one file.
    if normalised(file.name).casefold() in (normalised(name).casefold() for name in os.listdir(file.parent)):  # noqa: PTH208
        raise ConflictError(f"There is a file {quoted(file.name)} already. Choose another name.")
