"""Builds the C core with the compiler that comes in the ziglang wheel, so that nobody has to install one."""

import os
import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from .processes import SetupError


class Platform(NamedTuple):
    zig_target: str
    # The core calls no library, so one build serves every C library and every Python.
    wheel_tag: str
    library: str


def _linux(machine: str) -> Platform:
    return Platform(f"{machine}-linux-none", f"manylinux_2_17_{machine}.musllinux_1_1_{machine}", "libimpel.so")


PLATFORMS = {
    "linux-x64": _linux("x86_64"),
    "linux-arm64": _linux("aarch64"),
    "macos-x64": Platform("x86_64-macos.11.0", "macosx_11_0_x86_64", "libimpel.dylib"),
    "macos-arm64": Platform("aarch64-macos.11.0", "macosx_11_0_arm64", "libimpel.dylib"),
    "windows-x64": Platform("x86_64-windows-gnu", "win_amd64", "libimpel.dll"),
}
# Without the first two, results would differ between processors, and square roots would call the C library.
ARITHMETIC = ("-ffp-contract=off", "-fno-math-errno")
_OPTIONS = ("-std=c99", "-O2", "-g0", "-fPIC", "-fvisibility=hidden", "-fno-stack-protector", "-fno-stack-check")


def this_platform() -> str:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    # On Windows, `platform.machine()` names the processor even for a Python that it emulates.
    machine = "x86_64" if "AMD64" in sys.version else platform.machine().lower()
    return f"{system}-{ {'x86_64': 'x64', 'aarch64': 'arm64'}.get(machine, machine) }"


def platform_named(name: str) -> Platform:
    if name not in PLATFORMS:
        raise SetupError(f"Impel's engine is not built for {name}, only for {', '.join(PLATFORMS)}.")
    return PLATFORMS[name]


def sources(root: Path) -> list[Path]:
    return sorted((root / "engine").rglob("*.c"))


def build_core(root: Path, target: Platform, folder: Path) -> Path:
    """A process that has the old one open keeps it."""
    scratch_folder = TemporaryDirectory(dir=folder, prefix=".", ignore_cleanup_errors=True)
    with scratch_folder as scratch, ThreadPoolExecutor(os.cpu_count()) as threads:

        def zig(*arguments: str | Path) -> None:
            caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), scratch)
            if subprocess.call([sys.executable, "-m", "ziglang", *arguments], env=os.environ | caches):
                raise SetupError("Could not build the engine. The reason is printed above.")

        def compiled(source: Path) -> Path:
            output = Path(scratch, f"{source.stem}.o")
            options = *_OPTIONS, *ARITHMETIC, "-ffreestanding", "-DIMPEL_STANDALONE"
            zig("cc", "-target", target.zig_target, *options, "-c", source, "-o", output)
            return output

        objects, library = list(threads.map(compiled, sources(root))), Path(scratch, target.library)
        if library.suffix == ".dll":
            # `cc` would first build MinGW's runtime, which takes minutes.
            zig("lld-link", "-dll", "-noentry", "-nodefaultlib", "-lldmingw", "-Brepro", f"-out:{library}", *objects)
        elif library.suffix == ".so":
            zig("ld.lld", "-shared", "--no-undefined", "--strip-all", "-o", library, *objects)
        else:
            zig("cc", "-target", target.zig_target, "-shared", "-s", "-o", library, *objects)
        if sys.platform == "win32" and (old := folder / library.name).exists():
            # Windows lets a library that is in use be moved, but not replaced.
            old.rename(library.with_suffix(".old"))
        return library.replace(folder / library.name)
