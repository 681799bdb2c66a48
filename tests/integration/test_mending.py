"""Putting a misheard name or text right in one turn, and the words that are learned from that."""

import pytest

from tests.support.gateway import Chat
from voice.dialogue.letters import from_letters
from voice.speech.synthesizer import pronounce

FILES = {"notes.txt": "tea\n", "quilt.txt": "mine", "docs/": ""}
KWIL, FLAT, FLAG = (f"Create a folder called {name}." for name in ("kwil", "flat", "flag"))


@pytest.fixture(autouse=True)
def _fresh(chat, no_learned_words):
    chat.lay(FILES)


def changed(chat):
    return {name: text for name, text in chat.files.items() if FILES.get(name) != text}


async def speak(chat, *texts, **more):
    return [await chat.say(text, spoken=True, **more) for text in texts][-1]


async def words(chat):
    return (await chat.gateway.core.conversation.vocabularies.of("owner")).words


@pytest.mark.parametrize(
    ("said", "word"),
    [
        ("q u i l l", "quill"),
        ("Q-U-I-L-L", "quill"),
        ("Q. U. I. L. L", "quill"),
        ("QU, I, LL", "quill"),
        ("Quill", "quill"),
        ("queue you eye double el", "quill"),
        ("Quebec, uniform, India, Lima, Lima", "quill"),
        ("Kebek uniform India lemur Lima", "quill"),
        ("uniform see era echo", "use"),
        ("q as in queen, u, i", "qui"),
        ("capital m y underscore x-ray two dot pie", "My_x2.py"),
        ("mic.alpha romeo.kilo", "mark"),
        ("A-P-I.md", "api.md"),
        ("a b dash c", "ab-c"),
        ("q u banana l", None),
        ("q u double", None),
    ],
)
def test_a_word_is_made_from_its_letters(said, word):
    assert from_letters(said, True, pronounce) == word


@pytest.mark.parametrize(
    ("first", "mend", "result"),
    [
        (KWIL, "No, quill.", {"quill/": ""}),
        (KWIL, "No, I said quill.", {"quill/": ""}),
        (KWIL, "Quill, not kwil.", {"quill/": ""}),
        (KWIL, "No, I said create a folder called quill.", {"quill/": ""}),
        (KWIL, "Spell that Q-U-I-L-L.", {"quill/": ""}),
        (KWIL, "No, quill, spelled q u i l l.", {"quill/": ""}),
        (KWIL, "Quebec uniform India Lima Lima.", {"quill/": ""}),
        (KWIL, "Spell that capital z e d.", {"Zed/": ""}),
        ("Create a file called can test.py in docs.", "No, conftest.", {"docs/conftest.py": ""}),
        ("Create a file called plan dot text.", "No, dot md.", {"plan.md": ""}),
        ("Create a file called plan.txt.", "No, plain dot md.", {"plain.md": ""}),
        ("Make a folder called kwil and copy notes.txt into kwil.", "No, quill.", {"quill/notes.txt": "tea\n"}),
        ("Rename notes.txt to kwil.txt.", "No, quill.", {"quill.txt": "tea\n"}),
        ("Add by some flower to notes.txt.", "No, flour.", {"notes.txt": "tea\nby some flour\n"}),
        ("Create model.txt saying tea over milk.", "Spell that M O T T O.", {"motto.txt": "tea over milk"}),
        ("Add call Shawn today to notes.txt.", "Spell that S E A N.", {"notes.txt": "tea\ncall Sean today\n"}),
    ],
)
async def test_a_mend_leaves_one_change_to_undo(chat, first, mend, result):
    await chat.gateway.do(first, session=chat.session, spoken=True)
    answer = await speak(chat, mend)
    assert (answer.status, answer.transcript, changed(chat)) == ("completed", mend, result), answer.speech
    await chat.say("undo that")
    assert chat.files == FILES
    assert (await chat.say("undo that")).speech == "There is nothing to undo."


async def test_a_mend_can_be_mended_and_keeps_what_it_meant(chat):
    await speak(chat, "Read notes.txt.", "Add flower to it.", "No, floor.", "Good morning.", "No, flour.")
    assert changed(chat) == {"notes.txt": "tea\nflour\n"}


@pytest.mark.parametrize(
    "reply",
    ["No way.", "No, we will.", "No, banana.", "That is cool.", "No, docs.", "No, not quill.", "No, kwil."],
)
async def test_other_words_mend_nothing(chat, reply):
    await speak(chat, KWIL, reply)
    assert (changed(chat), await words(chat)) == ({"kwil/": ""}, {})


