"""Two replicas behind nginx, with real PostgreSQL, Redis and a workspace server. Each test leaves them all running."""

import json
import os
import signal
import socket
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx2
import psutil
import pytest
import redis
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from benchmarks import cluster
from benchmarks.layout import PROGRAMS, team_layout
from chains.execution.ports import JournalFailed, ToolResult
from gateway.api.sockets.voice import _Connection
from gateway.cli.checkup import check_folders, check_redis
from gateway.settings import Settings, SettingsError
from security.permissions import THE_OWNER
from tests.e2e.test_socket_io import listening, say
from tests.support import trees
from tests.support.agent import calling
from tests.support.gateway import open_gateway
from tests.support.server import AUTH, TOKEN, Server, cli, is_alive, wait_until
from tests.support.speech import send
from tests.support.upstreams import configure, old_server, status_of

SILENCE_SECONDS = 4
JOB = "echo ran >> runs\necho $$ > pid.tmp\nmv pid.tmp pid\nexec cat gate\n"


class Team:
    def __init__(self, layout, stack):
        self.layout, self.workspace = layout, layout.workspace

        def client(daemon):
            options = {"base_url": daemon.url, "headers": AUTH, "timeout": 60, "trust_env": False}
            http = stack.enter_context(httpx2.Client(**options, limits=httpx2.Limits(max_keepalive_connections=0)))
            return Server(daemon.url, http, layout.workspace, None, daemon.log)

        self.one, self.two, self.front = map(client, (*layout.replicas, layout.nginx))

    @property
    def settings(self):
        """For a third replica, in the test's own process."""
        given = self.layout.settings
        return {
            "database_url": given["database_url"],
            "team": {"redis_url": given["team__redis_url"]},
            "workspace_server": {"url": given["workspace_server__url"], "token": given["workspace_server__token"]},
        }

    def read(self, name):
        return (self.workspace / name).read_text()

    def begin_job(self, server, session):
        """A chain that stays in its second step until the gate is opened."""
        trees.lay(self.workspace, {"job.sh": JOB, "log.txt": ""})
        os.mkfifo(self.workspace / "gate")
        asked = server.say('append "one" to log.txt then run sh job.sh then append "two" to log.txt', session)
        assert server.say(asked["confirmation"]["phrase"], session, wait=False)["status"] == "running"
        wait_until((self.workspace / "pid").exists)
        return asked["chainId"]

    def open_gate(self):
        os.close(wait_until(self._gate))

    def _gate(self):
        try:
            return os.open(self.workspace / "gate", os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return None

    @contextmanager
    def frozen(self, replica):
        replica.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            replica.process.send_signal(signal.SIGCONT)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    if not cluster.has(*PROGRAMS):
        pytest.skip("needs PostgreSQL, Redis and nginx")
    folder = tmp_path_factory.mktemp("upstream")
    settings = {
        "team__silence_seconds": str(SILENCE_SECONDS),
        "log_format": "json",
        "limits__unsent_event_bytes": "500000",
        "router__enabled": "false",
        "mcp_config": json.dumps([str(configure(folder, {"old": old_server(folder)}))]),
        "servers": json.dumps({"old": {"stateless": True}}),
    }
    with (
        cluster.Postgres(durable=False) as postgres,
        team_layout(postgres, TOKEN, **settings) as layout,
        ExitStack() as stack,
    ):
        yield Team(layout, stack)


@pytest.fixture
def session():
    return uuid.uuid4().hex


def chain_at(server, chain):
    return server.http.get(f"/v1/chains/{chain}").json()


def statuses(answer):
    return [step["status"] for step in answer["steps"]]


def events_of(server, session, **query):
    url = httpx2.URL(f"ws{server.url[4:]}/v1/events", params={"sessionId": session, **query})
    return connect(str(url), additional_headers=AUTH, proxy=None)


def heard(listener, kind):
    while (event := json.loads(listener.recv(30)))["type"] != kind:
        pass
    return event


def figure(server, name, **labels):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return sum(
        s.value for family in families for s in family.samples if s.name == name and labels.items() <= s.labels.items()
    )


def test_any_replica_takes_any_turn(team, session):
    trees.lay(team.workspace, {"docs/a.log": "A", "docs/b.log": "B", "docs/plan.txt": "P"})
    script = [
        ("go to docs", "completed"),
        ("copy a.log", "needs_input"),
        ("c.log", "completed"),
        ("delete a.log", "needs_confirmation"),
        ("no, I meant b.log", "needs_confirmation"),
        ("confirm", "completed"),
        ("confirm", "not_understood"),
        ("undo that", "completed"),
        ("redo", "needs_confirmation"),
        ("cancel", "cancelled"),
        ("read plan.txt", "completed"),
        ("call that file my list", "completed"),
        ("back up my list", "completed"),
        ("save that as keep safe", "completed"),
        ("undo that", "completed"),
    ]
    for number, (words, status) in enumerate(script):
        answer = (team.one, team.two)[number % 2].say(words, session)
        assert answer["status"] == status, (words, answer["speech"])
    assert {name.removeprefix("docs/") for name in trees.read(team.workspace)} == {
        "a.log",
        "b.log",
        "c.log",
        "plan.txt",
        "plan.txt.backup",
    }


def test_a_chain_is_watched_steered_and_undone_from_another_replica(team, session):
    with events_of(team.two, session) as listener:
        chain = team.begin_job(team.one, session)
        assert statuses(chain_at(team.two, chain)) == ["completed", "running", "pending"]
        (listed,) = [one for one in team.front.http.get("/v1/active").json()["chains"] if one["chainId"] == chain]
        assert (listed["status"], listed["replica"]) == ("running", team.one.url)
        assert team.two.http.post(f"/v1/chains/{chain}/undo").status_code == 409
        assert team.two.say("status", session)["status"] == "running"
        assert team.two.say("read log.txt", session)["steps"][0]["result"]["content"].split() == ["one"]
        aborted = team.two.say("abort", session)
        assert (aborted["status"], statuses(aborted)) == ("cancelled", ["completed", "failed", "skipped"])
        assert heard(listener, "chain_cancelled")["chainId"] == chain
    wait_until(lambda: not is_alive(int(team.read("pid"))))
    assert team.two.http.post(f"/v1/chains/{chain}/undo").status_code == 200
    assert team.read("log.txt") == ""
    lines = [json.loads(line) for line in team.one.log.read_text().splitlines() if chain in line]
    assert {line["chainId"] for line in lines} == {chain}
    assert [line["tool"] for line in lines if "tool" in line] == ["append_file", "execute_command"]


def test_a_chain_paused_on_one_replica_is_resumed_on_another_once(team, session):
    chain = team.begin_job(team.one, session)
    team.two.http.post(f"/v1/chains/{chain}/pause?wait=false")
    team.open_gate()
    wait_until(lambda: chain_at(team.two, chain)["status"] == "paused")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda server: server.http.post(f"/v1/chains/{chain}/resume"), [team.one, team.two] * 3))
    assert (chain_at(team.one, chain)["status"], team.read("log.txt").split()) == ("completed", ["one", "two"])


