"""Where a brain uses its named considerations and deciders."""

from collections.abc import Iterator

from impel.schema.actions import Action, Consideration
from impel.schema.brain import BrainDefinition
from impel.schema.deciders import AnyDecider, inner_deciders
from impel.syntax.yaml.nodes import Path

NAMED_SECTIONS = ("considerations", "deciders")
# Those in which deciders are written.
DECIDING_SECTIONS = ("decide", "layers", "deciders")


def uses_in(brain: BrainDefinition) -> dict[Path, Path]:
    """The path of the part that each place uses, as `Document.uses` holds it."""
    uses: dict[Path, Path] = {}
    if brain.considerations:
        for path, consideration in written_considerations(brain):
            if consideration.use in brain.considerations:
                uses[path] = ("considerations", consideration.use)
    if brain.deciders:
        for path, decider in written_deciders(brain):
            if isinstance(decider, str) and decider in brain.deciders and decider not in brain.actions:
                uses[path] = ("deciders", decider)
    return uses


def considerations_of(name: str, action: Action) -> Iterator[tuple[Path, Consideration]]:
    held = action.consider.items() if isinstance(action.consider, dict) else enumerate(action.consider or ())
    return ((("actions", name, "consider", key), consideration) for key, consideration in held)


def written_considerations(brain: BrainDefinition) -> Iterator[tuple[Path, Consideration]]:
    yield from ((("considerations", name), each) for name, each in brain.considerations.items())
    for name, action in brain.actions.items():
        yield from considerations_of(name, action)


def written_deciders(brain: BrainDefinition) -> Iterator[tuple[Path, AnyDecider]]:
    for name, decider in brain.deciders.items():
        yield from deciders_within(("deciders", name), decider)
    for root in brain.roots:
        yield from deciders_within(root.path, root.decider)


def deciders_within(path: Path, decider: AnyDecider) -> Iterator[tuple[Path, AnyDecider]]:
    """Itself first."""
    yield path, decider
    for way, inner in inner_deciders(decider):
        yield from deciders_within((*path, *way), inner)
