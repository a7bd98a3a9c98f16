"""Examples from a debugger's recording: what the game sent, and what was decided."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from impel.compiler.variables import Kind, is_number, read_vector
from impel.formats.recordings import agent_name, of_one_brain, read_entries
from impel.schema.variables import MOST_TAGS
from impel.syntax.expressions.names import legal
from impel.tools.learning.columns import LARGEST, Reading
from impel.tools.learning.examples import Column, Examples, Group, Sent
from impel.tools.learning.features import aims_at, features_of
from impel.wording import counted, normalised, quoted


def examples_from_recording(data: bytes, predicted: str, reading: Reading) -> Examples:
    entries = _entries(data, reading)
    offered = [_answers(entry["reply"]) for entry in entries]
    predicted = reading.find(predicted, list(dict.fromkeys(title for each in offered for title in each)))
    samples = [(entry, each[predicted]) for entry, each in zip(entries, offered, strict=True) if predicted in each]
    if len(samples) < len(entries):
        reading.note(f"Left out {counted(len(entries) - len(samples), 'decision')} with no {quoted(predicted)}.")
    samples = reading.sampled(samples)
    requests, choices = [entry["request"] for entry, _ in samples], [choice for _, choice in samples]
    if any(request.get("events") for request in requests):
        reading.note("The events are left out: a learned brain has no memory.")

    sent = _sent(requests, reading)
    answers, idle = [answer for answer, _ in choices], None
    if len({is_number(each) for each in answers}) > 1:
        raise reading.fault(f"{quoted(predicted)} is a number in some decisions, and a name in others.")
    if None in answers:
        idle = reading.name("", "nothing", set(answers))
        answers = [idle if each is None else each for each in answers]
    answer = reading.answer(predicted, reading.name(predicted, "answer"), answers)
    features = reading.telling(features_of(sent, reading.taken))

    positions = {
        group: _positions(requests, group, [_member(choice, group) for _, choice in choices]) for group in sent.groups
    }
    has_target = np.array([any(own[row] is not None for own in positions.values()) for row in range(len(choices))])
    aims = [aim for group, own in positions.items() for aim in aims_at(sent, group, own)]
    if any(choice.get("targets") for _, choice in choices):
        reading.note("Some actions have several targets. A learned action has one, from a group that the game sends.")
    elif any(
        choice.get("target") is not None and not has for (_, choice), has in zip(choices, has_target, strict=True)
    ):
        reading.note("Targets that the game did not send, such as a table's rows, are left out.")
    return Examples(sent, features, answer, frozenset(reading.taken), True, idle, aims, has_target)


def _entries(data: bytes, reading: Reading) -> list[dict[str, Any]]:
    """One brain's, with each agent's samples together and in order."""
    entries, remarks = read_entries(data, reading.file, reading.encoding)
    if not entries:
        raise reading.fault(" ".join(["This holds no recorded decision.", *remarks[:1]]))
    for remark in remarks:
        reading.note(remark)
    return sorted(of_one_brain(entries, reading.brain), key=lambda entry: agent_name(entry["request"].get("id")))


def _answers(reply: Mapping[str, Any]) -> dict[str, tuple[Any, Mapping[str, Any]]]:
    """All that can be predicted, each with what holds its targets: the action, each layer's, and the outputs."""
    choices = {**(reply.get("layers") or {}), "action": reply}
    answers: dict[str, tuple[Any, Mapping[str, Any]]] = {}
    for name, value in (pair for choice in choices.values() for pair in _fields(choice.get("outputs")).items()):
        is_vector = isinstance(value, list) and len(value) == 3 and all(map(is_number, value))
        parts = (
            {f"{name}.{axis}": part for axis, part in zip("xyz", value, strict=True)} if is_vector else {name: value}
        )
        answers |= {title: (part, {}) for title, part in parts.items() if _kind_of(part) in (Kind.NUMBER, Kind.ENUM)}
    return {name: (choice.get("action"), choice) for name, choice in choices.items()} | answers


def _member(choice: Mapping[str, Any], group: str) -> str | None:
    """The chosen one that may be of this group."""
    member = _fields(choice["targets"]).get(group) if choice.get("targets") else choice.get("target")
    return None if member is None else agent_name(member)


def _fields(value: Any) -> dict[str, Any]:
    return {normalised(key): part for key, part in value.items()} if isinstance(value, dict) else {}


def _members(request: Mapping[str, Any], group: str) -> list[dict[str, Any]]:
    members = _fields(request.get("targets")).get(group)
    return list(map(_fields, members)) if isinstance(members, list) else []


def _positions(requests: Sequence[Mapping[str, Any]], group: str, targets: list[str | None]) -> list[int | None]:
    """Where each target stands among the group's members."""

    def position(request: Mapping[str, Any], target: str) -> int | None:
        ids = [agent_name(member.get("id", at)) for at, member in enumerate(_members(request, group))]
        return ids.index(target) if target in ids else None

    return [None if each is None else position(request, each) for request, each in zip(requests, targets, strict=True)]