async def test_a_tools_question_is_heard_and_answered_on_another_replica(team, session, tmp_path):
    team.one.say(">>old.ask", session)
    assert team.one.say("confirm", session)["status"] == "needs_input"
    async with open_gateway(tmp_path, team.layout.redis.folder / "home", **team.settings) as third:
        with third.events(session) as events:
            microphone = _Connection(None, third.core, THE_OWNER, events, None)
            # Or an open microphone would fall asleep, and take the answer for talk in the room.
            assert (await microphone.is_busy(), (await microphone.scene()).tool_asks) == (True, True)
    *_, answer = (team.two.say(words, session) for words in ("large", "two", "yes"))
    assert json.loads(answer["steps"][0]["result"]["content"])["content"] == {"size": "large", "cups": 2, "milk": True}


async def test_while_the_workspace_server_is_away(team, tmp_path, monkeypatch):
    async def refuse(*_):
        return ToolResult(None, "It isn't available.", answered=False)

    trees.lay(team.workspace, {"a.txt": "A"})
    async with open_gateway(tmp_path, team.layout.redis.folder / "home", **team.settings) as third:
        far = third.core.servers.far_workspace
        with monkeypatch.context() as away:
            away.setattr(far, "call", refuse)
            asked = await third.call(("workspace", "delete_file", {"path": "a.txt"}), confirm=False)
        (team.workspace / "a.txt").write_text("The user never heard of this.")
        assert (await third.say(asked.confirmation.phrase)).status == "needs_confirmation"
        far._breaker.strikes = 20  # However long it stays away, it is soon tried again.
        assert far._breaker.wait_seconds == 1


