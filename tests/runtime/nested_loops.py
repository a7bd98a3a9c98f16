"""Random brains with tables, tags, references and several groups, and what plain nested loops make of them.

Each expression is written together with a Python function that evaluates it, so nothing here passes through Impel.
A function takes the members in hand and the names that are bound. None is a missing value, or a reference to nobody.
"""

import operator
import random
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from tests.brains import brain_from

GROUPS = ("enemy", "ally", "ability")
KINDS = ("fire", "wet", "cold")
TAGS = ("wet", "oiled", "fire")
TYPES = ("number", "truth", "enum", "tags", *GROUPS)
VARIABLES = {"hp": "number", "seen": "truth", "kind": "enum", "status": "tags", "foe": "enemy", "pal": "ally"}
VARIABLES |= {"weapon": "ability"}
DECLARED = {"number": {}, "truth": {"type": "bool"}, "enum": {"values": KINDS}, "tags": {"tags": TAGS}}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}


class Expression(NamedTuple):
    text: str
    evaluate: Callable
    # The groups, and the bound names, that it varies over.
    mentions: frozenset = frozenset()


def joined(text, evaluate, *parts):
    return Expression(text, evaluate, frozenset().union(*(part.mentions for part in parts)))


def computed(text, function, *parts):
    """Missing if any part is."""

    def evaluate(scope):
        values = [part.evaluate(scope) for part in parts]
        return None if any(value is None for value in values) else function(*values)

    return joined(text, evaluate, *parts)


def holds(value):
    return value is not None and value >= 0.5


