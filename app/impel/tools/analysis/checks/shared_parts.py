"""Gathers what was found in the copies of a named consideration or decider into one warning at its text."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from impel.compiler.reuse.copies import Copies
from impel.runtime.brain import Blueprint
from impel.runtime.requests.fields import path_text
from impel.schema.uses import NAMED_SECTIONS
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.checks.findings import Finding
from impel.wording import listed

# These say that something can go, which is not so while any use needs it.
_OF_NO_USE = ("unreachable_state", "rule_never_fires")


def gathered(blueprint: Blueprint, findings: Iterable[Finding]) -> Iterator[Finding]:
    document = blueprint.document
    if not document.uses:
        yield from findings
        return
    copies, alike = Copies(document, blueprint.compiled), defaultdict[tuple[Path, Hashable], list[Finding]](list)
    for finding in findings:
        path = finding.path or ("",)
        written = document.defined(path) if path[0] == "actions" else document.written(path)
        if written[0] in NAMED_SECTIONS and path[0] not in NAMED_SECTIONS:
            alike[written, (finding.code, finding.span)].append(finding)
        else:
            yield finding
    for (written, _), found in alike.items():
        first, places = found[0], dict.fromkeys(each.path or () for each in found)
        is_whole = len(written) == 2
        everywhere = copies.uses_of(written) if is_whole else copies.of(written)
        if places.keys() >= set(everywhere) and (len(everywhere) > 1 or not is_whole):
            # One place may have several messages, as a goal has one for each limit.
            yield from (each._replace(path=written) for each in found if each.path == first.path)
        elif is_whole:
            # The use's own keys may be the cause, so it is told there.
            yield from found
        elif first.code not in _OF_NO_USE:
            uses = listed(path_text(each[: len(each) + 2 - len(written)]) for each in places)
            yield first._replace(
                path=written, message=f"{first.message} This holds where {written[1]} is used at {uses}."
            )
