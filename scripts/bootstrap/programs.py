"""The programs that tests need beside Python's packages. `python -m bootstrap.programs [--all]` installs them."""

import os
import platform
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from . import processes
from .environment import ROOT, Environment
from .processes import SetupError, run_script, say

# The series of the image that docker-compose.yml names.
NGINX_SERIES = "1.30"


class DebianProgram(NamedTuple):
    """One that is looked for on PATH, under each of its `commands`."""

    title: str
    commands: tuple[str, ...]
    packages: tuple[str, ...]

    def find(self) -> str | None:
        return next(filter(None, map(shutil.which, self.commands)), None)

    @property
    def missing(self) -> str:
        return f"{self.title} was not found on PATH. On Debian, install {' and '.join(self.packages)}."


class CondaProgram(NamedTuple):
    """One that micromamba puts at one of `paths`, in a `folder` of .venv."""

    title: str
    folder: str
    paths: tuple[str, ...]
    packages: tuple[str, ...]

    def find(self) -> str | None:
        files = (ROOT / ".venv" / self.folder / path for path in self.paths)
        return next((str(file) for file in files if file.exists()), None)

    def install(self) -> None:
        install_from_conda_forge(ROOT / ".venv" / self.folder, *self.packages)

    @property
    def missing(self) -> str:
        return f"{self.title} is not installed. Put micromamba on PATH, and run the script again."


Program = DebianProgram | CondaProgram

# A test takes half the time in the headless shell. Without Arial's widths, text is laid out as on nobody's screen.
CHROMIUM = DebianProgram(
    "Chromium",
    (os.environ["IMPEL_BROWSER"],) if os.environ.get("IMPEL_BROWSER") else ("chromium-headless-shell", "chromium"),
    ("chromium-headless-shell", "fonts-liberation"),
)
FIREFOX = DebianProgram("Firefox", ("firefox-esr", "firefox"), ("firefox-esr", "fonts-liberation"))
FUZZYLITE = DebianProgram("FuzzyLite", ("fuzzylite",), ("fuzzylite",))
OCTAVE = DebianProgram("Octave", ("octave-cli",), ("octave-fuzzy-logic-toolkit",))
WINE = DebianProgram("Wine", ("wine",), ("wine", "wine64", "binutils"))
GIT_LFS = DebianProgram("Git LFS", ("git-lfs",), ("git-lfs",))
GCC = DebianProgram("GCC", ("gcc",), ("gcc", "libc6-dev"))
GXX = DebianProgram("G++", ("g++",), ("g++",))
# Other versions format and warn differently.
CLANG = DebianProgram("Clang 14", ("clang-14",), ("clang-14", "libclang-rt-14-dev"))
CLANG_FORMAT = DebianProgram("clang-format 14", ("clang-format-14",), ("clang-format-14",))
CLANG_TIDY = DebianProgram("clang-tidy 14", ("clang-tidy-14",), ("clang-tidy-14",))
QEMU = DebianProgram("QEMU", ("qemu-aarch64",), ("qemu-user",))
DOTNET = CondaProgram("The .NET SDK", "dotnet", ("lib/dotnet/dotnet", "dotnet/dotnet.exe"), ("dotnet-sdk=8",))
MONO = CondaProgram("Mono", "mono", ("bin/mono",), ("mono=6.12",))
NGINX = CondaProgram("nginx", "deployment", ("sbin/nginx",), (f"nginx={NGINX_SERIES}", "docker-compose"))
COMPOSE = NGINX._replace(title="Docker Compose", paths=("bin/docker-compose",))

# The replicas' test gives each its own loopback address, which only Linux has at hand.
_PROXIES = [NGINX, COMPOSE] * (sys.platform == "linux")
_FOR_C = [GCC, GXX, CLANG, CLANG_FORMAT, CLANG_TIDY]
FOR_QUICK_TESTS: list[Program] = [CHROMIUM, FUZZYLITE, GIT_LFS, *_FOR_C, DOTNET, *_PROXIES]
FOR_SLOW_TESTS: list[Program] = [OCTAVE, FIREFOX, WINE, QEMU, MONO]


def install_from_conda_forge(folder: Path, *packages: str, subdir: str | None = None) -> None:
    """Makes `folder` afresh. `subdir` names another platform, such as win-64. Without micromamba it does nothing."""
    if shutil.which("micromamba"):
        say(f"Installing {', '.join(packages)} from conda-forge...")
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", str(folder)]
        options += ["--platform", subdir] if subdir else []
        processes.run(["micromamba", "create", *options, *packages], ROOT, is_aside=True)


def install_from_debian(*packages: str) -> None:
    """Does nothing but as root on Debian itself. Ubuntu's Chromium only fetches a snap."""
    with suppress(OSError):
        if sys.platform == "linux" and os.geteuid() == 0 and platform.freedesktop_os_release()["ID"] == "debian":
            say(f"Installing {', '.join(packages)} from Debian...")
            variables = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
            # One unreachable source fails the update, and the install may well not need it.
            processes.run(["apt-get", "update", "-qq"], ROOT, variables)
            install = ["apt-get", "install", "-qq", "--no-install-recommends"]
            # One package that this release of Debian lacks would keep out all the others.
            if processes.run([*install, *packages], ROOT, variables):
                for package in packages:
                    processes.run([*install, package], ROOT, variables)


def install_peers() -> Environment:
    """Other engines, in an environment of their own: they are oracles and yardsticks, and one is GPL."""
    environment = Environment(ROOT, "benchmarks/peers/.venv")
    try:
        environment.install("the peers", "--quiet", "--requirements", "requirements/peers.txt")
    except SetupError as error:
        raise SetupError("The peers need the network once and, for NumPy 1, Python 3.11 or 3.12.") from error
    return environment


def main(arguments: list[str]) -> int:
    missing = [each for each in FOR_QUICK_TESTS + FOR_SLOW_TESTS * ("--all" in arguments) if not each.find()]
    # Together, since each call to apt takes seconds before it starts.
    if packages := [package for each in missing if isinstance(each, DebianProgram) for package in each.packages]:
        install_from_debian(*dict.fromkeys(packages))
    for program in missing:
        if isinstance(program, CondaProgram) and not program.find():
            program.install()
    if not CHROMIUM.find():
        # This does nothing, even offline, once the download is there.
        processes.run([Environment(ROOT).program("playwright"), "install", "--no-shell", "chromium"], ROOT)
    install_peers()
    return 0


if __name__ == "__main__":
    run_script(main)
