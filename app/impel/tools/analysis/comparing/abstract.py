"""Two versions of an abstract brain, as the brains that extend it are with each."""

import os
from pathlib import Path

from impel.content.folder import ContentFolder, brain_name
from impel.content.loader import load_named
from impel.runtime.brain import Brain


class _WithVersion(ContentFolder):
    """A folder in which another file, with the CSVs beside that, stands in for one brain's."""

    def __init__(self, folder: ContentFolder, name: str, version: Path, home: ContentFolder) -> None:
        super().__init__(folder.root, folder.limits)
        self.files = folder.files
        self._replaced, self._version, self._home = folder.only_file(name), version, home

    def label(self, file: Path) -> str:
        return str(self._version if file == self._replaced else file)

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        return self._home.read(self._version, is_confined=False) if file == self._replaced else super().read(file)

    def read_sheet(self, sheet: Path, brain: Path) -> bytes:
        if brain == self._replaced:
            beside = self._version.parent / os.path.relpath(sheet, brain.parent)
            if beside.is_file():
                return self._home.read_sheet(beside, self._version)
        return super().read_sheet(sheet, brain)


def through_descendants(old: Path, old_home: ContentFolder, new: Path, new_home: ContentFolder) -> list[list[Brain]]:
    """Each descendant before and after. They are those of the new version, or failing any, of the old."""
    for host, home in ((new, new_home), (old, old_home)):
        name = brain_name(host)
        if heirs := list(home.concrete_descendants(name)):
            sides = [_WithVersion(home, name, old, old_home), _WithVersion(home, name, new, new_home)]
            return [[load_named(side, heir) for side in sides] for heir in heirs]
    return []
