"""Chatter, shell shorthand and another language's word order."""

import random

import pytest

from security.confirmation import is_approval
from tests.test_mapper import mapper, read, shape  # noqa: F401

PLAIN = {
    "mv a.txt c.txt": "move a.txt to c.txt",
    "mv a.txt b.txt docs": "move a.txt and b.txt to docs",
    "cp -r docs archive": "copy docs to archive",
    "rm -rf cache": "delete cache",
    "mkdir -p x/y": "create a folder called x/y",
    "mkdir x && cd x": "create a folder called x and then go to x",
    "copy a.txt to docs. If that works, create x.md. If that fails, create y.md.": (
        "copy a.txt to docs, if that works create x.md otherwise create y.md"
    ),
    "get rid of both a.txt and b.txt": "delete a.txt and b.txt",
    "delete the cache folder and then recreate it": "delete cache and then create a folder called cache",
    "if we've already got x.json back it up": "if x.json exists back it up",
    "for the folders in src create x.md in each of them": "for each folder in src create x.md in it",
    'add a line to a.txt saying "So Long" for me': 'add "So Long" to a.txt',
    "run ls followed by creating a folder called x": "run ls and then create a folder called x",
    "add lunch on Monday, sorry, I mean lunch on Friday, to a.txt": "add lunch on Friday to a.txt",
    "add lunch on Monday to a.txt, no wait, lunch on Friday": "add lunch on Friday to a.txt",
    "copy a.txt to docs, actually make that a move": "move a.txt to docs",
    "see if there is a folder called x and make one if there isn't": (
        "check if there is a folder called x and if not create it"
    ),
    "run make, if it fails create x.md, but if it works create y.md": (
        "run make, if it fails create x.md otherwise create y.md"
    ),
    "run make and if it works create x.md if it doesn't create y.md": (
        "run make and if it works create x.md otherwise create y.md"
    ),
    "if x.md is missing create it, and if it isn't, read it": "if x.md is missing create it otherwise read it",
}
GUESSED = {
    # Idle words
    "I reckon we can safely delete the cache folder, shall we?": "delete cache",
    "copy, if you would be so kind, a.txt to docs": "copy a.txt to docs",
    "back up a.txt and then I guess read to me b.txt, thanks ever so much": "back up a.txt and then read b.txt",
    # Order
    "a.txt, quick backup": "back up a.txt",
    "move to docs a.txt": "move a.txt to docs",
    "the folder cache you can eliminate": "delete cache",
    "the folder src contains how many files": "count the files in src",
    "in which files appears the word tea": "search for tea",
    "make folder x and copy in it every log file": "make folder x and copy the log files there",
    # Remarks
    "Time for a tidy. Delete a.txt, that was a test, and then back up b.txt": "delete a.txt and then back up b.txt",
    "Those log files are clutter, aren't they? Please delete them.": "delete the log files",
    "I've lost interest in a.txt and b.txt, so delete them": "delete a.txt and b.txt",
    "a.txt should live in docs, move it over": "move a.txt to docs",
    "back up a.txt before I break something": "back up a.txt",
    "read a.txt, I haven't got my glasses on": "read a.txt",
    # Others
    "no x.md? create it": "if there is no x.md create it",
    "echo hello into x.txt": "write hello to x.txt",
    "mkdir a b": "create folders a and b",
    "mkdir x y z": "create folders x y and z",
    "move a.txt to docs, sorry, not docs, archive": "move a.txt to archive",
}
NOT_RUN = [
    "I will delete a.txt",
    "I can delete a.txt myself",
    "should I delete a.txt",
    "maybe we can delete a.txt",
    "we can not delete a.txt",
    "a.txt, b.txt delete, or not",
    "a.txt, delete b.txt",
    "delete a.txt and I keep b.txt",
    "delete a.txt and to b.txt",
    "Delete a.txt. I take that back.",
    "Delete a.txt. That was a slip of the tongue.",
    "the cache is huge delete it, list docs",
    "I need a copy of missing.txt somewhere safe, delete a.txt",
    "I'd like a.txt translated, then delete it",
    "I'm going out, and then delete a.txt",
    "Sam told me this, could you delete a.txt",
    "a.txt and b.txt are alike, so delete it",
    "add a really good title, a.txt",
    "run make, if it fails copy a.txt to docs, and if it works delete a.txt",
    "delete the log files, they are older than a week",
    "clobber a.txt with b.txt",
    "honestly, create a folder called really cool",
    "add green tea to a.txt, sorry, not green tea, coffee",
    "delete a.txt, er, b.txt",
    "create got x.json",
    "create a folder called x today",
]


