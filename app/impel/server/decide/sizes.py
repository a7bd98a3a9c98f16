"""How much a request asks for, which its bytes do not tell: a count can stand for thousands of members.

These read a request that has not been validated. What is at fault counts for nothing, and is refused before any work.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import is_number
from impel.errors import refusal
from impel.ir.program import AGENT, FIRST_GROUP
from impel.limits import Limits
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.explaining.explanations import explained_sites
from impel.runtime.requests.columns import unpacked_vectors
from impel.runtime.requests.fields import with_normalised_keys
from impel.runtime.requests.plain_lists import Array, plain_integers

# So many rules, sets and values take about as much room in an explanation as one option.
_SITES_TO_AN_OPTION = 10


class Size(NamedTuple):
    # Those that the counts of a batch of columns stand for.
    members: int
    # To explain or rank. An option is an action, for one agent or for one member.
    options: int

    def check(self, limits: Limits) -> None:
        if self.members > limits.batch_members:
            limit = limits.exceeded("batch_members", "members")
            raise refusal("targets", f"There are {self.members:,} in all, over {limit}")
        if self.options > limits.explained_members:
            limit = limits.exceeded("explained_members", "options")
            raise refusal(
                "", f"There are {self.options:,} options (actions x members) to explain or rank, over {limit}"
            )


def is_detailed(request: Mapping[str, Any]) -> bool:
    return bool(request.get("explain")) or request.get("ranked") is not None


def single_size(brain: Brain, request: Mapping[str, Any]) -> Size:
    return _size_of_rows(brain, [request])


def batch_size(brain: Brain, request: Mapping[str, Any]) -> Size:
    if isinstance(agents := request.get("agents"), list):
        return _size_of_rows(brain, agents)
    compiled, limits = blueprint_of(brain).compiled, blueprint_of(brain).limits
    groups = _groups(compiled, request).items()
    counts = {domain: columns.get("counts") for domain, columns in groups if isinstance(columns, dict)}
    each = {domain: _counts(given, limits.members) for domain, given in counts.items() if isinstance(given, list)}
    members = int(sum(given.sum() for given in each.values()))
    if not is_detailed(request):
        return Size(members, 0)
    agents = _agent_count(compiled, request, list(counts.values()), limits)
    return Size(members, _options(compiled, agents, each, bool(request.get("explain"))))


def _size_of_rows(brain: Brain, requests: list[Any]) -> Size:
    compiled, most = blueprint_of(brain).compiled, blueprint_of(brain).limits.members
    # Each agent's groups, by whether it is explained or only ranked.
    agents: dict[bool, list[dict[int, Any]]] = {}
    for request in requests:
        if isinstance(request, dict) and is_detailed(request):
            agents.setdefault(bool(request.get("explain")), []).append(_groups(compiled, request))

    def counts(groups: list[dict[int, Any]], domain: int) -> Array:
        return _counts([len(given) if isinstance(given := each.get(domain), list) else 0 for each in groups], most)

    domains = [group.domain for group in compiled.groups]
    sizes = (
        _options(compiled, len(groups), {each: counts(groups, each) for each in domains}, is_explained)
        for is_explained, groups in agents.items()
    )
    return Size(0, sum(sizes))


def _options(compiled: CompiledBrain, agents: int, sent: Mapping[int, Array], is_explained: bool) -> int:
    """`sent` has each agent's count of members, by domain."""
    counts = {domain: each for domain, each in sent.items() if len(each) == agents}
    counts |= {table.domain: np.array(len(table.names)) for table in compiled.tables}
    actions = Counter(action.domain for action in compiled.actions)
    sites = Counter(site.domain for site in explained_sites(compiled) if is_explained)
    total = 0.0
    for domain in {*actions, *sites, *sent}:
        groups = compiled.program.groups_of(domain)
        rows = np.sum(math.prod((counts.get(FIRST_GROUP + group, 0) for group in groups), start=np.ones(agents)))
        if len(groups) > 1:
            # Few of these become options, so each costs about as much as a value.
            total += rows * (actions[domain] + sites[domain]) / _SITES_TO_AN_OPTION
        else:
            total += rows * max(actions[domain], sites[domain] // _SITES_TO_AN_OPTION, domain != AGENT)
    return int(total)


def _groups(compiled: CompiledBrain, request: Mapping[str, Any]) -> dict[int, Any]:
    targets = with_normalised_keys(request.get("targets"))
    return {group.domain: targets.get(group.name) for group in compiled.groups} if isinstance(targets, dict) else {}


def _counts(counts: list[Any], most: int) -> Array:
    if (array := plain_integers(counts)) is None:
        array = np.array([count if is_number(count) else 0 for count in counts], np.float64)
    return np.where((array > 0) & (array <= most), array, 0)


def _agent_count(compiled: CompiledBrain, request: Mapping[str, Any], counts: list[Any], limits: Limits) -> int:
    inputs, state = with_normalised_keys(request.get("inputs")), request.get("state")
    columns = [*counts, *(request.get(key) for key in ("id", "time", "events", "ended", "state"))]
    if isinstance(inputs, dict):
        columns += [unpacked_vectors(inputs.get(variable.name)) for variable in compiled.inputs]
    lengths = [len(column) for column in columns if isinstance(column, list)]
    if isinstance(state, dict) and is_number(state.get("agents")):
        lengths.append(int(state["agents"]))
    return max((length for length in lengths if 0 < length <= limits.agents), default=0)
