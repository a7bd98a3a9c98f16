"""The tactician's `strike` with a large table, on a seeded battlefield, and the same scores in NumPy and in C."""

import ctypes
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

import impel
from benchmarks.native import shared_library
from scripts.bootstrap.environment import ROOT

ABILITIES, ENEMIES, ALLIES = 40, 12, 4
MANA = 50.0
# The quicker level counts.
C_BUILDS = [(level, *pruning) for pruning in ((), ("-DSTOPS_EARLY",)) for level in ("-O2", "-O3")]
_SCHOOLS = ("arms", "archery", "flame", "frost")
_ELEMENTS = ("edge", "blunt", "fire", "cold")
_ARMOURS = ("cloth", "leather", "plate")
_STATUSES = ("wet", "oiled", "frozen", "stunned", "silenced")
# By element and armour, as the tactician's lookup has them.
_AGAINST = np.array([[1.5, 1, 0.5], [0.75, 1, 1.5], [1.5, 1, 0.75], [1, 0.75, 1.25]])
# The regular's caution and care, and the far ends of the ranges of `safe` and `near`.
_CAUTION, _CARE, _UNSAFE, _FAR = 1.0, 1.0, 5.0, 50.0


class Abilities(NamedTuple):
    is_known: np.ndarray
    school: np.ndarray
    element: np.ndarray
    exploits: np.ndarray
    damage: np.ndarray
    reach: np.ndarray
    blast: np.ndarray
    mana: np.ndarray


class Units(NamedTuple):
    armour: np.ndarray
    status: np.ndarray
    weapon: np.ndarray
    x: np.ndarray
    y: np.ndarray
    health: np.ndarray


class Tiles(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    cover: np.ndarray


class Field(NamedTuple):
    """The agent stands at (0, 0), amid its tiles. Tags are bits, and enums and references are positions."""

    abilities: Abilities
    enemies: Units
    allies: Units
    tiles: Tiles


def seeded_field(tile_count: int, known_schools: int) -> Field:
    random = np.random.default_rng(0)

    def units(count: int) -> Units:
        kinds = (random.integers(0, end, count) for end in (len(_ARMOURS), 2 ** len(_STATUSES), ABILITIES))
        return Units(*kinds, *random.uniform(-12, 12, (2, count)).round(1), random.uniform(20, 100, count).round())

    school = np.arange(ABILITIES) % len(_SCHOOLS)
    abilities = Abilities(
        (school < known_schools).astype(np.int64),
        school,
        random.integers(0, len(_ELEMENTS), ABILITIES),
        1 << random.integers(0, len(_STATUSES), ABILITIES),
        random.uniform(8, 40, ABILITIES).round(),
        random.uniform(1.5, 8, ABILITIES).round(1),
        random.choice([0, 0, 1.5, 3], ABILITIES),
        random.uniform(0, MANA, ABILITIES).round(),
    )
    enemies, allies = units(ENEMIES), units(ALLIES)
    tiles = Tiles(*random.uniform(-7, 7, (2, tile_count)).round(2), random.choice([0, 0, 0.5, 0.75], tile_count))
    return Field(abilities, enemies, allies, tiles)


def _names(bits: int) -> list[str]:
    return [name for place, name in enumerate(_STATUSES) if bits >> place & 1]


def tactician(abilities: Abilities, top: int | None, value: str | None = None) -> impel.Brain:
    """One that draws among its `top` strikes, or else takes the best. A `value` is one more consideration."""
    document = yaml.safe_load((ROOT / "content" / "tactician.yaml").read_text(encoding="utf-8"))
    rows = {
        f"ability{row}": {"school": _SCHOOLS[school], "element": _ELEMENTS[element], "exploits": _names(exploits)}
        | dict(zip(Abilities._fields[4:], numbers, strict=True), recharge=row % 3)
        for row, (_, school, element, exploits, *numbers) in enumerate(
            zip(*(each.tolist() for each in abilities), strict=True)
        )
    }
    document["tables"]["ability"] = {"columns": document["tables"]["ability"]["columns"], "rows": rows}
    document["tables"]["level"]["rows"]["regular"]["choices"] = top or 1
    document["targets"]["enemy"]["weapon"] = {"of": "ability"}
    schools = sorted({_SCHOOLS[school] for school in abilities.school[abilities.is_known > 0]})
    document["values"]["knows"] = " or ".join(f"ability.school is {school}" for school in schools)
    if value:
        document["actions"]["strike"]["consider"]["more"] = {"input": value, "range": [-1e6, 0]}
    if top is None:
        del document["deciders"]["engage"]["select"], document["deciders"]["engage"]["top"]
    del document["abstract"], document["scenarios"]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "tactician.yaml")).write_text(yaml.safe_dump(document, sort_keys=False), "utf-8")
        return impel.load(file)


def as_columns(field: Field) -> dict[str, Any]:
    """A batch of one."""

    def group(members: Units | Tiles) -> dict[str, Any]:
        count = len(members.x)
        return {"counts": [count], "id": np.arange(count), "position": np.stack([members.x, members.y], axis=1)}

    def units(own: Units) -> dict[str, Any]:
        status = (own.status[:, None] >> np.arange(len(_STATUSES)) & 1).astype(bool)
        return group(own) | {"health": own.health, "armour": own.armour, "status": status}

    targets = {"enemy": units(field.enemies) | {"weapon": field.enemies.weapon}, "ally": units(field.allies)}
    targets["tile"] = group(field.tiles) | {"cover": field.tiles.cover}
    return {"inputs": {"mana": np.array([MANA])}, "targets": targets, "time": 1.0, "seed": 0}


