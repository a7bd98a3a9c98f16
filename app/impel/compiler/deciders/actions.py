"""Scores actions."""

from collections.abc import Sequence

from impel.compiler.compiled import Role, ScoredAction, ScoredConsideration, Spans
from impel.compiler.deciders.effects import lower_effects
from impel.compiler.expressions import missing, names
from impel.compiler.expressions.curves import drawn_extent, find_curve, response
from impel.compiler.expressions.expressions import ExpressionLowering, lower_text
from impel.compiler.references import EnumValue, Place
from impel.compiler.state.lifecycle import Lifecycle
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term, number
from impel.compiler.variables import Kind
from impel.ir.graph import UNIT, Graph, Node
from impel.ir.program import Op
from impel.schema.actions import Action, Consideration
from impel.schema.curves import Curve, FormulaCurve
from impel.syntax.expressions.parser import parse_expression
from impel.syntax.yaml.nodes import Path
from impel.wording import listed, quoted, suggest_or_list

_CURVE_OVERHANG = 0.1 + 1e-12
# A product of this many small scores cannot underflow before its root is taken.
_FACTORS_PER_ROOT = 8


class ActionLowering:
    """Lowers the expressions of one action, which may mention the groups that it is `for` and no others."""

    def __init__(self, context: Context, name: str, action: Action) -> None:
        self.context = context
        self.name = name
        self.action = action
        self.path: Path = ("actions", name)
        self.domain = context.action_domain(name)

    def expression(
        self,
        text: str,
        path: Path,
        wanted: Kind | None = None,
        choices: tuple[EnumValue, ...] = (),
        role: Role = "expression",
    ) -> Term | None:
        context, groups = self.context, self.action.groups
        term = lower_text(context, text, path, wanted, choices=choices, domain=self.domain)
        if term is None or term.domain == self.domain:
            return term and context.site(role, text, path, term, self.name)
        others = [context.group_of(axis) for axis in context.graph.axes(term.domain)]
        others = [group for group in others if group not in groups]
        if context.groups.keys() >= set(groups) and (groups or not context.document.is_damaged(self.path)):
            written = others[0] if len(others) == 1 and not groups else f"[{', '.join([*groups, *others])}]"
            hint = (
                f'But {self.name} is for {listed(groups)}. Write "for: {written}"'
                if groups
                else f'Add "for: {written}" to {self.name}'
            )
            cause = f"This has one value for each {listed(others)}."
            context.report(path, f"{cause} {hint}, or wrap it in lowest(), any() or the like.")
        return None

    def _check_groups(self) -> None:
        context, action = self.context, self.action
        for index, group in enumerate(action.groups):
            path = (*self.path, "for") if isinstance(action.for_, str) else (*self.path, "for", index)
            context.find_group(group, Place(path), context.document.span(path))
        context.note_combinations(self.domain, (*self.path, "for"))
        if action.cooldown_per is not None and not context.document.is_damaged(self.path):
            self._check_cooling_group(action.cooldown_per, (*self.path, "cooldown_per"))

    def _check_cooling_group(self, group: str, path: Path) -> None:
        context, action = self.context, self.action
        if group not in action.groups:
            hint = suggest_or_list(group, action.groups) or ' Name its groups with "for".'
            context.report(path, f"{self.name} is not for {quoted(group)}.{hint}")
        elif action.cooldown is None:
            context.report_at_name(path, '"cooldown_per" needs a "cooldown".')
        elif group in context.groups:
            context.refer(Place(path), context.group_path(group))

    def score(self) -> ScoredAction:
        context, graph, action = self.context, self.context.graph, self.action
        self._check_groups()
        gate = self._optional(action.when, (*self.path, "when"), Kind.TRUTH, "gate")
        considerations, combined = self._consider()
        if action.score is not None:
            combined = self._optional(action.score, (*self.path, "score"))
        score = graph.multiply(combined, self._optional(action.weight, (*self.path, "weight")))
        score = context.site("score", self.name, self.path, number(score, self.domain)).node
        cost = self._optional(action.cost, (*self.path, "cost"))
        effects = lower_effects(context, action.effects, (*self.path, "effects"), action.groups, self.expression)
        aborts = self._optional(action.abort_if, (*self.path, "abort_if"), Kind.TRUTH, "gate", otherwise=0.0)
        spans = {"duration": None if action.is_until_done else action.duration}
        spans |= {"cooldown": action.cooldown, "retry_after": action.retry_after}
        seconds = [None if text is None else self._optional(text, (*self.path, key)) for key, text in spans.items()]
        lifecycle = Lifecycle(context, self.name)
        cooling = lifecycle.cooling(seconds[2])
        is_open = graph.both(gate, graph.fails(graph.either(aborts, cooling)))
        committed = lifecycle.committed(aborts)
        available = graph.where(graph.for_any(committed, self.domain), committed, is_open)
        results = [graph.result(node, self.domain) for node in (available, score, gate, aborts, cooling, committed)]
        return ScoredAction(
            self.name, self.domain, action, considerations, is_open, cost, effects, Spans(*seconds), *results
        )

    def _optional(
        self, text: str | None, path: Path, wanted: Kind = Kind.NUMBER, role: Role = "expression", otherwise: float = 1
    ) -> Node:
        term = None if text is None else self.expression(text, path, wanted, role=role)
        return self.context.graph.constant(otherwise) if term is None else term.node

    def _consider(self) -> tuple[tuple[ScoredConsideration, ...], Node]:
        graph, consider, method = self.context.graph, self.action.consider or [], self.action.combine
        scored, weights = [], []
        for key, consideration in consider.items() if isinstance(consider, dict) else enumerate(consider):
            path = (*self.path, "consider", key)
            name = key if isinstance(key, str) else self._name_of(consideration, path)
            with self.context.lowering_part(path):
                scored.append(self._consideration(name, consideration, path))
                weights.append(self._optional(consideration.weight, (*path, "weight")))
                is_combine_lost = self.context.document.is_lost((*self.path, "combine"))
                if consideration.weight is not None and method not in ("mean", "sum") and not is_combine_lost:
                    message = f'A consideration\'s weight needs "combine: mean" or "combine: sum", not {method}.'
                    self.context.report_at_name((*path, "weight"), message)
        scores = [consideration.score.instruction for consideration in scored]
        return tuple(scored), _combine(graph, method, scores, weights) if scores else graph.constant(1.0)

    def _name_of(self, consideration: Consideration, path: Path) -> str:
        """One in a list goes by the name that it uses, unless it has an input of its own."""
        has_own_input = self.context.document.written((*path, "input"))[0] == "actions"
        return consideration.input if has_own_input or not consideration.use else consideration.use

    def _consideration(self, name: str, consideration: Consideration, path: Path) -> ScoredConsideration:
        context, graph = self.context, self.context.graph
        value = graph.constant(0.0)
        ends: tuple[float, float] | None = UNIT
        curve = None
        if term := self.expression(consideration.input, (*path, "input"), Kind.NUMBER, role="considered"):
            value = term.node
        match consideration.range or (self._declared_range(consideration, term, path) if term else UNIT):
            case float(zero_at), float(one_at):
                scaled = graph.rescale(value, *(ends := (zero_at, one_at)))
            case written:
                ends, scaled = None, self._scaled_between(value, written, (*path, "range"))
        score = scaled
        if consideration.curve is not None and (curve := checked_curve(context, consideration.curve, (*path, "curve"))):
            score = response(graph, curve, score)
        if consideration.invert:
            score = graph.complement(score)
        score = missing.or_zero(graph, term.present if term else None, score)
        score = context.site("consideration", name, path, number(score, self.domain), self.name).node
        read, unit, scored = [graph.result(node, self.domain) for node in (value, scaled, score)]
        present = graph.result(term.present, self.domain) if term and term.present is not None else None
        invert, use = consideration.invert, consideration.use
        return ScoredConsideration(name, read, unit, scored, path, ends, curve, invert, use, present)

    def _scaled_between(self, value: Node, ends: Sequence[float | str], path: Path) -> Node:
        """Where the ends turn out equal, the last that is an expression counts as a hair greater."""
        graph = self.context.graph
        zero_at, one_at = (
            self._optional(end, (*path, index)) if isinstance(end, str) else graph.constant(end)
            for index, end in enumerate(ends)
        )
        share = graph.line(graph.divide(graph.subtract(value, zero_at), graph.subtract(one_at, zero_at)), within=UNIT)
        # For a rising range, a division by 0 gives just that.
        if isinstance(ends[1], str):
            return share
        is_empty = graph.apply(Op.EQUAL, zero_at, one_at)
        return graph.where(is_empty, graph.apply(Op.LESS_OR_EQUAL, value, one_at), share)

    def _declared_range(self, consideration: Consideration, term: Term, path: Path) -> tuple[float, float]:
        tree = parse_expression(consideration.input, self.context.limits)
        symbol = names.find(ExpressionLowering(self.context, consideration.input, (*path, "input")), tree)
        if symbol and symbol.range:
            return symbol.range
        if term.kind is not Kind.TRUTH and not (
            symbol and symbol.path and self.context.document.is_damaged(symbol.path)
        ):
            reason = f"{symbol.name} declares no range" if symbol and symbol.path else "Its input is an expression"
            message = f'{reason}, so this consideration needs one, as in "range: [0, 100]".'
            if not self.context.document.is_damaged(path):
                self.context.report(self.context.document.written((*path, "input"))[:-1], message)
        return UNIT


