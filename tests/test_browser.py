"""Real Chromium, with a WAV file as its microphone."""

import os
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import speech, trees
from tests.support.server import TOKEN, wait_until

FLAGS = [
    "--use-fake-device-for-media-stream",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP desk.test 127.0.0.1",
]
# Counts what goes to the server and to the speakers, and changes neither.
METERS = """
window.sentSeconds = window.playedSeconds = window.loudest = 0;
const send = WebSocket.prototype.send, start = AudioBufferSourceNode.prototype.start;
WebSocket.prototype.send = function (data) {
  window.sentSeconds += (data.byteLength ?? 0) / 32000;
  send.call(this, data);
};
AudioBufferSourceNode.prototype.start = function (when) {
  window.playedSeconds += this.buffer.duration;
  window.loudest = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), window.loudest);
  start.call(this, when);
};
"""


@contextmanager
def open_page(url, microphone=None):
    program = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if program is None:
        pytest.skip("needs Chromium: put it on PATH, or name it in CHROMIUM")
    flags = (
        [f"--use-file-for-fake-audio-capture={microphone}%noloop", "--use-fake-ui-for-media-stream"]
        if microphone
        else ["--deny-permission-prompts"]
    )
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=FLAGS + flags) as browser,
    ):
        page, errors = browser.new_page(ignore_https_errors=True), []
        page.on("pageerror", errors.append)
        page.add_init_script(METERS)
        page.goto(url)
        yield page
        assert not errors


@pytest.mark.parametrize("control", ["key", "button"])
def test_a_chain_is_spoken_run_and_heard(server, tmp_path, control):
    trees.lay(server.workspace, {f"src/{number}.js": "" for number in range(15)})
    samples = np.concatenate([speech.quiet(1), speech.spoken("List files in source and then create a backup folder.")])
    (tmp_path / "said.wav").write_bytes(speech.encoded(samples, rate=48000))
    with open_page(f"{server.url}/#token={TOKEN}", tmp_path / "said.wav") as page:
        expect(page.locator("#talk")).to_be_enabled()
        assert TOKEN not in page.url + page.evaluate("document.cookie")
        page.hover("#talk")
        page.keyboard.down("Space") if control == "key" else page.mouse.down()
        page.wait_for_function("(seconds) => window.sentSeconds > seconds", arg=len(samples) / 16000 + 0.3)
        page.keyboard.up("Space") if control == "key" else page.mouse.up()

        expect(page.locator(".speech")).to_have_text(
            "Listed 15 files in src. Created the backup folder.", timeout=30_000
        )
        expect(page.locator(".transcript")).to_contain_text("create a backup folder")
        expect(page.locator(".step .status")).to_have_text(["completed", "completed"])
        assert (server.workspace / "backup").is_dir()
        page.wait_for_function("() => window.playedSeconds > 2.5 && window.loudest > 0.5")
        expect(page.locator("#state")).to_contain_text("Hold the button", timeout=30_000)


def test_typing_works_without_a_microphone_and_names_stay_text(server):
    trees.lay(server.workspace, {"<b>x.log": ""})
    with open_page(server.url) as page:
        page.get_by_label("Token").fill(TOKEN)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("#talk")).to_be_enabled()
        page.locator("#talk").click()
        expect(page.get_by_role("alert")).to_contain_text("microphone is blocked")

        page.get_by_label("Command").fill("delete all the log files")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Confirm").click()
        expect(page.locator(".speech").last).to_have_text("Deleted <b>x.log.")
        assert (page.locator("#turns b").count(), trees.read(server.workspace)) == (0, {})


def test_an_agents_question_is_answered_on_the_page(server):
    trees.lay(server.workspace, {"<i>a.log": "", "b.txt": ""})
    agent = server.token("--user", "pair", "--role", "agent")
    with open_page(f"{server.url}/#token={server.token('--user', 'pair')['Authorization'].split()[1]}") as page:
        for text, button in (("delete b.txt", "Cancel"), ("delete all the log files", "Confirm")):
            server.http.post("/v1/commands", json={"text": text}, headers=agent)
            expect(page.locator("#waiting .transcript")).to_have_text(f"Another session asks: {text}", timeout=30_000)
            assert page.locator("#waiting i").count() == 0
            page.get_by_role("button", name=button).click()
            expect(page.locator("#waiting li")).to_have_count(0)
        wait_until(lambda: trees.read(server.workspace) == {"b.txt": ""})


def test_over_https_another_devices_page_has_a_microphone(start_server):
    server = start_server(flags=["--https"], env={"SAYCHAIN_ALLOWED_HOSTS": '["desk.test"]'})
    with open_page(f"{server.url.replace('127.0.0.1', 'desk.test')}/#token={TOKEN}") as page:
        page.get_by_label("Command").fill("run true")
        expect(page.locator("#state")).to_contain_text("You can still type")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Always allow").click()
        expect(page.locator(".speech").last).to_contain_text("Ran true.")
        assert page.evaluate("isSecureContext && 'getUserMedia' in navigator.mediaDevices")


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 48000])
def test_the_resampler_keeps_speech_and_drops_what_would_fold_into_it(server, rate):
    measure = """async ([rate, pitch]) => {
      const { Resampler } = await import("/web/resampler.js");
      const resampler = new Resampler(rate, 16000), out = [];
      const tone = Float32Array.from({ length: rate }, (_, at) => Math.sin((2 * Math.PI * pitch * at) / rate));
      for (let at = 0; at < rate; at += 128) out.push(...resampler.push(tone.subarray(at, at + 128)));
      return out;
    }"""
    with open_page(server.url) as page:
        low, high = (np.array(page.evaluate(measure, [rate, pitch])) for pitch in (1000, 12000))
    assert 15950 < len(low) <= 16000
    assert np.abs(low - np.sin(2 * np.pi * 1000 * np.arange(len(low)) / 16000))[100:].max() < 0.01
    assert rate < 24000 or np.abs(high[100:]).max() < 0.01
