"""All that is public, read off the product as facts of one line each. An addition adds lines, and changes none."""

import dataclasses
import inspect
import json
import re
import shutil
import subprocess
from contextlib import chdir
from enum import EnumType
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_type_hints

import typer
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient
from typer.testing import CliRunner

import impel
from impel.cli import app
from impel.errors import FieldError
from impel.limits import Limits
from impel.service.access import Access
from impel.service.app import create_app
from impel.service.library import Library
from impel.service.openapi import openapi_document
from scripts.bootstrap import dotnet
from tests.brains import ROOT
from tests.compatibility.samples import FOLDER, brain, exchanges

LIST = Path(__file__).with_name("public.txt")
# Users' own names, a request or a state lie under these keys, and `map` is a picture for the editor.
_OPAQUE = {"inputs", "targets", "outputs", "values", "sets", "layers", "state", "request", "witness", "map"}
_OPAQUE |= {"metrics", "deviations", "actions", "endings", "old", "new"}
_EDITORS_OWN = re.compile(r"/v1/(drafts/(?!patch)|live/(?!programs|reports)|editor|tuning|git)")


def promised(section):
    lines = LIST.read_text("utf-8").splitlines()
    return {line for line in lines if line.startswith(f"{section} ")}


def found(section):
    return {f"{section} {fact}" for fact in SECTIONS[section]()}


def _python():
    batch = brain("ranger").decide_batch(id=[0])
    samples = {"ContentError": impel.ContentError([]), "RequestError": impel.RequestError([])}
    # These have no public name, yet public attributes lead to them.
    reached = {"BatchDecision.state": type(batch.state), "BatchDecision.layers[]": type(batch.layers["arms"])}
    reached["RequestError.errors[]"] = FieldError
    for name, thing in ({name: getattr(impel, name) for name in impel.__all__} | reached).items():
        yield name
        if not inspect.isclass(thing):
            yield from _parameters(name, thing)
            continue
        yield from (f"{name} is {each.__name__}" for each in thing.__mro__[1:] if issubclass(each, Exception))
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        own = {*fields, *vars(thing), *getattr(samples.get(name), "__dict__", ())}
        for attribute in own:
            if not attribute.startswith("_") or attribute in ("__len__", "__getitem__"):
                yield f"{name}.{attribute}"
                if inspect.isfunction(method := getattr(thing, attribute, None)) and attribute[0] != "_":
                    yield from _parameters(f"{name}.{attribute}", method)


def _parameters(name, function):
    parameters = inspect.signature(function).parameters.values()
    parameters = [each for each in parameters if each.name != "self" and each.kind is not each.VAR_KEYWORD]
    yield f"{name} needs ({', '.join(each.name for each in parameters if each.default is each.empty)})"
    for position, each in enumerate(parameters, 1):
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{name}({each.name}{default})" + ("" if each.kind is each.KEYWORD_ONLY else f" at {position}")


def _commands():
    root = typer.main.get_command(app)
    return {"impel": root, **{f"impel {name}": command for name, command in root.commands.items()}}


def _command_line():
    for title, command in _commands().items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        names = {each.name: each.opts for each in command.params}
        names |= {each.name: [f"argument {position}"] for position, each in enumerate(arguments, 1)}
        yield f"{title} needs ({', '.join(names[each.name][0] for each in command.params if each.required)})"
        for each in command.params:
            is_flag, kind = getattr(each, "is_flag", False), get_type_hints(command.callback)[each.name]
            choices = kind if isinstance(kind, EnumType) else ()
            takes = "flag" if is_flag else "values" if each.multiple or each.nargs < 0 else "value"
            for name in [*names[each.name], *getattr(each, "secondary_opts", ())]:
                yield f"{title} {name}: {takes}"
                yield from [f"{title} {name}: or {each.envvar}"] * bool(each.envvar)
                yield from (f"{title} {name}: may be {choice}" for choice in choices)
                if each.default is not None and not is_flag:
                    yield f"{title} {name}: by default {each.default}"


def _keys(value, path=""):
    if isinstance(value, dict):
        for key, part in value.items():
            yield f"{path}.{key}"
            yield from () if key in _OPAQUE else _keys(part, f"{path}.{key}")
    elif isinstance(value, list):
        for part in value:
            yield from _keys(part, f"{path}[]")


def _json_output():
    scout = "impel: 1\ninputs: {hp: {range: [0, 9]}, idle: {}}\noutputs: {fear: 9 - hp}\n"
    scout += "actions: {flee: {when: hp < 3, weight: 2}, stay: {weight: 1}}\n"
    scout += "scenarios: {stays: {inputs: {hp: 1, idle: 0}, expect: {action: stay}}}"
    files = {
        "scout.yaml": scout,
        "bolder.yaml": scout.replace("hp < 3", "hp < 1").replace("9 - hp", "8 - hp"),
        "request.json": '{"inputs": {"hp": 5, "idle": 0}}',
        "refused.json": "{}",
        "ranger.json": json.dumps({**next(exchanges("ranger"))[0], "ranked": 2, "inputs": {"unknown": 1}}),
        "data.csv": "hp,move\n1,flee\n2,flee\n7,stay\n9,stay",
    }
    commands = {
        "decide": ["ranger.yaml ranger.json --explain", "scout.yaml refused.json"],
        "check": ["scout.yaml --json"],
        "why": ["scout.yaml request.json --not flee --json"],
        "diff": ["scout.yaml bolder.yaml --json"],
        "diff GIT_REV": ["scout.yaml --json"],
        "report": ["scout.yaml bolder.yaml --json"],
        "simulate": ["yard.world.yaml --seconds 0.5 --json"],
        "learn": ["tree data.csv --predict move -o learned.yaml --json"],
        "tune --list": ["scout.yaml --json"],
        "tune": ["scout.yaml --adjust actions.flee.weight=0:2 --scenarios --population 4 --generations 1 --json"],
    }
    with TemporaryDirectory() as folder, chdir(folder):
        for name in ("ranger.yaml", "hen.yaml", "yard.world.yaml"):
            shutil.copy(FOLDER / name, name)
        Path("scout.yaml").write_text(files["bolder.yaml"], "utf-8")
        subprocess.run(["git", "init", "--quiet"], check=True)
        subprocess.run(["git", "add", "scout.yaml"], check=True)
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false"]
        subprocess.run(["git", *identity, "commit", "--quiet", "--no-verify", "--message", "Add"], check=True)
        for name, text in files.items():
            Path(name).write_text(text, "utf-8")
        for command, runs in commands.items():
            for arguments in runs:
                words = f"{command.replace('GIT_REV', 'HEAD')} {arguments}".split()
                printed = CliRunner().invoke(app, words, catch_exceptions=False).stdout
                yield from (f"impel {command}: {key}" for key in _keys(json.loads(printed)))


