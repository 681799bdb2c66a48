"""A real MCP client with an agent's token, and its user at a real microphone's end of the page."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.e2e.test_hands_free import Room
from tests.support import speech, trees
from tests.support.agent import calling
from tests.support.browser import open_browser
from tests.support.speech import send

# Chromium's own fake microphone plays a file from when it opens. This one speaks on cue, so that it can answer.
ON_CUE = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  window.device = await open(wanted);
  const context = new AudioContext(), room = context.createMediaStreamDestination();
  const hum = new OscillatorNode(context, { frequency: 50 }); // The page takes dead silence for a muted microphone.
  hum.connect(new GainNode(context, { gain: 0.001 })).connect(room);
  hum.start();
  window.speak = (samples) => {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: 16000 });
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(room);
    source.start(context.currentTime + 0.4);
  };
  return room.stream;
};
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (window.touched = true), true);
window.replies = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => data.includes?.("speech_start") && replies.push(JSON.parse(data)));
  }
};
"""
PLAYED = """(words) => replies.some(({ text, replyId }) =>
  text.includes(words) && sent.some((one) => one.replyId === replyId && !one.dropped))"""


@pytest.fixture
def tokens(server):
    """The headers of a new user, and of their agent."""
    name = uuid.uuid4().hex
    return server.token("--user", name), server.token("--user", name, "--role", "agent")


def test_an_agents_delete_is_heard_approved_and_undone_with_no_click(server, tokens, tmp_path):
    trees.lay(server.workspace, {"notes.txt": "Keep me"})
    settings = {"listenAtOnce": True, "wakePhrase": "hello computer", "speed": 1.5}
    with (
        open_browser(tmp_path) as browser,
        browser.page(f"{server.url}/healthz", settings=settings) as page,
        calling(server.url, tokens[1]) as call,
    ):

        def say(words):
            samples = json.dumps((speech.spoken(words) * 32767).astype(int).tolist())  # Playwright is slow with lists.
            page.evaluate("(samples) => speak(JSON.parse(samples))", samples)

        page.add_init_script(ON_CUE)
        page.goto(f"{server.url}/#token={tokens[0]['Authorization'].split()[1]}")
        expect(page.locator("#state")).to_have_text("Asleep")
        asked = call("workspace__delete_file", path="notes.txt").result(30).structured_content
        question = "The agent wants your approval. This will delete notes.txt."
        page.wait_for_function(PLAYED, arg=question, timeout=120_000)  # The voice may still be loading.
        assert trees.read(server.workspace) == {"notes.txt": "Keep me"}

        ended = call("get_chain", chainId=asked["chainId"], waitSeconds=60)
        say("Hello computer, I confirm.")
        assert (ended.result(90).structured_content["status"], trees.read(server.workspace)) == ("completed", {})
        page.wait_for_function(PLAYED, arg="Deleted notes.txt.")

        say("Undo the agent's last change.")
        expect(page.locator(".speech").last).to_have_text("Undid the agent's call to delete notes.txt.")
        assert (trees.read(server.workspace), page.evaluate("window.touched")) == ({"notes.txt": "Keep me"}, None)


def test_only_the_live_microphone_asks_and_only_what_was_played_is_answered(server, tokens):
    trees.lay(server.workspace, {"notes.txt": ""})
    with (
        server.socket(additional_headers=tokens[0], max_queue=None) as older,
        server.socket(additional_headers=tokens[0], max_queue=None) as socket,
        calling(server.url, tokens[1]) as call,
    ):
        other, room = Room(older), Room(socket)

        def announced(words, **report):
            while words not in (start := room.until("speech_start"))["text"]:
                send(socket, type="playback_done", replyId=start["replyId"])
            room.until("speech_end")
            send(socket, type="playback_done", replyId=start["replyId"], **report)
            room.hears(0.5)

        for one in (other, room):
            send(one.socket, type="start", mode="handsfree")
            one.until("listening")
        heard = call("listen", question="Which one should I remove?")
        announced("The agent asks")
        assert room.turn("Delete the notes.")["status"] == "completed"
        assert "notes" in heard.result(30).structured_content["words"]

        call("workspace__delete_file", path="notes.txt").result(30)
        announced("delete notes.txt", dropped=True)
        assert "before I had finished" in room.turn("I confirm.")["speech"]
        assert trees.read(server.workspace) == {"notes.txt": ""}
        assert room.turn("I confirm.")["status"] == "completed"
        send(older, type="ping")
        other.until("pong")
        assert (trees.read(server.workspace), other.said) == ({}, [])
