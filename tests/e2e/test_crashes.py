"""Kill the process, or fill the disk, at every commit and file change. Nothing is lost, and nothing runs twice.

A sample of the points is tried, with some of each kind, unless EVERY_FAULT is set.
"""

import os
import signal
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random

import anyio
import psutil
import pytest

from chains.execution.ports import JournalFailed
from tests.support import trees
from tests.support.faults import Faults, start_killed
from tests.support.gateway import next_event, open_gateway
from tests.support.server import is_alive, wait_until

START = {"log.txt": "one\n", "a.bin": b"\0\xff", "old/deep/x.txt": "x", "docs/": ""}
# One of each kind of change. Any of them, made twice, would fail or show.
CHAIN = (
    "add two to log.txt, replace one with first in log.txt, back up a.bin, move it to docs, and delete the old folder"
)
END = {"log.txt": "first\ntwo\n", "twin": "first\ntwo\n", "a.bin.backup": "\0\ufffd", "docs/a.bin": "\0\ufffd"}
PHASES = {"doing": ([CHAIN], "confirm"), "undoing": ([CHAIN, "confirm"], "undo that")}


@pytest.fixture(scope="module")
def faults():
    return Faults()


@pytest.fixture(params=["same filesystem", "another filesystem"])
def homes(request, tmp_path):
    if request.param == "same filesystem":
        yield tmp_path
        return
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("needs /dev/shm as a second filesystem")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


def fresh(tmp_path, homes, name):
    folder = tmp_path / name
    folder.mkdir()
    trees.lay(folder / "workspace", START)
    os.link(folder / "workspace/log.txt", folder / "workspace/twin")
    trees.adorn(folder / "workspace/log.txt")
    return folder, homes / f"{name}-home"


async def fault_points(faults, tmp_path, homes, phase):
    prelude, words = PHASES[phase]
    async with open_gateway(*fresh(tmp_path, homes, "count")) as gateway:
        for text in prelude:
            await gateway.say(text)
        faults.arm()
        await gateway.say(words)
        points = faults.disarm()
    assert {"before commit of step", "after commit of chain", "before rename", "after resize", "after copy"} <= set(
        points
    )
    return points


