"""Random brains that mix every part of the format, and random histories for them."""

from hypothesis import strategies as st

ACTIONS = ("a", "b", "c", "bite", "lick")
PLANNED = ["a", "b", "c"]
IDS = ("x", "y", 7)
_TESTS = ("p", "not p", "n > 1", "alarm > 0.3", "running(a)", "any(running(bite))", "done(b)", "failed(bite)")
TESTS = st.sampled_from([*_TESTS, "time_since(c, 9) > 2 * random()", "any(foe.hatred > 1)"])
_TIMERS = st.sampled_from(["time_in_state >= 1", "time_in_state > 2 * random()"])
SECONDS = st.sampled_from([0.5, 1, 2, "n"])


def _action(name):
    has_target = name not in PLANNED
    scores = ["foe.gap", "foe.hatred + 0.5", "3 - foe.gap"] if has_target else ["n", 1, "alarm + 0.5", "2 - n"]
    always = {"score": st.sampled_from(scores), **({"for": st.just("foe")} if has_target else {})}
    if not has_target:
        always["effects"] = st.sampled_from([{"n": "n + 1"}, {"p": "not p"}, {"n": "n - 1", "p": True}])
    sometimes = {
        **dict.fromkeys(["when", "abort_if"], TESTS),
        "cooldown": SECONDS,
        "retry_after": SECONDS | st.just("foe.gap") if has_target else SECONDS,
        "duration": SECONDS | st.just("until_done"),
        "priority": st.integers(0, 1),
        "outputs": st.just({"aim": "foe.gap" if has_target else "n"}),
    }
    return st.fixed_dictionaries(always, optional=sometimes)


def _machine(inner):
    to = st.sampled_from(["one", "two", {"one": 1, "two": 2}])
    transitions = st.lists(st.fixed_dictionaries({"if": TESTS | _TIMERS, "to": to}), max_size=2)
    state = st.fixed_dictionaries({"do": inner, "transitions": transitions})
    states = st.fixed_dictionaries({"one": state, "two": state})
    return st.fixed_dictionaries(
        {"machine": st.sampled_from("mk"), "states": states},
        optional={"any": transitions, "on_return": st.just("restart")},
    )


_LISTS = st.lists(st.sampled_from(ACTIONS), min_size=1, unique=True)
_LEAVES = st.one_of(
    st.fixed_dictionaries(
        {"utility": st.just("all") | _LISTS},
        optional={"inertia": st.sampled_from([0.5, "n - 1"]), "select": st.just("weighted"), "top": st.just("n")},
    ),
    st.sampled_from(ACTIONS),
    st.just({"plan": PLANNED, "goals": [{"reach": "n >= 3 and p"}, {"reach": "n < 1"}], "max_steps": 4}),
    st.just({"lookahead": PLANNED, "depth": 2, "maximize": "n + p"}),
)
DECIDERS = st.recursive(
    _LEAVES,
    lambda inner: st.one_of(
        _machine(inner),
        st.fixed_dictionaries({"if": TESTS, "then": inner}, optional={"else": inner}),
        st.fixed_dictionaries(
            {"rules": st.lists(st.fixed_dictionaries({"then": inner}, optional={"if": TESTS}), max_size=3)}
        ),
        st.fixed_dictionaries({"utility": _LISTS, "else": inner}),
    ),
    max_leaves=6,
)
_LAYER = st.fixed_dictionaries({"every": st.sampled_from([0, 1, 2]), "decide": DECIDERS})
_FIXED = {
    "inputs": {"n": {"range": [0, 3]}, "p": {"type": "bool"}},
    "targets": {"foe": {"gap": {}}},
    "memory": {"alarm": {"range": [0, 1], "half_life": 2}, "foe.hatred": {"half_life": 3, "forget_after": 3}},
    "events": {
        "hit": {
            "fields": {"damage": {"default": 1}},
            "do": [
                {"if": "event.at_me", "set": {"alarm": "alarm + 0.4"}},
                {"set": {"source.hatred": "source.hatred + event.damage * n"}},
                {"set": {"target.hatred": "source.hatred / 2"}},
            ],
        }
    },
}
HUNTER = _FIXED | {
    "actions": {
        **{name: {"score": "alarm + n / 4", "cooldown": 1} for name in PLANNED},
        "bite": {"for": "foe", "score": "foe.hatred + foe.gap", "duration": "until_done", "retry_after": 2},
        "lick": {"for": "foe", "score": "2 - foe.gap", "retry_after": 1},
    }
}
BRAINS = st.builds(
    lambda actions, deciding: {**_FIXED, "actions": actions, **deciding},
    st.fixed_dictionaries({name: _action(name) for name in ACTIONS}),
    st.fixed_dictionaries({"decide": DECIDERS})
    | st.fixed_dictionaries({"layers": st.fixed_dictionaries({"up": _LAYER, "down": _LAYER})}),
)


def history(random, agents, ticks):
    """For each tick, each agent's request without its state."""

    def some(make):
        return [make() for _ in range(random.choice([0, 0, 0, 1, 2]))]

    def request(agent, time):
        members = [{"id": each, "gap": random.randint(0, 3)} for each in random.sample(IDS, random.randint(0, 3))]
        roles = [None, *IDS, agent]
        return {
            "id": agent,
            "time": time,
            "inputs": {"n": random.randint(0, 3), "p": random.random() < 0.5},
            "targets": {"foe": members},
            "events": some(lambda: {"type": "hit", "source": random.choice(roles), "target": random.choice(roles)}),
            "ended": some(lambda: {"action": random.choice(ACTIONS), "status": random.choice(["done", "failed"])}),
        }

    times = dict.fromkeys(agents, 0.0)
    for _ in range(ticks):
        times = {agent: time + random.choice([0, 0.1, 0.5, 0.5, 1, 3, -2]) for agent, time in times.items()}
        yield [request(agent, time) for agent, time in times.items()]


def as_columns(requests):
    members = [member for request in requests for member in request["targets"]["foe"]]
    counts = [len(request["targets"]["foe"]) for request in requests]
    return {
        **{key: [request[key] for request in requests] for key in ("id", "time", "events", "ended")},
        "inputs": {name: [request["inputs"][name] for request in requests] for name in ("n", "p")},
        "targets": {"foe": {"counts": counts, **{key: [member[key] for member in members] for key in ("id", "gap")}}},
    }
