"""Build wheels into dist/: python scripts/build_wheels.py [PLATFORM ...]. By default, one for every platform."""

import os

from bootstrap.core import PLATFORMS, platform_named
from bootstrap.environment import ROOT, Environment
from bootstrap.processes import SetupError, run_script


def main(arguments: list[str]) -> int:
    for name in arguments:
        platform_named(name)
    for name in arguments or PLATFORMS:
        os.environ["IMPEL_PLATFORM"] = name
        if Environment(ROOT).uv("build", "--wheel", "--build-constraints", "requirements/dev.txt"):
            raise SetupError(f"Could not build the wheel for {name}. The reason is printed above.")
    return 0


if __name__ == "__main__":
    run_script(main)
