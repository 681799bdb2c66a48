import gc
import os
from contextlib import ExitStack

import anyio
import pytest

from benchmarks import cluster
from chains.plan.references import Context
from tests.support.gateway import Chat, open_gateway
from tests.support.loop import loop_kept_free
from tests.support.sentences import NAMES
from tests.support.server import running_server
from tests.support.speech import cached_models
from tests.support.trees import lay
from voice.nlu.grounding.discourse import Memory


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--postgresql", action="store_true", help="run every `gateway` test on PostgreSQL")


def pytest_generate_tests(metafunc):
    if "database" in metafunc.fixturenames and metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(20_000)  # As in a server.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SAYCHAIN_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def postgres():
    if not cluster.has("initdb"):
        pytest.skip("needs PostgreSQL")
    with cluster.Postgres(durable=False) as started:
        yield started


@pytest.fixture
def database(request):
    """The settings that choose a new database."""
    kind = getattr(request, "param", "postgresql" if request.config.getoption("--postgresql") else "sqlite")
    return {"database_url": request.getfixturevalue("postgres").new_database()} if kind == "postgresql" else {}


@pytest.fixture
async def gateway(tmp_path, database):
    """The whole conversation stack in this process, on a real workspace, without speech."""
    async with open_gateway(tmp_path, **database) as opened:
        with loop_kept_free(2):
            yield opened


@pytest.fixture(scope="module")
async def _shared_gateway(tmp_path_factory, anyio_backend):
    """Naming the backend lets a test that is not async be the first to ask for it."""
    async with open_gateway(tmp_path_factory.mktemp("gateway")) as opened:
        yield opened


@pytest.fixture
def chat(_shared_gateway):
    """A new session and an empty workspace, in a gateway that the module shares. For long tables."""
    _shared_gateway.lay({})
    return Chat(_shared_gateway)


@pytest.fixture
async def no_learned_words(chat):
    await chat.gateway.core.conversation.vocabularies.store.save("owner", "learned words", "{}")


@pytest.fixture(scope="session")
def mapper(tmp_path_factory):
    async def build():
        async with open_gateway(tmp_path_factory.mktemp("mapper")) as gateway:
            return gateway.core.conversation.understanding.mapper

    return anyio.run(build)


@pytest.fixture
def read(mapper):
    """Reads a sentence against the built-in packs and a fixed set of names, and runs nothing."""
    return lambda text, spoken=False: mapper.map(text, NAMES, Context(), Memory(), spoken)


@pytest.fixture(scope="session")
def models():
    return cached_models()


@pytest.fixture(scope="session")
def _shared_server(tmp_path_factory, models):
    other_device = {"SAYCHAIN_ALLOWED_HOSTS": '["desk.test"]'}  # Chromium is told that this name is loopback.
    with running_server(tmp_path_factory.mktemp("server"), speech=True, env=other_device) as started:
        yield started


@pytest.fixture
def server(_shared_server):
    """A real `saychain serve` with speech. Each test gets an empty workspace, and no question left open."""
    for chain in _shared_server.http.get("/v1/confirmations").json()["chains"]:
        _shared_server.http.post(f"/v1/chains/{chain['chainId']}/decline")
    lay(_shared_server.workspace, {})
    return _shared_server


@pytest.fixture
def start_server(tmp_path):
    """Starts servers of the test's own, all on the same home and workspace."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(running_server(tmp_path, **options))
