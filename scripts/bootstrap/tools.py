"""Finds or installs the programs that tests need beside Python's packages: python -m bootstrap.tools."""

from .browser import NO_BROWSER, ensure_browser
from .deployment import ensure_deployment_tools
from .dotnet import ensure_sdk
from .environment import ROOT, Environment
from .peers import ensure_peers
from .processes import SetupError, run_script, say


def main(_arguments: list[str]) -> int:
    for ensure in (_ensure_browser, ensure_peers, ensure_sdk, ensure_deployment_tools):
        try:
            ensure()
        except SetupError as error:
            say(f"\n!! {error}\n!! The tests that need this are SKIPPED, or fail if they are required.")
    return 0


def _ensure_browser() -> None:
    if not ensure_browser(Environment(ROOT)):
        raise SetupError(NO_BROWSER)


if __name__ == "__main__":
    run_script(main)
