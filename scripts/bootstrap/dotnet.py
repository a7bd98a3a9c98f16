"""Compiles C# with the .NET SDK.

Its compiler is called directly, as Unity calls it. That needs no project files and no NuGet.
"""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from .environment import ROOT
from .processes import SetupError
from .programs import DOTNET

NO_DOTNET = "No .NET SDK was found. Install version 8, set DOTNET_ROOT to its folder, or put micromamba on PATH."
PACKAGE = ROOT / "unity"
BUILT = ROOT / ".venv" / "csharp"
_OLDEST = 8
_OPTIONS = ("-nologo", "-nostdlib", "-optimize", "-deterministic", "-warn:4", "-warnaserror", "-utf8output")


class Sdk(NamedTuple):
    root: Path
    compiler: Path
    # The folders of the assemblies to compile against.
    standard: Path
    framework: Path

    @property
    def program(self) -> Path:
        return self.root / ("dotnet.exe" if os.name == "nt" else "dotnet")

    def variables(self) -> dict[str, str]:
        return {**os.environ, "DOTNET_ROOT": str(self.root), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}

    def library(self, output: Path, sources: Sequence[Path], references: Sequence[Path] = (), *options: str) -> Path:
        """As Unity would take it: C# 9, for .NET Standard 2.1."""
        every = [self.standard / "netstandard.dll", *references]
        return self._compile(output, sources, every, ["-target:library", "-langversion:9", *options])

    def executable(
        self, output: Path, sources: Sequence[Path], references: Sequence[Path], is_standard: bool = False
    ) -> list[str]:
        """The command that runs it. Built for .NET Standard, it also runs on Mono."""
        system = [self.standard / "netstandard.dll"] if is_standard else sorted(self.framework.glob("*.dll"))
        self._compile(output, sources, [*system, *references], ["-target:exe"])
        framework = f'{{"name": "Microsoft.NETCore.App", "version": "{self.framework.name.removeprefix("net")}.0"}}'
        settings = f'{{"runtimeOptions": {{"framework": {framework}, "rollForward": "Major"}}}}'
        with FileLock(output.with_suffix(".lock")):
            _place(output.with_suffix(".runtimeconfig.json"), settings.encode())
            for reference in references:
                _place(output.with_name(reference.name), reference.read_bytes())
        return [str(self.program), str(output)]

    def _compile(self, output: Path, sources: Sequence[Path], references: Sequence[Path], options: list[str]) -> Path:
        words = [*_OPTIONS, *options, f'-out:"{output}"', *(f'-r:"{each}"' for each in references)]
        text = "\n".join([*words, *(f'"{each}"' for each in sources)]).encode()
        own = [*sources, *(each for each in references if not each.is_relative_to(self.root))]
        key = hashlib.sha256(b"\0".join([text, *(each.read_bytes() for each in own)])).hexdigest().encode()
        stamp, arguments = output.with_suffix(".stamp"), output.with_suffix(".rsp")
        output.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(output.with_suffix(".lock")):
            if not (output.exists() and stamp.exists() and stamp.read_bytes() == key):
                stamp.unlink(missing_ok=True)
                arguments.write_bytes(text)
                command = [str(self.program), str(self.compiler), "-noconfig", f"@{arguments}"]
                done = subprocess.run(command, env=self.variables(), stdin=subprocess.DEVNULL, capture_output=True)
                if done.returncode:
                    raise SetupError((done.stdout + done.stderr).decode("utf-8", "replace"))
                stamp.write_bytes(key)
        return output


def find_sdk() -> Sdk | None:
    programs = filter(None, [DOTNET.find(), shutil.which("dotnet")])
    roots = [os.environ.get("DOTNET_ROOT"), *(Path(program).resolve().parent for program in programs)]
    for root in map(Path, filter(None, roots)):
        compiler = _newest(root, "sdk/*/Roslyn/bincore/csc.dll")
        standard = _newest(root, "packs/NETStandard.Library.Ref/*/ref/netstandard2.1")
        framework = _newest(root, "packs/Microsoft.NETCore.App.Ref/*/ref/net*")
        if compiler and standard and framework and _numbers(framework.name) >= [_OLDEST]:
            return Sdk(root, compiler, standard, framework)
    return None


def ensure_sdk() -> Sdk:
    if find_sdk() is None:
        DOTNET.install()
    if (sdk := find_sdk()) is None:
        raise SetupError(NO_DOTNET)
    return sdk


def _newest(root: Path, pattern: str) -> Path | None:
    return max(root.glob(pattern), key=lambda path: _numbers(str(path.relative_to(root))), default=None)


def _numbers(text: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", text)]


def _place(file: Path, data: bytes) -> None:
    """An unchanged file is left alone, since another run may have it open."""
    if not file.exists() or file.read_bytes() != data:
        file.write_bytes(data)


def documented(output: Path) -> str:
    """The option that writes XML docs beside an assembly. A public member or parameter with none then fails."""
    return f'-doc:"{output.with_suffix(".xml")}"'


def core_library(sdk: Sdk) -> Path:
    output = BUILT / "Impel.dll"
    return sdk.library(output, sources_in(PACKAGE / "Runtime" / "Core"), (), "-unsafe", documented(output))


def host_command(sdk: Sdk, runtime: str | None = None) -> list[str]:
    """The program that answers requests through the C# runtime, on .NET or on another, such as Mono."""
    sources = sources_in(ROOT / "scripts" / "csharp")
    dotnet, host = sdk.executable(BUILT / "Host.dll", sources, [core_library(sdk)], is_standard=True)
    return [runtime or dotnet, host]


def sources_in(*folders: Path) -> list[Path]:
    return sorted(file for folder in folders for file in folder.rglob("*.cs"))
