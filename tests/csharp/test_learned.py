import pytest

from tests.csharp.parity import same_reply
from tests.tools.learning.lessons import KINDS, MEDIC, Lesson, medic_requests, recording_of


@pytest.mark.parametrize("predicted", ["action", pytest.param("homesickness", marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_a_learned_brain_decides_the_same(csharp, kind, predicted):
    brain = Lesson(kind, recording_of(MEDIC, medic_requests(40)), predicted, hidden=(3,)).brain
    for request in medic_requests(20, seed=1):
        same_reply(csharp, brain, request)
