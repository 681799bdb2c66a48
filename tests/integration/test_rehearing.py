"""Listening again, with a scripted ear, and the questions that it leads to."""

import pytest

from gateway.audio.transcriber import Transcriber
from security.permissions import THE_OWNER
from tests.support.hearing import ScriptedEar
from voice.asr.rescoring import Rehearing
from voice.language.lexicon import english
from voice.language.spelling import written
from voice.language.tokens import Utterance

FILES = {"notes.txt": "", "app.log": "", "docs/": ""}
KWIL, FLAT, FLAG = (f"Create a folder called {name}." for name in ("kwil", "flat", "flag"))


@pytest.fixture(autouse=True)
def _fresh(chat, no_learned_words):
    chat.lay(FILES)


async def heard(chat, ear, caller=THE_OWNER):
    ears = Transcriber.of(chat.gateway.core)
    scene = await ears.with_file_words(await ears.scene(caller, chat.session, wake_phrase="hey Saychain"), ear.text)
    return scene.rescored(ear, scene.sense(ear.text), clock=lambda: 0)


async def speak(chat, text, **script):
    hearing = await heard(chat, ScriptedEar(text, **script))
    return await chat.say(
        hearing.text, spoken=True, rival=hearing.rival, runner_up=hearing.runner_up, read_back=hearing.read_back
    )


def made(chat):
    return list(chat.files.keys() - FILES.keys())


@pytest.mark.parametrize(
    ("first", "beam", "taken", "stretched"),
    [
        ("Lisp the files.", {}, "List the files.", False),
        ("Pack cup the notes.", {"back up the notes": 1}, "back up the notes", False),
        ("Quack cut the notes.", {"back up the notes": 6}, "back up the notes", True),
        ("Quack cut the notes.", {"back up the notes": 12}, "Quack cut the notes.", False),
        ("Back up the notes.", {"delete the notes": 0}, "Back up the notes.", False),
        ("Move notes.txt.", {"remove notes.txt": 1}, "Move notes.txt.", False),
        ("Honda fat.", {"undo that": 1}, "undo that", False),
        ("Honda fat.", {"undo that": 6}, "Honda fat.", False),  # It couldn't be read back.
        ("Council fat.", {"cancel that": 6}, "cancel that", True),
    ],
)
async def test_the_transcript_that_fits_both_sound_and_sense_is_taken(chat, first, beam, taken, stretched):
    hearing = await heard(chat, ScriptedEar(first, beam, unheard=20 if beam else 1))
    assert (hearing.text.lower().rstrip("."), hearing.read_back) == (taken.lower().rstrip("."), stretched)


@pytest.mark.parametrize("asked", ["delete notes.txt", "delete nodes.text.old", KWIL])
@pytest.mark.parametrize(("first", "other"), [("Guess.", "yes"), ("Hey Saychain, conform.", "hey saychain confirm")])
async def test_no_words_are_turned_into_a_yes(chat, asked, first, other):
    question = await chat.say(asked, spoken=True, rival=KWIL if asked == KWIL else "")
    assert question.status in ("needs_confirmation", "needs_input")
    assert (await heard(chat, ScriptedEar(first, {other: 0}))).raw == first


@pytest.mark.parametrize(
    ("first", "other"),
    [
        ("Pack not up the notes.", "back up all the notes"),
        ("Bag up the notes not.", "back up the notes now"),
        ("Won't back up the notes.", "well back up the notes"),
        ("Delete the logs except frob.", "delete the logs please"),
        ("Delete the logs unless.", "delete the logs please"),
        ("Delete the logs excluding.", "delete the logs afterwards"),
        ("Back up the notes whenever it rains.", "back up the notes"),
    ],
)
async def test_a_negation_a_qualifier_and_the_sentences_end_are_never_lost(chat, first, other):
    hearing = await heard(chat, ScriptedEar(first, {other: 0}, unheard=20))
    assert (hearing.text, (await heard(chat, ScriptedEar(other))).sense.kind) == (first, "command")


