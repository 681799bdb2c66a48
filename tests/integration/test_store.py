"""The store, on SQLite and on PostgreSQL."""

from contextlib import closing

import anyio
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from chains.execution.ports import Superseded
from gateway.settings import Settings
from gateway.store.database import StoreError
from gateway.store.opening import open_store
from gateway.store.schema import metadata
from gateway.store.sessions import SessionStore
from tests.support.gateway import Gate, next_event, open_gateway
from tests.support.server import cli

both = pytest.mark.both_databases


@pytest.fixture
def store(tmp_path, database):
    opened = open_store(Settings(home=tmp_path, **database))
    yield opened
    opened.close()


@both
async def test_the_migrations_give_the_schema(store):
    assert await store.transact(lambda link: compare_metadata(MigrationContext.configure(link), metadata)) == []


@both
@pytest.mark.parametrize("flush", [True, False])
async def test_work_that_fails_midway_leaves_nothing(store, flush):
    def work(link):
        link.execute(metadata.tables["sessions"].insert(), {"user": "ada", "id": "s", "record": "half"})
        raise LookupError

    with pytest.raises(LookupError):
        await store.transact(work, flush=flush)
    assert await SessionStore(store).get("ada", "s") is None


async def test_only_a_commit_that_asks_not_to_skips_the_disk(tmp_path, postgres):
    with closing(open_store(Settings(home=tmp_path, database_url=postgres.new_database()))) as store:
        for flush in [False, True] * 7:  # psycopg prepares a statement that it has seen five times.
            waits = await store.transact(
                lambda link: link.exec_driver_sql("SHOW synchronous_commit").scalar(), "", flush
            )
            assert waits == ("on" if flush else "off")


@both
async def test_a_session_is_not_saved_over_a_later_one(store):
    sessions = SessionStore(store)
    for old, new, kept in [(None, "a", "a"), (None, "late", "a"), ("a", "b", "b"), ("a", "late", "b")]:
        await sessions.replace("ada", "s", old, new)
        assert await sessions.get("ada", "s") == kept


@both
async def test_everything_outlives_a_restart(tmp_path, database):
    odd = "nul \0, line \u2028, 🙂 and '; --"
    async with open_gateway(tmp_path, **database) as gateway:
        gateway.lay({"a.txt": odd, "old.log": "", "docs/": ""})
        ada = await gateway.token(user="ädä")
        read = await gateway.say("read a.txt", caller=ada)
        await gateway.say("run true")
        await gateway.say("always allow that")
        await gateway.say("call old.log my diary")
        await gateway.say("back up a.txt")
        await gateway.say("delete my diary", session="two")
        assert await gateway.core.idempotency.claim("owner", "key", "digest", gateway.clock()) is None
    async with open_gateway(tmp_path, **database) as gateway:
        journal = gateway.core.conversation.runner.journal
        assert (await journal.get("ädä", read.chain_id)).steps["0"].output == read.steps[0].result
        assert [await journal.get(*key) for key in (("owner", read.chain_id), ("ädä", "\0"))] == [None, None]
        assert await gateway.core.admission.by_id(ada.token) == ada
        assert (await gateway.core.idempotency.claim("owner", "key", "other", gateway.clock())).digest == "digest"
        assert (await gateway.say("undo that")).status == (await gateway.say("run true")).status == "completed"
        await gateway.say("confirm", session="two")
        assert gateway.files.keys() == {"a.txt", "docs/"}
        newest, older = await journal.history("owner", None, None, 2)
        assert (await journal.history("owner", None, newest.id, 1))[0].id == older.id
        assert [record["kind"] for record in await gateway.audit(user="ädä")] == ["token", "chain"]


@both
async def test_appends_from_twenty_clients_all_land(gateway):
    gateway.lay({"log.txt": ""})

    async def client(number):
        for turn in range(3):
            call = "workspace", "append_file", {"path": "log.txt", "content": f"{number}-{turn}\n"}
            assert (await gateway.call(call, session=f"s{number}")).status == "completed"

    async with anyio.create_task_group() as tasks:
        for number in range(20):
            tasks.start_soon(client, number)
    assert sorted(gateway.files["log.txt"].split()) == sorted(f"{n}-{turn}" for n in range(20) for turn in range(3))


async def test_an_old_copy_of_a_chain_can_write_nothing(tmp_path, postgres):
    async with open_gateway(tmp_path, database_url=postgres.new_database()) as gateway:
        journal, gate = gateway.core.conversation.runner.journal, Gate(tmp_path)
        asked = await gateway.say(f"{gate.command} then create b.txt")
        old = await journal.get("owner", asked.chain_id)
        with gateway.events() as events:
            outcome = await gateway.begin("confirm")
            await next_event(events, "chain_progress", status="starting")
        step = outcome.run.chain.steps["0"]
        for write in (journal.save_chain(old), journal.save_step(old, step), journal.claim(old)):
            with pytest.raises(Superseded):
                await write
        (standing,) = await journal.all_owned()
        assert await journal.seize(standing)  # As a replica does that takes it over.
        await gate.open()
        assert ((await outcome.answer()).speech[:15], gateway.files) == ("I lost my hold ", {})


async def test_a_change_that_was_given_up_is_refused_when_it_arrives(gateway):
    call, made = gateway.core.servers.call, {"path": "late.txt", "content": ""}
    assert (await call("workspace", "find_change", {"call_id": "late"})).output["inEffect"] is False
    assert "too late" in (await call("workspace", "write_file", made, "late")).error
    assert gateway.files == {}


async def test_sqlite_is_copied_to_postgresql(tmp_path, postgres):
    async with open_gateway(tmp_path) as gateway:
        await gateway.say("create a.txt")
    variables = {"SAYCHAIN_DATABASE_URL": (url := postgres.new_database())}
    assert cli(tmp_path, "copy-database", env=variables).stdout.startswith("Copied 1 chains")
    assert "already has records" in cli(tmp_path, "copy-database", env=variables).stderr
    async with open_gateway(tmp_path, database_url=url) as gateway:
        await gateway.say("undo that")
        await gateway.say("create b.txt")
        assert (gateway.files, [record["number"] for record in await gateway.audit()]) == ({"b.txt": ""}, [1, 2, 3])


@pytest.mark.parametrize(
    "url", ["postgresql://ada:hunter2@127.0.0.1:{port}/none", "postgresql://ada:hunter2%@127.0.0.1/x"]
)
def test_a_database_that_cannot_be_opened_is_named_without_its_password(postgres, url):
    with pytest.raises(StoreError, match="can't be") as refusal:
        open_store(Settings(database_url=url.format(port=postgres.port)))
    assert "hunter2" not in str(refusal.value)
