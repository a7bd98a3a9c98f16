import pytest

from scripts.bootstrap import dotnet
from scripts.bootstrap.programs import MONO
from scripts.csharp.client import CSharpRuntime
from tests.programs import path_of, require


@pytest.fixture(scope="session")
def sdk():
    return require(dotnet.find_sdk(), f"THE C# RUNTIME IS NOT TESTED. {dotnet.NO_DOTNET}")


class Both:
    """Some runtimes take members in vector lanes, and some one by one. The two must give the same bits."""

    def __init__(self, *runtimes):
        self.runtimes = runtimes

    def ask(self, message):
        return [runtime.ask(message) for runtime in self.runtimes][-1]

    def load(self, brain, asset):
        for runtime in self.runtimes:
            runtime.load(brain, asset)

    def decide(self, brain, request, keeps_agent=False):
        in_lanes, one_by_one = (runtime.decide(brain, {"seed": 0, **request}, keeps_agent) for runtime in self.runtimes)
        assert in_lanes == one_by_one
        return in_lanes


@pytest.fixture(scope="session")
def csharp(sdk):
    command, variables = dotnet.host_command(sdk), sdk.variables()
    with (
        CSharpRuntime(command, variables) as in_lanes,
        CSharpRuntime(command, variables | {"DOTNET_EnableHWIntrinsic": "0"}) as one_by_one,
    ):
        yield Both(in_lanes, one_by_one)


@pytest.fixture(scope="session")
def mono(sdk):
    """Only slow tests may use it, since only `--all` installs it."""
    with CSharpRuntime(dotnet.host_command(sdk, path_of(MONO)), sdk.variables()) as runtime:
        yield runtime