def test_aborting_several_programs_leaves_another_sessions_running(team, session):
    bystander = team.begin_job(team.one, uuid.uuid4().hex)
    for number in range(3):
        team.one.say(f">>execute_command \"sh -c 'touch began{number}; exec sleep 60'\"", session)
        team.one.say("confirm", session, wait=False)
        wait_until((team.workspace / f"began{number}").exists)
    team.one.say("abort", session)
    wait_until(lambda: figure(team.one, "saychain_running_chains") <= 1)
    assert team.one.say("read log.txt", session)["status"] == "completed"
    assert statuses(chain_at(team.one, bystander)) == ["completed", "running", "pending"]
    team.open_gate()
    wait_until(lambda: chain_at(team.one, bystander)["status"] == "completed")


def test_the_channel_is_the_teams_own_and_news_that_cannot_be_read_is_a_gap(team, session):
    with events_of(team.two, session) as listener, redis.Redis.from_url(team.layout.redis.url) as link:
        team.two.say("status", session)
        heard(listener, "transcript")
        (channel,) = link.pubsub_channels()
        assert (team.layout.workspace_server.folder / "home/trash-id").read_bytes() in channel
        link.publish(channel, json.dumps({"method": "emit", "event": "news", "data": [{"of": "a later version"}]}))
        heard(listener, "events_missed")
    assert team.two.say("status", session)["status"] == "completed"


async def test_socket_io_and_mcp_through_nginx(team, session):
    trees.lay(team.workspace, {"a.txt": "A"})
    async with listening(team.front, "polling", sessionId=session) as client:
        for server in (team.one, team.two):
            chain = (await say(server, "read a.txt", session))["chainId"]
            assert (await client.until("chain_completed"))[-1][1]["chainId"] == chain
    for mode in ("legacy", "auto"):
        async with (
            httpx2.AsyncClient(headers=AUTH, trust_env=False) as http,
            Client(streamable_http_client(f"{team.front.url}/mcp", http_client=http), mode=mode) as agent,
        ):
            assert (await agent.call_tool("run_chain", {"text": "read a.txt"})).structured_content[
                "status"
            ] == "completed"


def test_an_agent_on_one_replica_is_answered_stopped_and_undone_on_the_other(team, session):
    trees.lay(team.workspace, {"a.txt": "A"})
    with calling(team.one.url, AUTH) as call, team.two.socket(max_queue=None) as page:
        send(page, type="preferences", sessionId=session)
        listened = call("listen", question="Which file?")
        assert "Which file?" in heard(page, "narration")["text"]
        team.one.say("delete a.txt", session)
        assert listened.result(30).structured_content["words"] == "delete a.txt"
        call("workspace__delete_file", path="a.txt").result(30)
        assert "a.txt" in team.two.say("what does the agent want?", session)["speech"]
        assert team.one.say("confirm", session)["status"] == "completed"
        assert (team.two.say("undo that", session)["status"], team.read("a.txt")) == ("completed", "A")

        # The user's turn is passed to where their own chain runs, and goes on from there to the agent's.
        own = team.begin_job(team.two, session)
        its = call("workspace__execute_command", command="cat gate").result(30).structured_content
        approval = {"confirmationId": its["confirmation"]["id"]}
        team.one.http.post(f"/v1/chains/{its['chainId']}/confirm?wait=false", json=approval)
        assert "cat gate" in team.one.say("stop the agent", session)["speech"]
        wait_until(lambda: chain_at(team.two, its["chainId"])["status"] == "cancelled")
        assert (call("workspace__write_file", path="b.txt").result(30).is_error, chain_at(team.one, own)["status"]) == (
            True,
            "running",
        )
        for words in ("let the agent go on", "cancel"):
            team.one.say(words, session)