def returned(kind, value):
    """As a reply has it."""
    if kind in GROUPS:
        return value and value["id"]
    if kind == "tags":
        return [tag for tag in TAGS if tag in (value or ())]
    return (KINDS[0] if kind == "enum" else 0) if value is None else value


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.rows = [f"row{index}" for index in range(self.random.randint(1, 3))]
        self.table = [self._member(row) for row in self.rows]
        self.values, self.functions, self.actions = {}, {}, {}
        self._bound = 0
        for index in range(self.random.randint(3, 6)):
            if self.random.random() < 0.35:
                self._add_function(f"f{index}")
            kind = self.random.choice(["number", "number", *TYPES])
            self.values[f"v{index}"] = kind, self._written(kind, self._some_groups(0), {}, 3)
        for index in range(self.random.randint(1, 3)):
            groups, kind = self._some_groups(1), self.random.choice(TYPES)
            parts = [self._written(each, groups, {}, 2) for each in ("truth", "number", "number", kind)]
            self.actions[f"act{index}"] = groups, kind, *parts

    def brain(self, **more):
        declared = {name: DECLARED.get(kind) or {"of": kind} for name, kind in VARIABLES.items()} | {"hp": {}}
        rows = {row["id"]: {name: row[name] for name in VARIABLES} for row in self.table}
        actions = {
            name: {
                "for": groups,
                "when": gate.text,
                "consider": [{"input": considered.text, "range": [-4, 4], "invert": True}],
                "weight": weight.text,
                "outputs": {f"{name}_gives": output.text},
            }
            for name, (groups, _, gate, considered, weight, output) in self.actions.items()
        }
        document = {
            "inputs": declared,
            "targets": {"enemy": declared, "ally": declared},
            "tables": {"ability": {"columns": declared, "rows": rows}},
            "functions": {
                name: {"parameters": list(parameters), "value": body.text}
                for name, (_, parameters, body) in self.functions.items()
            },
            "values": {name: value.text for name, (_, value) in self.values.items()},
            "actions": actions,
        }
        return brain_from(document | more)

    def request(self, most_members=3):
        inputs = self._member(None)
        del inputs["id"]
        counts = {group: self.random.randint(0, most_members) for group in GROUPS[:2]}
        ids = {group: self.random.sample(range(most_members + 1), count) for group, count in counts.items()}
        return {"inputs": inputs, "targets": {group: list(map(self._member, ids[group])) for group in ids}}

    def expected_values(self, request):
        def nested(kind, value, groups, scope):
            if not groups:
                return returned(kind, value.evaluate(scope))
            members = scope["members"][groups[0]]
            return {str(each["id"]): nested(kind, value, groups[1:], scope | {groups[0]: each}) for each in members}

        return {
            name: nested(kind, value, [group for group in GROUPS if group in value.mentions], self._scope(request))
            for name, (kind, value) in self.values.items()
        }

    def expected_options(self, request):
        """Each one that competes, in order, with its action, its targets, its score and its outputs."""
        outer = self._scope(request)
        for name, (groups, kind, gate, considered, weight, output) in self.actions.items():
            for members in product(*(outer["members"][group] for group in groups)):
                scope = outer | dict(zip(groups, members, strict=True))
                value = considered.evaluate(scope)
                score = 0 if value is None else (1 - min(max((value + 4) / 8, 0), 1)) * (weight.evaluate(scope) or 0)
                if holds(gate.evaluate(scope)) and score > 0:
                    targets = {group: scope[group]["id"] for group in groups}
                    yield name, targets, score, {f"{name}_gives": returned(kind, output.evaluate(scope))}

    def _scope(self, request):
        return {"agent": request["inputs"], "members": request["targets"] | {"ability": self.table}}

    def _member(self, member_id):
        choose = self.random.choice
        return {
            "id": member_id,
            "hp": choose([-2, 0, 1, 1, 2, 3]),
            "seen": choose([True, True, False]),
            "kind": choose(KINDS),
            "status": self.random.sample(TAGS, self.random.randint(0, 3)),
            "foe": choose([None, 0, 1, 2, 3]),
            "pal": choose([None, 0, 1, 2, 3]),
            "weapon": choose([None, *self.rows, *self.rows]),
        }

    def _some_groups(self, fewest):
        return self.random.sample(GROUPS, self.random.randint(fewest, 3))

    def _add_function(self, name):
        kind = self.random.choice(["number", "number", "truth"])
        parameters = {f"p{index}": self.random.choice(["number", *TYPES]) for index in range(self.random.randint(1, 2))}
        self.functions[name] = kind, parameters, self._written(kind, self._some_groups(0), parameters, 3)

    def _written(self, kind, groups, names, depth):
        """It mentions no groups but these. `names` are the parameters and the bound members, with their types."""
        makers = [self._plain]
        if depth > 0:
            makers += [self._read, self._read, self._conditional, self._called]
            makers += {"number": [self._arithmetic] * 2 + [self._aggregate] * 3 + [self._overlap]}.get(kind, [])
            makers += {"truth": [self._compared] * 2 + [self._tested] * 2 + [self._aggregate]}.get(kind, [])
            makers += [self._aggregate] if kind in GROUPS else []

        def part(kind, groups=groups, names=names):
            return self._written(kind, groups, names, depth - 1)

        return self.random.choice(makers)(kind, groups, names, part)

    def _plain(self, kind, groups, names, _):
        variable = next(name for name, each in VARIABLES.items() if each == kind)
        options = [Expression(variable, lambda scope: _variable(scope, scope["agent"], variable))]
        for group in groups:
            read = Expression(f"{group}.{variable}", lambda scope, g=group: _variable(scope, scope[g], variable))
            options += [read._replace(mentions=frozenset([group]))] * 2
        own = [name for name, each in [*names.items(), *zip(groups, groups, strict=True)] if each == kind]
        options += [Expression(name, operator.itemgetter(name), frozenset([name])) for name in own] * 4
        options += [
            value._replace(text=name)
            for name, (each, value) in self.values.items()
            if each == kind and value.mentions <= set(groups)
        ]
        if kind == "ability":
            row = self.random.choice(self.table)
            options.append(Expression(row["id"], lambda _: row))
        return self.random.choice(options)

    def _read(self, kind, groups, names, part):
        """Through a reference: a variable, or a value that varies over its group."""
        group = self.random.choice([*GROUPS, *(each for each in names.values() if each in GROUPS)] * 2)
        owner = part(group)
        name = next(name for name, each in VARIABLES.items() if each == kind)
        value = Expression(name, lambda scope: _variable(scope, scope[group], name))
        for name_of_value, (each, other) in self.values.items():
            if each == kind and group in other.mentions <= {group, *groups} and self.random.random() < 0.7:
                value = other._replace(text=name_of_value)

        def evaluate(scope):
            member = owner.evaluate(scope)
            return member and value.evaluate(scope | {group: member})

        return Expression(f"{owner.text}.{value.text}", evaluate, owner.mentions | (value.mentions - {group}))

    def _conditional(self, kind, _groups, _names, part):
        then, condition, otherwise = part(kind), part("truth"), part(kind)
        if kind in GROUPS and self.random.random() < 0.3:
            otherwise = Expression("none", lambda _: None)
        text = f"({then.text} if {condition.text} else {otherwise.text})"
        parts = then, condition, otherwise
        return joined(text, lambda s: (then if holds(condition.evaluate(s)) else otherwise).evaluate(s), *parts)

    def _called(self, kind, groups, names, part):
        usable = [
            name
            for name, (each, parameters, body) in self.functions.items()
            if each == kind and body.mentions <= {*groups, *parameters}
        ]
        if not usable:
            return self._read(kind, groups, names, part)
        _, parameters, body = self.functions[name := self.random.choice(usable)]
        arguments = {parameter: part(each) for parameter, each in parameters.items()}

        def evaluate(scope):
            return body.evaluate(scope | {parameter: each.evaluate(scope) for parameter, each in arguments.items()})

        text = f"{name}({', '.join(each.text for each in arguments.values())})"
        return joined(text, evaluate, *arguments.values(), body._replace(mentions=body.mentions - set(parameters)))

    def _arithmetic(self, _kind, _groups, _names, part):
        sign, a, b = self.random.choice(list(ARITHMETIC)), part("number"), part(self.random.choice(["number", "truth"]))
        return computed(f"({a.text} {sign} {b.text})", ARITHMETIC[sign], a, b)

    def _overlap(self, _kind, _groups, _names, part):
        a, b = (part(self.random.choice(["tags", "tags", "enum"])) for _ in range(2))

        def common(*sets):
            return len(set.intersection(*({each} if isinstance(each, str) else set(each) for each in sets)))

        return computed(f"overlap({a.text}, {b.text})", common, a, b)

    def _compared(self, _kind, _groups, _names, part):
        kind = self.random.choice(["number", "number", "enum", *GROUPS])
        sign = self.random.choice(list(COMPARISONS) if kind == "number" else ["==", "!="])
        a, b = part(kind), part(kind)
        both = computed(f"({a.text} {sign} {b.text})", COMPARISONS[sign], a, b)
        return both._replace(evaluate=lambda s: sign == "!=" if (result := both.evaluate(s)) is None else result)

    def _tested(self, _kind, _groups, _names, part):
        kind = self.random.choice(["truth", "exists", "enum", "tags", "ability"])
        if kind == "truth":
            a, b = part(kind), part(kind)
            return joined(f"({a.text} and not {b.text})", lambda s: holds(a.evaluate(s)) and not b.evaluate(s), a, b)
        if kind == "exists":
            a = part(self.random.choice(TYPES))
            return joined(f"exists({a.text})", lambda scope: a.evaluate(scope) is not None, a)
        a, is_negated = part(kind), self.random.random() < 0.4
        name = self.random.choice({"enum": KINDS, "tags": TAGS, "ability": self.rows}[kind])
        tests = {"enum": name.__eq__, "tags": lambda tags: name in tags, "ability": lambda row: row["id"] == name}
        test = computed(f"({a.text} is {'not ' * is_negated}{name})", tests[kind], a)
        return test._replace(evaluate=lambda scope: holds(test.evaluate(scope)) != is_negated)

    def _aggregate(self, kind, groups, names, part):
        function = self.random.choice(
            {"number": ["sum", "count", "lowest", "highest"], "truth": ["any", "all"]}.get(kind, ["best"])
        )
        name = group = kind if kind in GROUPS else self.random.choice(GROUPS)
        if self.random.random() < 0.4:
            name, self._bound = f"other{self._bound}", self._bound + 1
        inner = (groups, names | {name: group}) if name != group else (list(dict.fromkeys([*groups, group])), names)
        argument = part("truth" if function in ("count", "any", "all") else "number", *inner)
        kept = part("truth", *inner) if self.random.random() < 0.5 else None
        if_none = part("number") if function in ("lowest", "highest") else None
        mentions = argument.mentions | (kept.mentions if kept else set())
        over = f" for {name} in {group}" if name != group else f" for {group}"
        is_implied = name == group and {each for each in mentions if not each.startswith("p")} == {group}
        text = f"{function}({argument.text}{'' if is_implied and self.random.random() < 0.7 else over}"
        text += f"{f' where {kept.text}' if kept else ''}{f', {if_none.text}' if if_none else ''})"

        def evaluate(outer):
            scopes = [outer | {name: member} for member in outer["members"][group]]
            pairs = [(argument.evaluate(each), each[name]) for each in scopes if not kept or holds(kept.evaluate(each))]
            pairs = [pair for pair in pairs if pair[0] is not None]
            values = [value for value, _ in pairs]
            if function == "best":
                return max(pairs, key=operator.itemgetter(0), default=(None, None))[1]
            if if_none:
                return (min if function == "lowest" else max)(values) if values else if_none.evaluate(outer)
            return {"sum": sum, "count": sum, "any": any, "all": all}[function](values)

        return Expression(text, evaluate, mentions - {name} | (if_none.mentions if if_none else set()))


def _variable(scope, owner, name):
    if (group := VARIABLES[name]) not in GROUPS:
        return owner[name]
    return next((member for member in scope["members"][group] if member["id"] == owner[name]), None)


def as_columns(requests):
    targets = {}
    for group in GROUPS[:2]:
        members = [member for request in requests for member in request["targets"][group]]
        targets[group] = {name: [member[name] for member in members] for name in ("id", *VARIABLES)}
        targets[group]["counts"] = [len(request["targets"][group]) for request in requests]
    return {"inputs": {name: [each["inputs"][name] for each in requests] for name in VARIABLES}, "targets": targets}
