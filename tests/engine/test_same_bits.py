import pytest

from impel.engine import vm
from tests.engine.digest import digest


@pytest.mark.skipif(vm.VECTORS == 0, reason="This processor has only one width of vector that the core uses.")
def test_every_width_of_vector_gives_the_same_bits(monkeypatch):
    digests = set()
    for vectors in range(vm.VECTORS + 1):
        monkeypatch.setattr(vm, "VECTORS", vectors)
        digests.add(digest())
    assert len(digests) == 1
