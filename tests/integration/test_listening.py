"""The logic of an open microphone, with scripted hearing. test_hands_free.py has it with the real models."""

import os
from itertools import count

import anyio
import pytest

from gateway.api.sockets.outbox import Outbox
from tests.support.gateway import next_event
from tests.support.hearing import Client, open_microphone
from tests.support.speech import of_type
from voice.asr.endpointing import after_waking, is_echo
from voice.speech.queue import SpeechBusy, SpeechUnavailable
from voice.speech.synthesizer import pronounce

LOGS = {"a.log": "", "b.log": "", "old.log": ""}
QUESTION = ["Created a.txt.", 'This will delete notes.txt. Say "confirm" to go ahead.']


@pytest.mark.parametrize(
    ("text", "phrase", "rest"),
    [
        ("Hey Saychain.", "hey Saychain", ""),
        ("Hey, say chain, list the files.", "hey Saychain", "list the files."),
        ("Um, hey Saychain, don't delete it.", "hey Saychain", "don't delete it."),
        ("Hey Saychain, a folder.", "hey Saychain", "a folder."),
        ("Okay computer, status.", "computer", "status."),
        ("Delete computer and list the files.", "computer", None),
        ("Never hey Saychain delete the notes.", "hey Saychain", None),
        ("I told her hey Saychain.", "hey Saychain", None),
        ("Hey, say something.", "hey Saychain", None),
        ("", "hey Saychain", None),
    ],
)
def test_the_wake_phrase_is_known_by_sound_and_takes_no_other_word_with_it(text, phrase, rest):
    assert after_waking(text, phrase, pronounce) == rest


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Pay Seaching, list the files.", "list the files."),
        ("A sage in status.", "status."),
        ("A say don't delete it.", "don't delete it."),
        ("List the files.", None),
    ],
)
def test_once_the_sound_has_shown_the_phrase_a_garbled_one_is_cut_off_but_never_a_dont(text, rest):
    assert after_waking(text, "hey Saychain", pronounce, called=True) == rest


@pytest.mark.parametrize(
    ("phrase", "why"),
    [
        ("a", "too short"),
        ("Jake", "too short"),
        ("hey you", "too short"),
        ("wake up " * 9, "too long"),
        ("list the files", "already means something"),
        ("go to sleep", "already means something"),
        ("yes, go ahead", "already means something"),
        ("please do not", "already means something"),
    ],
)
async def test_a_wake_phrase_is_refused_in_plain_words(chat, monkeypatch, phrase, why):
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.send(type="preferences", wakePhrase=phrase)
        assert why in (await client.until("error"))["error"]["message"]
        client.send(type="preferences", speed=2)
        assert (await client.until("preferences", speed=2))["wakePhrase"] == "hey Saychain"


async def test_a_phrase_from_the_settings_that_cant_work_locks_nobody_out(chat, monkeypatch):
    monkeypatch.setitem(vars(chat.gateway.core.speech.options), "wake_phrase", "Jake")
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        assert 'Say "hey Saychain" for now' in (await client.until("missed"))["message"]
        client.send(type="sleep")
        client.says("Hey Saychain, list the files.", 2)
        assert (await client.until("turn_result"))["status"] == "completed"


@pytest.mark.parametrize(
    ("text", "playing", "echo"),
    [
        ("Confirm.", QUESTION, True),
        ("Delete nodes.", QUESTION, True),
        ("A dot txt. This will delete", QUESTION, True),
        ("Created a.txt and then some.", QUESTION, True),
        ("Show the running processes.", QUESTION, False),
        ("Older than a week.", QUESTION, False),
        ("Confirm.", [], False),
    ],
)
def test_any_stretch_of_a_reply_is_an_echo(text, playing, echo):
    assert is_echo(text, playing, pronounce) is echo


@pytest.mark.parametrize(
    ("words", "left"),
    [
        ("older than a week", ["a.log", "b.log"]),
        ("except a.log", ["a.log"]),
        ("but not a.log", ["a.log"]),
    ],
)
async def test_later_words_narrow_what_is_waiting_and_it_is_asked_again(chat, words, left):
    chat.lay(LOGS)
    os.utime(chat.gateway.workspace / "old.log", (0, 0))
    first = await chat.say("delete the logs")
    assert (await chat.say(words)).status == "needs_confirmation"
    await chat.say("confirm", confirmation_id=first.confirmation.id)
    assert chat.files == LOGS
    await chat.say("confirm")
    assert sorted(chat.files) == left


