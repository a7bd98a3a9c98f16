import json

from impel.server.auth import Access
from tests.brains import CONTENT

HEALER = (CONTENT / "healer.yaml").read_text("utf-8")
UNSILENCED = HEALER.replace("silence no_rule_fires", "")


def ask(client, route, status=200, **body):
    reply = client.post(f"/v1/{route}", json={"name": "healer", **body})
    assert reply.status_code == status, reply.text
    return reply.json()


def test_a_saved_brain_or_a_draft_is_checked_and_a_silence_is_one_new_line(client):
    assert ask(client, "analysis/check") == {"problems": []}
    assert ask(client, "analysis/check", source="impel: 1\nactions: 3")["problems"][0]["severity"] == "error"
    source = "\ufeff" + UNSILENCED.replace("\n", "\r\n")
    (found,) = ask(client, "analysis/check", source=source)["problems"]
    silenced = ask(client, "drafts/silence", source=source, code=found["code"], path=found["path"], reason="so\nx: #1")[
        "source"
    ]
    assert silenced.replace("      # silence no_rule_fires: so x: 1\r\n", "") == source
    assert ask(client, "analysis/check", source=silenced) == {"problems": []}


def test_a_check_counts_what_the_draft_of_a_child_reads(client):
    source, child = HEALER + "curves: {spare: linear}\n", "impel: 1\nextends: healer\noutputs: {o: spare(0.5)}"
    assert [each["code"] for each in ask(client, "analysis/check", source=source)["problems"]] == ["unused_curve"]
    assert ask(client, "analysis/check", source=source, others={"child": child}) == {"problems": []}


def test_why_test_diff_and_report_answer_on_a_read_only_server(client_for):
    client = client_for(is_read_only=True)
    request = {"targets": {"ally": [{"id": "tank", "health": 200}], "enemy": [{"fire_resistance": 50}]}}
    assert (
        ask(client, "analysis/why", request=request, action="heal")["remedy"]
        == "heal wins if tank's health is at most 175."
    )
    assert not any(each["failures"] for each in ask(client, "analysis/test")["scenarios"])
    assert (
        ask(client, "analysis/diff", old_source=HEALER.replace("score: buff", "score: 0"))["brains"][0]["changed_share"]
        > 0
    )
    assert [each["action"] for each in ask(client, "analysis/report")["brains"][0]["wins"]] == [
        "heal",
        "fire_buff",
        "attack",
        None,
    ]


def test_a_diff_and_a_report_take_their_shares_from_a_recording(client):
    requests = [{"targets": {"ally": [{"id": "tank", "health": 30}] * count}} for count in (1, 1, 1, 0)]
    lines = [{"brain": "healer", "request": each} for each in requests] + [{"brain": "dog", "request": {}}]
    recording = "\n".join(map(json.dumps, lines))
    for given in ({"recording": recording}, {"requests": requests}):
        found = ask(client, "analysis/report", **given)
        assert (found["basis"], found["tries"], found["brains"][0]["wins"][0]["share"]) == ("recording", 4, 0.75)
        (found,) = ask(client, "analysis/diff", old_source=HEALER.replace("score: heal", "score: 0"), **given)["brains"]
        assert (found["basis"], found["changed_share"]) == ("recording", 0.75)
    cut = {"recording": recording + "\n{"}
    (compared,) = ask(client, "analysis/diff", old_source=HEALER, **cut)["brains"]
    for found in (ask(client, "analysis/report", **cut), compared):
        assert found["tries"] == 4 and found["remarks"][-1].startswith("Line 6 was left out.")
    assert ask(client, "analysis/report", 422, recording="{}\n{")["errors"][0]["path"] == "recording:2"
    ask(client, "analysis/report", 422, recording=recording, requests=requests)
    assert "not of healer" in str(ask(client, "analysis/report", 422, recording=recording.replace("healer", "cat")))


def test_bad_questions_are_refused_and_a_game_may_not_ask(client, client_for):
    ask(client, "analysis/why", 422, request={"inputs": 3}, action="heal")
    ask(client, "analysis/why", 422, request={}, history=[{"time": "x"}], action="heal")
    ask(client, "analysis/report", 404, variants=["nobody"])
    ask(client, "analysis/diff", 422, old_source="[")
    guarded = client_for(Access({"IMPEL_TOKEN": "player", "IMPEL_EDIT_TOKEN": "designer"}))
    assert guarded.post("/v1/analysis/check", json={}, headers={"Authorization": "Bearer player"}).status_code == 403


def test_a_rename_reaches_an_invariant(client):
    source = HEALER + "  rule:\n    always: {if: any(ally.health < 9), expect: {action: [heal, fire_buff, attack]}}\n"
    for path in (["targets", "ally", "health"], ["actions", "heal"]):
        source = ask(client, "drafts/rename", source=source, path=path, to=f"{path[-1]}_2")["sources"]["healer"]
    assert "{if: any(ally.health_2 < 9), expect: {action: [heal_2," in source
