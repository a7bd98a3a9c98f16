"""Renames a definition, with every mention of it in the brains that share it.

One written name can stand for several definitions: through an anchor, or as each child inherits it. All of
those take the new name together, so the rename follows names and definitions until nothing is left.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from pydantic_core import PydanticCustomError

from impel.content.extends.inheritance import merges
from impel.content.folder import ContentFolder, brain_name
from impel.content.saving.carried_sheets import readers_by_sheet
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.mentions import mentions_in, mentions_in_cells, name_at, names_in, renamed
from impel.editor.drafts.names import blueprint_with_any_names, name_fault
from impel.editor.drafts.patches import source_in
from impel.editor.drafts.stored_states import with_states_followed
from impel.editor.drafts.table_mentions import SheetMention, SheetRenamer, own_sheets
from impel.editor.drafts.world_renaming import Versions, worlds_followed
from impel.editor.schemas.drafts import RenameReply, RenameRequest
from impel.errors import ContentError, RequestError, refusal
from impel.runtime.brain import Blueprint
from impel.runtime.requests.fields import path_text
from impel.schema.base import check_name
from impel.schema.deciders import Machine
from impel.schema.uses import DECIDING_SECTIONS, written_deciders
from impel.syntax.patching.lines import Splice, spliced
from impel.syntax.patching.text_editor import BOM
from impel.syntax.yaml.nodes import Path
from impel.syntax.yaml.reader import resolve_plain
from impel.syntax.yaml.source import Span
from impel.wording import listed, normalised, quoted


class _Definition(NamedTuple):
    brain: str
    path: Path


class _Written(NamedTuple):
    file: str
    start: int
    end: int


def rename(base: ContentFolder, request: RenameRequest) -> RenameReply:
    folder, path = DraftFolder.of(base, request), tuple(request.path)
    name, new = normalised(request.name), _checked(request.to)
    whole = folder.completed(name, request.through)
    if (span := name_at((whole.document if whole else folder.merged(name)).root, path)) is None:
        raise refusal("path", f"The brain has no {path_text(path)} to rename.")
    # A CSV may write a row's name with marks of its own.
    old = normalised(str(path[-1]) if path[::2] == ("tables", "rows") else span.text)
    if new == old:
        return RenameReply(sources={name: request.source}, warnings=[], old=old, paths=[])
    family = _family(folder, name, old, request.through)
    definitions, places, in_sheets = _bound_together(folder, family, _Definition(name, path), old)
    for brain, each in definitions:
        if each[-1] == old and (fault := name_fault({}, (*each[:-1], new), {})):
            raise refusal("to", fault)
        if (step := renamed(each[-1], old, new)) != each[-1] and name_at(
            family[brain].document.root, (*each[:-1], step)
        ):
            raise refusal(
                "to", f"{quoted(new)} is taken{'' if brain == name else f' in {brain}'}. Choose another name."
            )

    texts = {normalised(key): text for key, text in {**request.others, name: request.source}.items()}
    sources: dict[str, str] = {}
    for brain in dict.fromkeys([*folder.with_relatives(name), *family]):
        file = folder.file(brain)
        if splices := [Splice(place.start, place.end, new) for place in places if place.file == folder.label(file)]:
            source = source_in(folder, file)
            sources[brain] = BOM * source.startswith(BOM) + spliced(source.removeprefix(BOM), splices)
    for brain, blueprint in family.items() if in_sheets else ():
        SheetRenamer(folder, brain, blueprint.document, old).rename(in_sheets, new, sources)
    after = DraftFolder.of_texts(base, texts | sources)
    versions = {}
    for brain, before in family.items():
        blueprint = _with_same_meaning(after, before, brain, old, new, request.through)
        versions[brain] = Versions(before.compiled, blueprint.compiled)
        if before.definition.scenarios:
            source = source_in(after, after.file(brain))
            if (followed := with_states_followed(source, before, blueprint)) != source:
                sources[brain] = followed
    worlds = worlds_followed(folder, after, versions, old, new)
    warnings = _warnings(family, definitions, _Definition(name, path), old, new)
    paths = [list(each) for each in dict.fromkeys(each.path for each in definitions)]
    return RenameReply(sources=sources | worlds.sources, warnings=warnings + worlds.warnings, old=old, paths=paths)


def _checked(name: str) -> str:
    try:
        name = check_name(name)
    except PydanticCustomError as error:
        raise refusal("to", error.message()) from None
    if not isinstance(resolve_plain(name), str):
        raise refusal("to", f"YAML does not read {quoted(name)} as a name. Choose another.")
    return name


def _family(folder: DraftFolder, name: str, old: str, through: str | None) -> dict[str, Blueprint]:
    """The brains that share a file with this one, however indirectly."""
    names = folder.with_relatives(name)
    if any(any(own_sheets(folder, each)) for each in names):
        readers = [[brain_name(file) for file in files] for files in readers_by_sheet(folder).values()]
        for each in names:
            for other in (other for sharing in readers if each in sharing for other in sharing if other not in names):
                names += [kin for kin in folder.with_relatives(other) if kin not in names]
    family = {}
    for each in names:
        try:
            family[each] = blueprint_with_any_names(folder, each, through)
        except ContentError as error:
            # Its descendants, which are in the family too, show its uses or its mistakes.
            if each != name and folder.previewed_through(each):
                continue
            if each == name or old.encode() in folder.read(folder.file(each)).replace(b"\0", b""):
                message = f"Fix {each} first, so that every use can be found: {error.problems[0].message}"
                raise refusal("", message) from None
    return family


def _bound_together(
    folder: DraftFolder, family: dict[str, Blueprint], first: _Definition, old: str
) -> tuple[list[_Definition], list[_Written], set[SheetMention]]:
    links: dict[Hashable, set[Hashable]] = defaultdict(set)

    def link(definition: _Definition, other: Span | _Definition | None) -> None:
        if isinstance(other, Span) and normalised(other.text) == old:
            written = _Written(other.source.file, other.start, other.end)
            links[definition].add(written)
            links[written].add(definition)
        elif isinstance(other, _Definition):
            links[definition].add(other)
            links[other].add(definition)

    for brain, blueprint in family.items():
        for mention in mentions_in(blueprint):
            link(_Definition(brain, mention.target), mention.span)
        for path, in_sheet in SheetRenamer(folder, brain, blueprint.document, old).mentions():
            links[_Definition(brain, path)].add(in_sheet)
            links[in_sheet].add(_Definition(brain, path))
        for some, other in blueprint.compiled.references.ties:
            link(_Definition(brain, some), _Definition(brain, other))
        for place, decider in written_deciders(blueprint.definition):
            if isinstance(decider, Machine):
                machine = (*place, "machine")
                link(_Definition(brain, machine), name_at(blueprint.document.root, machine))
        # A child's override, and its null, repeat the name of what it inherits.
        for path, span in names_in(blueprint.document.root, (), old):
            link(_Definition(brain, path), span)
        for ancestor in [brain, *folder.ancestors_of(brain)]:
            # A cell that another file overrides is not in the merged document.
            for mention in mentions_in_cells(blueprint.document, folder.own_tree(ancestor)):
                link(_Definition(brain, mention.target), mention.span)
            for path, span in names_in(folder.own_tree(ancestor), (), old):
                if ancestor == brain or _is_inherited(path):
                    link(_Definition(brain, path), span)
    found: list[Hashable] = [first]
    for each in found:
        found += links[each].difference(found)
    definitions = [each for each in found if isinstance(each, _Definition)]
    in_sheets = {each for each in found if isinstance(each, SheetMention)}
    return definitions, [each for each in found if isinstance(each, _Written)], in_sheets


def _is_inherited(path: Path) -> bool:
    """Whether a child that writes this name means the same definition, rather than a part of its replacement."""
    return isinstance(path[-1], str) and merges(path[:-1])


def _with_same_meaning(
    folder: DraftFolder, before: Blueprint, brain: str, old: str, new: str, through: str | None
) -> Blueprint:
    def uses(blueprint: Blueprint) -> Counter[Path]:
        targets = blueprint.compiled.references.targets.values()
        return Counter(tuple(renamed(step, old, new) for step in target) for target in targets)

    def refuse(cause: str) -> RequestError:
        return refusal("to", f"With the name {quoted(new)}, {brain} would {cause}")

    try:
        after = blueprint_with_any_names(folder, brain, through)
    except ContentError as error:
        raise refuse(f"have a mistake: {error.problems[0].message}") from None
    if uses(after) != uses(before):
        raise refuse("change its meaning, since that name already stands for something in its expressions.")
    return after


def _warnings(
    family: dict[str, Blueprint], definitions: list[_Definition], first: _Definition, old: str, new: str
) -> list[str]:
    uses = dict.fromkeys(filter(None, (_use_in_game(family[brain], path, old) for brain, path in definitions)))
    warnings = [f"The game's code {use} {quoted(old)}. It must use {quoted(new)} from now on." for use in uses]
    if any(path[0] == "memory" and len(path) == 2 for _, path in definitions):
        warnings.append(f"Agents keep memory by name, so saved states lose what they had under {quoted(old)}.")
    elif any(path[0] in DECIDING_SECTIONS and path[-2:-1] == ("states",) for _, path in definitions):
        warnings.append(f"Agents keep their state by name, so those in {quoted(old)} go on from the start.")
    elif first.path[0] in DECIDING_SECTIONS and first.path[-1] == "machine":
        warnings.append(f"Agents keep a machine's state by its name, so those of {quoted(old)} go on from the start.")
    paths = {path for brain, path in definitions if brain == first.brain and len(path) == len(first.path)}
    # A tag in a table's cell is a use, though it stands in a list as its definition does.
    paths -= {path for path in paths if path[:3:2] == ("tables", "rows") and len(path) > 4}
    if twins := sorted(path_text(path[:-1]) for path in paths if path[0] == first.path[0] and path != first.path):
        warnings.append(f"The name is shared with {listed(twins)}, where it changes too.")
    return warnings


def _use_in_game(blueprint: Blueprint, path: Path, name: str) -> str | None:
    is_enum_value = len(path) > 2 and path[-2] in ("values", "tags")
    if path[0] in ("inputs", "targets", "events") and is_enum_value:
        return "sends the value"
    if path[0] == "fuzzy" and is_enum_value:
        return "may be told the value"
    if path[0] == "outputs" and path[-1] == name and any(each.name == name for each in blueprint.compiled.outputs):
        return "reads the output"
    kinds = {("inputs", 2): "sends the input", ("targets", 2): "sends the group", ("targets", 3): "sends the variable"}
    kinds |= {("events", 2): "sends the event", ("events", 4): "sends the field", ("layers", 2): "reads the layer"}
    if path[0] == "tables" and path[2:3] == ("rows",) and len(path) == 4:
        return "may send, or be told, the id"
    return {**kinds, ("actions", 2): "carries out the action"}.get((str(path[0]), len(path)))