def test_appends_across_two_replicas_all_land(team):
    trees.lay(team.workspace, {"log.txt": ""})

    def client(number):
        return [team.front.say(f'append "{number}-{turn}" to log.txt')["status"] for turn in range(4)]

    before = [figure(server, "saychain_chains_total") for server in (team.one, team.two)]
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(client, range(20))) == [["completed"] * 4] * 20
    assert sorted(team.read("log.txt").split()) == sorted(f"{n}-{turn}" for n in range(20) for turn in range(4))
    shares = [
        figure(server, "saychain_chains_total") - was for server, was in zip((team.one, team.two), before, strict=True)
    ]
    assert (sum(shares), min(shares) > 0) == (80, True)


def test_a_request_sent_twenty_times_runs_once(team, session):
    trees.lay(team.workspace, {"log.txt": ""})
    request = {"json": {"text": 'append "once" to log.txt'}, "headers": {"Idempotency-Key": session}}
    with ThreadPoolExecutor(20) as pool:
        answers = list(
            pool.map(lambda server: server.http.post("/v1/commands", **request).json(), [team.one, team.two] * 10)
        )
    assert (answers, answers[0]["status"], team.read("log.txt").split()) == ([answers[0]] * 20, "completed", ["once"])


def test_no_change_starts_while_the_user_speaks_into_another_replica(team, session):
    trees.lay(team.workspace, {"a.txt": "A"})
    with team.two.socket() as microphone, events_of(team.one, session) as listener:
        send(microphone, type="start", mode="push", sessionId=session)
        send(microphone, type="text", text="read a.txt")
        heard(listener, "chain_completed")  # So the claim, which came before it, has arrived.
        chain = team.one.say("read a.txt then create b.txt", session, wait=False)["chainId"]
        wait_until(lambda: statuses(chain_at(team.one, chain))[0] == "completed")
        assert statuses(team.two.say("cancel", session)) == ["completed", "skipped"]


def test_a_killed_replicas_chain_is_reported_as_after_a_crash(team, session):
    doomed = team.layout.replicas[0]
    with events_of(team.two, session) as listener:
        chain = team.begin_job(team.one, session)
        doomed.process.kill()
        doomed.process.wait(10)
        doomed.launch()
        try:
            assert heard(listener, "chain_paused")["chainId"] == chain
            wait_until(lambda: not is_alive(int(team.read("pid"))))
            (reported,) = [
                one for one in team.two.http.get("/v1/status").json()["interrupted"] if one["chainId"] == chain
            ]
            assert statuses(reported) == ["completed", "unknown", "pending"]
            assert team.front.say("resume", session)["speech"] == reported["speech"]
            assert team.front.say("resume", session)["status"] == "needs_confirmation"  # Approvals don't outlast it.
            assert team.front.say("confirm", session)["status"] == "completed"
        finally:
            doomed.wait()
    assert (team.read("log.txt").split(), team.read("runs")) == (["one", "two"], "ran\n")
    team.one.say("undo that", session)
    assert team.read("log.txt") == ""


def test_a_replica_that_was_frozen_starts_nothing_new(team, session):
    chain = team.begin_job(team.one, session)
    with team.frozen(team.layout.replicas[0]), ThreadPoolExecutor(1) as pool:
        team.open_gate()  # On waking, it finds its step done, and the next one due.
        late = pool.submit(team.two.http.post, "/v1/commands", json={"text": "create late.txt", "sessionId": session})
        aborted = team.two.say("abort", session)
        assert (aborted["chainId"], aborted["status"]) == (chain, "cancelled")
        assert late.result().json()["error"]["code"] == "replica_unreachable"
        assert team.two.say('append "three" to log.txt', session)["status"] == "completed"
    wait_until(lambda: figure(team.one, "saychain_running_chains") == 0)
    assert team.one.say('append "four" to log.txt', session)["status"] == "completed"
    assert (team.read("log.txt").split(), (team.workspace / "late.txt").exists()) == (["one", "three", "four"], False)
    assert statuses(chain_at(team.one, chain)) == ["completed", "unknown", "skipped"]


