"""Warnings about what nothing reads. These are proved, not sampled."""

from collections.abc import Iterator

from impel.analysis.checks.findings import Finding
from impel.documents.nodes import Path
from impel.runtime.brain import Blueprint


def findings(blueprint: Blueprint) -> Iterator[Finding]:
    compiled, brain = blueprint.compiled, blueprint.definition
    # A brain that returns nothing is there to be extended.
    if not compiled.actions and not compiled.outputs:
        return
    used: set[Path] = {target for place, target in compiled.references.targets.items() if place.path[0] != "scenarios"}
    sets = {
        (site.path[:-2], site.name): site.path for site in compiled.sites.values() if site.role in ("set", "activation")
    }
    for site in compiled.sites.values():
        if site.role == "input" and site.path not in used:
            yield Finding("unused_input", site.path, f"Nothing reads {site.name}.")
    for (owner, name), path in sets.items():
        is_owner_told = owner not in used and compiled.sites[owner].role == "input"
        if path not in used and path[-2] == "sets" and not is_owner_told:
            verb = "No rule concludes" if owner[0] == "fuzzy" else "Nothing tests"
            yield Finding("unused_set", path, f'{verb} "{compiled.sites[owner].name} is {name}".')
    for name, network in brain.networks.items():
        if used.isdisjoint(("networks", name, "outputs", index) for index in range(len(network.outputs))):
            yield Finding("unused_network", ("networks", name), f"Nothing reads an output of the network {name}.")
    for name in brain.curves:
        if ("curves", name) not in used:
            yield Finding("unused_curve", ("curves", name), f"Nothing uses the curve {name}.")
