"""Folds the diffs of descendants that changed alike, since a base can have a thousand."""

import hashlib
from collections.abc import Container, Iterable

from impel.tools.analysis.comparing.diff import Alike, Diff


def likeness(diff: Diff) -> str:
    """The same for brains whose same choices change, and whose outputs move the same way, however often and far."""
    facts = (
        diff["basis"],
        diff["changed_share"] > 0,
        sorted(repr((each["layer"], each["old"], each["new"])) for each in diff["transitions"]),
        sorted((each["name"], (each["lowest"] or 0) < 0, (each["highest"] or 0) > 0) for each in diff["outputs"]),
        diff["renames"],
        # The remark about a mode starts with a share.
        [remark.split(" changed where ", 1)[-1] for remark in diff["remarks"]],
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def folded(diffs: Iterable[Diff], descendants: Container[str]) -> list[Diff]:
    """`descendants` changed only through what they extend. Of those alike, the one that changed most stands for all."""
    groups: dict[tuple[bool, str], list[Diff]] = {}
    for each in diffs:
        is_descendant = each["name"] in descendants
        groups.setdefault((is_descendant, likeness(each) if is_descendant else each["name"]), []).append(each)
    return list(map(_entry, groups.values()))


def _entry(group: list[Diff]) -> Diff:
    most = max(group, key=lambda each: each["changed_share"])
    others = [Alike(name=each["name"], changed_share=each["changed_share"]) for each in group if each is not most]
    return most | {"alike": others}
