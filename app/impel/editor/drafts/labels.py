"""Places in a brain, in a designer's words."""

from impel.runtime.requests.fields import path_text
from impel.syntax.yaml.nodes import Document, Path

_ACTION_PARTS = {
    "when": "the condition",
    "for": "the target",
    "cooldown_per": "the cooldown",
    "effects": "an effect",
    "outputs": "an output",
    "abort_if": "the abort condition",
    "retry_after": "the retry time",
}


def label_of(path: Path) -> str:
    match path:
        case ("actions", action, "consider", key, *_):
            return f"consideration {key + 1 if isinstance(key, int) else key} of {action}"
        case ("actions", action, "effects", variable):
            return f"the effect of {action} on {variable}"
        case ("actions", action, part, *_):
            return f"{_ACTION_PARTS.get(str(part), f'the {part}')} of {action}"
        case ("fuzzy", rule_set, "rules" | "tables" as kind, int(index), *_):
            return f"{str(kind)[:-1]} {index + 1} of {rule_set}"
        case ("fuzzy", rule_set, "combs", *_):
            return f"the Combs rules of {rule_set}"
        case ("fuzzy", _, "outputs", name, *_) | (
            "inputs" | "values" | "curves" | "actions" | "fuzzy" | "memory",
            name,
            *_,
        ):
            return str(name)
        case ("networks", name, "inputs" | "outputs" as part, int(index)):
            return f"{str(part)[:-1]} {index + 1} of {name}"
        case ("functions", name, *_):
            return f"the function {name}"
        case ("lookups", name, *_):
            return f"the lookup {name}"
        case ("networks", name, *_):
            return f"the network {name}"
        case ("tables", name, "rows", row, column, *_):
            return f"the {column} of {row}"
        case ("tables", name, "rows", row):
            return f"the row {row} of {name}"
        case ("tables", name, "columns", column, *_):
            return f"{name}.{column}"
        case ("tables", name, *_):
            return f"the table {name}"
        case ("targets", group, *variable):
            return ".".join(map(str, [group, *variable[:1]]))
        case ("scenarios", title, *_):
            return f'the scenario "{title}"'
        case ("events", name, *_):
            return f"the event {name}"
        case ("decide" | "layers" | "deciders", *_, "states", state, "transitions", int(index), _):
            return f"transition {index + 1} of {state}"
        case ("decide" | "layers" | "deciders", *_, "states", state, "do"):
            return f"the state {state}"
        case ("deciders", name, *_, "rules", int(index), _):
            return f"rule {index + 1} of {name}"
        case ("considerations" | "deciders" as section, name, *_):
            return f"the {str(section)[:-1]} {name}"
        case ("decide" | "layers", *_, "rules", int(index), _):
            return f"rule {index + 1} of the decision"
        case ("layers", name, *_):
            return f"the layer {name}"
        case ("outputs" | "decide" as section, *_):
            return "the outputs" if section == "outputs" else "the decision"
    return path_text(path)


def use_label(document: Document, use: Path) -> str:
    """Tells a use of a named part from its others. One inside a named decider also has that decider's use."""
    written = document.written(use)
    match written:
        case ("actions", action, *_):
            return str(action)
        case (*_, "cases", value):
            label = f"the case {value} of {label_of(written[:2])}"
        case (*above, "then" | "else" as key) if above[-2:-1] != ["rules"]:
            label = f"the {'branch' if key == 'then' else 'fallback'} of {label_of(tuple(above))}"
        case _:
            label = label_of(written)
    if written[0] == "deciders" and use[0] != "deciders":
        return f"{label}, in {use_label(document, use[: len(use) + 2 - len(written)])}"
    return label
