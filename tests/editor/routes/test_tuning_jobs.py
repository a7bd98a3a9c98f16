import psutil
import pytest
from starlette.testclient import TestClient

from impel.limits import Limits
from impel.server.auth import Access
from impel.server.registry import Registry
from tests.apps import app_with_editor
from tests.processes import eventually, serving
from tests.tools.tuning.subjects import COWARD, json_lines, recording_of

DRAFT = {"name": "coward", "source": f"impel: 1\n{COWARD}"}
PASSING = {**DRAFT, "adjust": ["actions.flee"], "goal": {"kind": "scenarios"}}
ENDLESS = {**PASSING, "adjust": ["actions.eat"], "generations": 10**6}
JOB = "/v1/tuning/jobs/coward"


def job_once(client, holds):
    return eventually(lambda: holds(job := client.get(JOB).json()["job"]) and job)


def result_of(client):
    job = job_once(client, lambda job: job["status"] in ("done", "failed"))
    assert job["failure"] is None
    return job["result"]


def have_ended(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


def test_an_opened_recording_is_imitated_and_the_result_goes_into_a_draft_that_has_moved_on(client, load):
    lines = json_lines(recording_of(load(COWARD.replace("weight: 0.5", "weight: 0.2"), "teacher")))
    recording = {"recording": client.post("/v1/live/recordings/coward", content=lines).json()["id"]}
    choices = client.post("/v1/tuning/choices", json=DRAFT | recording).json()
    assert (choices["scenarios"], choices["recorded_decisions"], len(choices["numbers"])) == (2, 200, 4)
    assert choices["decisions_needed"] == 10
    with client:
        order = {"adjust": ["actions.fight"], "goal": {"kind": "imitate"}, "generations": 3}
        assert client.post("/v1/tuning/start", json=DRAFT | recording | order).json()["status"] == "searching"
        (change,) = result_of(client)["changes"]
        edited = DRAFT["source"].replace("> 90", "> 80")
        tuned = client.post("/v1/tuning/apply", json=DRAFT | {"source": edited}).json()
        assert tuned["source"] == edited.replace("weight: 0.5", f"weight: {change['new']}") != edited
        assert "may not hold" in tuned["remarks"][0]
        assert client.post("/v1/tuning/apply", json=DRAFT | {"source": tuned["source"]}).status_code == 409


@pytest.mark.slow
def test_a_tuning_can_be_cancelled_or_finished_and_ends_with_the_server(content, tmp_path):
    def started():
        assert client.post("/v1/tuning/start", json=ENDLESS).is_success
        job_once(client, lambda job: job["history"])
        (server,) = (each for each in psutil.Process().children() if str(content) in each.cmdline())
        return server.children(recursive=True)

    with serving(content, tmp_path / "log") as (client, _):
        processes = started()
        assert "coward is being tuned" in client.post("/v1/tuning/start", json=PASSING).json()["detail"]
        assert client.post("/v1/tuning/apply", json=DRAFT).status_code == 409
        # As on a machine that is too busy to give it a turn.
        runner = next(each for each in processes if "impel.editor.tuning.runner" in each.cmdline())
        runner.suspend()
        assert client.delete(JOB).status_code == 204
        assert client.get(JOB).json() == {"job": None}
        runner.resume()
        assert eventually(lambda: have_ended(processes))

        started()
        client.post(f"{JOB}/finish")
        assert result_of(client)["changes"] == []
        processes = started()
    assert eventually(lambda: have_ended(processes))
    *_, welcome, farewell = (tmp_path / "log").read_text("utf-8").splitlines()
    assert welcome.endswith("Ctrl+C stops.") and farewell.endswith(" Stopped.")


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"adjust": ["actions.flea"]}, 422, "no number to tune"),
        ({"source": "impel: 1\nactions: 3"}, 422, "coward.yaml:2"),
        ({"goal": {"kind": "imitate"}}, 422, "the recording gives 0"),
        ({"goal": {"kind": "maximize", "world": "moon", "metric": "joy"}}, 404, 'no world "moon"'),
    ],
)
def test_what_cannot_start_is_refused(client, change, status, message):
    reply = client.post("/v1/tuning/start", json=PASSING | change)
    assert (reply.status_code, message in reply.json()["detail"]) == (status, True)


def test_it_needs_one_worker_and_the_right_to_write(client_for, content):
    assert client_for(is_read_only=True).post("/v1/tuning/start", json=PASSING).status_code == 403
    crowded = TestClient(
        app_with_editor(Registry(content, Limits()), Access({}), workers=2), base_url="http://127.0.0.1"
    )
    assert "needs one worker" in crowded.post("/v1/tuning/start", json=PASSING).json()["detail"]


@pytest.mark.slow
def test_a_running_tuning_follows_its_brains_rename(client, content):
    (content / "coward.yaml").write_text(DRAFT["source"], "utf-8")
    with client:
        started = client.post("/v1/tuning/start", json=PASSING).json()
        etag = client.get("/v1/editor/brains/coward").json()["etag"]
        assert client.post("/v1/editor/brains/coward/move", json={"to": "hero", "etag": etag}).is_success
        assert client.get(JOB).json() == {"job": None}
        job = eventually(lambda: (now := client.get("/v1/tuning/jobs/hero").json()["job"])["result"] and now)
        tuned = client.post("/v1/tuning/apply", json=DRAFT | {"name": "hero"}).json()
        assert (job["id"], tuned["source"] != DRAFT["source"], tuned["remarks"]) == (started["id"], True, [])
