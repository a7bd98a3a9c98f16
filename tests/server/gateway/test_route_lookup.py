from impel.server.auth import Access
from tests.server.test_guard import DECIDE, TOKENS, bearer


def test_a_path_that_has_decided_is_still_guarded_and_keeps_its_own_brain_and_method(client_for):
    client = client_for(Access(TOKENS))
    for _ in range(2):
        assert client.post(DECIDE, headers=bearer("player")).json()["state"]["brain"] == "healer"
        assert client.post(DECIDE, headers=bearer("thief")).status_code == 401
        assert client.post("/v1/brains/nobody/decide", headers=bearer("player")).status_code == 404
        assert client.put(DECIDE, headers=bearer("designer")).status_code == 405
