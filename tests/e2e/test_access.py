"""Tokens, origins and HTTPS, on every way into a real server."""

import json
import ssl
from datetime import UTC, datetime, timedelta

import httpx2
import pytest
import socketio
from websockets.exceptions import ConnectionClosed

from gateway.settings import Settings, SettingsError
from gateway.tls import certificate_files
from tests.support import trees
from tests.support.server import AUTH
from tests.support.speech import receive_turn, send

UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
WAYS_IN = {
    "rest": ("GET", "/v1/chains", {}),
    "websocket": ("GET", "/v1/voice", UPGRADE | {"Sec-WebSocket-Key": "c2F5Y2hhaW4gc2F5Y2hhaQ=="}),
    "socket.io": ("GET", "/socket.io/?EIO=4&transport=polling", {}),
    "mcp": ("POST", "/mcp", {}),
}


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({"Authorization": "Bearer wrong"}, (401, "unauthorized")),
        ({"Origin": "http://elsewhere.example"}, (403, "forbidden_origin")),
        ({"Origin": "null"}, (403, "forbidden_origin")),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, (403, "forbidden_host")),
    ],
)
def test_every_way_in_checks_token_origin_and_host(server, way, headers, error):
    method, path, own = WAYS_IN[way]
    response = server.http.request(method, path, headers=own | headers)
    assert (response.status_code, response.json()["error"]["code"]) == error


def test_a_token_is_created_listed_and_revoked_and_only_its_hash_is_kept(server):
    made = json.loads(server.cli("token", "create", "--user", "ci", "--role", "viewer", "--json").stdout)
    auth = {"Authorization": f"Bearer {made['token']}"}
    status = server.http.get("/v1/status", headers=auth).json()
    assert (status["user"], status["role"]) == ("ci", "viewer")
    kept = b"".join(file.read_bytes() for file in (server.workspace.parent / "home").glob("saychain.db*"))
    listing = server.cli("token", "list").stdout
    assert (made["id"] in listing, made["token"] in listing, made["token"].encode() in kept) == (True, False, False)

    with httpx2.Client(base_url=server.url, trust_env=False) as page, server.socket(additional_headers=auth) as socket:
        page.post("/v1/login", headers=auth)
        assert page.get("/v1/status").json()["role"] == "viewer"
        assert server.cli("token", "revoke", made["id"]).exit_code == 0
        assert [page.get("/v1/status", headers=headers).status_code for headers in ({}, auth)] == [401, 401]
        with pytest.raises(ConnectionClosed, match="revoked"):
            socket.recv(timeout=30)
    assert server.cli("token", "revoke", made["id"]).exit_code == 1


@pytest.mark.parametrize("route", ["/v1/logout", "/v1/login"])
def test_signing_out_or_in_as_another_ends_that_cookie_and_its_sockets_only(server, route):
    def cookie(headers):
        return {"Cookie": httpx2.post(f"{server.url}/v1/login", headers=headers, trust_env=False).headers["set-cookie"]}

    def status(headers):
        return httpx2.get(f"{server.url}/v1/status", headers=headers, trust_env=False).status_code

    this, elsewhere = cookie(AUTH), cookie(AUTH)
    assert cookie(AUTH | this) == this  # The same link again leaves the other tabs alone.
    another = server.token("--user", "guest") if route == "/v1/login" else {}
    with server.socket(additional_headers=this) as socket:
        assert httpx2.post(server.url + route, headers=this | another, trust_env=False).status_code == 204
        with pytest.raises(ConnectionClosed, match="signed out"):
            send(socket, type="text", text="create a.txt")
            assert json.loads(socket.recv(timeout=30))["error"]["code"] == "unauthorized"
            socket.recv(timeout=30)
    assert ([status(one) for one in (this, elsewhere, AUTH)], trees.read(server.workspace)) == ([401, 200, 200], {})


def test_one_user_never_sees_or_steers_anothers(server):
    trees.lay(server.workspace, {"a.txt": "A"})
    guest = server.token("--user", "guest")
    with server.socket(additional_headers=guest) as socket, socketio.SimpleClient() as events:
        events.connect(server.url, auth={"token": guest["Authorization"].split()[1]}, transports=["polling"])
        send(socket, type="catch_up", after=0, sessionId="shared")
        asked = server.say("delete a.txt", "shared")
        address, approval = f"/v1/chains/{asked['chainId']}", {"confirmationId": asked["confirmation"]["id"]}
        tried = [server.http.get(address, headers=guest)] + [
            server.http.post(f"{address}/{action}", json=approval, headers=guest)
            for action in ("confirm", "decline", "abort", "undo")
        ]
        assert [response.status_code for response in tried] == [404] * 5
        assert events.call("abort", {"chainId": asked["chainId"]})["error"]["code"] == "not_found"
        for listing in ("/v1/chains", "/v1/confirmations", "/v1/audit"):
            assert asked["chainId"] not in server.http.get(listing, headers=guest).text
        send(socket, type="text", text="confirm")
        heard = receive_turn(socket)
        assert (heard[-1]["status"], "a.txt" in str(heard)) == ("not_understood", False)
        assert events.receive(timeout=30)[1]["text"] == "confirm"
        events.client.eio.disconnect(abort=True)  # Otherwise the client waits out its long poll.
    assert trees.read(server.workspace) == {"a.txt": "A"}


