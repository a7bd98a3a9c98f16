"""Where the pins install without a compiler. A slow test holds the pins to this table."""

from typing import NamedTuple

from . import OLDEST_PYTHON


class Platform(NamedTuple):
    name: str
    uv_target: str
    newest_python: tuple[int, int]

    @property
    def pythons(self) -> list[str]:
        return [dotted((3, minor)) for minor in range(OLDEST_PYTHON[1], self.newest_python[1] + 1)]


PLATFORMS = (
    Platform("Windows x64", "x86_64-pc-windows-msvc", (3, 15)),
    Platform("macOS on Apple silicon", "aarch64-apple-darwin", (3, 15)),
    Platform("macOS on Intel", "x86_64-apple-darwin", (3, 13)),
    Platform("Linux x64", "x86_64-manylinux_2_28", (3, 14)),
    Platform("Linux on Arm", "aarch64-manylinux_2_28", (3, 14)),
)
# pymoo has no wheel for a later one.
NEWEST_LEARNING_PYTHON = (3, 14)


def dotted(version: tuple[int, int]) -> str:
    return f"{version[0]}.{version[1]}"


def describe_platforms() -> str:
    return "\n".join(f"  {each.name}: Python {each.pythons[0]} to {each.pythons[-1]}" for each in PLATFORMS)
