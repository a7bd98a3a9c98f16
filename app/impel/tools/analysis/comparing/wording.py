"""A diff in words: for a terminal, or as Markdown for a pull request."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from impel.errors import printable
from impel.tools.analysis.comparing.diff import Diff, Example, OutputShift, Transition
from impel.tools.analysis.comparing.situations import Basis
from impel.tools.analysis.sampling.survey import share_text
from impel.wording import counted, listed


def headline(diff: Diff) -> str:
    tries = tries_text(diff["tries"], diff["basis"])
    if diff["changed_share"] and diff["tries"]:
        return f"{share_text(diff['changed_share'])} of decisions changed, in {tries}."
    if diff["tries"]:
        return f"No decision changed in {tries}."
    if diff["renames"]:
        return "No change: only names differ."
    return "It was not compared." if diff["remarks"] else "No change in behaviour."


def tries_text(tries: int, basis: Basis | None) -> str:
    return counted(tries, "recorded request") if basis == "recording" else f"{tries:,} tries"


def basis_text(basis: Basis) -> str:
    if basis == "recording":
        return "Percentages are measured on the recording."
    drawn = "evenly from the inputs' ranges" if basis == "ranges" else f"near the {basis}"
    return f"Percentages are estimates, from situations sampled {drawn}. Use --requests to measure a recording."


def _title(diff: Diff) -> str:
    return f"{diff['name']} and {counted(len(diff['alike']), 'other')}" if diff["alike"] else diff["name"]


def _others(diff: Diff) -> list[str]:
    if not diff["alike"]:
        return []
    names, shares = listed(each["name"] for each in diff["alike"]), [each["changed_share"] for each in diff["alike"]]
    if not (diff["tries"] and diff["changed_share"]):
        return [f"The same goes for {names}."]
    span = " to ".join(dict.fromkeys(map(share_text, (min(shares), max(shares)))))
    return [f"{names} changed alike, in {span} of decisions. The figures and examples are those of {diff['name']}."]


def _notes(diff: Diff) -> list[str]:
    has_shares = diff["transitions"] or diff["outputs"]
    basis = [basis_text(diff["basis"])] if diff["basis"] and has_shares else []
    return [*_others(diff), *basis, *diff["remarks"]]


def as_text(diff: Diff) -> Iterator[str]:
    lines = [f"{_title(diff)}: {headline(diff)}", *(f"  {each}" for each in _notes(diff))]
    for each in diff["transitions"]:
        where = f", where {listed(each['where'])}" if each["where"] else ""
        lines.append(f"  {share_text(each['share']):>6}  {_move(each)}{where}")
    lines += [f"  {share_text(each['share']):>6}  {each['name']} {_shift(each)}" for each in diff["outputs"]]
    for example in diff["examples"]:
        lines += [f"  For example, {_outcome(example)}:", *(f"    {each}" for each in _requests(example))]
    return map(printable, lines)


def as_markdown(diff: Diff) -> Iterator[str]:
    yield from (f"### {_plain(_title(diff))}", "", headline(diff), "")
    yield from (line for each in _notes(diff) for line in (f"- {_plain(each)}", ""))
    if diff["transitions"] or diff["outputs"]:
        yield from ("| Share | Change | Where |", "|--:|---|---|")
        for each in diff["transitions"]:
            yield f"| {share_text(each['share'])} | {_plain(_move(each))} | {_plain(', '.join(each['where']))} |"
        yield from (
            f"| {share_text(each['share'])} | {_plain(each['name'])} {_shift(each)} | |" for each in diff["outputs"]
        )
        yield from ("", "<details><summary>Examples</summary>", "")
        for example in diff["examples"]:
            # Indented code has no fence that a name could close.
            yield from (
                f"{_plain(_outcome(example))}:",
                "",
                *(f"    {printable(each)}" for each in _requests(example)),
                "",
            )
        yield from ("</details>", "")


def _plain(text: str) -> str:
    # A forge finds mentions, issues and links in the text that escapes yield, so only a zero-width space stops it.
    parted = re.sub(r"[@#](?=\w)|:(?=//)|(?i:www)(?=\.)", "\\g<0>\u200b", printable(text))
    return re.sub(r"[\\`*_\[\]<>|#&~@$!\u200b]", lambda match: f"&#{ord(match[0])};", parted)


def _move(transition: Transition) -> str:
    old, new = (transition["old"] or "nothing", transition["new"] or "nothing")
    move = f"{old} → {new}" if old != new else f"{old} starts at another time, or on another target"
    return f"{transition['layer']}: {move}" if transition["layer"] else move


def _shift(shift: OutputShift) -> str:
    if shift["mean"] is None:
        return "changes"
    low, high = f"{shift['lowest']:+.3g}", f"{shift['highest']:+.3g}"
    return f"moves by {low}" if low == high else f"moves by {shift['mean']:+.3g} on average, from {low} to {high}"


def _outcome(example: Example) -> str:
    old, new = example["old"], example["new"]
    outputs = [name for name, value in new["outputs"].items() if old["outputs"].get(name, value) != value]
    if _choices(old) != _choices(new):
        return f"{_choices(old)} becomes {_choices(new)}"
    moves = [
        f"{name} goes from {_number(old['outputs'][name])} to {_number(new['outputs'][name])}" for name in outputs[:3]
    ]
    return ", ".join(moves) or "an output of a later layer moves"


def _choices(reply: Mapping[str, Any]) -> str:
    return " + ".join(
        (each["action"] or "nothing") + _on_members(each) + " going on" * bool(each["action"] and not each["started"])
        for each in reply.get("layers", {"": reply}).values()
    )


def _on_members(choice: Mapping[str, Any]) -> str:
    members = choice["targets"].values() if choice.get("targets") else [choice["target"]]
    return "" if choice["target"] is None else f" on {listed(map(str, members))}"


def _number(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_number, value))}]"
    if value is None:
        return "none"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _requests(example: Example) -> list[str]:
    return [json.dumps(each, ensure_ascii=False) for each in (*example["history"], example["request"])]