def _sent(requests: list[dict[str, Any]], reading: Reading) -> Sent:
    agents = [_fields(request.get("inputs")) for request in requests]
    names = dict.fromkeys(name for request in requests for name in _fields(request.get("targets")))
    members = {name: [_members(request, name) for request in requests] for name in names if _is_name(name)}
    rows = {"": agents, **{f"{name}.": [each for row in lists for each in row] for name, lists in members.items()}}
    keys = {prefix: dict.fromkeys(key for row in each for key in row) for prefix, each in rows.items()}
    titles = [prefix + key for prefix, each in keys.items() for key in each if not (prefix and key == "id")]
    chosen = reading.chosen(titles)
    ids = {row["id"] for prefix, each in rows.items() for row in each if prefix and isinstance(row.get("id"), str)}

    def columns(prefix: str) -> list[Column]:
        wanted = [key for key in keys[prefix] if prefix + key in chosen]
        for key in [each for each in wanted if _is_reference([row[each] for row in rows[prefix] if each in row], ids)]:
            if reading.leaves_out(prefix + key, "it holds members' ids or null, as a reference does"):
                wanted.remove(key)
        made = (_column(prefix + key, key, [row.get(key) for row in rows[prefix]], reading) for key in wanted)
        return [column for column in made if column]

    inputs = columns("")
    reading.taken |= {each.name for each in inputs}
    groups = {
        name: Group(np.array(list(map(len, lists))), columns(f"{name}."))
        for name, lists in members.items()
        if any(lists) and name not in reading.taken
    }
    reading.taken |= groups.keys()
    return Sent(len(requests), inputs, groups)


def _is_reference(values: Sequence[Any], ids: Set[str]) -> bool:
    """One to a table that is never null looks like an enum, and is learned as one."""
    texts = [each for each in values if isinstance(each, str) and _kind_of(each) is Kind.ENUM]
    is_id = [isinstance(each, str) or (isinstance(each, int) and not isinstance(each, bool)) for each in values]
    has_null = None in values and any(is_id) and sum(is_id) + values.count(None) == len(values)
    return has_null or 2 * sum(each in ids for each in texts) > len(texts)


def _is_name(text: str) -> bool:
    return bool(text) and legal(text) == normalised(text)


def _kind_of(value: Any) -> Kind | None:
    if isinstance(value, bool):
        return Kind.TRUTH
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return Kind.TAGS
    try:
        kind, parts = (Kind.NUMBER, (value,)) if is_number(value) else (Kind.VECTOR, read_vector(value))
    except ValueError:
        return Kind.ENUM if isinstance(value, str) else None
    return kind if max(map(abs, parts)) <= LARGEST else None


def _column(title: str, name: str, values: list[Any], reading: Reading) -> Column | None:
    """The game goes on sending what it did, so nothing is renamed: what a brain cannot declare is left out."""
    kinds = list(map(_kind_of, values))
    if Kind.TRUTH in kinds:
        kinds = [Kind.TRUTH if value in (0, 1) else kind for value, kind in zip(values, kinds, strict=True)]
    kind = next((each for each, _ in Counter(kinds).most_common() if each), None)
    # A stray value of another kind is a gap.
    values = [value if own is kind else None for value, own in zip(values, kinds, strict=True)]
    if kind is Kind.TAGS and _is_name(name):
        return _tags(title, name, [set(map(normalised, each or ())) for each in values], reading)
    if kind in (Kind.ENUM, Kind.NUMBER):
        texts = Counter(agent_name(each) for each in values if each is not None)
        if reading.left_out_label(title, texts):
            return None
    if kind is Kind.ENUM:
        values = [each if each is None else normalised(each) for each in values]
        if reading.is_text(title, values, is_alone=True):
            return None
    if kind is None or not _is_name(name) or (kind is Kind.ENUM and not all(map(_is_name, {*values} - {None}))):
        reading.note(f"{quoted(title)} is left out: the recorded values are not valid for any type of input.")
        return None
    if kind is Kind.VECTOR:
        values = [each if each is None else read_vector(each) for each in values]
    return reading.column(title, name, kind, values)


def _tags(title: str, name: str, held: list[set[str]], reading: Reading) -> Column | None:
    tags = sorted(set[str]().union(*held))
    if not 0 < len(tags) <= MOST_TAGS or not all(map(_is_name, tags)):
        reason = f"its tags are not up to {MOST_TAGS} valid names" if tags else "it never has a tag"
        reading.note(f"{quoted(title)} is left out: {reason}.")
        return None
    return Column(name, Kind.TAGS, np.array([[tag in own for tag in tags] for own in held]), tuple(tags))
