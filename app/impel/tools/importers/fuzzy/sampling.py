"""The degrees of terms at given points, as the engine computes them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from impel.content.folder import ContentFolder
from impel.content.loader import load_text
from impel.errors import ContentError
from impel.limits import Limits
from impel.tools.importers.drafting import traced
from impel.tools.importers.fuzzy.brains import fuzzy_brain
from impel.tools.importers.fuzzy.systems import Formula, System, Term, Test, Value, Variable, X
from impel.tools.importers.reading import FaultError
from impel.tools.importers.writing import rendered


def sampled(terms: Sequence[Term], xs: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    if not terms:
        return []
    x = Variable(X, terms[0].line, terms=[term for term in terms if not term.is_unbounded])
    formulas: list[Formula] = [[Test(x, (), term), " * 1"] if term in x.terms else term.value for term in terms]
    values = [Value(f"degree_{index}", term.line, formula=formulas[index]) for index, term in enumerate(terms)]
    draft, limits = fuzzy_brain([System(inputs=[x], values=values)]), Limits()
    body = rendered(draft.document)
    try:
        brain = load_text(ContentFolder(Path(), limits), Path("imported.yaml"), body.encode())
    except ContentError as error:
        raise FaultError(*traced(draft, body, error.problems, limits)[0]) from None
    return [np.asarray(column, float) for column in brain.decide_batch(inputs={X: xs}).outputs.values()]
