"""The dialogue's state machine: acts, answers that edit an Intent, and how often words are parsed."""

import os

import pytest

from gateway.audio.transcriber import Transcriber
from gateway.conversation.turn import Turn
from gateway.team.requests import Errand
from security.permissions import THE_OWNER
from tests.support.hearing import open_microphone
from voice.dialogue import acts
from voice.dialogue.state import DialogueState, LastIntent
from voice.nlu.parsers.templates.search import TemplateParser

START = {"a.txt": "A", "b.txt": "B", "notes.txt": "N", "docs/": "", "logs/old.log": "", "logs/new.log": ""}
YES = {"approves": True}


@pytest.fixture
def files(chat):
    chat.lay(START)
    os.utime(chat.gateway.workspace / "logs/old.log", (0, 0))


async def last_of(chat, *turns):
    for text in turns:
        answer = await chat.say(text)
    return answer


@pytest.mark.parametrize(
    ("text", "cues", "asked", "act"),
    [
        ("yes", YES, {}, acts.ApproveNothing(always=False)),
        ("yes", YES, {"consent_asked_at": 9}, acts.Approve()),
        ("yes", YES | {"hands_free": True}, {"consent_asked_at": 9}, acts.Approve()),
        ("yes", YES | {"hands_free": True}, {"consent_asked_at": 1}, acts.OverheardYes()),
        ("yes", YES | {"over_speech": True}, {"consent_asked_at": 9}, acts.Ignore()),
        ("yes", YES, {"consent_asked_at": 1, "tool_asked_at": 2}, acts.AnswerTool()),
        ("yes", YES, {"consent_asked_at": 2, "tool_asked_at": 1}, acts.Approve()),
        ("cancel", {"may_be_echo": True}, {"tool_asked_at": 1}, acts.Steer("cancel")),
        ("undo the rename", {"may_be_echo": True}, {}, acts.Ignore()),
        (">>confirm", {}, {"consent_asked_at": 1}, acts.Say()),
    ],
)
def test_a_turn_is_one_act(mapper, text, cues, asked, act):
    situation = acts.Situation(DialogueState(talk_heard_at=5), **asked)
    assert acts.classify(mapper.sentence(text), acts.Cues(**cues), situation, mapper.pronounce) == act


@pytest.mark.parametrize(
    ("said", "status"), [("the weather is lovely today", "not_understood"), ("list the docs folder", "completed")]
)
async def test_a_sentence_that_is_no_answer_is_a_new_turn(chat, files, said, status):
    assert "Did you mean" in (await chat.say("back up notse.txt")).speech
    assert (await chat.say(said)).status == status
    assert ((await chat.say("the first")).status, chat.files) == ("not_understood", START)


@pytest.mark.parametrize("first", ["delete the logs", "delete all the log files"])
async def test_a_later_qualifier_narrows_a_delete(chat, files, first):
    assert (await last_of(chat, first, "older than a week")).status == "needs_confirmation"
    await chat.say("confirm")
    assert START.keys() - chat.files.keys() == {"logs/old.log"}


@pytest.mark.parametrize("first", ["move a.txt", "back up notse.txt", "create c.txt and then flibber the notes"])
@pytest.mark.parametrize("said", ["older than a week", "notes.txt, but only if it is older than a week"])
async def test_after_a_question_a_qualifier_is_never_dropped_in_silence(chat, files, first, said):
    assert ((await last_of(chat, first, said)).status, chat.files) == ("not_understood", START)


async def test_what_is_missing_is_asked_for_in_the_order_of_the_sentence(chat, files):
    assert (await chat.say("can you copy a file for me?")).speech == "Which file?"
    assert (await chat.say("um, notes dot txt")).speech == "Where to?"
    await chat.gateway.do("docs", session=chat.session)
    assert chat.files["docs/notes.txt"] == "N"


async def test_a_named_undo_takes_the_latest_chain_if_that_is_what_it_did(chat, files):
    answer = await last_of(chat, "rename a.txt to c.txt", "list docs", "undo the rename")
    assert (answer.speech, chat.files) == ('Undid "rename a.txt to c.txt".', START)


@pytest.mark.parametrize(
    ("turns", "named", "left"),
    [
        (["rename a.txt to c.txt", "create d.txt"], "rename a.txt to c.txt", {"d.txt": ""}),
        (["rename a.txt to c.txt", "delete b.txt"], "rename a.txt to c.txt", {}),
        (["rename a.txt to c.txt and create d.txt"], "rename a.txt to c.txt and create d.txt", {}),
        (["create d.txt"], "create d.txt", {}),
    ],
)
async def test_otherwise_it_names_the_chain_and_asks(chat, files, turns, named, left):
    await last_of(chat, *turns)
    before, answer = chat.files, await chat.say("undo the rename")
    assert (answer.status, answer.speech.endswith(f'Shall I undo "{named}"?'), chat.files) == (
        "needs_input",
        True,
        before,
    )
    assert ((await chat.say("yes")).status, chat.files) == ("completed", START | left)


