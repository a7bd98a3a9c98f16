"""What is said to whoever asks an abstract brain to decide."""

from collections.abc import Sequence

from impel.errors import ContentError
from impel.wording import listed


class AbstractError(ContentError):
    """The brain need have no mistake, but it was asked for by itself."""


def abstract_notice(name: str, descendants: Sequence[str]) -> str:
    """`descendants` are those that are not abstract too."""
    cause = f"{name} is abstract, so it is not run, served, exported or tuned by itself."
    if not descendants:
        return f'{cause} Write a brain with "extends: [{name}]", and use that.'
    return f"{cause} Use a brain that extends it: {listed(descendants, 'or')}."
