"""Everyday wordings, by kind, each beside the plain command that it stands for."""

import pytest

from tests.test_mapper import mapper, read, shape  # noqa: F401

SAME = {
    # Looking
    "list docs": ["take a peek into docs", "what does docs hold", "can I get a quick overview of docs"],
    "read a.txt": ["what did I put in a.txt", "what does it say in a.txt", "output a.txt"],
    "count the files in src": ["get me a tally of the files in src", "give me a count of the files in src"],
    "search for tea": ["where do we use tea", "where does tea crop up", "comb through the files for tea"],
    "find guide.md": ["where did guide.md end up", "which folder holds guide.md"],
    "find the pdf files in docs": ["find every pdf in docs"],
    "go to src then go up": ["hop into src and then back out to the parent folder"],
    # Changing
    "move a.txt to docs": ["stash a.txt in docs", "into docs move a.txt", "drag a.txt over to docs"],
    "move docs/guide.md to src": ["take guide.md out of docs and put it in src", "from docs move guide.md to src"],
    "copy a.txt to docs": [
        "make a copy of a.txt and put it in docs",
        "drop a copy of a.txt in docs",
        "copy a.txt to docs but keep the original",
    ],
    "copy a.txt to docs then move b.txt to docs": ["copy a.txt to docs then move b.txt over there as well"],
    "create a folder called documents": ["make a documents directory", "start a folder called documents"],
    "create a folder called x and create a folder called y": ["create a folder called x and one named y"],
    "create a folder called x and then move a.txt there": ["move a.txt into a new folder called x"],
    "create x.md": ["create x.md with nothing in it", "create x.md with no content"],
    "add hi to a.txt": ["add hi to a.txt on a new line", "append a.txt with hi"],
    'add "lights on" to a.txt': ["add lights on to the bottom of a.txt"],
    "write the contents of a.txt to x.txt": ["write a.txt's contents to x.txt"],
    "replace tea with milk in a.txt": [
        "substitute milk for tea throughout a.txt",
        "find tea in a.txt and swap it for milk",
    ],
    "run ls": ["run ls for me please", "run ls right now", "in the terminal run ls", "run ls and show me the output"],
    "create a folder called x in docs": ["add a separate folder called x to docs", "add a subfolder x to docs"],
    "copy a.txt to docs/c.txt": ["copy a.txt into docs and name the copy c.txt"],
    "move everything in docs to archive": ["move the contents of docs to archive"],
    "move docs/guide.md to the workspace": ["move guide.md up a level"],
    # Where a text starts and ends
    "create x.md saying hi": [
        "create x.md with hi as the content",
        "create x.md containing just the word hi",
        "create x.md with one line that reads hi",
        "create x.md with hi written inside",
    ],
    "add bye to a.txt": ["add bye on its own line to a.txt", "append a line containing bye to a.txt"],
    "replace oats with rice in a.txt": ["swap oats out for rice in a.txt", "in a.txt change from oats to rice"],
    "rename a.txt to c.txt": ["rename a.txt to just c.txt", "rename a.txt to the name c.txt"],
    # Where a name ends
    "create a folder called x": ["create a folder called x right away", "feel free to make a folder called x okay"],
    "create a folder called x then read a.txt": ["create a folder called x read a.txt"],
    "rename docs to manual then delete the log files": ["rename docs to manual delete the log files"],
    'create a folder called "nightly run logs"': ["create a folder called nightly run logs"],
    'create "my back up plan.txt"': ["create a file called my back up plan.txt"],
    'create a folder called "taxes 2031"': ["create a folder called taxes twenty thirty-one"],
    "create budget-2019.csv": ["create budget dash twenty nineteen dot csv"],
    'create a folder called "twenty four"': ["create a folder called twenty four"],
    'create "twenty-twenty.txt"': ["create twenty-twenty.txt"],
    "run mkdir x then go to the x folder": ["run mkdir x then go into x"],
    # Corrections
    "rename a.txt to d.txt": [
        "rename a.txt to c.txt no make it d.txt",
        "rename a.txt to c.txt actually let's go with d.txt",
    ],
    "create a folder called y": ["make a file called y hold on no a folder called y"],
    # Order
    "back up a.txt and then delete it": [
        "back up a.txt and as soon as that's through delete it",
        "after you've backed up a.txt, delete it",
        "back up a.txt, and once it's backed up, delete it",
        "would you mind backing up a.txt and then deleting it",
        "delete a.txt but take a backup first",
        "back up a.txt and follow that with deleting it",
        "Sounds good. Step one back up a.txt, step two delete it",
    ],
    "back up a.txt and also back up b.txt": ["back up a.txt while you back up b.txt"],
    # Conditions and loops
    "create x.md if it does not exist": [
        "make sure x.md exists",
        "create x.md if need be",
        "if x.md exists do nothing, otherwise create it",
    ],
    "check whether x.md exists and if not create it": ["check whether we have x.md and if we don't create it"],
    "if docs exists move a.txt there otherwise read b.txt": [
        "if docs exists move a.txt there, or if it doesn't, read b.txt",
    ],
    "move a.txt to docs if docs exists otherwise read b.txt": [
        "move a.txt to docs if that folder exists, otherwise read b.txt"
    ],
    "if a.txt contains tea write yes to x.txt": ["if a.txt has tea in it write yes to x.txt"],
    "if a.txt is empty delete it": ["if a.txt has no content delete it"],
    "if a.txt does not contain tea delete it": ["if a.txt makes no mention of tea delete it"],
    "if a.txt exists and b.txt exists list docs": ["if a.txt and b.txt both exist list docs"],
    "if docs/guide.md exists list docs": ["if guide.md is in docs list docs", "if docs has guide.md list docs"],
    "if there are any log files delete the log files": ["if there are any log files delete them"],
    "run ls and if that fails read a.txt": ["run ls and if there are any errors read a.txt"],
    "for each folder create x.md in it": ["in each folder create x.md", "give every folder an x.md"],
}
GUESSED = {
    "axe a.txt": "delete a.txt",
    "a.txt has to go": "delete a.txt",
    "clear out the log files": "delete the log files",
    "send a.txt over to docs": "move a.txt to docs",
    "we ought to back up a.txt": "back up a.txt",
    "rather than deleting a.txt move it to docs": "move a.txt to docs",
    "copy a.txt to docs and archive": "copy a.txt to docs and copy a.txt to archive",
    "for each text file append all done": "for each text file add all done to it",
    "read a.txt and replace tea with milk": "read a.txt and replace tea with milk in a.txt",
    "add the name Kim to a.txt": "add Kim to a.txt",
    "empty the docs folder": "delete everything in docs",
    "create folders x and y together": "create folders x and y",
    "create a folder called x actually y": "create a folder called y",
    "create x.md make that y.md": "create y.md",
    "delete a.txt sorry b.txt": "delete b.txt",
    "move a.txt to docs no to archive": "move a.txt to archive",
    "delete a.txt actually never mind read b.txt": "read b.txt",
}
NOT_READY = [
    "make main.py run quicker",
    "make main.py delete a.txt",
    "start main.py",
    "build main.py",
    "read a.txt and scrap that",
    "read a.txt, actually drop it",
    "drop notes.txt in docs",
    "toss notes.txt in src",
    "drop the line hello in a.txt",
    "drop whitespace at the end of a.txt",
    "bin files",
    "clean up all the python files",
    "collect the text files in src",
    "a.txt can go?",
    "have the log files moved to docs?",
    "having deleted a.txt, list docs",
    "I will need to delete a.txt",
    "Sam said, bin a.txt",
    "don't stash a.txt in docs",
    "delete a.txt once it is backed up",
    "delete a.txt or if b.txt exists delete b.txt",
    "read a.txt and if I do delete b.txt",
    "read app.log and if there are errors delete it",
    "list docs and delete a.txt there",
    "delete a.txt in a new folder called x",
    "delete a.txt, wait a second",
    "rename docs to manual no caps",
    "create a folder called x maybe",
    "read a.txt and don't append hello",
    "read a.txt and append hello if Sam agrees",
    "read a.txt and append hello to ghost",
    "read a.txt and delete the contents",
    "if app.log has no errors delete it",
    "run ls then go into nowhere",
    "put a.txt and b.txt together",
]


