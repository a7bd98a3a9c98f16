import pytest

from impel.errors import ImpelError
from impel.formats.recordings import entry_text, of_one_brain, read_entries
from impel.formats.replays import read_replay

REQUEST = {"id": "番人", "inputs": {"x": 1}}
LINE = entry_text("guard", 0, REQUEST, {"action": "wait"})
NEWER = LINE.replace(b'"version":1', b'"version":2')


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (LINE[:20], "not valid JSON"),
        (LINE[: LINE.index("番".encode()) + 1], "not valid JSON"),
        (LINE.replace(b'"guard"', b"null"), "A recorded decision has"),
        (NEWER, "Upgrade Impel"),
    ],
)
def test_a_replay_leaves_out_the_lines_that_the_debugger_does(fault, cause):
    requests, (remark,) = read_replay(LINE * 2 + fault, "play.jsonl")
    assert requests == {"guard": [REQUEST, REQUEST]}
    assert remark.startswith("Line 3 was left out.") and cause in remark
    assert read_entries(LINE * 2 + fault)[1] == [remark]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (NEWER * 2, "play.jsonl:1: It is of version 2"),
        (b'{"inputs": {}}\n{"inp', "play.jsonl:2: This is not valid JSON"),
        (b'{"inputs": {}}\n\xe9', "play.jsonl:2:1: This line is not UTF-8"),
        (LINE.decode().encode("shift_jis") + LINE, "play.jsonl:1:.* This line is not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_replayed_is_refused_at_its_line(data, message):
    with pytest.raises(ImpelError, match=message):
        read_replay(data, "play.jsonl")


def test_many_lines_at_fault_are_counted():
    remarks = read_replay(LINE + NEWER * 1200, "play.jsonl").remarks
    assert (len(remarks), remarks[-1]) == (6, "In all, 1,200 lines were left out.")


def test_a_brain_with_an_empty_name_is_not_taken_for_the_usual_one():
    with pytest.raises(ImpelError, match="Choose one"):
        of_one_brain(read_entries(LINE + LINE.replace(b"guard", b""))[0], None)
