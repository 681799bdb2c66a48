"""Kill the process, or fill the disk, at every step of a git change and of its undo. Nothing is lost or made twice.

Only a few of the points are tried, unless EVERY_FAULT is set.
"""

import os
import signal
from contextlib import suppress

import anyio
import pytest

from chains.execution.ports import JournalFailed
from tests.support import repos
from tests.support.faults import Faults, start_killed
from tests.support.gateway import open_gateway

# Between them they run several commands in one call, and change the index, refs, HEAD, the stash and working files.
CHAIN = (
    'commit the readme as "Mine", then stash my changes, then merge main into the fix branch, '
    "then rename the branch main to trunk"
)
PHASES = {"doing": ([CHAIN], "confirm"), "undoing": ([CHAIN, "confirm"], "undo that")}
END = (["Merge branch 'main' into fix/zone-prices", "Mine", "Fix zones", "Start"], 1, "")
EVERY = bool(os.environ.get("EVERY_FAULT"))


@pytest.fixture(scope="module")
def faults():
    return Faults()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = repos.project(tmp_path_factory.mktemp("model"))
    repos.shell(folder, "echo more >> README.md; echo two >> docs/CHANGELOG.md; git add docs")
    with pytest.MonkeyPatch.context() as patch:
        repos.isolate(patch)
        yield folder


def fresh(model, folder):
    folder.mkdir()
    repos.copy(model, folder / "workspace")
    return folder, folder / "home"


@pytest.fixture(scope="module")
async def points(faults, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("count")
    return {phase: await fault_points(faults, model, folder / phase, phase) for phase in PHASES}


async def fault_points(faults, model, folder, phase):
    prelude, words = PHASES[phase]
    async with open_gateway(*fresh(model, folder)) as gateway:
        for text in prelude:
            await gateway.say(text)
        faults.arm()
        await gateway.say(words)
        points = faults.disarm()
    assert {"after replace", "after git" if phase == "doing" else "after index"} <= set(points)
    if EVERY:
        return dict(enumerate(points))
    # Halfway through the commit and the merge, and after the merge and the rename. Or halfway through the first undo.
    ran = [at for at, point in enumerate(points) if point == "after git"]
    few = [ran[0], *ran[-3:]] if ran else [points.index("after replace"), points.index("after index")]
    return {at: points[at] for at in few}


def outcome(folder):
    log = repos.git(folder, "log", "--format=%s", "--topo-order").splitlines()
    return log, len(repos.git(folder, "stash", "list").splitlines()), repos.git(folder, "status", "--short")


async def settle(gateway, began, forward, where):
    """Do as a user would. Going forward must give the chain's whole result, and undo the repository as it began."""
    if forward:
        status = (await gateway.say("status")).status
        await gateway.do({"paused": "resume", "needs_confirmation": "confirm"}.get(status, "status"))
        assert outcome(gateway.workspace) == END, where
    answer = await gateway.say("undo that")
    assert repos.state(gateway.workspace) == began, (where, answer.speech)
    assert not any(step.status == "unknown" for step in answer.steps), where


@pytest.mark.parametrize("phase", PHASES)
async def test_killed_at_every_fault_point(points, model, tmp_path, phase):
    began = repos.state(model)
    for at, point in points[phase].items():
        place = fresh(model, tmp_path / str(at))
        process = start_killed(*place, *PHASES[phase], at)
        await anyio.to_thread.run_sync(process.join, 60)
        assert process.exitcode == -signal.SIGKILL
        async with open_gateway(*place) as gateway:
            await settle(gateway, began, phase == "doing" and at % 3 != 0, f"{at}: {point}")


@pytest.mark.parametrize("phase", PHASES)
async def test_the_disk_fills_at_every_fault_point(faults, points, model, tmp_path, phase):
    (prelude, words), began = PHASES[phase], repos.state(model)
    async with open_gateway(*fresh(model, tmp_path / "full")) as gateway:
        for at, point in points[phase].items():
            for text in prelude:
                await gateway.say(text)
            faults.arm("full", at)
            with suppress(JournalFailed):
                await gateway.say(words)
            faults.disarm()
            await settle(gateway, began, False, f"{at}: {point}")


async def test_work_done_after_a_crash_isnt_taken_for_the_interrupted_change(points, model, tmp_path):
    place = fresh(model, tmp_path / "later")
    *_, merged, _ = (at for at, point in points["doing"].items() if point == "after git")
    process = start_killed(*place, *PHASES["doing"], merged)
    await anyio.to_thread.run_sync(process.join, 60)
    repos.shell(place[0] / "workspace", "echo mine >> app.py; git commit -qam Later")
    left = repos.state(place[0] / "workspace")
    async with open_gateway(*place) as gateway:
        statuses = [step.status for step in (await gateway.say("status")).steps]
        assert statuses[:3] == ["completed", "completed", "unknown"]
        await gateway.say("undo that")
        assert repos.state(gateway.workspace) == left
