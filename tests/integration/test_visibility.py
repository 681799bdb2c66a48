"""What a token is shown of its user's other commands: in the history, in events, in questions and in answers."""

import json

import anyio
import pytest
import socketio
from websockets.asyncio.client import connect

from security.tokens import Token, new_token
from security.visibility import Origin
from tests.e2e.test_prompt_steps import served

START = {".env": "PIN=4711\nODD=swordfish\n", "a.txt": "A", "b.txt": "B", "diary.txt": "dear Walrus\n"}
NO_READING = {"role": "operator", "deny": ("read_file",)}


@pytest.fixture(scope="module")
async def _shared(tmp_path_factory):
    async with served(tmp_path_factory.mktemp("visibility")) as gateway:
        yield gateway


@pytest.fixture
def gateway(_shared):
    _shared.start_over(START)
    _shared.clock.ahead += 10  # Refills the allowance of requests.
    return _shared


async def headers_of(gateway, **rights):
    secret = new_token()
    await gateway.core.admission.tokens.add(Token(id=secret[-16:], user="owner", created_at=0, **rights), secret)
    return {"Authorization": f"Bearer {secret}"}


def socket(gateway, route, headers):
    return connect(
        str(gateway.http.base_url.join(route)).replace("http", "ws", 1), additional_headers=headers, proxy=None
    )


def mark_end(gateway):
    gateway.core.conversation.hub.publish("owner", gateway.session, "end", {})


async def until_end(events):
    seen = []
    with anyio.fail_after(10):
        while (event := json.loads(await events.recv()))["type"] != "end":
            seen.append(event)
    return seen


async def watch(gateway, headers, turns):
    """All that a token can get while the owner takes these turns."""
    session, seen = gateway.session, []
    async with socket(gateway, f"/v1/events?sessionId={session}", headers) as events:
        for text in turns:
            await gateway.say(text)
            for route in (
                f"sessions/{session}/questions",
                f"chains?detail=true&sessionId={session}",
                f"audit?sessionId={session}",
            ):
                seen.append((await gateway.http.get(f"/v1/{route}", headers=headers)).raise_for_status().json())
        seen.append(
            {
                "export": (await gateway.http.get(f"/v1/audit/export?sessionId={session}", headers=headers))
                .raise_for_status()
                .text
            }
        )
        mark_end(gateway)
        return json.dumps([*seen, *await until_end(events)])


@pytest.mark.parametrize(
    "turns",
    [
        ["add correct horse to .env", "what did you do", "say that again", "undo that"],
        ["replace correct horse with x in .env", "confirm"],
        ['>>search_text text="correct horse" path=".env"', "confirm"],
        ["delete a.txt and add correct horse to .env", "confirm"],
        ["replace correct horse with x", ".env", "no"],
        ["frobnicate correct horse at .env"],
        ["copy .env to plain.txt", "confirm", "delete a.txt and add correct horse to plain.txt", "no"],
        ['>>copy_file source=".env" destination="p.txt" --> append_file p.txt content="correct horse"', "confirm"],
    ],
)
async def test_dictated_words_reach_only_those_who_speak_for_the_user(gateway, turns):
    assert "correct horse" not in await watch(gateway, await headers_of(gateway, role="viewer"), turns)
    gateway.start_over(START)
    assert "correct horse" in await watch(gateway, await headers_of(gateway, role="operator"), turns)


async def test_a_viewer_still_follows_an_ordinary_command(gateway):
    seen = await watch(gateway, await headers_of(gateway, role="viewer"), ["add milk to a.txt and read diary.txt"])
    events = {one.get("type"): one for one in json.loads(seen)}
    assert events["chain_started"]["transcript"] == "add milk to a.txt and read diary.txt"
    added, read = events["chain_completed"]["finalResult"]["steps"]
    assert (added["arguments"]["content"], added["result"], read["result"]["content"]) == (
        "milk",
        None,
        "dear Walrus\n",
    )
    assert "Walrus" in events["narration"]["text"]