@pytest.mark.parametrize(
    ("first", "dictated"),
    [
        ("Add lisp the fires to notes.txt.", "lisp the fires"),
        ("Ad lisp the fires to notes.txt.", "lisp the fires"),
        ("Add Lisp, Bob to notes.txt.", "Lisp, Bob"),
    ],
)
async def test_dictation_is_written_as_it_was_heard(chat, first, dictated):
    answer = await speak(chat, first, unsure={"lisp": 2})
    answer = await chat.say(answer.confirmation.phrase) if answer.confirmation else answer
    assert (answer.status, chat.files["notes.txt"].strip()) == ("completed", dictated)


@pytest.mark.parametrize(
    ("first", "taken"), [("Readnotes.txt.", "read notes.txt"), ("Copy notes.txtto docs.", "copy notes.txt to docs")]
)
async def test_words_that_ran_together_are_parted(chat, first, taken):
    hearing = await heard(chat, ScriptedEar(first, unheard=20))
    assert hearing.text.lower().rstrip(".") == taken


@pytest.mark.parametrize(
    ("word", "unheard", "name", "asks"),
    [
        ("dashbord", 0.5, "dashboard", False),
        ("dashbord", 2, "dashboard", True),
        ("dashbord", 20, "dashbord", True),
        ("pelican", 2, "pelican", False),
    ],
)
async def test_a_new_name_that_is_no_word_is_respelled_if_the_sound_allows_or_else_asked_about(
    chat, word, unheard, name, asks
):
    hearing = await heard(chat, ScriptedEar(f"Create a folder called {word}.", unsure={"folder": 1}, unheard=unheard))
    assert (hearing.sense.new_names, bool(hearing.rival)) == ((name,), asks)


async def test_an_extension_that_nobody_uses_is_respelled(chat):
    answer = await speak(chat, "Create a file called config.tomel.", unsure={"tomel": 1}, unheard=2)
    assert made(chat) == ["config.toml"], answer.speech


async def test_a_sentence_that_is_slow_to_read_gets_few_further_readings(chat):
    scene, read = await Transcriber.of(chat.gateway.core).scene(THE_OWNER, chat.session), []

    def sense(text):
        read.append(text)
        return scene.sense(text)

    def readings(seconds_each):
        read.clear()
        ear = ScriptedEar("Lisp the fires and pack cup the nodes then mope it to ducks.")
        Rehearing(ear, sense, scene.expected, clock=lambda: len(read) * seconds_each).settled()
        return len(read)

    assert readings(0.5) <= 4 < 10 < readings(0)


@pytest.mark.parametrize(
    ("command", "surprise", "status"),
    [
        ("Create a folder called", 0.2, "completed"),
        ("Create a folder called", 6, "needs_input"),
        ("Search for", 6, "completed"),
    ],
)
async def test_an_unclear_word_with_rivals_gets_a_question_if_something_would_change(chat, command, surprise, status):
    beam = {f"{command.lower()} {word}": 2 for word in ("rabbit", "rocket", "ribbon")}
    assert (await speak(chat, f"{command} robot.", beam=beam, unsure={"robot": surprise}, unheard=20)).status == status


async def test_a_clear_hearing_isnt_listened_to_again(chat):
    ear = ScriptedEar("Create a folder called reports.", unsure={"reports": 0.2})
    ear.others = ear.surprises = lambda *_: pytest.fail("Whisper was run again")
    assert (await heard(chat, ear)).text == ear.text


async def test_a_real_word_isnt_traded_for_a_more_usual_name_unasked(chat):
    beam = {"create a folder called list": 0}
    asked = await speak(chat, "Create a folder called least.", beam=beam, unsure={"least": 2})
    assert (asked.speech, made(chat)) == ('Did you say "list" or "least"?', [])


