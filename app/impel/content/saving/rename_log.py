"""Remembers which brain was renamed to what, so that a draft finds its brain however long it was away."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

import orjson
from filelock import FileLock
from typing_extensions import TypedDict

from impel.content.index import FolderIndex, Scan
from impel.content.saving.disk import folder_id
from impel.content.saving.private_folder import private_temporary_folder
from impel.content.saving.replacing import replace
from impel.wording import encodable

_MOST_RENAMES = 500


class BrainRename(TypedDict):
    # Unix time in milliseconds, and later than that of the one before.
    at: int
    old: str
    new: str


class _Log(TypedDict):
    since: int
    renames: list[BrainRename]
    # Of each brain, when the folder was last listed.
    etags: dict[str, str]


class RenameLog:
    """Its file lies outside the content folder, where neither git nor Unity will find it. Workers share it."""

    def __init__(self, index: FolderIndex, on_rename: Callable[[str, str], None]) -> None:
        self._index = index
        self._on_rename = on_rename
        self._log = _Log(since=_now(), renames=[], etags={})
        # The file's bytes, while `_log` is what they say. Every tab asks once a second, and mostly nothing is new.
        self._stored: bytes | None = None
        self._lock = threading.Lock()

    def scan(self) -> tuple[Scan, list[BrainRename], int]:
        """The folder, its renames, and since when they are known. Notes those made by other means, such as `git mv`."""
        with self._held():
            scan, before = self._index.scan(), self._log["etags"]
            after = {encodable(name): versions[0].etag for name, versions in scan.brains.versions.items()}
            if after != before:
                gone, come = _by_etag(before, after), _by_etag(after, before)
                for etag, names in gone.items():
                    if len(names) == len(come[etag]) == 1:
                        self._note(names[0], come[etag][0])
                self._log["etags"], self._stored = after, None
            return scan, list(self._log["renames"]), self._log["since"]

    @contextmanager
    def renaming(self, old: str, new: str) -> Iterator[None]:
        """The folder is not listed between the change of the files and the note of it."""
        with self._held():
            yield
            self._note(old, new)

    def _note(self, old: str, new: str) -> None:
        log, renames = self._log, self._log["renames"]
        renames.append(
            BrainRename(at=max(_now(), 1 + (renames[-1]["at"] if renames else log["since"])), old=old, new=new)
        )
        if len(renames) > _MOST_RENAMES:
            log["since"] = renames.pop(0)["at"]
        log["etags"][new] = log["etags"].pop(old, "")
        self._stored = None
        self._on_rename(old, new)

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Where the file cannot be kept, the log lasts as long as this process."""
        with self._lock, ExitStack() as stack:
            file = None
            with suppress(OSError, orjson.JSONDecodeError):
                folder, name = private_temporary_folder() / "renames", folder_id(self._index.root)
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / f"{name}.lock"))
                file, known, self._stored = folder / f"{name}.json", self._stored, None
                if (stored := file.read_bytes()) != known:
                    self._log = orjson.loads(stored)
                self._stored = stored
            yield
            if file and self._stored is None:
                with suppress(OSError):
                    file.with_suffix(".tmp").write_bytes(data := orjson.dumps(self._log))
                    replace(file.with_suffix(".tmp"), file)
                    self._stored = data


def _now() -> int:
    return time.time_ns() // 1_000_000


def _by_etag(etags: Mapping[str, str], others: Mapping[str, str]) -> defaultdict[str, list[str]]:
    """The names that `others` lacks. A file that cannot be read has no ETag to be known by."""
    names = defaultdict(list)
    for name, etag in etags.items():
        if etag and name not in others:
            names[etag].append(name)
    return names
