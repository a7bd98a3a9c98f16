"""What several commands need: finding brains, and showing progress."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from impel.content.folder import ContentFolder, brain_files, enclosing_content, is_world_file, world_files
from impel.content.loader import folder_of, load_file
from impel.errors import ImpelError, printable
from impel.limits import Limits
from impel.runtime.brain import Brain
from impel.wording import did_you_mean

if TYPE_CHECKING:
    from impel.tools.simulation.loading import World

_Item = TypeVar("_Item")


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def with_progress(items: Sequence[_Item], label: str) -> Iterable[_Item]:
    if not sys.stderr.isatty() or len(items) < 2:
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True), transient=True)


def require(path: Path) -> None:
    if not path.exists():
        siblings = [str(each) for each in path.parent.iterdir()] if path.parent.is_dir() else []
        is_default = path == Path("content")
        hint = ' "impel init" makes one.' if is_default else did_you_mean(str(path), siblings)
        raise ImpelError(printable(f"There is no {'folder' if is_default else 'file or folder'} {path}.{hint}"))


def require_folder(path: Path) -> None:
    require(path)
    if not path.is_dir():
        raise ImpelError(printable(f"{path} is a file. Give the folder that holds the brains."))


def load_world_file(file: Path) -> "World":
    from impel.tools.simulation.loading import load_world

    require(file)
    if file.is_dir() or not is_world_file(file):
        raise ImpelError(printable(f"{file} is not a world, whose file's name ends in .world.yaml."))
    return load_world(folder_of(file, Limits.from_environment()), file, is_listed=False)


class Found(NamedTuple):
    file: Path
    folder: ContentFolder
    # Whether it was found by listing the folder, and not named.
    is_listed: bool

    @property
    def is_abstract(self) -> bool:
        return self.folder.is_abstract_file(self.file, is_confined=self.is_listed)

    def load(self) -> Brain:
        return load_file(self.folder, self.file, self.is_listed)


def brains_in(paths: Sequence[Path]) -> list[Found]:
    """Worlds are passed over."""
    limits = Limits.from_environment()
    found: dict[Path, Found] = {}
    # A hook names a thousand files of one folder, which is then listed once.
    folders: dict[Path, ContentFolder] = {}
    for path in paths:
        require(path)
        folder = ContentFolder(enclosing_content(path) or path, limits) if path.is_dir() else folder_of(path, limits)
        folder = folders.setdefault(folder.root, folder)
        if path.is_dir():
            if not (files := list(brain_files(path))) and not any(world_files(path)):
                raise ImpelError(printable(f"There are no brains (.yaml or .yml files) in {path}."))
            found |= {file.absolute(): Found(file, folder, True) for file in files}
        elif not is_world_file(path):
            found.setdefault(path.absolute(), Found(path, folder, False))
    return list(found.values())
