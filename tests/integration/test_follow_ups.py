"""Turns that lean on the one before: "and b.txt too", "undo that, I meant docs", "undo the last two things"."""

import pytest

from security.permissions import THE_OWNER
from tests.support.hearing import open_microphone
from tests.support.speech import of_type

START = {"a.txt": "A", "b.txt": "B", "docs/": "", "old/": ""}


@pytest.fixture(autouse=True)
def _files(chat):
    chat.lay(START)


@pytest.mark.parametrize(
    ("first", "then", "asked"),
    [
        ("copy a.txt to docs", "Oh, and b.txt too.", "This will copy b.txt to docs."),
        ("move a.txt to docs", "b.txt, same place", "This will move b.txt to docs."),
        ("Would you kindly back up a.txt for me?", "Thanks! And b.txt", "This will back up b.txt."),
        ("create a folder called x", "another one, y", "This will create the y folder."),
        ("in docs create x.txt", "and y.txt too", "This will create docs/y.txt."),
        ("move a.txt to docs", "now into old", "This will move docs/a.txt to old."),
        (
            "copy a.txt to docs",
            "undo that, I meant old",
            'Undid "copy a.txt to docs". This will copy a.txt to old.',
        ),
        (
            "create a folder called kwil",
            "undo that I meant quill",
            'Undid "create a folder called kwil". This will create the quill folder.',
        ),
        (
            "move a.txt to docs",
            "undo that and move it to old instead",
            'Undid "move a.txt to docs". This will move a.txt to old.',
        ),
    ],
)
async def test_a_change_that_leans_on_the_last_is_read_back(chat, first, then, asked):
    assert (await chat.say(first)).status == "completed"
    before = START if then.startswith("undo") else chat.files
    answer = await chat.say(then)
    assert (answer.status, answer.speech, chat.files) == (
        "needs_confirmation",
        f'{asked} Say "confirm" to go ahead.',
        before,
    )
    assert (await chat.say("confirm")).status == "completed"


@pytest.mark.parametrize(
    ("first", "then", "told"),
    [
        ("read a.txt", "what about b.txt?", "b.txt says: B."),
        ("read a.txt", "no, I meant b.txt", "b.txt says: B."),
        ("go to docs", "then old", "Now in old."),
    ],
)
async def test_a_read_just_runs(chat, first, then, told):
    await chat.say(first)
    assert (await chat.say(then)).speech == told


@pytest.mark.parametrize("said", ["no, I meant old", "oh whoops, my bad, I meant old", "undo that, I meant old"])
async def test_a_correction_that_names_a_path_undoes_the_change_and_reads_the_new_one_back(chat, said):
    await chat.say("move a.txt to docs")
    assert (await chat.say(said)).status == "needs_confirmation"
    await chat.say("confirm")
    assert chat.files == {"old/a.txt": "A", "b.txt": "B", "docs/": ""}


@pytest.mark.parametrize(("words", "channel"), [("the shed", "rest"), ("old", "handsfree")])
async def test_any_other_correction_undoes_nothing_by_itself_but_says_how(chat, words, channel):
    await chat.say("move a.txt to docs")
    moved = chat.files
    answer = await chat.say(f"no, I meant {words}", caller=THE_OWNER.on(channel))
    assert (answer.speech, chat.files) == (
        f'That has already run. To change it, say "undo that, I meant {words}".',
        moved,
    )


@pytest.mark.parametrize(
    ("said", "undone"),
    [
        ("wait why did I say that undo it", True),
        ("oh this is no good undo that please", True),
        ("I really don't want you to undo that", False),
        ("please never ever undo that", False),
        ("so how would I undo that", False),
        ("my boss said undo that", False),
    ],
)
async def test_an_undo_after_a_remark_needs_no_pause(chat, said, undone):
    before = chat.files
    await chat.say("move a.txt to docs")
    await chat.say(said)
    assert (chat.files == before) == undone


async def test_an_undo_in_free_words_is_only_offered(chat):
    before = chat.files
    await chat.say("move a.txt to docs")
    answer = await chat.say("let it be again like before")
    assert (answer.speech, chat.files == before) == ('Shall I undo "move a.txt to docs"?', False)
    await chat.say("yes")
    assert chat.files == before


async def test_what_was_counted_can_be_spoken_of(chat):
    await chat.say("count the txt files")
    await chat.gateway.do("move them to docs", session=chat.session)
    assert chat.files == {"docs/a.txt": "A", "docs/b.txt": "B", "old/": ""}


@pytest.mark.parametrize("said", ["undo the last two things", "undo twice", "undo that and undo again"])
async def test_several_sentences_are_undone_in_one(chat, said):
    for text in ("create x.txt", "move a.txt to docs", "list docs", "back up b.txt"):
        await chat.say(text)
    answer = await chat.say(said)
    assert (answer.status, answer.transcript) == ("completed", said)
    assert answer.speech == 'Undid "back up b.txt". Undid "move a.txt to docs".'
    assert chat.files == START | {"x.txt": ""}


@pytest.mark.parametrize(
    ("turns", "said"),
    [
        (["create x.txt", "back up a.txt and then back up b.txt"], "undo the last two things"),
        (["create x.txt"], "undo the last two things"),
        (["create x.txt"], "undo that and frobnicate a.txt"),
        (["create x.txt", "read a.txt"], "undo that, I meant b.txt"),
        (["create x.txt", "frobnicate a.txt"], "undo that, I meant b.txt"),
        (["create x.txt"], "undo that, sorry, I meant redo"),
        (["create x.txt and y.txt"], "undo that, I mean only y.txt"),
        (["create x.txt"], "and you too"),
        (["create x.txt"], "and Sam"),
        (["back up a.txt", "frobnicate"], "and b.txt too"),
        (["back up a.txt", "undo"], "and b.txt too"),
        (["back up a.txt"], "but not b.txt too"),
        ([], "and b.txt too"),
    ],
)
async def test_when_it_could_mean_anything_else_nothing_happens(chat, turns, said):
    for text in turns:
        await chat.say(text)
    before = chat.files
    assert ((await chat.say(said)).status, chat.files) == ("not_understood", before)


@pytest.mark.parametrize("said", ["undo that, put it back", "Undo. Undo that."])
async def test_an_undo_that_is_restated_is_one(chat, said):
    for text in ("create x.txt", "create y.txt", said):
        await chat.say(text)
    assert chat.files == START | {"x.txt": ""}


async def test_after_an_undo_that_fails_the_rest_is_left(chat):
    answer = await chat.say("undo that and delete a.txt")
    assert (answer.status, answer.speech) == ("failed", "There is nothing to undo. I did none of the rest.")
    assert (await chat.say("confirm")).speech == "Nothing is waiting to be confirmed."


async def test_an_open_microphone_tells_them_from_other_talk(chat, monkeypatch):
    await chat.say("read a.txt")
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.says("Coffee too.", 3, "And b.txt too.", 3)
        await client.until("turn_result", status="completed")
    assert [one["speech"] for one in of_type(client.received, "turn_result")] == ["", "b.txt says: B."]
