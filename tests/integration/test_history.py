"""Large results are kept apart, and for a while. Chains can be deleted."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from chains.execution.secrecy import RESULT_GONE
from gateway.store.schema import metadata
from tests.integration.test_secret_history import headers_of
from tests.support.faults import Faults
from tests.support.gateway import Gate, next_event, open_gateway
from tests.support.rest import with_rest

BIG = "It opens so.\n" + "tea and café\n" * 8000 + "swordfish\n"
COPY = '>>read_file path="big.txt" --> write_file path="copy.txt" content="{{step1.content}}"'
DAY = 86_400


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
async def _shared(request, tmp_path_factory):
    on_postgresql = request.param == "postgresql"
    database = {"database_url": request.getfixturevalue("postgres").new_database()} if on_postgresql else {}
    async with with_rest(tmp_path_factory.mktemp("history"), **database) as gateway:
        yield gateway


@pytest.fixture
async def gateway(_shared):
    _shared.start_over({"big.txt": BIG, ".env": BIG})
    await _shared.http.delete("/v1/chains?olderThanDays=0")
    return _shared


async def post(gateway, text, **headers):
    return await gateway.http.post("/v1/commands", json={"text": text, "sessionId": gateway.session}, headers=headers)


async def get(gateway, path):
    return (await gateway.http.get(f"/v1/{path}")).json()


async def listed(gateway):
    return [chain["transcript"] for chain in (await get(gateway, "chains"))["chains"]]


async def in_the_database(gateway):
    tables = [table for table in metadata.sorted_tables if table.name != "audit"]
    transact = gateway.core.conversation.runner.journal._database.transact
    return await transact(lambda link: repr([list(map(tuple, link.execute(select(table)))) for table in tables]))


def in_files(gateway):
    return "".join(file.read_text() for file in gateway.core.settings.home.glob("results/*/*"))


async def later(gateway, seconds):
    gateway.clock.ahead += seconds
    await gateway.core.upkeep.sweep()


async def test_a_large_result_is_whole_for_a_day_and_never_in_the_database(gateway):
    gateway.clock.ahead = 0
    first = (await post(gateway, COPY, **{"Idempotency-Key": gateway.session})).json()
    path, (read, written) = f"chains/{first['chainId']}", first["steps"]
    assert read["result"]["content"] == written["arguments"]["content"] == gateway.files["copy.txt"] == BIG
    assert "swordfish" not in await in_the_database(gateway)
    await later(gateway, DAY - 60)
    assert await get(gateway, path) == first
    assert (await post(gateway, COPY, **{"Idempotency-Key": gateway.session})).json() == first
    (short,) = (await get(gateway, "chains"))["chains"]

    await later(gateway, 120)
    assert (await get(gateway, path), in_files(gateway)) == (short, "")
    read, written = short["steps"]
    assert (read["truncated"], written["truncated"], read["result"]["path"]) == (["result"], ["arguments"], "big.txt")
    assert all(BIG.startswith(start) and 1000 < len(start) < 5000 for start in starts_in(short))
    assert (await gateway.say("undo that")).status == "completed"
    assert (await gateway.say("redo")).status == "failed"  # It could only write the start.
    assert "copy.txt" not in gateway.files


def starts_in(chain):
    return chain["steps"][0]["result"]["content"], chain["steps"][1]["arguments"]["content"]


async def test_more_reads_on_past_the_start(gateway):
    gateway.lay({"big.txt": " " * 70_000 + "one two three"})
    await gateway.say("read big.txt")
    assert "one two three" in (await gateway.say("more")).speech


async def test_a_large_secret_is_kept_nowhere(gateway):
    asked = await gateway.say(COPY.replace("big.txt", ".env"))
    done = (await post(gateway, asked.confirmation.phrase, **{"Idempotency-Key": gateway.session})).json()
    assert done["steps"][0]["result"]["content"] == gateway.files["copy.txt"] == BIG
    assert "opens so" not in await in_the_database(gateway) + in_files(gateway)


@pytest.mark.parametrize("is_lost", [False, True])
async def test_a_waiting_chain_goes_on_with_the_whole_result_or_not_at_all(tmp_path, is_lost):
    gate = Gate(tmp_path)
    limits = {"large_result_hours": 0.001}
    async with open_gateway(tmp_path, limits=limits) as gateway:
        gateway.lay({"big.txt": BIG})
        chain = f'>>read_file path="big.txt" --> execute_command command="cat {tmp_path}/gate" --> '
        await gateway.say(chain + 'write_file path="copy.txt" content="{{step1.content}}"')
        with gateway.events() as events:
            outcome = await gateway.begin("confirm")
            await next_event(events, "chain_progress", status="starting", commandIndex=1)
        await gateway.begin("pause")
        await gate.open()
        assert (await outcome.answer()).status == "paused"
        await later(gateway, 60)
    if is_lost:
        shutil.rmtree(tmp_path / "home/results")
    async with open_gateway(tmp_path, limits=limits) as gateway:
        answer = await gateway.say("resume")
        assert (RESULT_GONE in answer.speech, gateway.files.get("copy.txt")) == (is_lost, None if is_lost else BIG)


async def test_a_result_that_cannot_be_written_pauses_the_chain_and_is_not_lost(gateway):
    faults = Faults()
    faults.arm()
    await gateway.say("read big.txt")
    faults.arm("full", faults.disarm().index("before result"))
    stopped = await gateway.say(COPY)
    faults.disarm()
    assert (stopped.status, "copy.txt" in gateway.files) == ("paused", False)
    assert ((await gateway.say("resume")).status, gateway.files["copy.txt"]) == ("completed", BIG)


async def test_what_a_release_stored_stays_whole_and_is_listed_short(tmp_path):
    (tmp_path / "home").mkdir()
    script = (Path(__file__).parents[1] / "stored/0003/saychain.sql").read_text()
    with closing(sqlite3.connect(tmp_path / "home/saychain.db")) as database, database:
        database.executescript(script.replace("WORKSPACE", str(tmp_path / "workspace")))
        query = "SELECT chain_id, key, record FROM steps WHERE json_extract(record, '$.undo.tool') IS NOT NULL"
        chain_id, key, record = database.execute(query).fetchone()
        record = json.dumps(json.loads(record) | {"output": {"content": BIG}})
        database.execute("UPDATE steps SET record = ? WHERE chain_id = ? AND key = ?", (record, chain_id, key))
    async with open_gateway(tmp_path) as gateway:
        journal = gateway.core.conversation.runner.journal
        await journal.save_whole(await journal.get("owner", chain_id))  # As an undo does.
        await later(gateway, 400 * DAY)
        assert (await journal.get("owner", chain_id)).steps[key].output == {"content": BIG}
        (short,) = (one for one in await journal.history("owner", None, None, 100) if one.id == chain_id)
        assert len(short.steps[key].output["content"]) < 5000


async def test_a_deleted_chain_leaves_only_its_work_and_its_audit_records(gateway):
    await gateway.say("create kept.txt")
    key = {"Idempotency-Key": gateway.session}
    with gateway.events() as events:
        chain = (await post(gateway, "read big.txt and then create swordfish.txt", **key)).json()["chainId"]
    assert [(await gateway.http.delete(f"/v1/chains/{chain}")).status_code for _ in range(2)] == [204, 404]
    assert (await listed(gateway), "swordfish.txt" in gateway.files) == (["create kept.txt"], True)
    assert (in_files(gateway), "opens so" in await in_the_database(gateway)) == ("", False)
    assert [record["kind"] for record in await gateway.audit(chain_id=chain)] == ["chain", "history"]
    again = await post(gateway, "read big.txt and then create swordfish.txt", **key)
    assert (again.status_code, again.json()["error"]["code"]) == (409, "deleted")
    with gateway.events() as replayed:
        gateway.core.conversation.hub.replay("owner", replayed, events.since)
        assert [event.type for event in replayed._unsent] == ["events_missed", "history_deleted"]


@pytest.mark.parametrize("words", ["undo that", "do that again", "save that as daily"])
async def test_that_does_not_slide_to_the_chain_before_a_deleted_one(gateway, words):
    await gateway.say("append one to a.txt")
    await gateway.http.delete(f"/v1/chains/{(await gateway.say('create b.txt')).chain_id}")
    assert (await gateway.say(words)).status != "completed"
    assert gateway.files["a.txt"] == "one\n"


async def test_only_a_person_deletes_and_only_their_own_chains_that_have_ended(gateway):
    done, waiting = await gateway.say("create a.txt"), await gateway.say("delete a.txt")
    others = await gateway.say("create b.txt", user="ada")
    for role in ("viewer", "agent"):
        headers = await headers_of(gateway, role)
        for path in (f"/{done.chain_id}", "?olderThanDays=0"):
            assert (await gateway.http.delete(f"/v1/chains{path}", headers=headers)).status_code == 403
    wrong = {f"/{waiting.chain_id}": 409, f"/{others.chain_id}": 404, "": 422, "?olderThanDays=0&user=ada": 422}
    wrong |= {f"?olderThanDays={days}": 422 for days in ("-1", "nan", "week", "")}
    assert {path: (await gateway.http.delete(f"/v1/chains{path}")).status_code for path in wrong} == wrong
    assert (await gateway.http.delete("/v1/chains?olderThanDays=0")).json() == {"deleted": 1}
    assert await gateway.core.conversation.runner.find("ada", others.chain_id)
    assert (await gateway.say("confirm")).status == "completed"


async def test_deleting_by_age(gateway, monkeypatch):
    monkeypatch.setattr("gateway.store.history._PAGE", 2)
    for name in "abcde":
        await gateway.say(f"create {name}.txt", session=f"{gateway.session}-{name in 'ac'}")
    await later(gateway, 3 * DAY)
    await gateway.say("create new.txt")
    asked = ["olderThanDays=3.5", f"olderThanDays=2&sessionId={gateway.session}-True", "olderThanDays=2"]
    assert [(await gateway.http.delete(f"/v1/chains?{query}")).json()["deleted"] for query in asked] == [0, 2, 3]
    assert await listed(gateway) == ["create new.txt"]


async def test_retention_takes_every_users_old_chains_and_gives_the_room_back(tmp_path):
    async with open_gateway(tmp_path, limits={"history_days": 7}) as gateway:
        gateway.lay({"a.txt": "swordfish " * 6000})
        for user in ("ada", "bob") * 3:
            await gateway.say("read a.txt", user=user)
        await later(gateway, 6 * DAY)
        young = await gateway.say("create b.txt")
        await later(gateway, 2 * DAY)
        journal = gateway.core.conversation.runner.journal
        left = [chain.id for user in ("ada", "bob", "owner") for chain in await journal.history(user, None, None, 9)]
        stored = b"".join(file.read_bytes() for file in tmp_path.glob("home/saychain.db*"))
        assert (left, b"swordfish" in stored, len(stored) < 250_000) == ([young.chain_id], False, True)


async def test_the_words_of_a_deleted_chain_go_from_its_session_too(gateway):
    answer = await gateway.say("create a file called shopping.md saying marmalade", spoken=True)
    assert (await gateway.http.delete(f"/v1/chains/{answer.chain_id}")).status_code == 204
    assert "marmalade" not in await in_the_database(gateway)
