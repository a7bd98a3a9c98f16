import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.brains import CONTENT, ROOT
from tests.processes import COMMAND, impel_command

COMMUTER = CONTENT / "commuter.yaml"
REQUEST = {"inputs": {"on_stairs": 2, "on_escalator": 8, "stairs_length": 6}}


def replies(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_decide_answers_a_json_file_that_powershell_wrote(tmp_path):
    (tmp_path / "request.json").write_text(json.dumps(REQUEST, indent=2), encoding="utf-16")
    done = impel_command("decide", COMMUTER, tmp_path / "request.json", "--explain")
    (reply,) = replies(done)
    assert (done.returncode, done.stderr, reply["action"], len(reply["explain"]["options"])) == (0, "", "stairs", 2)


def test_decide_answers_each_line_of_a_pipe_as_it_comes():
    with subprocess.Popen(
        [*COMMAND, "decide", COMMUTER, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        for length, action in [(6, "stairs"), (30, "escalator")]:
            inputs = {"on_stairs": 2, "on_escalator": 2, "stairs_length": length}
            process.stdin.write(json.dumps({"inputs": inputs}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["action"] == action
    assert process.returncode == 0


def test_decide_keeps_in_step_with_lua():
    lines = b'{"inputs":[],"targets":{"ally":{}},"events":{}}\n[]\n[[]]\n'
    first, doubtful, last = replies(impel_command("decide", CONTENT / "healer.yaml", "-", stdin=lines))
    assert (first["action"], doubtful["error"]["line"], last["action"]) == (None, 2, None)


def test_decide_reports_a_bad_row_by_its_line_and_answers_the_rest(tmp_path):
    rows = "Rush hour;;\r\nON_STAIRS;On Escalator;stairs_length\r\n2;8;6,0\r\n2;many;6\r\n;;\r\n2;2;30\r\n"
    (tmp_path / "crowd.CSV").write_bytes(rows.encode("utf-8-sig"))
    done = impel_command("decide", COMMUTER, "crowd.CSV", cwd=tmp_path)
    first, refused, last = replies(done)
    assert (first["action"], refused["error"]["line"], last["action"]) == ("stairs", 4, "escalator")
    assert (done.returncode, done.stderr) == (1, 'crowd.CSV:4: inputs.on_escalator: "many" is not a number.\n')


def test_names_in_any_script_come_out_as_utf8(write):
    done = impel_command("decide", write("actions: {回復: }"), stdin=b"{}", PYTHONIOENCODING="cp1252")
    assert replies(done)[0]["action"] == "回復"


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "words"),
    [
        (["decide", CONTENT / "comuter.yaml"], b"", 1, "commuter.yaml"),
        (["decide", CONTENT], b"{}", 1, "cannot be read"),
        (["decide", COMMUTER], b"", 1, "holds no request"),
        (["decide", COMMUTER], b"{}", 1, "stdin:1: inputs.on_stairs: This is missing"),
        (["decide", COMMUTER], b"PK\x03\x04", 1, "Save it as CSV"),
        (["decide"], b"", 2, "BRAIN.yaml"),
        (["check"], b"", 1, "impel init"),
        (["check", "."], b"", 1, "no brains"),
        (["serve", COMMUTER], b"", 1, "is a file"),
        (["serve", "--port", "high"], b"", 2, "--port"),
        (["init", COMMUTER], b"", 1, "commuter.yaml"),
        (["import", COMMUTER, "-o", "brain.txt"], b"", 2, "ends in .yaml"),
        (["dance"], b"", 2, "dance"),
    ],
)
def test_a_mistake_gets_a_message_and_its_exit_status(tmp_path, arguments, stdin, status, words):
    done = impel_command(*arguments, stdin=stdin, cwd=tmp_path)
    assert done.returncode == status
    assert words in done.stderr


def test_a_bad_setting_is_wrong_usage():
    done = impel_command("check", COMMUTER, IMPEL_MAX_NODES="many")
    assert (done.returncode, "IMPEL_MAX_NODES" in done.stderr) == (2, True)


def test_check_points_at_each_mistake_once(write, content):
    write("inputs: {mana: }\nactions: {cast: {when: mnaa > 1}}", "base")
    write("extends: [base]", "child")
    done = impel_command("check", cwd=content.parent)
    assert done.returncode == 1
    assert done.stdout.replace("\\", "/").splitlines() == [
        'content/base.yaml:2:24: Nothing is named "mnaa". Did you mean "mana"?',
        "  2 | actions: {cast: {when: mnaa > 1}}",
        "    |                        ^^^^",
    ]
    assert done.stderr == "Checked 2 brains: 1 error, 0 warnings.\n"


def test_check_names_both_files_of_one_stem_as_json(write, content):
    files = [write("", "a/orc"), write("", "b/orc")]
    problems = json.loads(impel_command("check", content / "a", "--json").stdout)["problems"]
    assert [problem["file"] for problem in problems] == list(map(str, files))


def test_a_warning_fails_only_a_strict_check(write):
    file = write("actions: {wait: }\nscenarios: {idle: {expect: {action: wiat}}}")
    done = impel_command("check", file)
    assert (done.returncode, impel_command("check", file, "--strict").returncode) == (0, 1)
    assert ':2:37: warning: There is no action "wiat"' in done.stdout


def test_test_reports_failures_gaps_and_junit(write, content, tmp_path):
    write(
        "actions: {wait: , run: {weight: 0}}\n"
        "scenarios: {waits: {expect: {action: wait}}, <runs> & hides: {expect: {action: run}}}",
        "npc",
    )
    write("actions: [", "broken")
    done = impel_command("test", content, "--junit", tmp_path / "reports" / "junit.xml")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 passed, 2 failed")
    assert "No scenario chose run." in done.stdout
    cases = ElementTree.parse(tmp_path / "reports" / "junit.xml").iter("testcase")
    assert {case.get("name"): len(case) for case in cases} == {"loads": 1, "waits": 0, "<runs> & hides": 1}


def test_init_makes_a_folder_that_passes_and_never_overwrites(tmp_path):
    folder = tmp_path / "mis cerebros ñ"
    assert impel_command("init", folder).returncode == 0
    assert (folder / "brain.schema.json").read_text("utf-8") == (ROOT / "schemas/brain.schema.json").read_text("utf-8")
    assert (
        (folder / "healer.yaml").read_text("utf-8").startswith("# yaml-language-server: $schema=./brain.schema.json\n")
    )
    assert impel_command("check", folder, "--strict").returncode == impel_command("test", folder).returncode == 0
    (folder / "healer.yaml").write_text("mine")
    assert impel_command("init", folder).returncode == 0
    assert (folder / "healer.yaml").read_text() == "mine"


def test_help_imports_neither_numpy_nor_pydantic():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "impel", "--help"], capture_output=True, text=True)
    assert "decide" in done.stdout
    assert "typer" in done.stderr
    assert "numpy" not in done.stderr
    assert "pydantic" not in done.stderr


def test_garbage_is_searched_for_as_usual_once_a_command_has_started():
    script = f"""
import atexit, gc, sys
from impel.cli import main
from impel.limits import GC_THRESHOLD

@atexit.register
def report():
    kept = [[] for _ in range(2 * gc.get_threshold()[0])]
    print(gc.get_threshold()[0] == GC_THRESHOLD, file=sys.stderr)

sys.argv[1:] = ["decide", {str(COMMUTER)!r}]
main()
"""
    done = subprocess.run([sys.executable, "-c", script], input=json.dumps(REQUEST), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "True\n")
