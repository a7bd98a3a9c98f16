"""Build the engine in place, after a change to engine/: python scripts/build_core.py. Run it inside .venv."""

from bootstrap.core import build_core, platform_named, this_platform
from bootstrap.environment import ROOT
from bootstrap.processes import run_script


def main(_arguments: list[str]) -> int:
    print(build_core(ROOT, platform_named(this_platform()), ROOT / "app" / "impel" / "engine").relative_to(ROOT))
    return 0


if __name__ == "__main__":
    run_script(main)
