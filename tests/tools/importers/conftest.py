from pathlib import Path

import pytest

from tests.programs import require
from tests.tools.importers.octave_systems import octave


@pytest.fixture(scope="module")
def toolkit():
    """Its folder, which holds its examples."""
    return Path(require(octave("puts(which('readfis'))").stdout, "Octave has no fuzzy-logic-toolkit.")).parent
