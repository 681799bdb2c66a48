"""Undo, redo, the preview and the trash."""

import os
import time

import pytest

from tests.support import trees
from tests.support.gateway import open_gateway

START = {"a.txt": "A\n", "b.txt": "B\n", "docs/deep/pic.bin": bytes(range(256)), "docs/run.sh": "ls\n"}


@pytest.fixture(autouse=True)
def _files(gateway):
    gateway.lay(START)
    (gateway.workspace / "docs/run.sh").chmod(0o555)
    (gateway.workspace / "docs/deep").chmod(0o710)
    (gateway.workspace / "docs/link").symlink_to("nowhere")


async def test_undo_and_redo_walk_both_ways_exactly(gateway):
    states = [trees.exactly(gateway.workspace)]
    for text in ["copy docs as spare", "delete the docs folder and rename a.txt to c.txt", "add more to c.txt"]:
        assert (await gateway.do(text)).status == "completed"
        states.append(trees.exactly(gateway.workspace))
    for words, state in [
        ("undo that", 2),
        ("undo again", 1),
        ("undo", 0),
        ("redo", 1),
        ("redo", 2),
        ("undo", 1),
        ("redo", 2),
        ("redo", 3),
    ]:
        assert (await gateway.do(words)).status == "completed"
        assert trees.exactly(gateway.workspace) == states[state]
    assert (await gateway.say("redo")).speech == "There is nothing to redo."


async def test_redo_asks_again_and_ends_with_new_work(gateway):
    await gateway.do("delete a.txt")
    await gateway.say("undo that")
    assert (await gateway.say("redo")).status == "needs_confirmation"
    await gateway.say("create c.txt")
    await gateway.say("undo that")
    await gateway.say("create d.txt")
    assert (await gateway.say("redo")).speech == "There is nothing to redo."


async def test_undo_says_what_it_restored_what_it_left_and_why(gateway):
    await gateway.say("make a folder called out, copy a.txt into it, and back up b.txt")
    (gateway.workspace / "out/a.txt").write_text("later work")
    why = "2 changes in place. out/a.txt has changed since. A later change that relies on it was left in place."
    before = trees.exactly(gateway.workspace)
    assert (
        await gateway.say("what would undo do?")
    ).speech == f'Undo would take back "back up b.txt". It would leave {why}'
    assert trees.exactly(gateway.workspace) == before
    answer = await gateway.say("undo that")
    assert (answer.status, answer.speech) == ("failed", f'Undid "back up b.txt". I left {why}')
    assert (gateway.files["out/a.txt"], "b.txt.backup" in gateway.files) == ("later work", False)


async def test_the_trash_is_listed_and_restored_from(gateway):
    exact = trees.exactly(gateway.workspace)
    await gateway.do("delete the docs folder")
    await gateway.say("overwrite a.txt with oops")
    assert (await gateway.say("what's in the trash?")).speech == "The trash holds 2 items: a.txt and docs."
    assert "a.txt already exists" in (await gateway.say("restore a.txt")).speech
    await gateway.say("restore the docs folder from the trash and restore a.txt as old.txt")
    assert (await gateway.say("list the trash")).speech == "The trash is empty."
    now = trees.exactly(gateway.workspace)
    assert (now.pop("old.txt"), now.pop("a.txt")[1]) == (exact.pop("a.txt"), b"oops")
    assert now == exact
    await gateway.say("undo that")
    assert (await gateway.say("list the trash")).speech == "The trash holds 2 items: a.txt and docs."
    await gateway.say("overwrite a.txt with again")
    assert (await gateway.say("list the trash")).speech == "The trash holds 3 items, including a.txt and docs."


async def test_the_trash_is_kept_for_thirty_days(gateway):
    await gateway.do("delete a.txt")
    trash, long_ago = gateway.core.settings.home / "trash", time.time() - 31 * 86400
    os.utime(next(trash.iterdir()), (long_ago, long_ago))
    await gateway.do("delete b.txt")
    await gateway.core.upkeep.sweep()
    assert (await gateway.say("undo")).status == "completed"
    assert "no longer has a record" in (await gateway.say("undo")).speech


async def test_a_large_trash_is_warned_of(tmp_path, caplog):
    (tmp_path / "other").mkdir()
    async with open_gateway(tmp_path / "other", limits={"trash_warning_bytes": 100_000}) as gateway:
        gateway.lay({"big.txt": "x" * 200_000})
        await gateway.do("delete big.txt")
        await gateway.core.upkeep.sweep()
        assert gateway.core.upkeep.trash_is_large
    assert "The trash holds" in caplog.text


async def test_a_yes_during_an_undo_approves_nothing(gateway):
    began = gateway.files
    await gateway.say("create c.txt then delete a.txt then delete b.txt")
    await gateway.say("confirm")
    undoing = await gateway.begin("undo")
    assert (await gateway.say("confirm")).status == "not_understood"
    await undoing.answer()
    assert gateway.files == began


async def test_undo_doesnt_claim_what_it_couldnt_do(gateway):
    await gateway.say("overwrite a.txt with more")
    await gateway.say("restore a.txt as old.txt", session="two")
    assert (await gateway.say("undo")).speech.endswith("The old a.txt has already been taken out of the trash.")


async def test_a_blocked_undo_is_tried_again_once_the_way_is_clear_and_redone_once(gateway):
    await gateway.say("create keep.txt")
    await gateway.do("add x to a.txt and then delete b.txt")
    (gateway.workspace / "b.txt").write_text("in the way")
    assert (await gateway.say("undo")).status == "failed"
    (gateway.workspace / "b.txt").unlink()
    assert (await gateway.say("undo")).speech == 'Undid "delete b.txt".'
    await gateway.say("redo")
    await gateway.say("cancel")
    await gateway.do("redo")
    assert (await gateway.say("redo")).status == "failed"
    assert (gateway.files["a.txt"], gateway.files.keys() & {"keep.txt", "b.txt"}) == ("A\nx\n", {"keep.txt"})
