"""A virtual environment that installs what it lacks, and otherwise starts no process at all.

Each step of the installation leaves a stamp: a hash of what the step depends on. The steps are stamped
apart so that, say, failing to fetch the test tools on a train does not stop the server from starting.
"""

import hashlib
import importlib.util
import os
import shutil
import sys
import sysconfig
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import processes
from .frontend import editor_digest
from .lock import locked
from .platforms import describe_platforms, dotted
from .processes import SetupError, say

ROOT = Path(__file__).resolve().parents[2]
UV_PINS = "requirements/uv.txt"
UNFINISHED = "unfinished"
NO_BYTECODE = "PYTHONDONTWRITEBYTECODE"
FITS = """
import importlib.util, sys
sys.exit(sys.version != sys.argv[1] or importlib.util.find_spec("pip") is None)
"""


class Packages(NamedTuple):
    """A set of packages that is installed as one step. Paths are relative to the checkout."""

    name: str
    pins: str
    with_project: bool = False


LIBRARIES = Packages("Impel's libraries", "requirements/runtime.txt")
RUNTIME = Packages("Impel", LIBRARIES.pins, with_project=True)
LEARNING = Packages("the learn extra", "requirements/learn.txt")
DEV_TOOLS = Packages("the development tools", "requirements/dev.txt")


class Step(NamedTuple):
    stamp: Path
    key: str
    # Told whether its last attempt was cut short, which may have left half a package behind.
    perform: Callable[[bool], None]

    def stamped(self) -> str | None:
        return self.stamp.read_text(encoding="ascii", errors="replace") if self.stamp.exists() else None