@pytest.mark.parametrize("said", PLAIN)
def test_what_can_mean_only_one_thing_needs_no_reading_back(read, said):  # noqa: F811
    result = read(said)
    assert (result.status, result.kept) == ("ready", False), result.speech
    assert shape(result.plan.root) == shape(read(PLAIN[said]).plan.root)


@pytest.mark.parametrize("said", GUESSED)
def test_what_is_read_leniently_is_a_guess(read, said):  # noqa: F811
    result = read(said)
    assert result.kept, result.speech
    assert shape(result.plan.root) == shape(read(GUESSED[said]).plan.root)


@pytest.mark.parametrize("said", NOT_RUN)
def test_words_that_may_matter_are_never_passed_over(read, said):  # noqa: F811
    result = read(said)
    assert result.plan is None, shape(result.plan.root)


@pytest.mark.parametrize("between", ["run ls", "copy a.txt to docs"])
def test_that_after_it_is_the_command_between(read, between):  # noqa: F811
    plan = read(f"run make, if it fails {between}, and if that works delete a.txt").plan
    assert shape(plan.root).endswith("; if {delete_file(a.txt)}}")


async def test_a_shell_pattern_is_taken_as_a_shell_would(chat):
    chat.lay({"a.js": "", "a.j": "", "src/b.js": "", "old/": ""})
    await chat.say("mv *.js old")
    assert set(chat.files) == {"old/a.js", "a.j", "src/b.js"}


@pytest.mark.parametrize("answer", ["hang on, one second", "it is fine as it is, cheers", "I prefer a duplicate, b"])
async def test_an_answer_that_was_trimmed_changes_nothing_unasked(chat, answer):
    chat.lay({"a.txt": "A"})
    await chat.say("rename a.txt")
    await chat.say(answer)
    assert chat.files == {"a.txt": "A"}


def test_an_idle_word_anywhere_changes_no_plan_and_a_weighty_one_is_never_dropped(read):  # noqa: F811
    chance = random.Random(7)
    sentences = ["move a.txt to docs", "back up b.txt and then delete a.txt", "copy a.txt to archive then list src"]
    for _ in range(40):
        words = chance.choice(sentences).split()
        plain, at = shape(read(" ".join(words)).plan.root), chance.randrange(len(words) + 1)
        idle, weighty = (
            read(" ".join([*words[:at], chance.choice(extra), *words[at:]]))
            for extra in (["honestly", "I guess", "if possible"], ["tomorrow", "never", "perhaps not", "frob"])
        )
        assert idle.plan is None or shape(idle.plan.root) == plain, idle.transcript
        assert weighty.plan is None or shape(weighty.plan.root) != plain, weighty.transcript


@pytest.mark.parametrize(
    ("said", "request_"),
    [
        ("Goodness, that was silly, could you undo it?", "undo"),
        ("nobody likes that one, so undo that last change", "undo"),
        ("I've had enough, cancel that", "cancel"),
        ("a.txt looks odd, undo it", None),
        ("the move was a mistake, undo it", None),
        ("Sam said this, undo it", None),
        ("it was raining, no", None),
    ],
)
def test_a_remark_can_come_before_undo_or_cancel(mapper, said, request_):  # noqa: F811
    assert mapper.request(said) == request_


@pytest.mark.parametrize(
    ("first", "answer", "done"),
    [
        ("read notes.txt", "Ah, I meant the one in home, thanks.", "home/notes.txt says: H."),
        ("read notes.txt", "Oh, of course, there are two. The work one, please.", "work/notes.txt says: W."),
        ("create a file", "hmm, let's call it x.txt", "Created x.txt."),
        ("write something in home/notes.txt", "oh, back at five, thanks", "Added a line to home/notes.txt."),
    ],
)
async def test_chatter_around_an_answer_is_set_aside_but_not_in_dictation(chat, first, answer, done):
    chat.lay({"home/notes.txt": "H\n", "work/notes.txt": "W\n"})
    assert (await chat.say(first)).status == "needs_input"
    assert (await chat.say(answer)).speech == done
    assert chat.files["home/notes.txt"] == "H\n" + f"{answer}\n" * first.startswith("write")


@pytest.mark.parametrize(
    ("said", "approves"),
    [("yeah, go for it", True), ("OK, confirm", True), ("okay", False), ("sure", False), ("yeah yeah", False)],
)
def test_a_word_of_assent_may_lead_an_approval_but_is_none_itself(said, approves):
    assert is_approval(said) == approves


async def test_a_refusal_after_other_words_still_closes_the_question(chat):
    chat.lay({"a.txt": "A"})
    for text in ("delete a.txt", "Oh, wait, cancel that, sorry.", "confirm"):
        await chat.say(text)
    assert chat.files == {"a.txt": "A"}