@pytest.mark.parametrize(("said", "plain"), [(said, plain) for plain, ways in SAME.items() for said in ways])
def test_other_words_make_the_same_plan(read, said, plain):  # noqa: F811
    result = read(said)
    assert (result.status, result.kept) == ("ready", False), result.speech
    assert shape(result.plan.root) == shape(read(plain).plan.root)


@pytest.mark.parametrize("said", GUESSED)
def test_loose_words_are_a_guess(read, said):  # noqa: F811
    result = read(said)
    assert result.kept, result.speech
    assert shape(result.plan.root) == shape(read(GUESSED[said]).plan.root)


@pytest.mark.parametrize("said", NOT_READY)
def test_what_may_mean_something_else_is_not_run(read, said):  # noqa: F811
    result = read(said)
    assert result.plan is None, shape(result.plan.root)


@pytest.mark.parametrize(
    "text", ["tell Sam sorry", "bin the old drafts", "call me when done", "one note per day", "out of tea"]
)
def test_dictation_is_never_reworded(read, text):  # noqa: F811
    assert shape(read(f"add {text} to todo.txt").plan.root) == f"append_file({text}, todo.txt)"


@pytest.mark.parametrize(
    ("said", "undoes"),
    [
        ("hang on I still need that undo it", True),
        ("wrong file, change it back", True),
        ("put things back the way they were", True),
        ("another undo", True),
        ("undo the one before that", False),
        ("don't undo that", False),
        ("I needed that", False),
    ],
)
def test_only_the_last_change_is_taken_back(mapper, said, undoes):  # noqa: F811
    assert (mapper.request(said) == "undo") == undoes


