"""Indirect requests, remarks, fillers, and the many ways to ask for one thing."""

import pytest

from tests.test_mapper import mapper, read, shape  # noqa: F401

SAME = {
    "search for tea": [
        "which files have tea in them",
        "look for the word tea in all the files",
        "do any of the files mention tea",
        "tell me which file contains the word tea",
        "search the whole project for tea",
        "search for tea across every file",
        "where do I mention tea",
        "where does the word tea appear",
        "find all mentions of tea",
        "Look through the files for tea, would you?",
    ],
    "add call Sam to todo.txt": [
        "put a line at the end of todo.txt saying call Sam",
        "at the bottom of todo.txt add call Sam",
        "make a note in todo.txt that says call Sam",
        "put call Sam in todo.txt",
        "add call Sam to my todo list",
        "in todo.txt add one more line saying call Sam",
        "I want call Sam added to todo.txt",
    ],
    "create docs/x.md": [
        "in docs create a file called x.md",
        "Inside docs, could you make a Markdown file called x?",
        "could I have an empty x.md in docs",
    ],
    "move a.txt to docs": [
        "take a.txt and put it in docs",
        "would you mind moving a.txt to docs",
        "I'd like a.txt moved into docs",
        "So, a.txt, move that to docs.",
        "Actually, move just a.txt to docs, cheers",
        "why don't you chuck a.txt in docs",
    ],
    "delete the cache folder": [
        "I don't need the cache folder anymore, delete it",
        "delete the whole cache folder",
        "remove the cache folder and everything in it",
        "I want the cache folder gone",
    ],
    "rename a.txt to c.txt": ["rename a.txt c.txt", "I'd like a.txt to be called c.txt", "give a.txt the name c.txt"],
    "replace tea with milk in a.txt": ["in a.txt change tea to milk", "use milk instead of tea in a.txt"],
    "overwrite a.txt with hello": ["replace what's in a.txt with hello", "rewrite a.txt so it says hello"],
    "create docs/x.md and then list docs": ["in docs create x.md and then list the files"],
    "go to src then create ../docs/x.md": ["go to src then in docs create x.md"],
    "if there is no folder called x create it": ["if there isn't a folder called x make one"],
    "create x.md and add hello to it": ["create x.md and write hello in it"],
    'add "gzip on" to a.txt': ["add gzip on to a.txt"],
}
GUESSED = {
    "I've paid the bill, so move a.txt to docs": "move a.txt to docs",
    "I'm nervous about losing a.txt, can you make a backup of it?": "back up a.txt",
    "The cache folder is huge so delete it": "delete cache",
    "back up a.txt so I don't lose it": "back up a.txt",
    "delete a.txt, I don't need it anymore": "delete a.txt",
    "a.txt should go in docs": "move a.txt to docs",
    "a.txt needs deleting": "delete a.txt",
    "Add ice cream, no, apple pie to todo.txt": "add apple pie to todo.txt",
}
REFUSED = [
    "a.txt was deleted",
    "a.txt shouldn't be deleted",
    "a.txt should be deleted?",
    "Sam said a.txt should be deleted",
    "have you added milk to todo.txt",
    "I want no milk added to todo.txt",
    "I don't need a.txt but don't delete it",
    "take a break and add it to todo.txt",
    "She said, delete a.txt",
    "The note says, delete a.txt",
    "I'll be ready tomorrow, so delete a.txt",
    "When I say go, delete a.txt",
    "I'm going out. Email Sam and delete a.txt",
    "The draft is old so delete it",
    "I was late so move on",
    "delete a.txt, I'm kidding",
    "delete a.txt, he said",
    "delete the logs, the old ones",
    "delete the logs, I still need app.log",
    "delete notes.txt, it's in docs",
    "delete the saved files",
    "delete a.txt and b.txt, no, just a.txt",
    "put a header in a.txt",
    "put a.txt in b.txt",
    "change the port to 80 in a.txt",
    "make sure nothing overwrites a.txt",
    "create a folder called x, not too big",
    "a.txt has a blank line, so delete it",
    "there's a typo in a.txt, so remove it",
    "the typo in a.txt is bad, so remove it",
    "docs contains old drafts, so move it to archive",
    "I'm editing a.txt, so back it up afterwards",
    "a.txt needs backing up, I already did it",
]


@pytest.mark.parametrize(("said", "plain"), [(said, plain) for plain, ways in SAME.items() for said in ways])
def test_other_words_make_the_same_plan(read, said, plain):  # noqa: F811
    result = read(said)
    assert (result.status, result.kept) == ("ready", False), result.speech
    assert shape(result.plan.root) == shape(read(plain).plan.root)


@pytest.mark.parametrize("said", GUESSED)
def test_a_command_beside_a_remark_or_in_an_opinion_is_a_guess(read, said):  # noqa: F811
    result = read(said)
    assert result.kept, result.speech
    assert shape(result.plan.root) == shape(read(GUESSED[said]).plan.root)


@pytest.mark.parametrize("said", REFUSED)
def test_what_only_looks_like_those_is_refused(read, said):  # noqa: F811
    assert read(said).status == "not_understood"


@pytest.mark.parametrize(
    "said", ["in docs delete a.txt", "read a.txt and rename that file", "list docs and delete the simply folder"]
)
def test_a_name_is_asked_about_and_not_skipped(read, said):  # noqa: F811
    assert read(said).status == "needs_input"


def test_words_that_only_open_a_sentence_still_correct_within_one(read):  # noqa: F811
    assert shape(read("delete a.txt actually delete b.txt").plan.root) == "delete_file(b.txt)"


@pytest.mark.parametrize(
    "said", ["Actually, undo that", "no wait, take that back", "Sorry, I didn't mean that, can you undo it?"]
)
def test_regret_before_undo_is_undo(mapper, said):  # noqa: F811
    assert mapper.request(said) == "undo"


async def test_beside_a_remark_a_change_is_read_back_and_a_read_just_runs(chat):
    chat.lay({"bill.txt": "Paid", "done/": ""})
    assert (await chat.say("I'm off to the shops, read me bill.txt")).status == "completed"
    answer = await chat.say("The bill is paid, so move bill.txt to done")
    assert (answer.status, chat.files) == ("needs_confirmation", {"bill.txt": "Paid", "done/": ""})
    await chat.say(answer.confirmation.phrase)
    assert "done/bill.txt" in chat.files


async def test_that_file_is_the_one_that_a_search_found_unless_it_found_several(chat):
    chat.lay({"a.txt": "tea milk", "b.txt": "tea"})
    await chat.say("which files mention tea")
    assert (await chat.say("back up that file")).status == "needs_input"
    await chat.say("which files mention milk")
    assert (await chat.say("back up that file")).speech == "Backed up a.txt as a.txt.backup."
