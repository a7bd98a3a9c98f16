"""Warnings about what nothing reads. These are proved, not sampled."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from impel.compiler.compiled import Site
from impel.compiler.variables import Kind
from impel.runtime.brain import Blueprint
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.checks.family import Family, author, author_in
from impel.tools.analysis.checks.findings import Code, Finding
from impel.wording import nearest

_DECLARING = ("inputs", "targets", "tables", "events")


def findings(blueprint: Blueprint, family: Family) -> Iterator[Finding]:
    used = used_in(blueprint)

    @cache
    def users(name: str) -> list[tuple[Blueprint, set[Path]] | None]:
        # A part for others to combine need not load by itself.
        own = filter(None, [] if name == blueprint.name else [family.member(name)])
        return [each and (each, used_in(each)) for each in (*own, *family.descendants(name))]

    for code, path, message in (each for each in _definitions(blueprint, used) if each[1] not in used):
        relatives = users(author_in(blueprint.document, blueprint.document.key_span(path)))
        if any(each is None or path in each[1] for each in relatives):
            continue
        brains = [blueprint, *(each[0] for each in relatives if each)]
        # A brain that returns nothing is there to be extended. But rules alone more often lack their "outputs".
        if any(map(_returns_something, brains)) or code == "unused_output":
            yield Finding(code, path, message + ("" if code == "unused_input" else _hint(brains, path)))


def _returns_something(blueprint: Blueprint) -> bool:
    return bool(blueprint.compiled.actions or blueprint.compiled.outputs)


def used_in(blueprint: Blueprint) -> set[Path]:
    """A rule names the output that it concludes, which is no use of that."""
    references = blueprint.compiled.references
    mentions = Counter(
        target
        for place, target in references.targets.items()
        # A value may be there for an invariant.
        if (place.path[0] != "scenarios" or target[0] == "values") and not _heads_conclusions(place.path)
        if not _is_data(place.path)
    )
    mentions.subtract(
        term[:-2] for term, rules in references.conclusions.items() for rule in rules if rule[2] == "rules"
    )
    used = {target for target, count in mentions.items() if count > 0}
    # One word of a function's body may stand for another set, or another group's variable, at each call.
    used |= {each for tie in references.ties for each in tie if each[-2] != "tags"}
    used |= _used_tags(blueprint, used)
    return used | {target[:2] for target in used if target[0] in ("networks", "tables")}


def _is_data(path: Path) -> bool:
    """A cell names its column and its tags, and so does a default. Neither reads them."""
    return path[:3:2] == ("tables", "rows") or (path[0] in _DECLARING and "default" in path[-2:])


def _tags(blueprint: Blueprint) -> Iterator[tuple[Path, str, Site]]:
    for site in blueprint.compiled.sites.values():
        if site.kind is Kind.TAGS and site.role in ("input", "column"):
            yield from (((*site.path, "tags", index), tag, site) for index, tag in enumerate(site.choices))


def _used_tags(blueprint: Blueprint, tested: set[Path]) -> set[Path]:
    """By name, since one list of tags is mostly shared by several variables."""
    compiled, tags = blueprint.compiled, list(_tags(blueprint))
    names = {tag for path, tag, _ in tags if path in tested} | compiled.references.overlapping
    names.update(tag for output in compiled.outputs if output.kind is Kind.TAGS for tag in output.choices)
    return {path for path, tag, _ in tags if tag in names}


def _heads_conclusions(path: Path) -> bool:
    return path[0] == "fuzzy" and (path[2::2] == ("tables", "then") or (path[2:3] == ("combs",) and len(path) == 4))


def _definitions(blueprint: Blueprint, used: set[Path]) -> Iterator[tuple[Code, Path, str]]:
    """The warning that each would get."""
    sites, brain = blueprint.compiled.sites, blueprint.definition
    for site in sites.values():
        if site.role == "input":
            yield "unused_input", site.path, f"Nothing reads {site.name}."
        elif site.role == "column" and site.path[:2] in used:
            yield "unused_column", site.path, f"Nothing reads {site.name}."
        elif site.role == "value":
            yield "unused_value", site.path, f"Nothing reads {site.name}."
        elif site.role == "output" and site.path[0] == "fuzzy":
            message = f'Nothing returns or reads {site.name}. To return it, list it under the brain\'s own "outputs".'
            yield "unused_output", site.path, message
        elif site.role in ("set", "activation") and site.path[-2] == "sets":
            owner = sites[site.path[:-2]]
            if owner.path in used or owner.role not in ("input", "column", "value"):
                verb = "No rule concludes" if owner.path[0] == "fuzzy" else "Nothing tests"
                yield "unused_set", site.path, f'{verb} "{owner.name} is {site.name}".'
    for name in brain.tables:
        yield "unused_table", ("tables", name), f"Nothing uses the table {name}."
    firsts = {tag: (path, site) for path, tag, site in reversed(list(_tags(blueprint))) if site.path in used}
    for tag, (path, site) in firsts.items():
        yield "unused_tag", path, f'Nothing tests "{site.name} is {tag}", and no overlap() can count it.'
    for name in brain.networks:
        yield "unused_network", ("networks", name), f"Nothing reads an output of the network {name}."
    for name, function in brain.functions.items():
        yield "unused_function", ("functions", name), f"Nothing calls {name}."
        for index, parameter in enumerate(function.parameters):
            yield "unused_parameter", ("functions", name, "parameters", index), f"{name} never reads {parameter}."
    for name in brain.lookups:
        yield "unused_lookup", ("lookups", name), f"Nothing calls {name}."
    for name in brain.considerations:
        yield "unused_consideration", ("considerations", name), f"No action uses the consideration {name}."
    for name in brain.deciders:
        yield "unused_decider", ("deciders", name), f"Nothing uses the decider {name}."
    for name in brain.curves:
        yield "unused_curve", ("curves", name), f"Nothing uses the curve {name}."


def _hint(brains: Iterable[Blueprint], path: Path) -> str:
    """One that was meant to override another's, and is misspelt, stands beside it instead."""
    for brain in brains if len(path) == 2 else ():
        document, section = brain.document, path[0]
        own = document.key_span(path).source
        names = getattr(brain.definition, str(section))
        inherited = [name for name in names if document.key_span((section, name)).source is not own]
        if path[1] in names and (match := nearest(str(path[1]), inherited)):
            return f' Did you mean "{match}", as in {author(document.key_span((section, match)).source)}?'
    return ""
