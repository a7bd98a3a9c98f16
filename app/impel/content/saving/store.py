"""Reads, saves, makes and deletes brains. No change leaves a brain that loaded unable to."""

import os
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from impel.content.examples import EXAMPLES, SCHEMA_COMMENT, example_sheets, example_text
from impel.content.folder import ServedFolder, brain_name
from impel.content.index import FolderIndex, IndexedFolder, Snapshot
from impel.content.outcomes import Outcome, load_outcome
from impel.content.refusals import ConflictError, NotFoundError, StaleError
from impel.content.saving.disk import locked, refuse_read_only, write_together
from impel.content.saving.new_files import is_safe_name, refuse_new_sheet
from impel.content.saving.save_check import SaveCheck
from impel.content.subfolders import existing_folder, path_from
from impel.content.tables.files import is_sheet_name, named_sheet
from impel.content.texts import bytes_of, etag_of, refuse_garbled, sheet_bytes
from impel.decoding import EncodingError, decode, find_undecoded
from impel.errors import ContentError, ImpelError, RequestError, refusal
from impel.schema.brain import FORMAT_VERSION
from impel.schema.json_schema import SCHEMA_FILE
from impel.syntax.yaml.nodes import Scalar, Sequence, child
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import Source
from impel.wording import did_you_mean, listed, normalised, quoted

# Others' saves can keep outdating a check. After so many rounds, the rest is checked while they wait.
_ROUNDS_WITHOUT_LOCK = 4


class Save(NamedTuple):
    """`is_current` is given the file's ETag, or None if there is no file. Text takes the file's encoding."""

    content: bytes | str
    is_current: Callable[[str | None], bool]

    @classmethod
    def over(cls, etag: str | None, content: bytes | str) -> "Save":
        """Replaces the version with this ETag, or with None makes a new file."""
        return cls(content, lambda now: now == etag)


class _Plan(NamedTuple):
    before: Snapshot
    after: Snapshot
    contents: dict[str, bytes]
    changes: dict[Path, bytes]
    # The brains that are saved, and those that name a CSV that is.
    names: list[str]
    # The CSVs whose text is empty, as it is once the making of one is undone.
    removed: list[Path]


class Transaction:
    """The changes that are made while the folder's lock is held."""

    def __init__(self, root: Path) -> None:
        self._root = root
        # The brains that were written, moved or removed, and those that were loaded to check them.
        self.names: set[str] = set()
        self.loaded: Mapping[str, Outcome] = {}

    def write(self, contents: Mapping[Path, bytes], moves: Mapping[Path, Path] | None = None) -> None:
        write_together(contents, moves, self._root)
        self.names.update(map(brain_name, [*contents, *(moves or {}), *(moves or {}).values()]))

    def delete(self, file: Path) -> None:
        refuse_read_only(file)
        try:
            file.unlink()
        except OSError as error:
            raise ConflictError(f"{file.name} could not be deleted: {error.strerror}.") from None
        self.names.add(brain_name(file))