def _environment():
    yield from (re.search(r"IMPEL_\w+", Limits().exceeded(each.name, ""))[0] for each in dataclasses.fields(Limits))
    yield from (each.envvar for command in _commands().values() for each in command.params if each.envvar)
    for file in [*ROOT.glob("app/impel/**/*.py"), *ROOT.glob("docker/*.py"), ROOT / "scripts" / "build_hook.py"]:
        # Those that begin IMPEL_WORKER_ pass between the server's own processes.
        yield from re.findall(r'"(IMPEL_(?!WORKER[_"])\w+)"', file.read_text("utf-8"))
    yield from re.findall(r"\$\{(IMPEL_\w+)", (ROOT / "docker-compose.yml").read_text("utf-8"))


def _http():
    document = openapi_document({})

    def keys(schema, path, within=()):
        if (name := schema.get("$ref", "").rpartition("/")[2]) and name not in within:
            yield from keys(document["components"]["schemas"][name], path, (*within, name))
        for branch in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from keys(branch, path, within)
        for step, part in (("[]", schema.get("items")), (".*", schema.get("additionalProperties"))):
            yield from keys(part, path + step, within) if isinstance(part, dict) else ()
        if path.endswith(" takes ") and "properties" in schema:
            yield f"{path}({', '.join(schema.get('required', ()))}) at least"
        for key, part in schema.get("properties", {}).items():
            if key != "map":
                yield from (f"{path}.{key}", *keys(part, f"{path}.{key}", within))

    for path, operations in document["paths"].items():
        for method, operation in () if _EDITORS_OWN.match(path) else operations.items():
            route = f"{method.upper()} {path}"
            yield from (f"{route} takes {each['name']}" for each in operation.get("parameters", ()))
            for content in operation.get("requestBody", {}).get("content", {}).values():
                yield from keys(content["schema"], f"{route} takes ")
            for status, response in operation["responses"].items():
                yield from [f"{route} answers {status}"] * status.startswith("2")
                for content in response.get("content", {}).values():
                    yield from keys(content["schema"], f"{route} gives " if status.startswith("2") else "errors have ")
    yield from _undescribed_http()


def _undescribed_http():
    """What OpenAPI cannot hold, from a service's own replies."""
    with TemporaryDirectory() as folder:
        shutil.copy(FOLDER / "hen.yaml", folder)
        service = create_app(Library(Path(folder), Limits()), Access({"IMPEL_TOKEN": "a", "IMPEL_EDIT_TOKEN": "b"}))
        client, agent = TestClient(service), {"brain": "hen", "id": 1}
        with client.websocket_connect("/v1/stream") as stream:
            for message in ({"token": "a"}, {**agent, "inputs": {"hunger": 1}}, {**agent, "forget": True}, [agent]):
                stream.send_json(message)
                yield from (f"WS /v1/stream gives {key}" for key in _keys(stream.receive_json()))
        client.headers["Authorization"] = "Bearer b"
        for path in ("/", "/docs", "/openapi.json"):
            yield f"GET {path} answers {client.get(path).status_code}"
        for family in text_string_to_metric_families(client.get("/metrics").text):
            yield f"GET /metrics gives the {family.type} {family.name}"
            yield from (
                f"GET /metrics gives {family.name} by {label}" for each in family.samples for label in each.labels
            )
        for header in client.get("/v1/live/programs/hen").headers.keys() & {"etag", "impel-watched"}:
            yield f"GET /v1/live/programs/{{name}} gives the header {header}"


def _csharp():
    sdk, unity = dotnet.find_sdk(), ROOT / "unity" / "Runtime" / "Unity"
    sources = [LIST.with_name("Surface.cs"), ROOT / "tests/csharp/stand_ins/UnityEngine.cs", *dotnet.sources_in(unity)]
    command = sdk.executable(dotnet.BUILT / "Surface.dll", sources, [dotnet.core_library(sdk)])
    yield from subprocess.check_output(command, env=sdk.variables(), text=True, timeout=120).splitlines()


def _unity():
    """Scenes, prefabs and other assemblies refer to these by their GUIDs."""
    package = ROOT / "unity"
    yield f"package {json.loads((package / 'package.json').read_text('utf-8'))['name']}"
    for file in [*package.rglob("*.asmdef"), *package.glob("Runtime/Unity/*.cs"), *package.glob("Editor/*.cs")]:
        guid = re.search(r"guid: (\w+)", Path(f"{file}.meta").read_text("utf-8"))[1]
        yield f"{file.name} has the GUID {guid}"


SECTIONS = {
    "python": _python,
    "cli": _command_line,
    "json": _json_output,
    "env": _environment,
    "http": _http,
    "csharp": _csharp,
    "unity": _unity,
}
