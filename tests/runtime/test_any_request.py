"""A sound request with any typo in it is answered or refused. tests/engine runs these again under sanitizers."""

import json
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import impel
from impel.engine.vm import Frame
from tests.compatibility import samples
from tests.mutations import ODDS, mutated, places

NAMES = ("ranger", "ranger", "ranger", "rival", "guard", "villager", "duellist", "operators", "functions", "socialite")
TYPES = (np.float64, np.float32, np.float16, np.int64, np.uint64, np.int8, np.uint8, ">f8", ">i8", bool, object)


@pytest.fixture(scope="module")
def brain():
    """The core checks an index against the length that it is told. This checks that it is told the truth."""
    bind = Frame.bind

    def checked_bind(frame, agents, columns):
        for column in columns:
            assert (column.ndim, column.itemsize, column.dtype.isnative, column.flags.aligned) == (1, 8, True, True)
            assert column.strides[0] >= 0 or len(column) < 2
        return bind(frame, agents, columns)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Frame, "bind", checked_bind)
        yield cache(lambda name: impel.load(samples.FOLDER / f"{name}.yaml"))


@cache
def requests(name):
    return [request for request, _ in samples.exchanges(name)]


def spoilt(request, random):
    for _ in range(random.choice([1, 1, 2, 4])):
        if request.get("state") and random.random() < 0.5:
            request = {**request, "state": mutated(request["state"], random, ODDS)}
        else:
            request = mutated(request, random, ODDS)
    return {"explain": random.random() < 0.3, "ranked": random.choice([None, None, 2]), **request}


def as_columns(agents):
    def columns(rows):
        return {name: [row[name] for row in rows] for name in (rows or [{}])[0] if all(name in row for row in rows)}

    targets = {}
    for group in {group: None for agent in agents for group in agent["targets"]}:
        members = [agent["targets"].get(group, []) for agent in agents]
        targets[group] = {"counts": list(map(len, members)), **columns([each for row in members for each in row])}
    inputs = columns([agent["inputs"] for agent in agents])
    return {**columns(agents), "id": list(range(len(agents))), "seed": 1, "inputs": inputs, "targets": targets}


def as_array(column, random):
    with np.errstate(all="ignore"):
        array = np.array(column, np.float64).astype(random.choice(TYPES))
    unaligned = array if array.dtype == object else np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1)
    views = [array, array[::-1], np.repeat(array, 2, axis=0)[::2], unaligned, array[:, None], array[:-1]]
    return random.choice([*views, np.broadcast_to(array[:1], array.shape), np.ma.masked_equal(array, 1)])


@given(random=st.randoms(use_true_random=True))
def test_any_request_for_one_agent_is_answered_or_refused(brain, random):
    name = random.choice(NAMES)
    for _ in range(5):
        request = spoilt(random.choice(requests(name)), random)
        try:
            reply = brain(name).decide(**request).to_dict()
        except impel.RequestError as error:
            assert str(error).encode()
        else:
            json.dumps(reply, allow_nan=False)
            # Whatever state was given out is taken back.
            brain(name).decide(**{**request, "time": request.get("time") or 0, "state": reply["state"]})


@given(random=st.randoms(use_true_random=True))
def test_any_batch_of_columns_is_answered_or_refused(brain, random):
    name = random.choice(NAMES)
    sound = as_columns(random.choices(requests(name), k=random.randint(1, 4)))
    if random.random() < 0.6:
        sound["state"] = brain(name).decide_batch(**sound).state.to_dict()
        random.shuffle(sound["id"])
    for _ in range(3):
        request = spoilt(sound, random)
        for holder, step in places({key: request.get(key) for key in ("inputs", "targets")}) + [
            (request, key) for key in ("id", "time") if key in request
        ]:
            is_numbers = isinstance(column := holder[step], list) and {*map(type, column)} <= {int, float, bool}
            if is_numbers and 10**400 not in column and random.random() < 0.2:
                holder[step] = as_array(column, random)
        try:
            batch = brain(name).decide_batch(**request)
        except impel.RequestError as error:
            assert str(error).encode()
        else:
            assert all(-1 <= index < len(brain(name).actions) for index in batch.action_index)
            details = [*batch.state, *(batch.explain or ()), *(batch.ranked or ())]
            json.dumps([batch.state.to_dict(), details], allow_nan=False)
