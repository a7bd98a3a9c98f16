from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from impel.cli import app, serving
from impel.server.running.serving import Settings
from tests.processes import impel_command

EVERY_VARIABLE = {
    "IMPEL_CONTENT": "brains",
    "IMPEL_HOST": "::1",
    "IMPEL_PORT": "9000",
    "IMPEL_WORKERS": "3",
    "IMPEL_READ_ONLY": "true",
    "IMPEL_ALLOW_ORIGIN": "http://a.example, http://b.example,http://c.example",
    "IMPEL_LOG_FORMAT": "json",
    "IMPEL_ACCESS_LOG": "1",
    "IMPEL_FORCE_POLLING": "1",
}


@pytest.fixture
def serve(monkeypatch):
    """Gives the settings that the server would start with, or else the error."""
    started = []
    monkeypatch.setattr(serving, "serve_until_stopped", started.append)

    def serve(arguments="", **variables):
        result = CliRunner().invoke(app, f"serve {arguments}", env=dict.fromkeys(EVERY_VARIABLE) | variables)
        assert result.exit_code == (0 if started else 2)
        return started.pop() if started else result.output

    return serve


def test_every_option_has_a_variable(serve):
    assert {option.envvar for option in get_command(app).commands["serve"].params} == set(EVERY_VARIABLE)
    origins = tuple(f"http://{name}.example" for name in "abc")
    assert serve(**EVERY_VARIABLE) == Settings(Path("brains"), "::1", 9000, 3, True, origins, True, True, True)


def test_a_flag_beats_its_variable(serve):
    flags = "mine --host localhost --port 1 --workers 2 --no-read-only --allow-origin http://d --log-format text"
    expected = Settings(Path("mine"), "localhost", 1, 2, False, ("http://d",), False, False, False)
    assert serve(f"{flags} --no-access-log --no-force-polling", **EVERY_VARIABLE) == expected


def test_an_empty_variable_is_one_that_is_not_set(serve):
    assert serve(**dict.fromkeys(EVERY_VARIABLE, "")) == serve()


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("IMPEL_PORT", "tcp://somewhere:8000"),
        ("IMPEL_PORT", "70000"),
        ("IMPEL_WORKERS", "0"),
        ("IMPEL_READ_ONLY", "ture"),
        ("IMPEL_LOG_FORMAT", "xml"),
    ],
)
def test_a_bad_value_is_refused_by_its_variables_name(serve, variable, value):
    assert variable in serve(**{variable: value}).splitlines()[-1]


def test_the_help_names_the_variables_and_imports_neither_numpy_nor_pydantic():
    done = impel_command("serve", "--help", PYTHONPROFILEIMPORTTIME="1", **EVERY_VARIABLE)
    assert all(variable in done.stdout for variable in EVERY_VARIABLE)
    assert [name in done.stderr for name in ("typer", "numpy", "pydantic")] == [True, False, False]