def test_without_redis_chains_run_and_listeners_learn_of_the_gap(team, session):
    with events_of(team.two, session) as listener:
        team.layout.redis.stop()
        try:
            chain = team.begin_job(team.one, session)
            assert team.two.http.post(f"/v1/chains/{chain}/abort").json()["status"] == "cancelled"
            assert figure(team.one, "saychain_part_up", part="redis") == 0
        finally:
            team.layout.redis.start()
        heard(listener, "events_missed")

        def gets_through():
            chain = team.one.say("read log.txt", session)["chainId"]
            try:
                while (event := json.loads(listener.recv(1)))["type"] != "chain_completed" or event["chainId"] != chain:
                    pass
            except TimeoutError:
                return None
            return event

        seen = wait_until(gets_through)["seq"]
    with events_of(team.one, session, after=seen) as elsewhere:
        assert json.loads(elsewhere.recv(30))["type"] == "events_missed"


@pytest.mark.parametrize("ends_meanwhile", [False, True])
def test_a_restart_of_postgresql_loses_nothing(team, session, ends_meanwhile):
    chain = team.begin_job(team.one, session)
    team.layout.postgres.stop()
    try:
        assert (
            team.two.http.post("/v1/commands", json={"text": "create x.txt"}).json()["error"]["code"]
            == "storage_failed"
        )
        assert team.two.http.get("/healthz").status_code == 503
        if ends_meanwhile:
            team.open_gate()
            wait_until(lambda: figure(team.one, "saychain_running_chains") == 0)
    finally:
        team.layout.postgres.start()
    if not ends_meanwhile:  # Its lock is free until its owner's next round, and a turn mustn't take that for a death.
        assert team.two.say("status", session)["status"] == "running"
    for server in (team.one, team.two):
        wait_until(lambda server=server: server.http.get("/healthz").status_code == 200)
    if ends_meanwhile:
        wait_until(lambda: chain_at(team.two, chain)["status"] == "paused")
        assert team.two.say("resume", session)["status"] == "completed"
    else:
        team.open_gate()
    wait_until(lambda: chain_at(team.two, chain)["status"] == "completed")
    assert statuses(chain_at(team.two, chain)) == ["completed"] * 3
    assert (team.read("log.txt").split(), team.read("runs"), (team.workspace / "x.txt").exists()) == (
        ["one", "two"],
        "ran\n",
        False,
    )


def test_a_stalled_client_is_dropped_and_memory_stays_flat(team, session):
    trees.lay(team.workspace, {"big.txt": "word " * 11_000})
    replica, words = (
        psutil.Process(team.layout.replicas[1].process.pid),
        ">>read_file big.txt" + " + read_file big.txt" * 9,
    )
    with socket.socket() as narrow:
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", team.layout.replicas[1].port))
        url = f"ws{team.two.url[4:]}/v1/events?sessionId={session}"
        with connect(url, sock=narrow, additional_headers=AUTH, max_queue=1, ping_interval=None) as stalled:
            sizes = []
            for _ in range(30):  # 16 MB of events.
                assert team.one.say(words, session)["status"] == "completed"
                sizes.append(replica.memory_info().rss)
            assert sizes[-1] - sizes[10] < 8e6
            # On a slow machine, a ping goes unanswered for too long before the backlog is full.
            with pytest.raises(Exception, match=r"1013|keepalive ping timeout"):
                heard(stalled, "nothing")


def test_a_sign_in_holds_on_every_replica(team):
    cookies = httpx2.post(f"{team.one.url}/v1/login", headers=AUTH, trust_env=False).cookies
    assert httpx2.get(f"{team.two.url}/v1/status", cookies=dict(cookies), trust_env=False).status_code == 200


def test_the_route_between_replicas_takes_no_users_token(team):
    assert team.one.http.post("/v1/replica", json={}).status_code == 401
    assert team.front.http.post("/v1/replica", json={}).status_code == 404


def test_a_token_made_by_the_command_line_works_on_both_replicas(team):
    variables = team.layout.replicas[0].variables
    made = cli(team.workspace, "token", "create", "--user", "ada", "--role", "viewer", env=variables).stdout.strip()
    for server in (team.one, team.two):
        assert server.http.get("/v1/status", headers={"Authorization": f"Bearer {made}"}).json()["user"] == "ada"