class Store:
    """`on_saved` is given a transaction's `names` and `loaded`, on its thread, once the lock is released."""

    def __init__(
        self,
        index: FolderIndex,
        on_saved: Callable[[set[str], Mapping[str, Outcome]], None],
        load: Callable[[Snapshot, str], Outcome] = load_outcome,
    ) -> None:
        self.root, self.limits = index.root, index.limits
        self._index, self._on_saved, self._load = index, on_saved, load
        self._running: dict[SaveCheck, Container[str]] = {}

    def folder(self) -> ServedFolder:
        """The folder as it is now."""
        return IndexedFolder(self._index)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        transaction = Transaction(self.root)
        try:
            with locked(self.root):
                yield transaction
        finally:
            if transaction.names:
                self._on_saved(transaction.names, transaction.loaded)

    def read(self, name: str) -> bytes:
        folder = self.folder()
        return folder.read(existing_file(folder, name))

    def read_world(self, name: str) -> bytes:
        folder = self.folder()
        return folder.read(_existing_world(folder, name))

    def read_sheet(self, name: str) -> bytes | None:
        return self.folder().read(file) if os.path.lexists(file := named_sheet(self.root, name)) else None

    def convert_world(self, name: str, encoding: str, etag: str) -> None:
        """Saves it as UTF-8 at once, since the editor cannot show a draft of a world."""
        with locked(self.root):
            folder = self.folder()
            file = _existing_world(folder, name)
            if etag_of(data := folder.read(file)) != etag:
                raise StaleError([name])
            if (index := find_undecoded(text := decode(data, encoding))) is not None:
                raise EncodingError(folder.label(file), text, index, encoding, "Choose another encoding.")
            write_together({file: text.encode()}, None, self.root)

    def save(self, saves: Mapping[str, Save]) -> dict[str, str]:
        """Saves all or none, and returns the new ETags."""
        saves, check = (
            {name if is_sheet_name(name) else normalised(name): save for name, save in saves.items()},
            SaveCheck(self._load),
        )
        self._running[check] = saves
        try:
            return self._save(saves, check)
        finally:
            del self._running[check]

    def progress(self, name: str) -> tuple[int, int]:
        """How many of the brain's descendants a save has checked, and of how many. Zeros if none is under way."""
        for check, names in self._running.copy().items():
            if normalised(name) in names:
                return check.descendants_checked, check.descendant_count
        return 0, 0

    def _save(self, saves: Mapping[str, Save], check: SaveCheck) -> dict[str, str]:
        """The check runs outside the lock, and counts only if the folder, under the lock, is still as it read it."""
        worlds, plan = self._worlds_among(saves), None
        # A head start, from the folder as it was last seen. Only a look under the lock may refuse the save.
        with suppress(ImpelError):
            plan = self._plan(self._index.last_seen, saves, worlds)
        rounds = 0
        while True:
            if plan:
                check.run(plan.before, plan.after, plan.names)
            with self.transaction() as transaction:
                plan = self._plan(self._index.scan().brains, saves, worlds)
                if not check.holds(plan.before, plan.after, plan.names):
                    if (rounds := rounds + 1) < _ROUNDS_WITHOUT_LOCK:
                        continue
                    check.run(plan.before, plan.after, plan.names)
                if check.problems:
                    raise ContentError(check.problems)
                transaction.write(plan.changes)
                for file in plan.removed:
                    transaction.delete(file)
                transaction.names.update(plan.names)
                transaction.loaded = check.outcomes
            return {name: etag_of(data) for name, data in plan.contents.items()}

    def _worlds_among(self, saves: Mapping[str, Save]) -> dict[str, Path]:
        """The editor saves the worlds that a rename has reached with its brains, as texts named like `meadow.world`."""
        folder = self.folder()
        texts = [name for name, save in saves.items() if name.endswith(".world") and isinstance(save.content, str)]
        return {name: folder.only_world(world) for name in texts if (world := name[: -len(".world")]) in folder.worlds}

    def _plan(self, folder: Snapshot, saves: Mapping[str, Save], worlds: Mapping[str, Path]) -> _Plan:
        known = {name: folder.only_file(name) for name in saves if name in folder.files} | dict(worlds)
        sheets = {name: named_sheet(self.root, name) for name in saves if is_sheet_name(name)}
        known |= {name: file for name, file in sheets.items() if os.path.lexists(file)}
        # What is about to be overwritten is read from the disk itself.
        old = {name: self.folder().read(known[name]) if name in known else None for name in saves}
        tags = {name: None if data is None else etag_of(data) for name, data in old.items()}
        if stale := [name for name, save in saves.items() if not save.is_current(tags[name])]:
            raise StaleError(stale)
        new = {
            name: content
            if isinstance(content, bytes)
            else (sheet_bytes if name in sheets else bytes_of)(content, old[name])
            for name, (content, _) in saves.items()
        }
        for name in sheets.keys() - known.keys():
            refuse_new_sheet(self.root, sheets[name])
        files = {name: known.get(name) or sheets.get(name) or new_file(folder, name) for name in saves}
        for name, (content, _) in saves.items():
            if isinstance(content, str):
                refuse_garbled(folder.label(files[name]), content, old[name])
        after = folder.saving({files[name]: data for name, data in new.items() if name not in worlds})
        names = [name for name in saves if name not in worlds and name not in sheets]
        names += [name for name in after.readers_of(sheets.values()) if name not in names]
        kept = {name: data for name, data in new.items() if data or name not in sheets}
        changes = {files[name]: data for name, data in kept.items() if data != old[name]}
        return _Plan(folder, after, kept, changes, names, [known[name] for name in known.keys() - kept.keys()])

    def create(self, name: str, inside: str = "", example: str | None = None, copy_of: str | None = None) -> str:
        """A blank brain or an example in the folder `inside`, or a copy beside its original."""
        name = normalised(name)
        with self.transaction() as transaction:
            folder = self.folder()
            file = new_file(folder, name, inside=existing_folder(self.root, inside))
            if copy_of is not None:
                original = existing_file(folder, copy_of)
                transaction.write({original.with_name(name + original.suffix): folder.read(original)})
                return name
            texts = {file: f"impel: {FORMAT_VERSION}\n"}
            if example is not None:
                texts = self._example_with_ancestors(folder, example, file)
            contents = {each: (self._schema_comment(each) + text).encode() for each, text in texts.items()}
            for each, text in texts.items():
                contents |= example_sheets(self.root, each, text)
            transaction.write(contents)
        return name

    def add(self, wanted: str, text: str) -> str:
        """A new brain, under the nearest name that is legal and free."""
        stem = re.sub(r"\W+", "_", normalised(wanted)).strip("_")[:70] or "imported"
        with self.transaction() as transaction:
            folder = self.folder()
            for name in (f"{stem}_{number}" if number > 1 else stem for number in count(1)):
                with suppress(ConflictError, RequestError):
                    file = new_file(folder, name)
                    break
            transaction.write({file: (self._schema_comment(file) + text).encode()})
        return name

    def _example_with_ancestors(self, folder: ServedFolder, example: str, file: Path) -> dict[Path, str]:
        if example not in EXAMPLES:
            raise NotFoundError(f"There is no example {quoted(example)}.{did_you_mean(example, EXAMPLES)}")
        text = example_text(example)
        texts, extends = {file: text}, child(read_yaml(Source("", text), self.limits, []), "extends")
        for parent in extends.items if isinstance(extends, Sequence) else ():
            if isinstance(parent, Scalar) and parent.text not in folder.files:
                if parent.text == file.stem:
                    raise refusal("name", f"This example extends {parent.text}, so it needs another name.")
                texts |= self._example_with_ancestors(folder, parent.text, new_file(folder, parent.text))
        return texts

    def _schema_comment(self, file: Path) -> str:
        for place in (f"./{SCHEMA_FILE}", f"../schemas/{SCHEMA_FILE}"):
            if (self.root / place).is_file():
                return f"{SCHEMA_COMMENT}{path_from(file.parent, self.root / place)}\n"
        return ""

    def delete(self, name: str, is_current: Callable[[str | None], bool]) -> None:
        name = normalised(name)
        with self.transaction() as transaction:
            folder = self.folder()
            file = existing_file(folder, name)
            if not is_current(etag_of(folder.read(file))):
                raise StaleError([name])
            if children := [each for each in folder.children.get(name, ()) if each != name]:
                raise ConflictError(f"{name} is extended by {listed(children)}. Change or delete those first.")
            transaction.delete(file)