@pytest.mark.parametrize("beam", [{"add align to notes.txt": 3.4}, {"add the line to notes.txt": 1.5}])
async def test_a_command_that_lacks_a_value_isnt_finished_by_a_worse_hearing(chat, beam):
    asked = await speak(chat, "Add a line to notes.txt.", beam=beam, unheard=20)
    assert (asked.status, chat.files) == ("needs_input", FILES)


@pytest.mark.parametrize("spoken", [False, True])
@pytest.mark.parametrize("said", ["rename notes dot txt", "rename release notes"])
async def test_one_name_is_never_cut_into_an_old_and_a_new_one(chat, said, spoken):
    chat.lay({**FILES, "release notes": "", "release.txt": ""})
    before = chat.files
    assert ((await chat.say(said, spoken=spoken)).speech, chat.files) == ("What should it be called?", before)


@pytest.mark.parametrize(
    ("reply", "status", "folder"),
    [
        ("The first.", "completed", "flat/"),
        ("The second one.", "completed", "flag/"),
        ("The latter.", "completed", "flag/"),
        ("Flag.", "completed", "flag/"),
        (FLAG, "completed", "flag/"),
        ("Yes.", "needs_input", None),
        ("No.", "cancelled", None),
        ("Neither.", "cancelled", None),
        ("Good morning.", "needs_confirmation", None),
    ],
)
async def test_two_likely_changes_get_a_question(chat, reply, status, folder):
    asked = await speak(chat, FLAT, beam={FLAG.lower(): 0.1}, unsure={"flat": 1})
    assert (asked.speech, made(chat)) == ('Did you say "flat" or "flag"?', [])
    assert ((await speak(chat, reply)).status, made(chat)) == (status, [folder] if folder else [])


async def test_an_unclear_choice_doesnt_bring_a_question_about_the_word_chosen(chat):
    await chat.say("learn the word flack")  # So that the answer is listened to again.
    await chat.say(FLAT, spoken=True, rival=FLAG)
    assert ((await speak(chat, "The first one.", unsure={"one": 4}, unheard=20)).status, made(chat)) == (
        "completed",
        ["flat/"],
    )


async def test_a_choice_of_words_doesnt_vouch_for_a_far_fetched_sentence(chat):
    await chat.say(FLAT, spoken=True, rival=FLAG, read_back=True)
    assert ((await speak(chat, "The first.")).status, made(chat)) == ("needs_confirmation", [])


@pytest.mark.parametrize(
    ("reply", "status", "folder"),
    [
        ("Yes.", "completed", "kwil/"),
        ("That's right.", "completed", "kwil/"),
        ("Confirm.", "completed", "kwil/"),
        ("Kwil.", "completed", "kwil/"),
        (KWIL, "completed", "kwil/"),
        ("Create a folder called quill.", "completed", "quill/"),
        ("No.", "cancelled", None),
        ("No, quill.", "completed", "quill/"),
        ("Spell that Q-U-I-L-L.", "completed", "quill/"),
        ("A.", "not_understood", None),
    ],
)
async def test_a_garbled_new_name_gets_a_question(chat, reply, status, folder):
    asked = await speak(chat, KWIL, unsure={"kwil": 4}, unheard=20)
    assert (asked.speech, made(chat)) == ('Did you say "Create a folder called kwil"?', [])
    assert (await speak(chat, reply)).status == status
    await speak(chat, "Yes.")  # By now the question is closed.
    assert made(chat) == ([folder] if folder else [])


@pytest.mark.parametrize("reply", ["Yes.", "Confirm."])
async def test_agreeing_to_what_was_heard_approves_nothing(chat, reply):
    await chat.say("delete notes.txt")
    asked = await speak(chat, "Delete app.log and create a folder called kwil.", unsure={"kwil": 4}, unheard=20)
    assert (asked.status, asked.confirmation) == ("needs_input", None)
    answer = await speak(chat, reply)
    assert ([call["arguments"]["path"] for call in answer.confirmation.calls], chat.files) == (["app.log"], FILES)
    await speak(chat, reply)
    assert sorted(chat.files) == ["docs/", "kwil/", "notes.txt"]


