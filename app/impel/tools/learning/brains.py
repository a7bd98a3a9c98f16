"""Writes a model as a brain, and runs that text over the examples."""

from collections.abc import Iterable, Sequence
from pathlib import Path as File
from typing import Any

import numpy as np

from impel.compiler.variables import Kind, batch_key
from impel.content.folder import ContentFolder
from impel.content.loader import load_text
from impel.errors import ContentError, ImpelError
from impel.limits import Limits
from impel.runtime.decisions import BatchDecision
from impel.runtime.requests.plain_lists import Array
from impel.schema.brain import FORMAT_VERSION
from impel.syntax.yaml.nodes import Path
from impel.tools.importers.writing import rendered
from impel.tools.learning.examples import Aim, Column, Examples, Model, Rows, Sent


def brain_text(examples: Examples, rows: Rows, model: Model, description: str) -> str:
    aims = aims_of(examples, rows)
    sources = [*sources_of(model.used), *(path for aim in aims.values() for path in aim.sources)]
    document = {"impel": FORMAT_VERSION, "description": description, **declarations(examples.sent, sources)}
    values: dict[str, Any] = {}
    for column in (each for each in examples.features if each in model.used):
        more = model.declared.get(column.name, {})
        if column.expression:
            values[column.name] = {"value": column.expression, **more} if more else column.expression
        else:
            document["inputs"][column.name] |= more
    sections = {**model.sections, "values": values | model.sections.get("values", {})}
    if examples.has_actions:
        names = [name for name in examples.answer.choices if name != examples.idle]
        sections["actions"] = {name: _action(name, model, aims.get(name), examples.idle) for name in names}
    else:
        sections["outputs"] = [examples.answer.name]
    order = ("values", "fuzzy", "networks", "actions", "outputs", "decide")
    return rendered(document | {key: sections[key] for key in order if sections.get(key)})


def aims_of(examples: Examples, rows: Rows) -> dict[str, Aim]:
    """For each action that mostly has a target, the way to pick one that agrees with the examples most often."""
    aims = {}
    for position, name in enumerate(examples.answer.choices):
        own = rows[examples.answer.values[rows] == position]
        if examples.aims and examples.has_target is not None and 2 * examples.has_target[own].sum() > len(own):
            hits = [aim.hits[own].sum() for aim in examples.aims]
            aims[name] = examples.aims[int(np.argmax(hits))]
    return aims


def _action(name: str, model: Model, aim: Aim | None, idle: str | None) -> dict[str, Any]:
    score, gates = model.scores.get(name), [aim.gate] if aim and aim.gate else []
    if score and idle and idle in model.scores:
        gates.append(" >= ".join(f"({each})" if " is " in each else each for each in (score, model.scores[idle])))
    keys = {"for": aim and aim.group, "when": " and ".join(gates), "score": score}
    unseen = {"weight": 0} if model.scores and not score else {}
    return {key: value for key, value in keys.items() if value} | unseen


def sources_of(columns: Iterable[Column]) -> list[Path]:
    return [path for column in columns for path in (column.sources or [("inputs", column.name)])]


def declarations(sent: Sent, sources: Sequence[Path] | None = None) -> dict[str, Any]:
    """The `inputs` and `targets` that are among `sources`, or else all."""

    def declared(holder: Path, columns: list[Column]) -> dict[str, Any]:
        return {each.name: _declaration(each) for each in columns if sources is None or (*holder, each.name) in sources}

    targets = {
        name: declared(("targets", name), group.columns)
        for name, group in sent.groups.items()
        if sources is None or any(path[:2] == ("targets", name) for path in sources)
    }
    sections = {"inputs": declared(("inputs",), sent.inputs), "targets": targets}
    return {key: section for key, section in sections.items() if section}


def _declaration(column: Column) -> dict[str, Any]:
    default = {} if column.default is None else {"default": column.default}
    if column.kind is Kind.TAGS:
        return {"tags": list(column.choices)}
    if column.kind is Kind.ENUM:
        return {"values": list(column.choices), **default}
    return {"range": column.range, **default} if column.kind is Kind.NUMBER else {"type": column.kind.value, **default}


def decided(text: str, sent: Sent) -> BatchDecision:
    try:
        brain = load_text(ContentFolder(File(), Limits()), File("learned.yaml"), text.encode())
    except ContentError as error:
        raise ImpelError(f"What was learned does not make a brain: {error.problems[0].message}") from None
    targets = {
        name: {batch_key(each.name, name): each.values for each in group.columns} | {"counts": group.counts}
        for name, group in sent.groups.items()
    }
    return brain.decide_batch({each.name: each.values for each in sent.inputs}, targets, id=np.arange(sent.size))


def evaluated(sent: Sent, expressions: Sequence[str], **sections: Any) -> list[Array]:
    """Each expression's value in every row."""
    outputs = {f"e{index}": text for index, text in enumerate(expressions)}
    batch = decided(rendered({"impel": FORMAT_VERSION, **declarations(sent), **sections, "outputs": outputs}), sent)
    return [batch.outputs[name] for name in outputs]


def answers_of(text: str, examples: Examples) -> Array:
    """What the brain answers in every row, in the form of the examples' own answers."""
    batch, answer = decided(text, examples.sent), examples.answer
    if not examples.has_actions:
        return batch.outputs[answer.name]
    positions = [position for position, name in enumerate(answer.choices) if name != examples.idle]
    # No action has the index -1, which takes the last of these.
    return np.array([*positions, answer.choices.index(examples.idle) if examples.idle else -1])[batch.action_index]