async def test_a_command_with_a_spelled_name_is_no_mend(chat):
    await speak(chat, KWIL, "Create a folder spelled q u i l l.")
    assert sorted(changed(chat)) == ["kwil/", "quill/"]


async def test_a_name_that_exists_is_no_mishearing(chat):
    await speak(chat, "Copy quilt.txt to spare.txt.", "No, quill.")
    assert changed(chat) == {"spare.txt": "mine"}


async def test_a_mend_never_overwrites_unasked(chat):
    answer = await speak(chat, "Write hello to kwilt.md.", "No, quilt.txt.")
    assert (answer.status, chat.files) == ("needs_confirmation", FILES)


async def test_what_has_been_built_on_is_left_alone(chat):
    await speak(chat, KWIL)
    (chat.gateway.workspace / "kwil/new.txt").write_text("work")
    answer = await speak(chat, "No, quill.")
    assert (answer.speech[:23], changed(chat)) == ("I can't take that back ", {"kwil/new.txt": "work"})


@pytest.mark.parametrize("between", ["list files", None])
async def test_only_the_last_sentence_is_mended_and_only_for_a_while(chat, between):
    await speak(chat, KWIL)
    if between:
        await chat.say(between)
    else:
        chat.gateway.clock.ahead += 200
    await speak(chat, "No, quill.")
    assert changed(chat) == {"kwil/": ""}


async def test_a_waiting_chain_is_mended_and_asked_about_again(chat):
    answer = await speak(chat, "Delete notes.txt and create a folder called kwil.", "Spell that q u i l l.")
    assert (answer.status, chat.files) == ("needs_confirmation", FILES)
    await chat.say("confirm")
    assert sorted(chat.files) == ["docs/", "quill/", "quilt.txt"]


async def test_a_search_is_made_again(chat):
    assert "notes.txt" in (await speak(chat, "Search for tee.", "Spell that t e a.")).speech


async def test_an_answer_may_be_spelled(chat):
    await speak(chat, "Create a folder.", "Quebec uniform India Lima Lima.")
    assert changed(chat) == {"quill/": ""}


async def test_a_runner_up_is_mentioned_and_can_be_picked(chat):
    answer = await speak(chat, FLAT, runner_up=FLAG)
    assert answer.speech.startswith('I heard "flat", or else "flag". Created')
    await speak(chat, "The second one.")
    assert changed(chat) == {"flag/": ""}


async def test_a_choice_can_be_changed(chat):
    await speak(chat, FLAT, rival=FLAG)
    await speak(chat, "The second one.", "No, the first one.")
    assert changed(chat) == {"flat/": ""}


async def test_a_correction_is_remembered_for_that_user_alone(chat):
    await speak(chat, KWIL, "No, quill.")
    other = Chat(chat.gateway)
    assert (await other.say("what words have you learned?")).speech == "I have learned 1 word: quill."
    assert (await other.say("list my words", user="guest")).speech.startswith("I have learned no words.")
    assert await words(chat) == {"quill": ("kwil",)}


async def test_a_secret_and_a_slip_of_the_keys_teach_nothing(chat):
    await chat.say("create a folder called kwil")
    await chat.say("no, quill")
    await chat.gateway.do("Add swordfish to .env.", session=chat.session, spoken=True)
    await chat.gateway.do("No, swordfist.", session=chat.session, spoken=True)
    assert (changed(chat), await words(chat)) == ({"quill/": "", ".env": "swordfist\n"}, {})


async def test_words_are_learned_listed_and_forgotten(chat):
    for text, spoken, speech in [
        ("learn the word kubectl, pronounced cube control", False, "Learned kubectl."),
        ("Learn the word zed spelled Z-E-D-D.", True, "Learned zedd, spelled Z E D D."),
        ("learn the word confirm", False, "A word to learn has at most 32"),
        ("list my words", False, "I have learned 2 words: zedd and kubectl."),
        ("forget the word kubect", False, "I haven't learned kubect. The nearest is kubectl."),
        ("Forget the word cube control.", True, "Forgot kubectl."),
    ]:
        assert (await chat.say(text, spoken=spoken)).speech[: len(speech)] == speech
    assert await words(chat) == {"zedd": ("zed",)}


async def test_an_agent_cant_teach_a_word(chat):
    answer = await chat.say("learn the word kubectl", caller=await chat.gateway.token("agent"))
    assert (answer.status, await words(chat)) == ("failed", {})