async def test_a_repeat_that_was_a_guess_is_read_back(chat):
    await chat.say("add hi to notes.txt")
    answer = await chat.say("Do that again.", spoken=True, read_back=True)
    assert (answer.status, chat.files["notes.txt"]) == ("needs_confirmation", "hi\n")


@pytest.mark.parametrize(
    ("said", "spoken", "name"),
    [
        ("tasks.txt.xt", True, "tasks.txt"),
        ("tasks.txt.txt", True, "tasks.txt"),
        ("tasks.txtxt", True, "tasks.txt"),
        ("tasks.txt.txt", False, "tasks.txt.txt"),
        ("data.csv.sv", True, "data.csv"),
        ("tasks.txt.xt", False, "tasks.txt.xt"),
        ("logs.tar.gz", True, "logs.tar.gz"),
        ("bundle.mjs.js", True, "bundle.mjs.js"),
        ("setup.zsh.sh", True, "setup.zsh.sh"),
    ],
)
def test_an_extension_that_whisper_echoes_is_written_once(said, spoken, name):
    assert written(Utterance(said, english(), spoken).tokens, english().spelling, spoken) == name


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("Create a file called can test.py.", "needs_input"),
        ("Create a file called local.window.", "needs_input"),
        ("Create a folder called stocks tests and more.", "needs_input"),
        ("Create a folder called old photos.", "completed"),
        ("Create a file called local.toml.", "completed"),
    ],
)
async def test_a_name_of_an_unusual_shape_gets_a_question_however_clear_it_was(chat, said, status):
    assert (await speak(chat, said, unheard=20)).status == status


async def test_a_digit_on_an_extension_may_be_a_word(chat):
    assert (await speak(chat, "Move notes.txt2docs.")).speech == "Moved notes.txt to docs."


@pytest.mark.parametrize(
    ("first", "taken"),
    [
        ("Create a folder called drafts and docs.", "create a folder called drafts in docs"),
        ("Back up all the log files and docs.", "back up all the log files in docs"),
        ("Deleteline1innotes.txt.", "delete line 1 in notes.txt"),
        ("Create a folder called work flows.", "create a folder called workflows"),
        ("Make a folder called pedal and move notes.txt to metal.", None),
    ],
)
async def test_whispers_slips_are_put_right(chat, first, taken):
    hearing = await heard(chat, ScriptedEar(first, unsure={"folder": 1}))
    assert hearing.sense.kind == "command"
    assert taken in (None, hearing.text.lower().rstrip("."))


async def test_a_second_hearing_is_read_by_the_tagger_too(chat):
    said = "i would like the notes copied over to docs"
    ear = ScriptedEar("Eyewood lie cut the notes cop eat over to docs.", {said: 0}, unsure={"copy": 9})
    assert (await heard(chat, ear)).text == said


@pytest.mark.parametrize(
    ("surprise", "opening"), [(0.1, "Did you say"), (0.7, 'I heard "flat", or else'), (3, "Created")]
)
async def test_the_likelier_a_rival_the_more_is_said_of_it(chat, surprise, opening):
    ear = ScriptedEar(FLAT, {FLAG.lower(): surprise}, {"flat": 1}, unheard=20)
    ear.others = lambda _: {FLAG.lower(): surprise, FLAT.lower(): 0}
    hearing = await heard(chat, ear)
    answer = await chat.say(hearing.text, spoken=True, rival=hearing.rival, runner_up=hearing.runner_up)
    assert answer.speech.startswith(opening)


