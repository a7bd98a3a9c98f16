"""What scripts/test.py does."""

import os
from pathlib import Path

from . import processes
from .environment import DEV_TOOLS, NO_BYTECODE, ROOT, RUNTIME, Environment
from .processes import say

STATIC_CHECKS = (
    ["ruff", "check"],
    # Imports of private names. The rule is still in preview, which would change the others too.
    ["ruff", "check", "--preview", "--select", "PLC2701"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    # Whatever is imported is declared, and only the product may not use the development group.
    ["deptry", "app", "docker"],
    ["deptry", "--ignore", "DEP002,DEP004", "benchmarks", "scripts", "tests"],
)
FRONTEND_CHECKS = [["python", "scripts/npm.py", "run", "--silent", name] for name in ("lint", "types", "test")]
# One more than there are cores, since many tests wait for a server or a browser.
WORKERS = min((os.cpu_count() or 1) + 1, 4)
# Files go out in the order that tests/conftest.py gives them. -rfEs also lists the skipped tests, with their reasons.
PYTEST = ("pytest", f"--numprocesses={WORKERS}", "--dist=loadfile", "--no-loadscope-reorder", "-rfEs")


def main(arguments: list[str]) -> int:
    # The tests start hundreds of processes, and each would compile all of Impel's source again.
    os.environ.pop(NO_BYTECODE, None)
    environment = Environment(ROOT)
    variables = environment.variables()
    is_all = "--all" in arguments
    # The caller's own -m comes later, and so wins.
    pytest = [*PYTEST, *([] if is_all else ["-m", "not slow"]), *(word for word in arguments if word != "--all")]
    if is_all:
        variables["HYPOTHESIS_PROFILE"] = "long"

    def fails(command: list[str]) -> bool:
        say(f"\n== {' '.join(command)}")
        return processes.run([environment.program(command[0]), *command[1:]], ROOT, variables) != 0

    environment.install("the libraries and development tools", *RUNTIME, *DEV_TOOLS)
    environment.install_learning()
    programs: list[str | Path] = [environment.python, "-m", "bootstrap.programs", *["--all"] * is_all]
    with processes.alongside(programs, ROOT / "scripts"):
        environment.install_impel()
        # Every check runs, so that one run shows everything there is to fix.
        failed = list(filter(fails, [*STATIC_CHECKS, *FRONTEND_CHECKS]))
    failed += filter(fails, [pytest])
    if failed:
        say(f"\nFailed: {', '.join(map(' '.join, failed))}")
    return 1 if failed else 0