@pytest.mark.parametrize(
    ("words", "told"),
    [("Except the important ones.", True), ("Oh, but keep the big one.", True), ("Nice weather today.", False)],
)
async def test_a_qualifier_that_cant_be_read_isnt_passed_over_as_talk(chat, monkeypatch, words, told):
    chat.lay(LOGS)
    await chat.say("delete the logs")
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.says(words, 3)
        assert ("still waiting" in (await client.until("turn_result"))["speech"]) is told


async def test_talk_that_a_second_hearing_makes_a_change_is_read_back(chat, monkeypatch):
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.beam = {"make a folder called reports.": 1}
        client.says("Mega shoulder called reports.", 3)
        assert ((await client.until("turn_result"))["status"], chat.files) == ("needs_confirmation", {})


@pytest.mark.parametrize("first", ["Don't.", "Do not", "Never."])
async def test_a_pause_doesnt_part_a_command_from_its_dont(chat, monkeypatch, first):
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.says(first, 1.5, "Create a folder called reports.", 3, "List the files.", 1)
        await client.until("turn_result", transcript="List the files.")
    assert chat.files == {}


@pytest.mark.parametrize("fault", [SpeechBusy(), SpeechUnavailable("The service is down.")])
async def test_when_a_part_cant_be_transcribed_the_rest_isnt_taken_for_a_whole(chat, monkeypatch, fault):
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client:
        client.faults.append(fault)
        client.says("Don't.", 0.6, "Create a folder called reports.", 3, "List the files.", 1)
        await client.until("turn_result", transcript="List the files.")
    assert (len(of_type(client.received, "error")), chat.files) == (1, {})


async def test_a_client_that_doesnt_read_is_still_heard(chat, monkeypatch):
    with chat.gateway.events(chat.session) as events:
        async with open_microphone(chat.gateway, monkeypatch, chat.session, reading=False) as client:
            client.says("Nice weather today.", 2, "Speak faster.", 1, "Create a folder called reports.", 3)
            await next_event(events, "chain_completed")
            assert (chat.files, client.received) == ({"reports/": ""}, [])
            client.reading.set()
            await client.until("turn_result", transcript="Create a folder called reports.")
    assert of_type(client.received, "listening")[-1]["state"] == "awake"


async def test_what_is_unread_is_bounded_and_keeps_its_order():
    client = Client()
    outbox = Outbox(client)
    outbox.post({"type": "listening"})
    for number in range(1000):
        outbox.post({"type": "partial_transcript", "text": number})
    client.reading.set()
    await outbox.send([b"last"])
    client.close()
    partials = [{"type": "partial_transcript", "text": number} for number in range(936, 1000)]
    assert client.received == [{"type": "listening"}, *partials, b"last"]


async def test_talk_past_the_audio_limit_doesnt_hold_a_change_up_for_good(chat, monkeypatch):
    monkeypatch.setitem(vars(chat.gateway.core.settings.limits), "audio_seconds", 3)

    async def talk(client):
        for number in count():
            client.says("And so it went on,", 0.5)
            client.received.clear()
            client.send(type="ping")  # Its answer paces the audio.
            await client.until("pong")
            if number == 5:
                past_the_limit.set()

    past_the_limit = anyio.Event()
    async with open_microphone(chat.gateway, monkeypatch, chat.session) as client, anyio.create_task_group() as tasks:
        tasks.start_soon(talk, client)
        await past_the_limit.wait()
        assert (await chat.say("create a folder called reports")).status == "completed"
        tasks.cancel_scope.cancel()


async def test_an_unclear_yes_approves_nothing_and_two_words_do(gateway, monkeypatch):
    gateway.lay({"notes.txt": ""})
    async with open_microphone(gateway, monkeypatch, gateway.session) as client:
        client.send(type="preferences", headset=True)
        client.says("Delete notes.txt.", 3)
        await client.until("turn_result", status="needs_confirmation")
        client.unsure = {"yes": 1.5}
        client.says("Yes.", 3)
        assert '"confirm please"' in (await client.until("missed"))["message"]
        assert "notes.txt" in gateway.files
        client.says("Confirm please.", 3)
        await client.until("turn_result", status="completed")
    assert gateway.files == {}