@pytest.mark.parametrize(
    "said",
    [
        "save a backup of a.txt then once you like add hello to a.txt",
        "save a copy of b.txt and when it is ready frob hello to a.txt",
        "put b.txt then whatever is left in a.txt",
    ],
)
async def test_a_text_that_may_hold_the_end_of_a_command_isnt_written_unasked(chat, said):
    chat.lay(files := {"a.txt": "tea\n", "b.txt": "milk\n"})
    await chat.say(said)
    assert chat.files == files


async def test_that_text_is_the_file_that_was_just_read(chat):
    chat.lay({"a.txt": "tea\n", "b.txt": "milk\n"})
    await chat.say("read a.txt")
    await chat.say("save that text to c.txt")
    assert chat.files["c.txt"] == "tea\n"
    await chat.say("back up b.txt")
    assert (await chat.say("save that text to d.txt")).status == "needs_input"


@pytest.mark.parametrize(("answer", "moved"), [("put it in docs", True), ("copy it to docs", False)])
async def test_an_answer_may_say_the_waiting_command_again_but_no_other(chat, answer, moved):
    chat.lay({"a.txt": "tea", "docs/": ""})
    await chat.say("move a.txt")
    await chat.say(answer)
    assert ("a.txt" not in chat.files) == moved


async def test_a_text_that_is_only_promised_is_asked_for(chat):
    chat.lay({"a.txt": "tea\n"})
    await chat.say("add some text to the end of a.txt")
    answer = await chat.say("warm the pot")
    if answer.confirmation:
        await chat.say(answer.confirmation.phrase)
    assert chat.files["a.txt"] == "tea\nwarm the pot\n"