def as_request(field: Field) -> dict[str, Any]:
    def units(own: Units) -> list[dict[str, Any]]:
        return [
            {"id": i, "position": [x, y], "health": health, "armour": _ARMOURS[armour], "status": _names(status)}
            | ({"weapon": f"ability{weapon}"} if own is field.enemies else {})
            for i, (armour, status, weapon, x, y, health) in enumerate(
                zip(*(each.tolist() for each in own), strict=True)
            )
        ]

    rows = enumerate(zip(*(each.tolist() for each in field.tiles), strict=True))
    tiles = [{"id": i, "position": [x, y], "cover": cover} for i, (x, y, cover) in rows]
    targets = {"enemy": units(field.enemies), "ally": units(field.allies), "tile": tiles}
    return {"inputs": {"mana": MANA}, "targets": targets, "time": 1.0, "seed": 0}


def field_from(request: dict[str, Any], abilities: Abilities) -> Field:
    """With no check of the request."""

    def units(members: list[dict[str, Any]]) -> Units:
        kinds = [
            (
                _ARMOURS.index(each["armour"]),
                sum(1 << _STATUSES.index(name) for name in each["status"]),
                int(each.get("weapon", "0").removeprefix("ability")),
            )
            for each in members
        ]
        return Units(*np.array(kinds).T, *numbers(members, "health"))

    def numbers(members: list[dict[str, Any]], name: str) -> np.ndarray:
        return np.array([(*each["position"], each[name]) for each in members]).T.copy()

    targets = request["targets"]
    return Field(abilities, units(targets["enemy"]), units(targets["ally"]), Tiles(*numbers(targets["tile"], "cover")))


def scores_in_numpy(field: Field) -> np.ndarray:
    """By ability, enemy and tile. Each part is computed over the groups that it mentions, and no others."""
    ability, enemy, ally, tile = field

    def distances(a: Units, b: Units | Tiles) -> np.ndarray:
        return np.sqrt((a.x[:, None] - b.x) ** 2 + (a.y[:, None] - b.y) ** 2)

    def caught(unit: Units) -> np.ndarray:
        bonus = 1 + np.bitwise_count(ability.exploits[:, None] & unit.status)
        dealt = ability.damage[:, None] * _AGAINST[ability.element[:, None], unit.armour] * bonus
        toll = np.minimum(1, dealt / np.maximum(unit.health, 1))
        return (toll[:, None] * (distances(enemy, unit) <= ability.blast[:, None, None])).sum(axis=2)

    gap = distances(enemy, tile)
    exposure = (gap <= ability.reach[enemy.weapon, None]).sum(axis=0) * (1 - tile.cover)
    safe = np.clip(1 - exposure * _CAUTION / _UNSAFE, 0, 1)
    near = np.clip(1 - np.sqrt(tile.x**2 + tile.y**2) / _FAR, 0, 1)
    gain = np.clip((caught(enemy) - _CARE * caught(ally)) / 2, 0, 1)
    thrift = np.clip(1 - ability.mana / (2 * MANA), 0, 1) * ((ability.is_known > 0) & (ability.mana <= MANA))
    is_open = gap <= ability.reach[:, None, None]
    is_open &= gap > np.where(ability.school == 0, -1, ability.blast)[:, None, None]
    scores = (gain * thrift[:, None])[:, :, None] * (safe * near)
    scores *= is_open
    return scores


def top_in_numpy(field: Field, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The best combinations' positions and scores, best first."""
    scores = scores_in_numpy(field).ravel()
    positions = []
    # Quicker than `argpartition` for a short list.
    for _ in range(top):
        positions.append(position := scores.argmax())
        scores[position] *= -1
    return np.array(positions), -scores[positions]


def built_in_c(
    field: Field, top: int, folder: Path, options: tuple[str, ...]
) -> Callable[[], tuple[np.ndarray, np.ndarray]]:
    source = shutil.copy(Path(__file__).with_suffix(".c"), folder / f"skirmish{C_BUILDS.index(options)}.c")
    options = *options, "-march=native", "-fno-math-errno", "-lm"
    function = ctypes.CDLL(str(shared_library("gcc", Path(source), folder, *options))).best_strikes
    positions, scores, scratch = np.empty(top, np.int64), np.empty(top), np.empty((ENEMIES + 1) * len(field.tiles.x))
    groups = [
        (ctypes.c_int64 * (1 + len(group)))(len(group[0]), *(each.ctypes.data for each in group)) for group in field
    ]
    arrays = [ctypes.c_void_p(each.ctypes.data) for each in (_AGAINST, scratch, positions, scores)]
    arguments = *groups, ctypes.c_double(MANA), top, *arrays

    def best_strikes(held: object = (field, scratch)) -> tuple[np.ndarray, np.ndarray]:
        function(*arguments)
        return positions, scores

    return best_strikes
