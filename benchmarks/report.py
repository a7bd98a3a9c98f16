"""The table, and the machine that it was measured on."""

import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from .timing import Effort

# In docs/benchmarks.md, a comment stands above each part that a run replaces.
_TABLE = re.compile(r"(?P<comment><!-- jobs: (?P<jobs>.+) -->\n\n)(?:\|.*\n)+")
_MACHINE = re.compile(r"(?P<comment><!-- machine -->\n\n)(?:.+\n)+")


class Row(NamedTuple):
    work: str
    measured: str
    ours: str
    other: str = ""


def speedup(work: str, ours: float, peer: str, theirs: float) -> Row:
    ratio = theirs / ours
    decimals = 2 if ratio < 2 else 1 if ratio < 100 else 0
    return Row(work, f"{ratio:,.{decimals}f}×", duration(ours), f"{peer}: {duration(theirs)}")


def duration(seconds: float) -> str:
    return _in_units(seconds, [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")])


def size(count: float) -> str:
    return _in_units(count, [(1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1, "B")])


def _in_units(amount: float, units: list[tuple[float, str]]) -> str:
    scale, name = next((unit for unit in units if amount >= unit[0]), units[-1])
    return f"{float(f'{amount / scale:.3g}'):g} {name}"


def show(rows: list[Row], skipped: list[str], effort: Effort) -> None:
    parts = [_table(rows), _machine(effort)]
    if skipped:
        parts.append(f"**Not measured: {', '.join(skipped)}.**\n")
    # Redirected on Windows, text would be encoded in a code page that has no "×" or "µ".
    sys.stdout.buffer.write("\n".join(parts).encode())


def with_figures(page: str, rows_by_job: dict[str, list[Row]], effort: Effort) -> str:
    """The page with new rows in each table whose jobs have all been measured."""

    def replaced(table: re.Match[str]) -> str:
        jobs = table["jobs"].split()
        if not all(job in rows_by_job for job in jobs):
            print(f"The table of {', '.join(jobs)} keeps its old figures.", file=sys.stderr)
            return table[0]
        return table["comment"] + _table([row for job in jobs for row in rows_by_job[job]])

    return _MACHINE.sub(lambda found: found["comment"] + _machine(effort), _TABLE.sub(replaced, page))


def _table(rows: list[Row]) -> str:
    lines = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"| Work | Measured | Impel | Compared with |\n|---|---|---|---|\n{lines}"


def _machine(effort: Effort) -> str:
    return (
        f"{_processor()}, {os.cpu_count()} logical cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, NumPy {version('numpy')}.\n"
        f"Times are the best of {effort.rounds} alternating rounds, and requests a second the mean of "
        f"{effort.http_rounds * effort.http_seconds} turns of 1 s.\n"
    )


def _processor() -> str:
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    if sys.platform == "linux":
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or "An unnamed processor"
