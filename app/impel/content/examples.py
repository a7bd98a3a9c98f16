"""The example brains and worlds that come with Impel."""

import os
from pathlib import Path

from impel.content.tables.files import sheets_in
from impel.limits import Limits

# By name, since in a clone the same folder also holds the user's own brains.
EXAMPLES = (
    "commuter",
    "forager",
    "healer",
    "weapon_choice",
    "resident",
    "homebody",
    "socialite",
    "guard",
    "rival",
    "soldier",
    "villager",
    "dog",
    "deathmatch_bot",
    "duellist",
    "boss",
    "traveller",
    "cleric",
    "brawler",
    "townsperson",
    "watchman",
    "burglar",
    "commander",
    "trooper",
    "bird",
    "tactician",
    "knight",
    "pyromancer",
)
WORLDS = ("station", "dungeon", "village", "stealth", "skirmish", "flappy", "tactics")
SCHEMA_COMMENT = "# yaml-language-server: $schema="


def _folder() -> Path:
    package = Path(__file__).parents[1]
    # A wheel carries the examples inside the package; in a checkout they are its own content folder.
    return package / "examples" if (package / "examples").is_dir() else package.parents[1] / "content"


def example_sheets(root: Path, copy: Path, text: str) -> dict[Path, bytes]:
    """The CSVs that an example's copy names, and that are not there yet."""
    missing = (file for file in sheets_in(root, copy, text.encode(), Limits()) if not os.path.lexists(file))
    return {file: (_folder() / file.name).read_bytes() for file in missing}


def example_text(name: str) -> str:
    """Without its schema comment, whose path depends on where the copy goes."""
    lines = (_folder() / f"{name}.yaml").read_text("utf-8").splitlines()
    return "".join(f"{line}\n" for line in lines if not line.startswith(SCHEMA_COMMENT))
