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


def main(arguments: list[str]) -> int:
    environment = Environment(ROOT)
    environment.ensure(RUNTIME, DEV_TOOLS)
    ensure_learning(environment)
    variables = environment.variables()
    if not ensure_browser(environment):
        say(NO_BROWSER)
    variables[REQUIRED] = "1"
    for ensure in (ensure_peers, ensure_sdk, ensure_deployment_tools):
        try:
            ensure()
        except SetupError as error:
            say(f"\n!! {error}\n!! The tests that need this are SKIPPED, or fail if CI is set.")
    pytest = ["pytest", *ON_EVERY_CORE, *(word for word in arguments if word != "--all")]
    if "--all" in arguments:
        variables["HYPOTHESIS_PROFILE"] = "long"
    else:
        # First, so that the caller's own -m wins.
        pytest[1:1] = ["-m", "not slow"]

    # Every check runs, so that one run shows everything there is to fix.
    failed = []
    for tool, *options in (*STATIC_CHECKS, *FRONTEND_CHECKS, pytest):
        title = " ".join([tool, *options])
        say(f"\n== {title}")
        if processes.run([environment.program(tool), *options], ROOT, variables):
            failed.append(title)
    if failed:
        say(f"\nFailed: {', '.join(failed)}")
    return 1 if failed else 0