async def test_go_back_returns_to_the_previous_folder(chat, files):
    assert (await chat.say("go back")).status == "not_understood"
    await last_of(chat, "go to docs", "go to logs")
    assert [(await chat.say("go back")).speech for _ in range(2)] == ["Now in docs.", "Now in logs."]


@pytest.mark.parametrize("said", ["skip that part", "Just do the rest."])
async def test_the_part_that_wasnt_understood_can_be_left_out(chat, files, said):
    answer = await last_of(chat, "create c.txt and then flibber the notes", said)
    assert (answer.speech, chat.files) == ('This will create c.txt. Say "confirm" to go ahead.', START)
    await chat.say("confirm")
    assert chat.files == START | {"c.txt": ""}


@pytest.mark.parametrize(
    "first",
    [
        "delete a.txt if the moon is full",
        "if a.txt is wibbly then delete it",
        "delete all the log files and then flibber the newest",
        "delete the logs folder and then flibber new.log",
        "delete a.txt and b.txt and then keep the wibbly one",
        "read a.txt, then flibber b.txt, then delete it",
    ],
)
async def test_never_if_it_could_have_limited_the_rest(chat, files, first):
    assert (await chat.say(first)).status == "not_understood"
    assert (await chat.say("just do the rest")).status in ("not_understood", "needs_input")
    await chat.say("confirm")
    assert chat.files == START


@pytest.fixture
def parsed(monkeypatch):
    texts = []

    def parse(self, words, *rest, real=TemplateParser.parse):
        texts.append(words.span.said)
        return real(self, words, *rest)

    monkeypatch.setattr(TemplateParser, "parse", parse)
    return texts


async def test_a_plain_sentence_is_parsed_once_and_looks_up_no_earlier_chain(chat, files, parsed, monkeypatch):
    await chat.say("read a.txt")
    monkeypatch.setattr(chat.gateway.core.conversation.runner.journal, "history", None)
    assert (await chat.say("copy a.txt to docs")).status == "completed"
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.says("Back up b.txt.", 3)
        await client.until("turn_result", status="completed")
    assert parsed == ["read a.txt", "copy a.txt to docs", "Back up b.txt"]


async def heard(chat, text):
    scene = await Transcriber.of(chat.gateway.core).scene(THE_OWNER, chat.session)
    return scene.sense(text).reading


async def test_what_listening_read_is_dropped_once_the_names_or_the_session_change(chat, files):
    reading = await heard(chat, "read c.txt")
    (chat.gateway.workspace / "c.txt").write_text("C")
    assert (await chat.say("read c.txt", spoken=True, reading=reading)).speech == "c.txt says: C."
    reading = await heard(chat, "read it")
    await chat.say("read b.txt")
    assert (await chat.say("read it", spoken=True, reading=reading)).speech == "b.txt says: B."


async def test_a_turn_goes_to_another_replica_without_its_reading(chat, files):
    turn = Turn(THE_OWNER, "s", "read a.txt", 0, reading=await heard(chat, "read a.txt"))
    assert Errand.of("take", turn).typed_arguments == (Turn(THE_OWNER, "s", "read a.txt", 0),)


@pytest.mark.parametrize(
    "text",
    [
        "in docs create x.txt and then move it to the parent folder",
        "if a.txt contains hi back it up otherwise delete all the log files older than a week",
        "for each text file create a backup, and if that fails continue",
        "read a.txt and write its contents to copy.md",
        "axe notes.txt",
    ],
)
async def test_a_stored_intent_grounds_to_the_same_plan(chat, files, text):
    reading = await heard(chat, text)
    stored = DialogueState(last=LastIntent(chain_id="", intent=reading.result.intent)).model_dump_json()
    restored = DialogueState.model_validate_json(stored).last.intent
    assert reading.result.plan and reading.setting.reader().ground(restored).plan == reading.result.plan


@pytest.mark.parametrize("said", ["do the same with b.txt", "and b.txt too", "no, I meant b.txt", "do that again"])
async def test_what_a_person_dictated_is_not_told_to_an_agent_in_the_same_session(chat, files, said):
    agent = await chat.gateway.token("agent")
    chat.lay(START | {".env": ""})
    await chat.say("list docs", caller=agent)
    assert (await chat.gateway.do("add hunter2 to .env", session=chat.session)).status == "completed"
    assert "hunter2" not in (await chat.say(said, caller=agent)).model_dump_json()
