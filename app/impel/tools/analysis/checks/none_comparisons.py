"""Warnings about a reference that is compared with `none`, which equals nothing, itself included."""

import re
from collections.abc import Iterator
from itertools import pairwise

from impel.compiler.references import Place
from impel.runtime.brain import Blueprint
from impel.schema.tables import NONE
from impel.syntax.expressions.ast import Chain, Name, Syntax, walk
from impel.syntax.yaml.nodes import Path, Scalar
from impel.tools.analysis.checks.expression_texts import text_at, tree_at
from impel.tools.analysis.checks.findings import Finding

_SUSPECT = re.compile(rf"[=!]=[\s(]*{NONE}\b|\b{NONE}[\s)]*[=!]=")
_ADVICE = {"==": ("never holds", "not exists"), "!=": ("always holds", "exists")}


def findings(blueprint: Blueprint) -> Iterator[Finding]:
    targets = blueprint.compiled.references.targets

    def is_none(path: Path, tree: Syntax) -> bool:
        # An enum's value or a variable may be called that too.
        return isinstance(tree, Name) and tree.text == NONE and Place(path, tree.start, tree.end) not in targets

    for path in dict.fromkeys(place.path for place in targets if place.end is not None):
        text, node = text_at(blueprint, path), blueprint.document.node(path)
        if not _SUSPECT.search(text) or not isinstance(node, Scalar):
            continue
        for chain in (part for part, _ in walk(tree_at(blueprint, path)) if isinstance(part, Chain)):
            for operator, pair in zip(chain.operators, pairwise(chain.operands), strict=True):
                none, other = pair if is_none(path, pair[0]) else pair[::-1]
                if operator in _ADVICE and is_none(path, none):
                    outcome, test = _ADVICE[operator]
                    message = f"This {outcome}, since none equals nothing, itself included."
                    message += f' Write "{test}({text[other.start : other.end]})".'
                    yield Finding("compared_with_none", path, message, span=node.part(pair[0].start, pair[1].end))