def worth_trying(points, same_filesystem):
    """Where the home lies changes how files move, and not how the journal commits."""
    wanted = [at for at, point in enumerate(points) if same_filesystem or "commit" not in point]
    if os.environ.get("EVERY_FAULT"):
        return wanted
    Random(0).shuffle(wanted)
    return sorted({*wanted[: len(wanted) // 8], *{points[at]: at for at in reversed(wanted)}.values()})


async def settle(gateway, began, forward, where):
    """Do as a user would. Going forward must give the chain's whole result, and undo the tree as it began."""
    if forward:
        status = (await gateway.say("status")).status
        words = {"paused": "resume", "needs_confirmation": "confirm", "failed": CHAIN, "completed": "status"}[status]
        answer = await gateway.do(words)
        if gateway.files == START | {
            "a.bin": "\0\ufffd",
            "twin": "one\n",
        }:  # It had failed, and resuming finished the rollback.
            answer = await gateway.do(CHAIN)
        assert (answer.status, gateway.files) == ("completed", END), (where, answer.speech)
    answer = await gateway.say("undo that")
    assert trees.exactly(gateway.workspace) == began, (where, answer.speech)
    assert (gateway.workspace / "log.txt").samefile(gateway.workspace / "twin"), where
    assert not any(step.status == "unknown" for step in answer.steps), where


@pytest.mark.parametrize("phase", PHASES)
async def test_killed_at_every_fault_point(faults, tmp_path, homes, phase):
    points = await fault_points(faults, tmp_path, homes, phase)
    # A write is only ever of something new and out of sight, and test_edits.py crashes before each.
    wanted = [at for at in worth_trying(points, homes == tmp_path) if points[at] != "before write"]
    places = {at: fresh(tmp_path, homes, str(at)) for at in wanted}
    began = trees.exactly(places[wanted[0]][0] / "workspace")
    doomed = (start_killed(*place, *PHASES[phase], at) for at, place in places.items())
    upcoming = next(doomed)
    for at, (folder, home) in places.items():
        process = upcoming
        await anyio.to_thread.run_sync(process.join, 60)
        assert process.exitcode == -signal.SIGKILL
        upcoming = next(doomed, None)  # It can die while this one recovers.
        left = trees.exactly(folder / "workspace")
        async with open_gateway(folder, home) as gateway:
            # Nothing resumes unasked. Only a file that was half written is finished.
            assert trees.exactly(gateway.workspace) == left or points[at] in ("after resize", "before overwrite")
            # Points come in pairs, before and after, so each way out meets both.
            await settle(gateway, began, phase == "doing" and at % 3 != 0, f"{at}: {points[at]}")


@pytest.mark.parametrize("phase", PHASES)
async def test_the_disk_fills_at_every_fault_point(faults, tmp_path, homes, phase):
    points, (prelude, words) = await fault_points(faults, tmp_path, homes, phase), PHASES[phase]
    async with open_gateway(*fresh(tmp_path, homes, "full")) as gateway:
        began = trees.exactly(gateway.workspace)
        for at in worth_trying(points, homes == tmp_path):
            for text in prelude:
                await gateway.say(text)
            faults.arm("full", at)
            with suppress(JournalFailed):
                answer = await gateway.say(words)
                assert answer.status == "completed" or "No space left on device" in answer.speech
            faults.disarm()
            await settle(gateway, began, phase == "doing" and at % 3 != 0, f"{at}: {points[at]}")


SCRIPT = "echo ran >> ../runs\necho $$ > ../pid.tmp\nmv ../pid.tmp ../pid\nexec tail -f /dev/null\n"


def start_program(server):
    trees.lay(server.workspace, {"job.sh": SCRIPT, "saychain.toml": "[services.tailer]\ncommand = 'tail -f /dev/null'"})
    server.say("create a.txt then run sh job.sh then create b.txt", "s")
    chain = server.say("confirm", "s", wait=False)["chainId"]
    return chain, int(wait_until(lambda: (pid := server.workspace.parent / "pid").exists() and pid.read_text()))


async def test_killed_while_a_large_result_is_stored(faults, tmp_path):
    words = '>>read_file path="big.txt" --> write_file path="copy.txt" content="{{step1.content}}"'
    big = "tea\n" * 20_000
    async with open_gateway(tmp_path) as gateway:
        gateway.lay({"big.txt": big})
        faults.arm()
        await gateway.say(words)
        points = [at for at, point in enumerate(faults.disarm()) if point == "after result"]
    assert len(points) == 3  # The read's end, and the write's start and end.
    for at in points:
        trees.lay(tmp_path / "workspace", {"big.txt": big})
        process = start_killed(tmp_path, home := tmp_path / f"home{at}", [], words, at)
        await anyio.to_thread.run_sync(process.join, 60)
        assert process.exitcode == -signal.SIGKILL
        async with open_gateway(tmp_path, home) as gateway:
            assert ((await gateway.say("resume")).status, gateway.files["copy.txt"]) == ("completed", big), at


def test_after_a_crash_a_program_is_reported_and_never_run_again(start_server, tmp_path):
    first = start_server()
    chain, pid = start_program(first)
    first.process.kill()
    first.process.wait(10)

    second = start_server()
    wait_until(lambda: not is_alive(pid), 5)
    (reported,) = second.http.get("/v1/status").json()["interrupted"]
    assert (reported["chainId"], [step["status"] for step in reported["steps"]]) == (
        chain,
        ["completed", "unknown", "pending"],
    )
    assert 'I can\'t tell how "run sh job.sh" ended' in second.log.read_text()
    assert second.say("list files", "s")["speech"].startswith(reported["speech"])
    assert second.say("resume", "new")["speech"] == reported["speech"]  # Another session hears of it first.
    assert second.say("resume", "new")["speech"] == 'Going on without "run sh job.sh". Created b.txt.'
    assert (tmp_path / "runs").read_text() == "ran\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_children_and_a_chain_that_can_be_undone(start_server, number):

    first = start_server()
    chain, _ = start_program(first)
    first.say("start the tailer", "other")
    first.say("confirm", "other")
    children = psutil.Process(first.process.pid).children(recursive=True)
    first.process.send_signal(number)
    assert (first.process.wait(30), len(children)) == (0, 2)
    assert not any(is_alive(child.pid) for child in children)

    second = start_server()
    assert second.http.get(f"/v1/chains/{chain}").json()["interrupted"]
    assert second.http.post(f"/v1/chains/{chain}/undo").json()["steps"][0]["status"] == "undone"
    assert trees.read(second.workspace).keys() == {"job.sh", "saychain.toml"}


async def test_stopping_lets_the_call_in_flight_settle(tmp_path):
    async with open_gateway(tmp_path) as gateway:
        with gateway.events() as events:
            await gateway.begin("create a.txt then create b.txt")
            await next_event(events, "chain_progress", status="starting")
    async with open_gateway(tmp_path) as gateway:
        assert [step.status for step in (await gateway.say("status")).steps] == ["completed", "pending"]
