"""What scripts/test.py does."""

from . import processes
from .browser import NO_BROWSER, REQUIRED, ensure_browser
from .deployment import ensure_deployment_tools
from .dotnet import ensure_sdk
from .environment import DEV_TOOLS, ROOT, RUNTIME, Environment
from .learning import ensure_learning
from .peers import ensure_peers
from .processes import SetupError, say

STATIC_CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
ON_EVERY_CORE = ("--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile")
FRONTEND_CHECKS = [["python", "scripts/npm.py", "run", "--silent", name] for name in ("lint", "types", "test")]
WARM_UP = "from impel.simulation.runs import warm_up; warm_up()"


def main(arguments: list[str]) -> int:
    environment = Environment(ROOT)
    environment.ensure(RUNTIME, DEV_TOOLS)
    ensure_learning(environment)
    variables = environment.variables() | {REQUIRED: "1"}
    pytest = ["pytest", *ON_EVERY_CORE, *(word for word in arguments if word != "--all")]
    if "--all" in arguments:
        variables["HYPOTHESIS_PROFILE"] = "long"
    else:
        # First, so that the caller's own -m wins.
        pytest[1:1] = ["-m", "not slow"]

    def fails(command: list[str]) -> bool:
        say(f"\n== {' '.join(command)}")
        return processes.run([environment.program(command[0]), *command[1:]], ROOT, variables) != 0

    # Each of pytest's workers would otherwise compile the kernels for itself.
    with processes.alongside([environment.python, "-c", WARM_UP], ROOT):
        _ensure_tools(environment)
        # Every check runs, so that one run shows everything there is to fix.
        failed = list(filter(fails, [*STATIC_CHECKS, *FRONTEND_CHECKS]))
    failed += filter(fails, [pytest])
    if failed:
        say(f"\nFailed: {', '.join(map(' '.join, failed))}")
    return 1 if failed else 0


def _ensure_tools(environment: Environment) -> None:
    if not ensure_browser(environment):
        say(NO_BROWSER)
    for ensure in (ensure_peers, ensure_sdk, ensure_deployment_tools):
        try:
            ensure()
        except SetupError as error:
            say(f"\n!! {error}\n!! The tests that need this are SKIPPED, or fail if CI is set.")