def existing_file(folder: ServedFolder, name: str) -> Path:
    if normalised(name) not in folder.files:
        raise NotFoundError(f"There is no brain {quoted(name)}.{did_you_mean(name, folder.files)}")
    return folder.only_file(normalised(name))


def _existing_world(folder: ServedFolder, name: str) -> Path:
    if normalised(name) not in folder.worlds:
        raise NotFoundError(f"There is no world {quoted(name)}.{did_you_mean(name, folder.worlds)}")
    return folder.only_world(normalised(name))


def new_file(folder: ServedFolder, name: str, replacing: str | None = None, inside: Path | None = None) -> Path:
    if not is_safe_name(name):
        message = f"{quoted(name)} cannot be a brain's name. Use up to 80 letters, digits, _ and inner - or spaces."
        raise refusal("name", message)
    # Windows and macOS would take two names that differ in case for one file.
    twin = next((other for other in folder.files if other.casefold() == name.casefold()), None)
    if twin is not None and (twin != replacing or twin == name):
        raise ConflictError(f"There is a brain {quoted(twin)} already. Choose another name.")
    file = (inside or folder.root) / f"{name}.yaml"
    if twin is None and os.path.lexists(file):
        raise ConflictError(f"Something that is not a brain is called {file.name} already. Choose another name.")
    return file
