"""Words pydantic's errors for a designer."""

import re

from pydantic_core import ErrorDetails

from impel.schema.actions import Action
from impel.schema.variables import Variable
from impel.syntax.yaml.nodes import Node, Path, Scalar, Sequence
from impel.wording import described, number_hint, quoted, suggest_or_list, typo_or_list

_EXPECTED = {
    "float_type": "a number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "a name",
    "list_type": "a list, as in [a, b]",
    "dict_type": "a mapping, as in {name: ...}",
}
_BOUNDS = {"greater_than": "above", "greater_than_equal": "at least", "less_than_equal": "at most"}
_EXAMPLES = {
    "Action": "{weight: 0.5}",
    "Consideration": "{input: health}",
    "FormulaCurve": "{formula: logistic}",
    "Function": "{parameters: [a, b], value: a + b}",
    "FuzzySet": "{triangle: [0, 50, 100]}",
    "FuzzyOutput": "{range: [0, 1], sets: [low, high]}",
    "Key": "{time: 0, value: 1}",
    "Partition": "{shape: triangle}",
    "RuleSet": "{outputs: ..., rules: ...}",
    "Expectation": "{action: flee}",
    "Goal": "{reach: bread >= 1}",
    "Handler": "{do: [{set: {alarm: 1}}]}",
    "Layer": "{every: 0.5, decide: ...}",
    "Memory": "{range: [0, 1], half_life: 30}",
    "Network": "{inputs: ..., layers: ..., outputs: ...}",
    "NetworkLayer": "{weights: [[1, -1]], biases: [0]}",
    "PriorityRule": "{if: hungry, then: eat}",
    "Reaction": "{set: {alarm: 1}}",
    "State": "{do: patrol}",
    "Transition": "{if: sees_enemy, to: combat}",
    "Utility": "{utility: [attack, flee]}",
    "Variable": "{range: [0, 100]} or {type: bool}",
}
# A key of these that is indented too little passes for the name of the next definition.
_OWN_KEYS = {"Action": {"for", *Action.model_fields}, "Variable": set(Variable.model_fields)}
# Words from other tools, with the choice that marks the place where each may turn up, and the hint.
_FOREIGN_CHOICES = {
    **dict.fromkeys(["float", "double", "int", "integer"], ("number", 'Write "number", or leave "type" out.')),
    **dict.fromkeys(["enum", "string", "text"], ("number", 'An enum is declared by "values: [a, b]" alone.')),
    **dict.fromkeys(["average", "avg"], ("mean", 'Did you mean "mean"?')),
    **dict.fromkeys(["multiply", "prod"], ("product", 'Did you mean "product"?')),
    **dict.fromkeys(["asum", "probor"], ("probabilistic", 'Did you mean "probabilistic"?')),
    "random": ("weighted", 'Did you mean "weighted"?'),
}
# Words that resemble their choices are other operators and methods: nmin, bsum, first_of_max.
_WITH_LOOKALIKES = ("and", "or", "implication", "aggregation", "defuzzify")
_NUMBER = r"-?\d+(?:\.\d+)?"
_PAIR = re.compile(rf"\(?({_NUMBER})(?: *(?:[-;]|\.\.+|to) *|, +| +)({_NUMBER})\)?")


def message_for(error: ErrorDetails, node: Node, path: Path) -> str:
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    found = "empty" if isinstance(node, Scalar) and node.is_empty else described(value)
    if kind == "mistake":
        return str(context["message"])
    if kind.startswith("recursion"):
        return "This is nested too deeply to load."
    if kind == "missing":
        return f'This needs "{error["loc"][-1]}".'
    if kind == "literal_error":
        choices = re.findall(r"'(\w+)'", context["expected"])
        marker, hint = _FOREIGN_CHOICES.get(str(value).lower(), ("", ""))
        written = quoted(value) if isinstance(value, str) else "This"
        suggest = typo_or_list if path[-1] in _WITH_LOOKALIKES else suggest_or_list
        ending = f" {hint}" if marker in choices else suggest(str(value), choices)
        return f"{written} is not a choice here.{ending}"
    if kind in _BOUNDS:
        return f"This should be {_BOUNDS[kind]} {next(iter(context.values())):,.10g}, not {found}."
    if kind == "too_short":
        return "This list needs at least one item."
    if kind == "model_type":
        if path[-1] in _OWN_KEYS.get(context["class_name"], ()):
            return f'If "{path[-1]}" belongs to the definition above, indent it further. Here it starts a new one.'
        return f"This should be a mapping, as in {_EXAMPLES.get(context['class_name'], '{key: value}')}, not {found}."
    if kind == "string_type" and path[-1] == "description":
        return f"This should be text, not {found}. Put it in quotes."
    if kind in _EXPECTED:
        hint = _hint(kind, node)
        return f"This should be {_EXPECTED[kind]}, not {found}. {hint}".rstrip()
    return f"This cannot be {found}."


def _hint(kind: str, node: Node) -> str:
    if kind == "dict_type" and isinstance(node, Sequence):
        return 'Write each entry as "name: ...", with no dash or square brackets.'
    if not isinstance(node, Scalar) or kind not in ("float_type", "int_type", "list_type"):
        return ""
    text, pair = node.text, _PAIR.fullmatch(node.text[:60])
    if kind == "list_type":
        return f"Write [{pair[1]}, {pair[2]}]." if pair else ""
    if not node.is_plain and re.fullmatch(_NUMBER, text):
        return "Remove the quotes."
    if "//" in text:
        return 'A comment starts with "#".'
    if text.endswith((",", ";")):
        return f'Remove the "{text[-1]}".'
    return number_hint(text) or ("The items of a list are separated by commas." if pair or ";" in text else "")