def test_a_question_is_approved_and_declined_by_rest(server):
    trees.lay(server.workspace, {"a.txt": "A", "b.txt": "B"})
    agent = server.token("--role", "agent")
    first, second = (
        server.http.post("/v1/commands", json={"text": text}, headers=agent).json()
        for text in ("delete a.txt and run true", "delete b.txt")
    )
    waiting = server.http.get("/v1/confirmations").json()["chains"][:2]
    assert all(one.pop("agent") for one in waiting)
    assert waiting == [second, first]

    def confirm(chain, headers=AUTH, **body):
        body = {"confirmationId": chain["confirmation"]["id"]} | body
        response = server.http.post(f"/v1/chains/{chain['chainId']}/confirm", json=body, headers=headers)
        return response.json().get("status", response.status_code)

    phrase = first["confirmation"]["phrase"]
    assert confirm(first, agent, phrase=phrase) == 403
    assert confirm(first, confirmationId=second["confirmation"]["id"], phrase=phrase) == 409
    assert [confirm(first), confirm(first, phrase=f"don't {phrase}")] == ["needs_confirmation"] * 2
    assert [confirm(first, phrase=phrase), confirm(first, phrase=phrase)] == ["completed", 409]
    assert server.http.post(f"/v1/chains/{second['chainId']}/decline").json()["status"] == "cancelled"
    assert (confirm(second), trees.read(server.workspace)) == (409, {"b.txt": "B"})


def test_allowances_are_listed_and_revoked_by_rest(server):
    server.say("always allow that", server.say("run echo hi")["sessionId"])
    (allowance,) = server.http.get("/v1/allowances").json()["allowances"]
    address = f"/v1/allowances/{allowance['id']}"
    assert (allowance["line"], server.say("run echo hi")["status"]) == ("echo hi", "completed")
    tokens = [server.token("--user", "guest"), server.token("--role", "viewer"), AUTH]
    assert [server.http.delete(address, headers=headers).status_code for headers in tokens] == [404, 403, 204]
    assert server.say("run echo hi")["status"] == "needs_confirmation"


def test_the_trash_needs_permission(server):
    assert server.http.get("/v1/trash", headers=server.token("--deny", "list_trash")).status_code == 403
    assert server.http.post("/v1/trash/x/restore", headers=server.token("--role", "viewer")).status_code == 403


def test_https_with_a_certificate_that_a_client_can_verify(start_server, tmp_path):
    server = start_server(flags=["--https"])
    trust = ssl.create_default_context(cafile=tmp_path / "home/certificate.pem")
    with httpx2.Client(base_url=server.url, headers=AUTH, verify=trust, trust_env=False) as http:
        assert "Secure" in http.post("/v1/login").headers["set-cookie"]
    with server.socket(ssl=trust, origin=server.url) as socket:
        send(socket, type="text", text="list files")
        assert receive_turn(socket)[-1]["status"] == "completed"
    assert (tmp_path / "home/key.pem").stat().st_mode & 0o077 == 0


def test_a_made_certificate_is_kept_until_it_no_longer_serves(tmp_path):
    def made(days=0, **settings):
        chosen = Settings(home=tmp_path, https=True, **settings)
        return certificate_files(chosen, datetime.now(UTC) + timedelta(days))[0].read_bytes()

    first = made()
    assert made(300) == first
    renamed = made(allowed_hosts=["büro.example"])
    assert len({first, renamed, made(380)}) == 3


def test_the_users_own_certificate_is_used_or_its_fault_is_named(tmp_path):
    now = datetime.now(UTC)
    (certificate, key), (_, other) = (certificate_files(Settings(home=tmp_path / n, https=True), now) for n in "ab")
    assert certificate_files(Settings(certificate=certificate, key=key), now) == (certificate, key)
    for wrong, said in ((other, "aren't a PEM certificate and its key"), (tmp_path / "none", "no file called")):
        with pytest.raises(SettingsError, match=said):
            certificate_files(Settings(certificate=certificate, key=wrong), now)
