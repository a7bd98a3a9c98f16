"""A virtual environment that uv fills. Once it is up to date, that takes a moment and needs no network."""

import importlib.util
import os
import sys
from pathlib import Path

from . import processes
from .processes import SetupError, say

ROOT = Path(__file__).resolve().parents[2]
RUNTIME = ("--requirements", "requirements/runtime.txt")
LEARNING = ("--requirements", "requirements/learn.txt")
DEV_TOOLS = ("--requirements", "requirements/dev.txt")
# pymoo has no wheel for a later one.
NEWEST_LEARNING_PYTHON = (3, 14)
NO_BYTECODE = "PYTHONDONTWRITEBYTECODE"


class Environment:
    def __init__(self, root: Path, folder: str = ".venv") -> None:
        self.root = root
        self.folder = root / folder
        self.programs = self.folder / ("Scripts" if sys.platform == "win32" else "bin")
        self.python = self.program("python")

    def program(self, name: str) -> Path:
        return self.programs / (f"{name}.exe" if sys.platform == "win32" else name)

    def variables(self) -> dict[str, str]:
        """The process's variables, as they would be with the environment activated."""
        path = os.pathsep.join([str(self.programs), os.environ.get("PATH", os.defpath)])
        return {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}

    def uv(self, *arguments: str | Path) -> int:
        """Runs the pinned uv. Each version has an environment of its own, so that it can make this one."""
        version = (self.root / "requirements" / "uv.txt").read_text("utf-8").split("uv==")[1].split()[0]
        home = Environment(self.root, f".venv/uv-{version}")
        if not home.program("uv").exists():
            if importlib.util.find_spec("ensurepip") is None:
                package = "python{}.{}-venv".format(*sys.version_info)
                raise SetupError(f"Python has no ensurepip. On Debian or Ubuntu, run `sudo apt install {package}`.")
            say("Installing uv...")
            pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"]
            status = processes.run([sys.executable, "-m", "venv", "--clear", home.folder], self.root)
            if status or processes.run([home.python, *pip, f"uv=={version}"], self.root):
                raise self._failure("uv")
        return processes.run([home.program("uv"), *arguments], self.root)

    def install(self, title: str, *packages: str) -> None:
        """Adds what is missing or stale, and removes nothing. `packages` are arguments of `uv pip install`."""
        creation = ["venv", "--allow-existing", "--relocatable", "--quiet", "--python", sys.executable]
        if not self.python.exists() and self.uv(*creation, self.folder):
            raise self._failure(title)
        # Without a wheel, a plain refusal beats minutes of compiler output from a build that will fail.
        options = ["--only-binary", ":all:"]
        # Most modules are never imported, so Python is left to compile the others, unless it may not keep them.
        if os.environ.get(NO_BYTECODE):
            options.append("--compile-bytecode")
        if self.uv("pip", "install", "--python", self.python, *options, *packages):
            raise self._failure(title)

    def install_impel(self) -> None:
        """uv installs it again, which builds the engine and the editor, when one of its `cache-keys` changes."""
        checkout = ["--requirements", "requirements/checkout.in", "--build-constraints", "requirements/dev.txt"]
        self.install("Impel", *RUNTIME, *checkout)
        # Python 3.11 reads a .pth file in the locale's encoding, so on Windows an accent in the path would break it.
        for link in self.folder.glob("Lib/*/*impel*.pth" if os.name == "nt" else "lib/*/*/*impel*.pth"):
            relative = os.path.relpath(self.root / "app", link.parent.resolve()).encode()
            if link.read_bytes() != relative:
                # uv may have linked the file to its cache.
                link.unlink()
                link.write_bytes(relative)

    def install_learning(self) -> None:
        """Installs the `learn` extra or says why not, since the server can do without it."""
        if sys.version_info[:2] > NEWEST_LEARNING_PYTHON:
            say("Learning and tuning need Python {}.{} or older. All else works.".format(*NEWEST_LEARNING_PYTHON))
            return
        try:
            self.install("the learn extra", *LEARNING)
        except SetupError:
            say("Could not install the learn extra, so learning and tuning are off. The next start tries again.")

    def _failure(self, title: str) -> SetupError:
        return SetupError(
            f"\nCould not install {title}. The reason is printed above.\n"
            "Installing needs the network, so check it and run the same command again.\n"
            f"To start afresh or with another Python, delete {self.folder}. "
            "Python 3.11 to 3.13 have every package on Windows x64, macOS and Linux."
        )