@pytest.mark.parametrize(
    ("rights", "turns"),
    [
        (NO_READING, ["read diary.txt", "say that again", "more"]),
        (NO_READING, ['>>search_text text="dear"']),
        (NO_READING, ["write the contents of diary.txt to a.txt and delete b.txt", "confirm"]),
        (NO_READING, ['>>read_file diary.txt --> find_files kind="{{step1.content}}"']),
        ({"role": "agent", "allow": ("list_directory",)}, [">>read_file diary.txt --> summarize"]),
        ({"role": "viewer"}, ["run cat diary.txt nothing.txt", "confirm"]),
    ],
)
async def test_nobody_is_shown_the_result_of_a_tool_that_they_may_not_call(gateway, rights, turns):
    assert "Walrus" not in await watch(gateway, await headers_of(gateway, **rights), turns)
    gateway.start_over(START)
    assert "Walrus" in await watch(gateway, await headers_of(gateway, role="agent"), turns)


@pytest.mark.parametrize(
    "way", ["say that again", "more", "status", "blah blah", "no", "confirm", "/decline", "/abort", "/undo"]
)
async def test_nor_by_steering_the_chain(gateway, way):
    headers = await headers_of(gateway, **NO_READING)
    asked = await gateway.say('>>read_file diary.txt --> write_file path=".git" content="{{step1.content}}"')
    assert "Walrus" in asked.confirmation.model_dump_json()
    route = f"/v1/chains/{asked.chain_id}{way}" if way.startswith("/") else "/v1/commands"
    answer = await gateway.http.post(route, json={"text": way, "sessionId": gateway.session}, headers=headers)
    assert "Walrus" not in answer.raise_for_status().text


async def test_every_socket_screens_what_it_replays(gateway):
    headers, session = await headers_of(gateway, role="agent", deny=("read_file",)), gateway.session
    after = gateway.core.conversation.hub._logs["owner"].last
    for text in ("add correct horse to .env", "read diary.txt"):
        await gateway.say(text)
    mark_end(gateway)
    async with socket(gateway, f"/v1/events?sessionId={session}&after={after}", headers) as events:
        plain = await until_end(events)
    async with socket(gateway, "/v1/voice", headers) as voice:
        await voice.send(json.dumps({"type": "catch_up", "sessionId": session, "after": after}))
        assert await until_end(voice) == plain
    async with socketio.AsyncSimpleClient() as client:
        auth = {"sessionId": session, "after": after}
        await client.connect(str(gateway.http.base_url), headers, auth, transports=["websocket"])
        replayed = [(await client.receive(10))[1] for _ in plain]
    assert sorted(replayed, key=lambda one: one["seq"]) == plain
    shown = [one in json.dumps(plain) for one in ("correct horse", "Walrus", "append_file", "read diary.txt")]
    assert shown == [False, False, True, True]


async def test_a_plan_doesnt_tell_an_agent_the_sentence_behind_its_users_open_question(gateway):
    gateway.lay({"one/.env": "", "two/.env": ""})
    assert (await gateway.say("add correct horse to .env")).status == "needs_input"
    turn, agent = {"text": "the first one", "sessionId": gateway.session}, await headers_of(gateway, role="agent")
    assert "correct horse" in (await gateway.http.post("/v1/plans", json=turn)).text
    refused = await gateway.http.post("/v1/plans", json=turn, headers=agent)
    assert (refused.status_code, "correct horse" in refused.text) == (403, False)


async def test_an_events_origin_survives_the_way_to_another_replica(gateway):
    await gateway.say("add correct horse to .env")
    origin = gateway.core.conversation.hub._logs["owner"].events[-1].origin
    assert origin.dictated and Origin.model_validate(json.loads(json.dumps(origin.to_json()))) == origin


async def test_a_replacement_in_a_secret_asks_the_same_whatever_is_guessed(gateway):
    said = set()
    for guess in ("swordfish", "SwordFish", "herring"):
        asked = await gateway.say(f'>>replace_text path=".env" old="{guess}" new="x"', session=guess)
        assert (asked.status, gateway.files) == ("needs_confirmation", START)
        said.add(asked.speech.replace(guess, ""))
    assert len(said) == 1 and "may reveal a secret" in said.pop()
    done = await gateway.say("confirm", session="swordfish")
    assert (done.speech, gateway.files[".env"]) == ('Replaced "swordfish" in 1 place in .env.', "PIN=4711\nODD=x\n")
    assert ((await gateway.say("undo that", session="swordfish")).status, gateway.files) == ("completed", START)
    assert (await gateway.say("redo", session="swordfish")).status == "needs_confirmation"
