"""Nothing in public.txt is lost, and nothing becomes public by accident."""

import dataclasses

import pytest

from impel.limits import Limits
from tests.brains import ROOT
from tests.compatibility.samples import FREEZE
from tests.compatibility.surface import SECTIONS, found, promised
from tests.csharp.conftest import sdk  # noqa: F401

VARIABLES = sorted(line.removeprefix("env ") for line in promised("env"))


# `impel decide` leaves its reader for the end of the process to close.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("section", SECTIONS)
def test_what_is_public_is_what_was_promised(section, request):
    if section == "csharp":
        request.getfixturevalue("sdk")
    then, now = promised(section), found(section)
    assert not then - now, "\n".join(["Users rely on these, so keep them working:", *sorted(then - now)])
    advice = f"These would be promised for ever. Make them private, or document them and run: {FREEZE}"
    assert not now - then, "\n".join([advice, *sorted(now - then)])


@pytest.mark.parametrize("variable", [each for each in VARIABLES if each.startswith("IMPEL_MAX_")])
def test_a_limits_variable_sets_it(variable, monkeypatch):
    monkeypatch.setenv(variable, "12345")
    assert dataclasses.astuple(Limits.from_environment()).count(12345) == 1


def test_the_manual_names_every_variable():
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    assert [variable for variable in VARIABLES if variable not in manual] == []
