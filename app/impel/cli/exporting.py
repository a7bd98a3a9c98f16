"""`impel export`."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from impel.cli.shared import Found, brains_in, note, require
from impel.cli.spreading import spreading
from impel.content.extends.abstract import abstract_notice
from impel.content.folder import brain_name, enclosing_content
from impel.content.index import FolderIndex
from impel.content.saving.disk import write_together
from impel.content.watching import FolderWatch, times_to_poll
from impel.decoding import decode, shown
from impel.errors import ImpelError, printable
from impel.limits import Limits
from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_of
from impel.tools.exporting.identifiers import identifiers, is_namespace
from impel.tools.exporting.typed_names import MARK, TAKEN_BY_CLASSES, class_of
from impel.wording import counted, quoted


class Export:
    def __init__(self, paths: Sequence[Path], folder: Path, namespace: str, is_check: bool) -> None:
        if not is_namespace(namespace):
            raise ImpelError(f"{quoted(namespace)} is not a C# namespace, such as MyGame.Brains.")
        if folder.exists() and not folder.is_dir():
            raise ImpelError(printable(f"{folder} is a file. Give the folder to export into."))
        for path in paths:
            require(path)
        self._paths, self._folder, self._namespace, self._is_check = paths, folder, namespace, is_check

    def watch(self) -> None:
        folders = [path if path.is_dir() else path.parent for path in self._paths]
        roots = {enclosing_content(folder) or folder for folder in folders}
        watches = [FolderWatch(FolderIndex(root, Limits.from_environment())) for root in roots]
        polls = times_to_poll(watches, threading.Event())
        while True:
            try:
                self.run()
            except (ImpelError, OSError) as error:
                note(str(error))
            note("Watching for saves. Ctrl+C stops.")
            while not [watch for watch in watches if watch.poll()]:
                next(polls)

    def run(self) -> int:
        """A brain with mistakes keeps its last files, and the others are still exported."""
        brains = brains_in(self._paths)
        # One that was named by itself is refused when it loads, with the names of those to export in its place.
        is_alone = len(brains) == 1 and not brains[0].is_listed
        abstract = [] if is_alone else [each for each in brains if each.is_abstract]
        for each in abstract:
            name = brain_name(each.file)
            note(printable(abstract_notice(name, list(each.folder.concrete_descendants(name)))))
        brains = [each for each in brains if each not in abstract]
        names = [brain_name(each.file) for each in brains]
        stems, uses = identifiers(names, TAKEN_BY_CLASSES, are_files=True), Counter(names)
        failures = written = 0
        with spreading("Exporting") as spread:
            results = spread.map(_compile, (brains, stems, self._namespace), range(len(brains)))
            for brain, name, result in zip(brains, names, results, strict=True):
                try:
                    if isinstance(result, str):
                        raise ImpelError(result)
                    if uses[name] > 1:
                        raise ImpelError(printable(f'{brain.file} is not the only brain called "{name}". Rename one.'))
                    written += self._write(stems[name], *result)
                except ImpelError as error:
                    note(str(error))
                    failures += 1
        if all(path.is_dir() for path in self._paths):
            for file in self._leftovers(set(stems.values())):
                note(printable(f"{file} matches none of these brains. Delete it, so that no script goes on using it."))
                failures += self._is_check
        done = counted(len(brains), "brain")
        if not self._is_check:
            note(f"{done}: wrote {counted(written, 'file')}{f', and {failures} failed' if failures else ''}.")
        elif not failures:
            note(f"Checked {done}: up to date.")
        return 1 if failures else 0

    def _write(self, stem: str, asset: bytes, code: str) -> int:
        asset_file, class_file = self._folder / f"{stem}.impel", self._folder / f"{stem}.cs"
        stale = {}
        if not asset_file.exists() or asset_file.read_bytes() != asset:
            stale[asset_file] = asset
        if (old_code := _text_of(class_file)) != code:
            if old_code.strip() and not old_code.startswith(MARK):
                raise ImpelError(printable(f"{class_file} was not written by Impel, so it was kept. Export elsewhere."))
            stale[class_file] = code.encode()
        if stale and self._is_check:
            lines = [f"{file} is {'stale' if file.exists() else 'missing'}. Export again." for file in stale]
            raise ImpelError("\n".join(map(printable, lines)))
        if stale:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_together(stale)
            note("\n".join(printable(f"Wrote {file}.") for file in stale))
        return len(stale)

    def _leftovers(self, stems: set[str]) -> Iterator[Path]:
        """They are not deleted, since scenes refer to them."""
        for file in sorted(self._folder.glob("[!.]*.*")):
            is_ours = file.suffix == ".impel" or (file.suffix == ".cs" and _text_of(file).startswith(MARK))
            if is_ours and file.stem not in stems:
                yield file


def _compile(shared: tuple[list[Found], Mapping[str, str], str], index: int) -> tuple[bytes, str] | str:
    """A brain's asset and its class, or else what is wrong with it."""
    brains, stems, namespace = shared
    try:
        blueprint = blueprint_of(brains[index].load())
        return asset_of(blueprint), class_of(blueprint, stems[blueprint.name], namespace)
    except ImpelError as error:
        return str(error)


def _text_of(file: Path) -> str:
    """Whatever line ends git has given it."""
    return shown(decode(file.read_bytes())).replace("\r\n", "\n") if file.is_file() else ""