@pytest.mark.parametrize(
    ("lesson", "first", "taken"),
    [
        (
            "learn the word kubectl, pronounced cube control",
            "Add cube control to notes.txt.",
            "Add kubectl to notes.txt.",
        ),
        ("learn the word zarnik", "Create a folder called sarnick.", "Create a folder called zarnik."),
        ("learn the word dox, pronounced docs", "List docs.", "List docs."),
    ],
)
async def test_a_learned_word_is_heard_until_it_is_forgotten(chat, lesson, first, taken):
    word = lesson.split()[3].rstrip(",")
    await chat.say(lesson)
    learned = await heard(chat, ScriptedEar(first))
    await chat.say(f"forget the word {word}")
    assert (learned.text, learned.rival) == (taken, "")
    assert word not in (await heard(chat, ScriptedEar(first))).text


async def test_of_two_that_sound_as_likely_the_usual_wording_is_taken(chat):
    usual = "add call the bank to notes.txt"
    hearing = await heard(chat, ScriptedEar("Add call thee bank to notes.txt.", {usual: 0}, {"thee": 1}, unheard=20))
    assert hearing.text == usual


@pytest.mark.parametrize(
    ("said", "files"),
    [
        ("Create a folder called source.", {"src/": ""}),
        ("Create a file called init.py.", {"__init__.py": ""}),
        ("Create a folder called sources.", {"sources/": ""}),
        ("Add source to notes.txt.", {"notes.txt": "source\n"}),
    ],
)
async def test_a_new_name_is_written_as_developers_write_it(chat, said, files):
    await speak(chat, said, unheard=20)
    assert chat.files == FILES | files


async def test_a_name_can_be_had_as_it_was_said(chat):
    assert (await speak(chat, "Create a folder called source.", unheard=20)).speech.startswith('I heard "src", or else')
    assert ((await speak(chat, "The second one.")).status, made(chat)) == ("completed", ["source/"])
    await speak(chat, "Undo that.")
    await speak(chat, "Create a folder called source.", unheard=20)
    assert made(chat) == ["source/"]


@pytest.mark.parametrize("said", ["Add lunch with to notes.txt.", "Create a file called .py."])
async def test_a_text_or_a_name_that_lacks_a_part_gets_a_question(chat, said):
    assert ((await speak(chat, said, unheard=20)).status, chat.files) == ("needs_input", FILES)


@pytest.mark.parametrize(
    ("first", "other", "name"),
    [
        ("Rename docs to docs.", "rename docs to drafts", "drafts/"),
        ("Create a folder called reeports slash old.", "create a folder called reports slash old", "reports/old/"),
    ],
)
async def test_an_idle_change_and_a_new_folder_on_the_way_are_doubted(chat, first, other, name):
    hearing = await heard(chat, ScriptedEar(first, {other: 1}, {"reeports": 1}, unheard=20))
    await chat.say(hearing.text, spoken=True)
    assert name in chat.files


async def test_garbled_letters_are_heard_again_with_the_alphabet(chat):
    await speak(chat, FLAT)
    ear = ScriptedEar("Spell that foxtrot lemur alpha cough.", unheard=20)
    ear.others = lambda prompt: {"spell that foxtrot lima alpha golf": 0} if "zulu" in prompt else {}
    await chat.say((await heard(chat, ear)).text, spoken=True)
    assert made(chat) == ["flag/"]


@pytest.mark.parametrize(
    ("file", "denied", "word"),
    [("tea.txt", (), "gyokuro"), ("tea.txt", ("read_file",), "gyokura"), ("tea.pem", (), "gyokura")],
)
async def test_a_files_own_words_are_expected_by_one_who_may_read_it(chat, file, denied, word):
    chat.lay({file: "gyokuro\n"})
    ear = ScriptedEar(f"Search {file} for gyokura.", unsure={"gyokura": 3})
    hearing = await heard(chat, ear, THE_OWNER.model_copy(update={"deny": denied}))
    assert hearing.text.lower().rstrip(".").endswith(word)