class Environment:
    def __init__(self, root: Path, folder: str = ".venv") -> None:
        self.root = root
        self.folder = root / folder
        self.programs = self.folder / ("Scripts" if sys.platform == "win32" else "bin")
        self.python = self.program("python")
        self._stamps = self.folder / "stamps"
        self._lock = self.folder / "install.lock"

    def program(self, name: str) -> Path:
        return self.programs / (f"{name}.exe" if sys.platform == "win32" else name)

    def variables(self) -> dict[str, str]:
        """The process's variables, as they would be with the environment activated."""
        path = os.pathsep.join([str(self.programs), os.environ.get("PATH", os.defpath)])
        return {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}

    def uv(self, *arguments: str | Path) -> int:
        return processes.run([self.program("uv"), *arguments], self.root)

    def ensure(self, *wanted: Packages) -> None:
        """Install uv and the wanted packages where they are missing or stale. No package is removed."""
        steps = self._steps(wanted)
        if self.python.exists() and all(step.stamped() == step.key for step in steps):
            return
        if (self.folder / "pyvenv.cfg").exists() and not self._stamps.exists():
            self._adopt(steps[0])
        self._stamps.mkdir(parents=True, exist_ok=True)
        with locked(self._lock):
            if not self.python.exists():
                steps[0].stamp.unlink(missing_ok=True)
            for step in steps:
                stamped = step.stamped()
                if stamped != step.key:
                    step.stamp.write_text(UNFINISHED, encoding="ascii")
                    step.perform(stamped == UNFINISHED)
                    step.stamp.write_text(step.key, encoding="ascii")

    def _steps(self, wanted: tuple[Packages, ...]) -> list[Step]:
        # An environment holds its own absolute path, so one that has moved must be made again. The base
        # prefix is the same whether or not the script was started from inside the environment.
        home = ascii((sys.version, os.path.realpath(sys.base_prefix), os.path.normcase(self.folder)))
        steps = [
            Step(self._stamps / "venv", _digest(home.encode()), self._create),
            Step(self._stamps / "uv", self._digest_file(UV_PINS), self._install_uv),
        ]
        for packages in wanted:
            key = self._digest_file(packages.pins)
            if packages.with_project:
                # Installing the project builds the editor.
                key += self._digest_file("pyproject.toml") + editor_digest(self.root)
            stamp = self._stamps / ("project" if packages.with_project else Path(packages.pins).stem)
            steps.append(Step(stamp, key, partial(self._install, packages)))
        return steps

    def _digest_file(self, name: str) -> str:
        return _digest((self.root / name).read_bytes())

    def _adopt(self, creation: Step) -> None:
        """Use an environment that the user made, as emptying it would lose what they put in it."""
        if not self.python.exists() or processes.run([self.python, "-c", FITS, sys.version], self.root):
            raise SetupError(
                f"{self.folder} was not made by this script, and has no pip or is for another Python.\n"
                "Delete or rename it, and try again."
            )
        self._stamps.mkdir(exist_ok=True)
        creation.stamp.write_text(creation.key, encoding="ascii")

    def _create(self, _repair: bool) -> None:
        if importlib.util.find_spec("ensurepip") is None:
            raise SetupError(
                "This Python cannot make a virtual environment, because it has no ensurepip module.\n"
                f"On Debian or Ubuntu, run `sudo apt install python{_python_version()}-venv` and try again."
            )
        say(f"Making {self.folder} with Python {_python_version()}...")
        self._empty()
        (self.folder / ".gitignore").write_text("*\n", encoding="ascii")
        # sys.executable is gone by now if the script was started from inside the old environment.
        base_python = getattr(sys, "_base_executable", sys.executable)
        status = processes.run([base_python, "-m", "venv", self.folder], self.root)
        if status:
            raise SetupError(f"Could not make {self.folder}. The reason is printed above.")

    def _empty(self) -> None:
        kept = (self._lock, self._stamps, self._stamps / "venv")
        try:
            for path in [*self._stamps.iterdir(), *self.folder.iterdir()]:
                if path in kept:
                    continue
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
        except OSError as error:
            raise SetupError(
                f"Could not replace {self.folder}: {error}\n"
                "Close the programs that use it, deactivate it if it is active, and try again."
            ) from error

    def _install_uv(self, repair: bool) -> None:
        say("Installing uv...")
        options = ["--quiet", "--disable-pip-version-check", "--only-binary", ":all:", "-r", UV_PINS]
        if repair:
            options.append("--ignore-installed")
        if processes.run([self.python, "-m", "pip", "install", *options], self.root):
            raise _install_error("uv")

    def _install(self, packages: Packages, repair: bool) -> None:
        say(f"Installing {packages.name}...")
        # Without a wheel, a plain refusal beats minutes of compiler output from a build that will fail.
        options = ["--only-binary", ":all:", "-r", packages.pins]
        # Most modules are never imported, so Python is left to compile the others, unless it may not keep them.
        if os.environ.get(NO_BYTECODE):
            options.append("--compile-bytecode")
        if packages.with_project:
            options += ["--editable", ".", "--reinstall-package", "impel", "--build-constraints", DEV_TOOLS.pins]
        if repair:
            options.append("--reinstall")
        if self.uv("pip", "install", "--python", self.python, *options):
            raise _install_error(packages.name)
        if packages.with_project:
            self._make_source_link_relative()

    def _make_source_link_relative(self) -> None:
        """Keep accents out of the editable install's .pth file.

        It is written as UTF-8, but Python 3.11 reads it in the locale's encoding, which on Windows is not.
        """
        source = (self.root / "app").resolve()
        bases = {"base": str(self.folder), "platbase": str(self.folder)}
        site_packages = Path(sysconfig.get_path("purelib", "venv", bases))
        for link in site_packages.glob("*impel*.pth"):
            link.write_text(os.path.relpath(source, site_packages) + "\n", encoding="utf-8")


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def _python_version() -> str:
    return dotted(sys.version_info[:2])


def _install_error(name: str) -> SetupError:
    return SetupError(
        f"\nCould not install {name}. The reason is printed above.\n"
        "Installing needs the network; check it and run the same command again, which repairs the rest.\n"
        f"If a package has no wheel: this is Python {_python_version()}, and Impel installs on\n" + describe_platforms()
    )
