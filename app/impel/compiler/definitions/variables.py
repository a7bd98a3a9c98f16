"""Declares inputs, target groups and values."""

from functools import partial
from typing import Any

from impel.compiler.compiled import Role
from impel.compiler.definitions.literals import checked_literal
from impel.compiler.definitions.sets import DeclaredSet, declared_sets
from impel.compiler.expressions import missing
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.membership.shapes import membership
from impel.compiler.references import EnumValue, Place, Tag, names_of
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, Term, truth
from impel.compiler.variables import Group, Input, Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.schema.base import ends_of
from impel.schema.variables import Measure, Quantity, Value, Variable
from impel.syntax.yaml.nodes import Path


def declare_inputs(context: Context) -> tuple[Input, ...]:
    inputs = [
        (name, variable) for name, variable in context.brain.inputs.items() if context.claim(name, ("inputs", name))
    ]
    # One agent's inputs are written as one run, so the column that a set's function takes must not come between them.
    columns = {name: _add_columns(context, variable, AGENT) for name, variable in inputs}
    return tuple(declare_input(context, name, ("inputs", name), each, AGENT, columns[name]) for name, each in inputs)


def declare_groups(context: Context) -> tuple[Group, ...]:
    groups = []
    for group, domain in zip(context.brain.targets, context.groups.values(), strict=False):
        context.claim(group, ("targets", group))
        inputs = [
            declare_input(context, f"{group}.{name}", ("targets", group, name), variable, domain)
            for name, variable in context.brain.targets[group].items()
        ]
        groups.append(Group(group, domain, tuple(inputs)))
    return tuple(groups)


def declare_values(context: Context) -> None:
    for name, value in context.brain.values.items():
        path = ("values", name)
        if context.claim(name, path):
            symbol = Symbol(name, path, context.defer(name, path, partial(_lower_value, context, name, value)))
            context.symbols[name] = symbol
            if isinstance(value, Value):
                declare_sets(context, symbol, value)


def checked_default(context: Context, default: Any, like: Term, owner: Path) -> Any:
    """The default, or None if there is none or it does not suit the variable."""
    lists = [owner, (*owner, "values"), (*owner, "tags")]
    if default is None or any(map(context.document.is_damaged, lists)):
        return [] if like.kind is Kind.TAGS else None
    return checked_literal(context, default, like, (*owner, "default"))


def _kind_of(variable: Variable) -> Kind:
    if variable.tags or variable.of:
        return Kind.TAGS if variable.tags else Kind.REFERENCE
    return Kind.ENUM if variable.values else Kind(variable.type or "number")


def _add_columns(context: Context, variable: Variable, domain: int) -> list[int]:
    width = context.tag_bits.width if variable.tags else _kind_of(variable).width
    return [context.graph.add_column(domain) for _ in range(width)]


def declare_input(
    context: Context, name: str, path: Path, variable: Variable, domain: int, columns: list[int] | None = None
) -> Input:
    columns = columns or _add_columns(context, variable, domain)
    declared, like = checked_variable(context, path, variable, columns[0])
    declare_symbol(
        context,
        "input",
        name,
        path,
        variable,
        like and like._replace(domain=domain),
        tuple(map(context.graph.load, columns)),
    )
    return declared


def checked_variable(context: Context, path: Path, variable: Variable, column: int) -> tuple[Input, Term | None]:
    """With a term that has its kind and choices, unless those are unknown."""
    kind, of, place = _kind_of(variable), variable.of or "", (*path, "of")
    is_known = not _is_kind_lost(context, path, variable)
    choices: tuple[EnumValue, ...]
    if kind is Kind.REFERENCE:
        is_known &= context.find_group(of, Place(place), context.document.span(place))
        choices = context.rows.get(of, ())
    elif kind is Kind.TAGS:
        choices = Tag.declared(path, variable.tags or ())
    else:
        choices = context.declare_enum(path, variable.values or ())
    like = Term(kind, (), choices)
    default = checked_default(context, variable.default, like, path) if is_known else None
    facts = ends_of(variable.range), names_of(choices), variable.description, of, of in context.brain.tables
    return Input(str(path[-1]), kind, column, default, *facts, context.tag_bits), like if is_known else None


def declare_symbol(
    context: Context, role: Role, name: str, path: Path, variable: Variable, like: Term | None, nodes: tuple[Node, ...]
) -> None:
    """`nodes` hold it as a request's columns would."""
    if like and like.group in context.brain.targets:
        nodes = (context.graph.find(context.state.member_key(context.groups[like.group]), *nodes),)
    term = like and like._replace(nodes=nodes)
    value = context.defer(name, path, lambda: term and context.site(role, name, path, term))
    paths: dict[str, Path] = {each: each.path for each in like.choices if each.path} if like else {}
    symbol = context.symbols[name] = Symbol(name, path, value, term_paths=paths)
    declare_sets(context, symbol, variable)


def _is_kind_lost(context: Context, path: Path, variable: Variable) -> bool:
    """Whether what was cut from the variable as invalid may be what told its kind."""
    document = context.document
    is_kind_told = variable.type or variable.values or variable.range or variable.sets or variable.tags or variable.of
    is_cut = any(document.is_lost((*path, key)) for key in ("type", "values", "tags", "of"))
    return is_cut or (document.is_damaged(path) and not is_kind_told)


def _lower_value(context: Context, name: str, value: Value | str) -> Term | None:
    path = ("values", name)
    if isinstance(value, Value):
        wanted = Kind.NUMBER if value.range or value.sets else None
        term = lower_text(context, value.value, (*path, "value"), wanted)
    else:
        term = lower_text(context, value, path)
    return term and context.site("value", name, path, term)


def declare_sets(context: Context, symbol: Symbol, quantity: Quantity, has_sites: bool = True) -> None:
    """A second name for a quantity leaves the sites to the first."""
    symbol.range = ends_of(quantity.range)
    is_clamped = isinstance(quantity, Measure) and quantity.clamp
    for declared in declared_sets(context, quantity, symbol.path):
        lower = partial(_lower_membership, context, symbol, declared, is_clamped, has_sites)
        symbol.sets[declared.name] = context.defer("", declared.path, lower)
        symbol.term_paths[declared.name] = declared.path


def _lower_membership(
    context: Context, symbol: Symbol, declared: DeclaredSet, is_clamped: bool, has_site: bool
) -> Term | None:
    if declared.expression is not None:
        context.report(declared.path, "Only an output's set can be an expression.")
    value = context.ordering.need(symbol.value)
    if value is None or declared.shape is None:
        return None
    x = context.graph.line(value.node, within=symbol.range) if is_clamped and symbol.range else value.node
    degree = truth(membership(context.graph, declared.shape, x), value.domain)
    degree = missing.tested(context.graph, degree._replace(present=value.present))
    return context.site("set", declared.name, declared.path, degree, symbol.name) if has_site else degree