def test_the_doctor_checks_a_replicas_parts(team):
    def findings(**wrong):
        chosen = Settings(home=team.layout.redis.folder / "home", **team.settings | wrong)
        with ThreadPoolExecutor(1) as pool:  # It starts an event loop of its own.
            found = pool.submit(lambda: [*check_folders(chosen), *check_redis(chosen)]).result(60)
        return {one.check: one for one in found}

    right, nowhere = findings(), f"127.0.0.1:{cluster.free_port()}"
    assert (right["redis"].state, str(team.workspace) in right["workspace"].detail) == ("ok", True)
    wrong = findings(
        team={"redis_url": f"redis://{nowhere}"}, workspace_server={"url": f"http://{nowhere}", "token": "t"}
    )
    assert (wrong["redis"].state, wrong["workspace"].state) == ("problem", "problem")


def test_a_token_that_no_header_can_hold_is_refused():
    with pytest.raises(ValueError, match="must be ASCII"):
        Settings(workspace_server={"url": "http://127.0.0.1", "token": "tökén"})


@pytest.mark.parametrize(
    ("missing", "said"), [("database_url", "share a PostgreSQL"), ("workspace_server", "share one workspace server")]
)
def test_a_replica_with_state_of_its_own_is_refused(missing, said):
    whole = {"database_url": "postgresql://db/saychain", "workspace_server": {"url": "http://far", "token": "t"}}
    with pytest.raises(ValueError, match=said):
        Settings(
            team={"redis_url": "redis://cache"}, **{name: value for name, value in whole.items() if name != missing}
        )


async def test_a_set_up_that_would_split_state_is_refused(team, tmp_path):
    right, far, home = team.settings, team.settings["workspace_server"], team.layout.redis.folder / "home"
    for folder, wrong, said in [
        (tmp_path / "its own", {}, "share one home folder"),
        (tmp_path / "alone", {"team": {}}, "Another Saychain is using that database"),
        (home, {"workspace_server": far | {"token": "wrong"}}, "doesn't accept workspace_server.token"),
        (home, {"team": {"redis_url": f"redis://127.0.0.1:{cluster.free_port()}"}}, "team.redis_url can't be used"),
    ]:
        with pytest.raises((SettingsError, JournalFailed, ExceptionGroup)) as refusal:
            async with open_gateway(tmp_path, folder, **right | wrong):
                pass
        assert said in repr(refusal.value)
    config = configure(tmp_path, {"notes": old_server(tmp_path), "clock": old_server(tmp_path)})
    async with open_gateway(
        tmp_path, home, mcp_config=[config], servers={"clock": {"stateless": True}}, **right
    ) as third:
        assert (list(third.core.servers.supervisors), status_of(third, "notes").state) == (["clock"], "invalid")
        assert "Every replica would start its own" in status_of(third, "notes").problems[0]


def test_a_secret_is_fetched_from_the_replica_that_read_it(team, session):
    trees.lay(team.workspace, {".env": "KEY=swordfish"})
    chain = team.one.say("read .env", session)["chainId"]
    team.two.say("confirm", session)
    assert chain_at(team.one, chain)["steps"][0]["result"]["content"] == "KEY=swordfish"
    assert "swordfish" not in team.two.http.get("/v1/chains").text


def test_a_large_result_is_whole_on_another_replica_which_deletes_only_what_has_ended(team, session):
    trees.lay(team.workspace, {"big.txt": "tea\n" * 50_000})
    read = team.one.say("read big.txt", session)
    assert chain_at(team.two, read["chainId"])["steps"] == read["steps"]
    job = team.begin_job(team.one, session)
    assert team.two.http.delete(f"/v1/chains/{job}").status_code == 409
    assert team.two.http.delete("/v1/chains", params={"olderThanDays": 0, "sessionId": session}).json() == {
        "deleted": 1
    }
    assert team.one.http.get(f"/v1/chains/{read['chainId']}").status_code == 404
    team.open_gate()
    wait_until(lambda: chain_at(team.two, job)["status"] == "completed")
