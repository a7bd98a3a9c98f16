"""Keeps a world in step with its file and with the drafts of its brains."""

from contextlib import suppress

from impel.content.loader import load_named
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.table_mentions import own_sheets
from impel.errors import ContentError, Problem
from impel.tools.simulation.loading import World, load_world


class FollowedWorld:
    """`world` is the last version that loaded."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.world: World | None = None
        self.problems: list[Problem] = []
        # What it was loaded from, and what was last tried.
        self._loaded: dict[str | None, list[bytes]] = {}
        self._tried: object = None

    def refresh(self, folder: DraftFolder) -> None:
        if self.name not in folder.worlds:
            self.problems, self._tried = [Problem(f"{self.name}.world.yaml", 1, 1, "This file is gone.")], None
            return
        try:
            texts = self._texts(folder)
            # With no world, or a broken one, there is no telling which brains bear on it.
            tried = {name: _with_sheets(folder, name) for name in folder.files} if self.problems else None
            if (texts, tried) == self._tried:
                return
            self._tried = texts, tried
            if (
                self.world
                and not self.problems
                and texts[None] == self._loaded[None]
                and texts.keys() == self._loaded.keys()
            ):
                world = self.world
                for name in (name for name in world.brains if texts[name] != self._loaded[name]):
                    world = world.with_brain(load_named(folder, name))
            else:
                world = load_world(folder, folder.only_world(self.name))
            self.world, self.problems = world, []
            self._loaded = self._texts(folder)
            self._tried = self._loaded, None
        except ContentError as error:
            self.problems = error.problems

    def _texts(self, folder: DraftFolder) -> dict[str | None, list[bytes]]:
        """The world's under None, and each brain's with its ancestors'."""
        texts: dict[str | None, list[bytes]] = {None: [folder.read(folder.only_world(self.name))]}
        for name in self.world.brains if self.world else ():
            if name in folder.files:
                texts[name] = [
                    text for each in (name, *folder.ancestors_of(name)) for text in _with_sheets(folder, each)
                ]
        return texts


def _with_sheets(folder: DraftFolder, name: str) -> list[bytes]:
    texts = [folder.read(file := folder.file(name))]
    for _, sheet in own_sheets(folder, name) if b"tables" in texts[0].replace(b"\0", b"") else ():
        # One that cannot be read is the brain's mistake to report.
        with suppress(ContentError):
            texts.append(folder.read_sheet(sheet, file))
    return texts
