"""Lowers an expression. None stands for a part whose mistake has been reported."""

from functools import partial
from itertools import pairwise

from impel.compiler.compiled import Division
from impel.compiler.expressions import functions, is_tests, members, missing, names, timers
from impel.compiler.expressions.lowering import NOUNS, Lowering
from impel.compiler.expressions.unknown_names import unknown_row
from impel.compiler.references import EnumValue
from impel.compiler.state import slack
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term, number, truth
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT, Op, Result
from impel.syntax.expressions import ast
from impel.syntax.expressions.ast import Chain, Conditional, Name, Syntax
from impel.syntax.expressions.parser import parse_expression
from impel.syntax.expressions.tokens import LanguageError
from impel.syntax.yaml.nodes import Path
from impel.wording import suggest_or_list

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "%": Op.MODULO}
_ORDERINGS = {"<": Op.LESS, "<=": Op.LESS_OR_EQUAL, ">": Op.LESS, ">=": Op.LESS_OR_EQUAL}
_MIRRORED = str.maketrans("<>", "><")
# For each operator, which of its two operands may be vectors.
_VECTOR_OPERANDS = {
    "+": [(True, True)],
    "-": [(True, True)],
    "*": [(True, False), (False, True)],
    "/": [(True, False)],
}


def lower_text(
    context: Context,
    text: str,
    path: Path,
    wanted: Kind | None = None,
    *,
    choices: tuple[EnumValue, ...] = (),
    domain: int = AGENT,
) -> Term | None:
    """The expression written at `path`. `domain` is that of the action it stands in, if any."""
    lowering = ExpressionLowering(context, text, path)
    try:
        tree = parse_expression(text, context.limits)
    except LanguageError as error:
        lowering.report(Syntax(error.start, error.end), error.message)
        return None
    term = lowering.whole(tree, wanted, choices, domain)
    # With a part missing, the group that it follows is unknown, and its readers would be blamed for that.
    return None if lowering.has_invalid_part else term


