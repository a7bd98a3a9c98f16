"""A spreadsheet or a recording with any typo in it is used, or is refused with a cause."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.decoding import EncodingError, decode
from impel.editor.debugger.recordings import read_recording
from impel.formats.csv_requests import read_csv
from impel.formats.recordings import read_entries
from impel.formats.replays import read_replay
from impel.runtime.brain import blueprint_of
from impel.syntax.yaml.source import Source
from impel.tools.analysis.comparing.diff import diff
from impel.tools.learning.assessment import learn
from impel.tools.learning.columns import Reading
from impel.tools.learning.examples import Settings
from impel.tools.learning.from_csv import examples_from_csv
from impel.tools.learning.from_recording import examples_from_recording
from impel.tools.tuning.goals.imitation import ImitationGoal
from tests.compatibility.samples import FOLDER, brain, exchanges
from tests.mutations import mutated, retyped
from tests.tools.tuning.subjects import candidates_of

SHEETS = [
    "id,time,a,here.x,here.y,sky,体力,move\nx,0,1.5,1,2,dry,TRUE,run\ny,1,-2,3,4,wet,FALSE,hide\nz,2,4,0,1,dry,yes,run\n",
    'sep=;\r\nFights\r\nA;Here;b;seed;move\r\n1,5;"[1, 2]";;3;0,5\r\n2;[0,0,1];1.000,5;4;2\r\n-3;[1,1];n/a;5;7\r\n',
]
ENCODINGS = ("utf-8", "utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252")
randoms = st.randoms(use_true_random=True)


def saved(text, random):
    data = text.encode(random.choice(ENCODINGS), "replace")
    at = random.randrange(len(data) + 1)
    return random.choice([data] * 6 + [data[:at], data[:at] + random.randbytes(2) + data[at:]])


def sheet(random):
    text = random.choice(SHEETS)
    for _ in range(random.randint(1, 4)):
        text = retyped(text, random)
    return saved(text, random)


def recording(name, random):
    entries = [
        {"version": 1, "brain": name, "at": at, "request": request, "reply": {**reply, "state": None}}
        for at, (request, reply) in zip(range(4), exchanges(name), strict=False)
    ]
    for _ in range(random.randint(1, 6)):
        entries = mutated(entries, random)
    return saved("\n".join(map(json.dumps, entries)), random)


def learn_from(read, data, predicted, random):
    try:
        examples = read(data, predicted, Reading("data"))
    except impel.ImpelError as error:
        assert str(error).encode()
    else:
        # What could be read makes a brain that loads, or this raises.
        learn(random.choice(["tree", "rules"]), examples, Settings())


@given(randoms)
def test_each_row_of_any_sheet_is_decided_or_refused(random):
    entries = []
    with suppress(EncodingError):
        entries = list(read_csv(Source("", decode(sheet(random))), blueprint_of(brain("functions")).compiled))
    for line, request in entries:
        assert line >= 1
        if not isinstance(request, impel.RequestError):
            with suppress(impel.RequestError):
                json.dumps(brain("functions").decide(**request).to_dict(), allow_nan=False)


@given(randoms)
@settings(max_examples=settings().max_examples // 4)
def test_any_sheet_is_learned_from_or_refused(random):
    learn_from(examples_from_csv, sheet(random), "move", random)


@given(randoms)
@settings(max_examples=settings().max_examples // 10)
def test_any_recording_is_learned_from_or_refused(random):
    data = recording("ranger", random)
    learn_from(examples_from_recording, data, random.choice(["action", "legs", "alarm", "history.x"]), random)


@given(randoms)
@settings(max_examples=settings().max_examples // 10)
def test_any_recording_is_opened_replayed_and_imitated_or_refused(random):
    data = recording("ranger", random)
    with suppress(impel.ImpelError):
        read_recording(data, "ranger")
    with suppress(impel.ImpelError):
        for requests in read_replay(data, "data").requests.values():
            json.dumps(diff(brain("ranger"), brain("scout"), 0, requests), allow_nan=False)
    with suppress(impel.ImpelError):
        ImitationGoal(candidates_of(FOLDER / "ranger.yaml", "actions.trap"), read_entries(data)[0], 0)