def checked_curve(context: Context, written: Curve | str, path: Path) -> Curve | None:
    if curve := find_curve(context, written, path):
        first, last = UNIT if isinstance(curve, FormulaCurve) else drawn_extent(curve)
        if first < -_CURVE_OVERHANG or last > 1 + _CURVE_OVERHANG:
            message = f"This curve is drawn from x = {first:g} to {last:g}, but a consideration scales its input"
            context.report(path, f"{message} to [0, 1] first. Draw it on [0, 1], or call it in the input.")
    return curve


def _combine(graph: Graph, method: str, scores: list[Node], weights: list[Node]) -> Node:
    if method in ("mean", "sum"):
        total = graph.fold(Op.ADD, map(graph.multiply, scores, weights))
        if method == "sum":
            return total
        weight = graph.fold(Op.ADD, weights)
        mean = graph.divide(total, weight)
        # Weights that cancel out leave the mean undefined.
        return mean if graph.known(weight) else graph.where(graph.equals(weight, 0.0), graph.constant(0.0), mean)
    if method in ("min", "max"):
        return graph.fold(Op.MINIMUM if method == "min" else Op.MAXIMUM, scores)
    if method == "compensated":
        make_up = 1 - 1 / len(scores)
        scores = [graph.add(s, graph.multiply(graph.line(s, x_shift=1.0, slope=-make_up), s)) for s in scores]
    elif method == "geometric_mean":
        root = graph.constant(1 / len(scores))
        chunks = [scores[start : start + _FACTORS_PER_ROOT] for start in range(0, len(scores), _FACTORS_PER_ROOT)]
        scores = [graph.power(graph.fold(Op.MULTIPLY, chunk), root) for chunk in chunks]
    return graph.fold(Op.MULTIPLY, scores)