class ExpressionLowering(Lowering):
    """Lowers each kind of syntax."""

    def for_text(self, text: str, path: Path) -> Lowering:
        return ExpressionLowering(self.context, text, path, self.logic)

    def lower_syntax(self, tree: Syntax, choices: tuple[EnumValue, ...]) -> Term | None:
        match tree:
            case ast.Number(value=value):
                # A spreadsheet's rows may be numbered.
                row = names.expected_row(self, tree, self._digits(tree), choices) if choices else None
                return row or number(self.graph.constant(value))
            case ast.Boolean(value=holds):
                return truth(self.graph.constant(holds))
            case Name() | ast.Part():
                return names.read(self, tree, choices)
            case ast.Is():
                return is_tests.test(self, tree)
            case ast.Call():
                return functions.call(self, tree)
            case ast.Unary():
                return self._unary(tree)
            case Conditional():
                return self._conditional(tree, choices)
        assert isinstance(tree, Chain)
        operator = tree.operators[0]
        if operator in ("and", "or"):
            degrees = [self.node(operand, Kind.TRUTH) for operand in tree.operands]
            self._note_gate(tree, degrees)
            return truth(self.logic.join(self.graph, operator, degrees))
        if operator == "^":
            return number(self.graph.power(*map(self.node, tree.operands)))
        return self._arithmetic(tree) if operator in _ARITHMETIC else self._comparison(tree)

    def _note_gate(self, tree: Chain, degrees: list[Node]) -> None:
        is_whole = self.text[tree.start : tree.end] == self.text.strip()
        if self.path[::2] == ("actions", "when") and tree.operators[0] == "and" and is_whole:
            self.context.gate_conditions[str(self.path[1])] = tuple(
                (self.text[operand.start : operand.end], Result(node, domain))
                for operand, node in zip(tree.operands, degrees, strict=True)
                if (domain := self.graph.domain(node)) >= AGENT
            )

    def _unary(self, tree: ast.Unary) -> Term | None:
        if tree.operator == "not":
            return truth(self.graph.complement(self.node(tree.operand, Kind.TRUTH)))
        if (term := self.number_or_vector(tree.operand)) is None:
            return None
        return _like(term, [self.graph.scale(node, -1.0 if tree.operator == "-" else 1.0) for node in term.nodes])

    def _arithmetic(self, tree: Chain) -> Term | None:
        total = self.number_or_vector(tree.operands[0])
        for operator, operand in zip(tree.operators, tree.operands[1:], strict=True):
            term = self.number_or_vector(operand)
            if total is None or term is None:
                total = None
                continue
            vectors = (total.kind is Kind.VECTOR, term.kind is Kind.VECTOR)
            if any(vectors) and vectors not in _VECTOR_OPERANDS.get(operator, []):
                message = f'"{operator}" cannot join {NOUNS[total.kind]} and {NOUNS[term.kind]}.'
                self.report(operand, f"{message} Vectors add, subtract, and scale by a number.")
                total = None
                continue
            widest = term if vectors[1] else total
            width = len(widest.nodes)
            pairs = zip((total.nodes * width)[:width], (term.nodes * width)[:width], strict=True)
            total = _like(widest, [self.graph.apply(_ARITHMETIC[operator], a, b) for a, b in pairs])
            if operator in "/%" and not self.graph.known(term.node) and self.place[0] != "functions":
                span = self.context.text_span(self.path, operand.start, operand.end)
                division = Division(total.nodes[0], self.path, span, self.place)
                self.context.divisions[self.place, self.offsets_of(operand)] = division
        return total

    def _peers(self, trees: tuple[Syntax, ...], choices: tuple[EnumValue, ...] = ()) -> list[Term | None]:
        """Lower parts that should be of one kind. If one is an enum, the others may be its bare values."""
        bare = [tree for tree in trees if self._may_be_bare_value(tree)]
        terms = {id(tree): self.lower(tree, choices) for tree in trees if not self._may_be_bare_value(tree)}
        # Beside an enum that is invalid, there is no telling its values from mistakes.
        if bare and not choices and (None in terms.values() or any(map(self._is_lost, bare))):
            self.has_invalid_part = True
            return [terms.get(id(tree)) for tree in trees]
        for tree in sorted(bare, key=partial(names.ambiguity, self.context)):
            known = tuple(value for term in terms.values() if term for value in term.choices)
            terms[id(tree)] = self.lower(tree, choices or known)
            if terms[id(tree)] is None and self.context.ordering.is_waiting:
                return [None] * len(trees)
        return [terms[id(tree)] for tree in trees]

    def _is_lost(self, tree: Syntax) -> bool:
        return isinstance(tree, Name) and tree.text not in self.context.symbols and self.context.may_be_lost(tree.text)

    def _may_be_bare_value(self, tree: Syntax) -> bool:
        if isinstance(tree, Conditional):
            return self._may_be_bare_value(tree.then) and self._may_be_bare_value(tree.otherwise)
        if isinstance(tree, ast.Number):
            return self._digits(tree) in self.context.row_names
        if not isinstance(tree, Name) or "." in tree.text:
            return False
        context = self.context
        return tree.text not in context.symbols or tree.text in context.enum_codes or tree.text in context.row_names

    def _digits(self, tree: ast.Number) -> str:
        return self.text[tree.start : tree.end].strip("() ")

    def _comparison(self, tree: Chain) -> Term:
        outer, self.timers = self.timers, [*self.timers, *timers.keys_in(self, tree)]
        terms = self._peers(tree.operands)
        self.timers = outer
        results = []
        sides = pairwise(zip(terms, tree.operands, strict=True))
        for operator, ((left, left_tree), (right, right_tree)) in zip(tree.operators, sides, strict=True):
            if (
                left is None
                or right is None
                or (pair := self._comparable(left, left_tree, operator, right, right_tree)) is None
            ):
                return truth(self.graph.constant(0.0))
            results.append(self._holds(pair[0], operator, pair[1]))
        self.allow_missing()
        return truth(self.graph.fold(Op.MINIMUM, results))

    def _comparable(
        self, left: Term, left_tree: Syntax, operator: str, right: Term, right_tree: Syntax
    ) -> tuple[Term, Term] | None:
        if operator not in _ORDERINGS and left.kind is right.kind is Kind.REFERENCE:
            return (left, right) if self.have_one_group(left, right, right_tree) else None
        if operator not in _ORDERINGS and left.kind is right.kind is Kind.ENUM:
            self.context.references.tie(left.choices, right.choices)
            if not set(left.choices) & set(right.choices):
                message = f"{self.written(left_tree)} and {self.written(right_tree)} have no value in common."
                self.report(right_tree, message + suggest_or_list(right.choices[0], left.choices))
            return left, right
        for term, other in ((left, right_tree), (right, left_tree)):
            if term.group and operator not in _ORDERINGS and isinstance(other, ast.Number):
                self.report(other, unknown_row(self.context, term.group, self._digits(other)))
                return None
        first = self.require(left, left_tree, Kind.NUMBER)
        second = first and self.require(right, right_tree, Kind.NUMBER)
        return (first, second) if first and second else None

    def _holds(self, left: Term, operator: str, right: Term) -> Node:
        """Only "!=" holds of what is missing."""
        graph = self.graph
        if left.kind is Kind.REFERENCE:
            same = members.are_same(graph, left, right)
            return graph.complement(same) if operator == "!=" else same
        holds, present = self._compared(left.node, operator, right.node), (left.present, right.present)
        if (are_present := missing.all_present(graph, present)) is None:
            return holds
        return graph.where(are_present, holds, graph.constant(operator == "!="))

    def _compared(self, left: Node, operator: str, right: Node) -> Node:
        graph, elapsed_times = self.graph, self.context.elapsed_times
        if left in elapsed_times:
            return slack.compared(graph, left, operator, right)
        if right in elapsed_times:
            return slack.compared(graph, right, operator.translate(_MIRRORED), left)
        nodes = (right, left) if operator.startswith(">") else (left, right)
        result = graph.apply(_ORDERINGS.get(operator, Op.EQUAL), *nodes)
        return graph.complement(result) if operator == "!=" else result

    def _conditional(self, tree: Conditional, choices: tuple[EnumValue, ...]) -> Term | None:
        condition = self.node(tree.condition, Kind.TRUTH)
        then, otherwise = self._peers((tree.then, tree.otherwise), choices)
        if then is None or otherwise is None:
            return None
        kinds = {then.kind, otherwise.kind}
        if len(kinds) > 1 and kinds != {Kind.NUMBER, Kind.TRUTH}:
            self.report(tree.otherwise, f"This is {NOUNS[otherwise.kind]}, but the other branch is {NOUNS[then.kind]}.")
            return None
        if then.kind is Kind.REFERENCE and not self.have_one_group(then, otherwise, tree.otherwise):
            return None
        graph = self.graph
        nodes = tuple(graph.where(condition, a, b) for a, b in zip(then.nodes, otherwise.nodes, strict=True))
        self.allow_missing()
        if then.kind is Kind.REFERENCE:
            return members.reference(self.context, then.group or otherwise.group, *nodes)
        self.context.references.tie(then.choices, otherwise.choices)
        term = Term(
            then.kind if len(kinds) == 1 else Kind.NUMBER, nodes, tuple(dict.fromkeys(then.choices + otherwise.choices))
        )
        if then.present is None and otherwise.present is None:
            return term
        return term._replace(
            present=graph.where(condition, *(missing.presence(graph, each) for each in (then, otherwise)))
        )


def _like(term: Term, nodes: list[Node]) -> Term:
    return Term(term.arithmetic_kind, tuple(nodes))
