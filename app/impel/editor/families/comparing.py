"""One number across a family: what each member has, from whom, and how to change it in one."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from impel.content.extends.inheritance import merges
from impel.content.folder import ContentFolder, brain_name
from impel.content.saving.store import existing_file
from impel.content.texts import source_of
from impel.editor.drafts.edits import apply_edits
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.labels import label_of
from impel.editor.drafts.table_mentions import own_sheets
from impel.editor.families.numbers import Number, Route, followed, numbers_in, numbers_of, owner_of, route_to
from impel.editor.families.relatives import FamilyFolder
from impel.editor.schemas.drafts import Draft, Edit
from impel.editor.schemas.folders import (
    CellReply,
    CellRequest,
    Family,
    FamilyCell,
    FamilyMember,
    FamilyNumber,
    FamilyRequest,
)
from impel.errors import ContentError, refusal
from impel.schema.brain import FORMAT_VERSION
from impel.syntax.patching.values import value_at
from impel.syntax.yaml.nodes import Mapping, Path, Scalar, node_at, to_plain
from impel.wording import encodable, normalised, tidy

_MOST_REMEMBERED = 20_000


class _Found(NamedTuple):
    number: Number
    # The file that wrote it; None for a default.
    file: str | None
    # What stands for its curve, where that is only a formula's name.
    short_form: str | None


class FoundNumbers(dict[tuple[Any, ...], _Found | str]):
    """By the route, and the texts that were merged. Editing one of a thousand children then merges one again."""


def family(kept: FoundNumbers, base: ContentFolder, request: FamilyRequest) -> Family:
    folder, name = FamilyFolder.of_texts(base, request.drafts), normalised(request.name)
    assert isinstance(folder, FamilyFolder)
    existing_file(folder, name)
    root = None
    with suppress(ContentError):
        root = folder.merged(name).root
    relatives, path = folder.relatives(name), tuple(request.path or ())
    route = route_to(root, path) if root else path
    names = {folder.label(folder.file(each)): encodable(each) for each in folder.files}
    sheets = ((each, file) for each in relatives for _, file in own_sheets(folder, each))
    names |= {folder.label(file): encodable(each) for each, file in sheets}
    members = []
    for member, relation in relatives.items():
        cell = _cell(kept, folder, member, route, names) if route else None
        members.append(
            FamilyMember(
                name=encodable(member),
                parents=list(map(encodable, folder.parents(member))),
                relation=relation,
                cell=None if isinstance(cell, str) else cell,
                absence=cell if isinstance(cell, str) else None,
            )
        )
    numbers = [
        FamilyNumber(path=list(each), value=number.value, is_written=node_at(root, number.place) is not None)
        for each, number in (numbers_in(root) if root else ())
        if root
    ]
    return Family(members=members, numbers=numbers, unread=list(map(encodable, folder.unread())))


def _cell(kept: FoundNumbers, folder: DraftFolder, name: str, route: Route, names: dict[str, str]) -> FamilyCell | str:
    if isinstance(found := _find(kept, folder, name, route), str):
        return found
    number, origin = found.number, names.get(found.file or "")
    above = _find(kept, folder, name, route, is_inherited=True) if origin == name and folder.parent_names(name) else ""
    inherited = None if isinstance(above, str) else above.number.value
    return FamilyCell(
        value=number.value,
        origin=origin,
        takes_expression=number.takes_expression,
        # A number inside what is overridden whole, such as a curve, can only be given the inherited value.
        is_override=not isinstance(above, str) and (merges(number.place[:-1]) or inherited != number.value),
        inherited=inherited,
    )


def _find(kept: FoundNumbers, folder: DraftFolder, name: str, route: Route, is_inherited: bool = False) -> _Found | str:
    """The number, or why the brain has none. With `is_inherited`, as if its file held only its `extends`."""
    try:
        bare = json.dumps({"impel": FORMAT_VERSION, "extends": folder.parent_names(name)}, ensure_ascii=False).encode()
        files = [folder.only_file(each) for each in [*([] if is_inherited else [name]), *folder.ancestors_of(name)]]
        files += [file for each in files if route[0] == "tables" for _, file in own_sheets(folder, brain_name(each))]
        key = (route, is_inherited and bare, *((file, folder.read(file)) for file in files))
        if (found := kept.get(key)) is None:
            if len(kept) >= _MOST_REMEMBERED:
                kept.clear()
            found = kept[key] = _number_at(folder.merged(name, bare if is_inherited else None).root, route)
    except ContentError as error:
        return f"{error.problems[0].file} cannot be read"
    return found


def _number_at(root: Mapping, route: Route) -> _Found | str:
    if "extends" in root.lost:
        return "a brain that it extends is missing or broken"
    if (path := followed(root, route)) is None:
        return "has no such number"
    owner = owner_of(path)
    if node_at(root, owner) is None:
        return f"has no {label_of(owner)}" if owner[1:] else "has no such number"
    if (numbers := numbers_of(root, owner)) is None:
        return f"{label_of(owner)} has a mistake"
    if (number := numbers.get(path)) is None:
        curve = node_at(root, path[:5]) if path[4:5] == ("curve",) else None
        return f"uses the curve {curve.text}" if isinstance(curve, Scalar) else "has no such number"
    node, above = node_at(root, number.place), node_at(root, number.place[:-1])
    return _Found(number, node.span.source.file if node else None, above.text if isinstance(above, Scalar) else None)


def change_cell(kept: FoundNumbers, base: ContentFolder, request: CellRequest) -> CellReply:
    """Refuses a value that would break the member."""
    folder, name = FamilyFolder.of_texts(base, request.drafts), normalised(request.member)
    file = existing_file(folder, name)
    existing_file(folder, request.name)
    route = route_to(folder.merged(request.name).root, tuple(request.path))
    if isinstance(found := _find(kept, folder, name, route) if route else "has no such number", str):
        raise refusal("path", f"{name}: {found}.")
    number, remarks = found.number, []
    if request.value is not None:
        edit = _setting(number, request.value)
    elif not folder.parent_names(name) or isinstance(above := _find(kept, folder, name, route, is_inherited=True), str):
        raise refusal("value", f"{name} inherits no such number.")
    elif merges(number.place[:-1]):
        edit = Edit(op="inherit", path=list(number.place))
    elif above.file is None:
        edit = _leaving_out(folder.merged(name).root, number, above)
    else:
        edit = _setting(number, above.number.value)
    draft = Draft(name=name, source=source_of(folder.read(file)), others=request.drafts)
    edited = apply_edits(base, draft, [edit])
    after = FamilyFolder.of(base, draft, edited.source, edited.sheets)
    if (problem := _first_problem(after, name)) and not _first_problem(folder, name):
        raise refusal("value", f"{name} was not changed. {problem}")
    remarks += [each for each in edited.remarks if edited.has_spread or not merges(number.place[:-1])]
    now = _find(kept, after, name, route)
    if request.value is None and not isinstance(now, str) and now.file == folder.label(file):
        whole = next(number.place[:size] for size in range(len(number.place)) if not merges(number.place[:size]))
        remarks.append(f"{name} has the inherited value now, but still overrides {_part(whole)} as a whole.")
    return CellReply(source=edited.source, sheets=edited.sheets, remarks=remarks)


def _part(path: Path) -> str:
    return f"the {path[-1]} of {label_of(path[:-1])}" if len(path) > 2 else label_of(path)


def _setting(number: Number, value: float | str | None) -> Edit:
    written = tidy(value) if isinstance(value, float) else value
    if number.holder:
        return Edit(op="set", path=list(number.place[:-1]), value={**number.holder, str(number.place[-1]): written})
    return Edit(op="set", path=list(number.place), value=written)


def _leaving_out(root: Mapping, number: Number, inherited: _Found) -> Edit:
    """A curve that is then the inherited one takes its spelling too, so that it is no override any more."""
    above, key = list(number.place[:-1]), str(number.place[-1])
    if (holder := inherited.number.holder) and value_at(to_plain(root), tuple(above)) == {**holder, key: number.value}:
        return Edit(op="set" if inherited.short_form else "remove", path=above, value=inherited.short_form)
    return Edit(op="remove", path=list(number.place))


def _first_problem(folder: DraftFolder, name: str) -> str | None:
    try:
        folder.editable(name)
    except ContentError as error:
        return error.problems[0].message
    return None
