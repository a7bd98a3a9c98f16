"""The other browser tests mean something only if the harness notices what goes wrong, and forgets each test."""

import pytest

from tests.browser.repository import AUTHOR, Repository
from tests.browser.studio import Studio
from tests.processes import eventually

BLANK = '<link rel="icon" href="data:,">'
FETCH = "url => fetch(url, {mode: 'no-cors'}).then(reply => reply.status, () => 'failed')"


def open_blank_page(studio):
    studio.page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=BLANK))
    studio.open("blank")


def complaints_after(studio, script, argument=None):
    studio.page.evaluate(script, argument)
    studio.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    complaints = "\n".join(studio.complaints)
    studio.complaints.clear()
    return complaints


def test_errors_and_other_origins_are_noticed(studio):
    open_blank_page(studio)
    assert "logged" in complaints_after(studio, "console.error('logged')")
    assert "thrown" in complaints_after(studio, "setTimeout(() => { throw new Error('thrown') })")
    same_server_by_another_name = studio.server.url.replace("127.0.0.1", "localhost")
    assert "Another origin" in complaints_after(studio, FETCH, f"{same_server_by_another_name}/healthz")


def test_only_the_failure_that_a_test_allows_passes(studio):
    open_blank_page(studio)
    studio.allow_failure(404, "/nobody")
    assert complaints_after(studio, FETCH, "/v1/brains/nobody") == ""
    assert "404" in complaints_after(studio, FETCH, "/v1/brains/stranger")


@pytest.mark.slow
def test_a_stopped_server_comes_back_on_its_port(private_studio):
    studio = private_studio(IMPEL_TOKEN="only-decides")
    open_blank_page(studio)
    studio.server.stop()
    studio.allow_failure("ERR_CONNECTION_REFUSED")
    assert studio.page.evaluate(FETCH, "/healthz") == "failed"
    studio.server.start()
    assert studio.page.evaluate(FETCH, "/healthz") == 200
    assert studio.server.client.get("/v1/brains").is_success


def test_a_complaint_from_any_tab_fails_the_test_when_it_ends(browser, _shared):
    repository, server, _ = _shared
    studio = Studio(browser, repository, server)
    studio.context.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=BLANK))
    studio.open_tab("blank").evaluate("console.error('from the second tab')")
    with pytest.raises(AssertionError, match="from the second tab"):
        studio.close()


@pytest.mark.emulating(locale="de-DE")
def test_a_test_chooses_its_locale_on_a_laptops_screen(studio):
    assert studio.page.evaluate("[(0.5).toLocaleString(), innerWidth, innerHeight]") == ["0,5", 1366, 768]


def test_a_studio_can_be_read_only_and_outside_any_repository(private_studio):
    studio = private_studio("--read-only", has_git=False)
    assert "--read-only" in studio.api.put("/v1/brains/healer/source").text
    with pytest.raises(AssertionError, match="not a git repository"):
        studio.git("status")


def test_a_written_brain_keeps_its_line_ends_and_is_served(studio):
    text = "impel: 1\r\nactions: {wait: }\r\n"
    studio.write("idler", text)
    eventually(lambda: studio.api.get("/v1/brains/idler").is_success)
    assert (studio.read("idler"), studio.decide("idler")["action"]) == (text, "wait")


def test_the_editors_page_runs_no_inline_script(studio):
    studio.open()
    with pytest.raises(Exception, match="Content Security Policy"):
        studio.page.add_script_tag(content="window.ran = true")
    assert "Content Security Policy" in complaints_after(studio, "0")
    assert studio.page.evaluate("window.ran") is None


def test_a_reset_forgets_files_modes_commits_and_settings(tmp_path):
    repository = Repository(tmp_path / "game")
    first = repository.git("log")
    healer = repository.content / "healer.yaml"
    mode = healer.stat().st_mode
    (repository.content / "commuter.yaml").unlink()
    (repository.content / "new").mkdir()
    (repository.content / "new" / "brain.yaml").touch()
    repository.git("commit", "--all", "--message", "Drop the commuter")
    repository.git("config", "user.name", "Other")
    healer.chmod(0o444)
    repository.reset()
    assert (repository.git("log"), repository.git("status", "--porcelain")) == (first, "")
    assert (repository.git("config", "user.name").strip(), healer.stat().st_mode) == (AUTHOR, mode)
