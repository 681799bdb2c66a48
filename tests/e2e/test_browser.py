"""The page, in real Chromium."""

import json
import os
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import speech, trees
from tests.support.browser import NARROW, ON_ITS_SIDE, WIDE, open_browser, session_of, type_in, violations
from tests.support.server import TOKEN, running_server, wait_until
from tests.support.upstreams import configure, old_server

SILENT = {"verbosity": "tones"}
LOGS = {"a.log": "", "b.log": "", "keep.txt": ""}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with open_browser(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def user(server, request):
    """The headers of a user of the test's own, who has no history."""
    return server.token("--user", re.sub(r"\W", "", request.node.name)[:40])


@pytest.fixture
def address(server, user):
    return f"{server.url}/#token={user['Authorization'].split()[1]}"


@pytest.fixture
def page(browser, address):
    """Without a microphone, or a voice."""
    with browser.page(address, microphone=False, settings=SILENT) as opened:
        expect(opened.locator("#connection")).to_have_text("Connected")
        yield opened


@pytest.fixture
def blank(browser, server):
    """For trying one of the page's modules alone."""
    with browser.page(f"{server.url}/healthz", microphone=False) as opened:
        yield opened


def button(place, name):
    return place.get_by_role("button", name=re.compile(f"^{name}(:|$)"))


def statuses(page):
    return page.locator(".turn").last.locator(".step .note")


def expect_the_same_after_a_reload(page):
    told = page.locator(".turn :is(.transcript, .chip, .note, .speech, .actions)")
    before = " ".join(told.all_text_contents())
    page.reload()
    wait_until(lambda: " ".join(told.all_text_contents()) == before, 30)


def alter_chains(page, change):
    """The server's own answers, changed to a state that would take a restart or minutes to reach."""

    def answer(route):
        body = route.fetch().json()
        for chain in body.get("chains", [body]):
            change(chain)
        route.fulfill(json=body)

    page.route(re.compile(r"/v1/chains.*detail=true"), answer)


def test_a_chain_is_spoken_run_and_heard(browser, server, address):
    trees.lay(server.workspace, {f"src/{number}.js": "" for number in range(15)})
    seconds = browser.will_hear(speech.spoken("List files in source and then create a backup folder."))
    with browser.page(address) as page:
        expect(page.locator("#state")).to_have_text("Ready")
        assert "token" not in page.url and page.evaluate("document.cookie") == ""
        page.keyboard.down("Space")
        expect(page.locator("#state")).to_have_text("Listening")
        page.wait_for_function("() => document.getElementById('controls').style.getPropertyValue('--level') > 0.5")
        page.wait_for_function("(seconds) => window.sentSeconds > seconds", arg=seconds + 0.2)
        page.keyboard.up("Space")

        expect(page.locator(".speech")).to_have_text("Listed 15 files in src. Created the backup folder.")
        expect(page.locator("mark")).to_have_text([re.compile("[Ll]ist files"), "create a backup folder"])
        expect(statuses(page)).to_have_text(["done", "done"])
        expect(page.locator(".listing li")).to_have_count(15)
        assert (server.workspace / "backup").is_dir()
        page.wait_for_function("() => window.playedSeconds > 1 && window.loudest > 0.5")
        expect(page.locator("#state")).to_have_text("Speaking")
        page.keyboard.press("Escape")
        page.wait_for_function("() => window.sent.some((message) => message.type === 'playback_done')")


def test_the_button_is_held_to_talk_and_half_a_command_is_dropped(browser, address):
    with browser.page(address) as page:
        expect(page.locator("#state")).to_have_text("Ready")
        for held, end in ((0.6, page.mouse.up), (1.2, lambda: page.keyboard.press("Escape"))):
            page.hover("#talk")
            page.mouse.down()
            page.wait_for_function("(seconds) => window.sentSeconds > seconds", arg=held)
            end()
        page.mouse.up()
        sent = [message["type"] for message in page.evaluate("window.sent")]
        assert [kind for kind in sent if kind in ("start", "stop", "discard")] == ["start", "stop", "start", "discard"]


def test_hands_free_sleeps_wakes_by_voice_and_comes_back_asleep(browser, server, address):
    browser.will_hear(speech.quiet(0.5), speech.spoken("Hello computer, list the files."), speech.quiet(5))
    with browser.page(address) as page:
        page.get_by_role("tab", name="Settings").click()
        page.get_by_label("Wake phrase").fill("hello computer")
        page.get_by_label("Listen for it").check()
        page.get_by_label("Speak replies").uncheck()
        page.wait_for_function("() => localStorage['saychain.settings'].includes('hello computer')")
        # From here on, no key and no pointer.
        page.reload()
        page.evaluate("""() => new MutationObserver(() => (window.shown ||= partial.textContent))
            .observe(partial, { childList: true })""")
        expect(page.locator("#announcer")).to_have_text("The workspace is empty.")
        assert "the files" in page.evaluate("window.shown")
        expect(page.locator("#state")).to_have_text("Listening")
        page.evaluate("window.socket.close()")
        expect(page.locator("#state")).to_have_text("Asleep")
        expect(page.locator("#hint")).to_have_text("Say “hello computer” to wake it.")

        button(page, "Wake").click()
        expect(page.locator("#state")).to_have_text("Listening")
        for state in ("Ready", "Listening"):
            page.locator("#talk").press("Enter")
            expect(page.locator("#state")).to_have_text(state)


def test_playback_is_held_resumed_and_dropped_and_each_reply_is_reported_once(blank):
    blank.mouse.click(1, 1)  # No sound can start before a gesture.
    reported = blank.evaluate("""async () => {
      const { Voice } = await import("/web/voice.js");
      const done = [], seen = [];
      let heard;
      const send = ({ replyId }) => { done.push(replyId); heard?.(); };
      const voice = new Voice({ send }, { onChange() {}, onLevel() {} });
      const reply = (replyId, seconds) => {
        voice.take({ type: "speech_start", replyId, text: "words", sampleRate: 8000 });
        voice.takeAudio(new ArrayBuffer(16000 * seconds));
        voice.take({ type: "speech_end", replyId });
      };
      const tell = (type) => { voice.take({ type }); seen.push([voice.player.speaking, ...done]); };
      voice.player.unlock();
      reply("a", 60);
      reply("b", 60);
      ["speech_pause", "speech_resume", "speech_pause", "speech_cancel"].forEach(tell);
      await new Promise((resolve) => { heard = resolve; reply("c", 0.05); });
      return [...seen, done];
    }""")
    assert reported == [[False], [True], [False], [False, "a", "b"], ["a", "b", "c"]]


def test_a_setting_that_is_changed_by_voice_is_kept_and_a_refused_one_is_not(page):
    page.get_by_role("tab", name="Settings").click()
    type_in(page, "be brief")
    expect(page.get_by_label("How much it says")).to_have_value("brief")
    page.get_by_label("Wake phrase").fill("a")
    page.keyboard.press("Tab")
    expect(page.locator("#notices")).to_contain_text("wake")
    expect(page.get_by_label("Wake phrase")).to_have_value("hey Saychain")
    assert json.loads(page.evaluate("localStorage['saychain.settings']")) == {"verbosity": "brief"}
    button(page, "Reset these").click()
    expect(page.get_by_label("How much it says")).to_have_value("normal")


def test_a_workflow_is_run_with_a_value_and_deleted(server, page):
    folder = server.workspace.parent / "home/workflows"
    folder.mkdir(exist_ok=True)
    (folder / "note.md").write_text("---\nparameters:\n  line: The line.\n---\n>>write_file a.txt content={{line}}\n")
    type_in(page, "add a line to a.txt")  # The button's text is no answer to this.
    expect(page.locator("#question")).to_contain_text("What should it say?")
    page.get_by_role("tab", name="Workflows").click()
    page.get_by_label("The line").fill('" --> {{braces}} \\n')
    button(page, "Run note").click()
    expect(page.locator(".turn .caption")).to_have_text("workflow note")
    expect(statuses(page)).to_have_text(["done"])
    assert trees.read(server.workspace) == {"a.txt": '" --> {{braces}} \\n'}
    for name in ("Delete…", "Delete it"):
        button(page.locator("#workflows li", has_text="The line"), name).click()
    wait_until(lambda: not (folder / "note.md").exists())
    expect(page.locator("#workflows")).to_be_focused()


def test_a_saved_chain_has_fields_and_is_renamed_and_edited_by_keyboard(server, page):
    trees.lay(server.workspace, LOGS | {"c.js": ""})
    said, entry = page.locator(".speech").last, page.locator("#workflows li")
    for text, reply in (("find all the log files", "Found 2"), ("save that as hunt", "Saved")):
        type_in(page, text)
        expect(said).to_contain_text(reply)
    page.get_by_role("tab", name="Workflows").click()
    expect(entry.get_by_label("patterns", exact=True)).to_have_attribute("placeholder", "*.log")
    entry.get_by_label("patterns", exact=True).fill("*.log,*.js")
    page.keyboard.press("Enter")
    expect(said).to_contain_text("Found 3 files")

    button(entry, "Rename").click()
    for name, refusal in (("read file", "There is a tool called"), ("look/about", None)):
        entry.get_by_label("New name").fill(name)
        page.keyboard.press("Enter")
        expect(entry.get_by_role("alert")).to_contain_text([refusal] if refusal else [])
    expect(page.get_by_role("button", name="Rename: look/about")).to_be_focused()

    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    editor = entry.get_by_label("Its file")
    markdown = editor.input_value().replace("'*.log'", "'*.txt'\n    - '*.js'")
    editor.fill(markdown.replace("find_files", "find_flies"))
    for key in ("Escape", "Control+Enter"):  # Escape throws away nothing that has been typed.
        page.keyboard.press(key)
    expect(entry.get_by_role("alert")).to_contain_text("Did you mean workspace.find_files?")
    expect(entry.get_by_role("alert")).to_be_in_viewport()
    assert violations(page) == []
    editor.fill(markdown)
    button(entry, "Save").click()
    expect(entry.get_by_label("patterns", exact=True)).to_have_attribute("placeholder", "*.txt,*.js")
    expect(button(entry, "Edit")).to_be_focused()
    type_in(page, "undo that")
    expect(entry.get_by_label("patterns", exact=True)).to_have_attribute("placeholder", "*.log")
    (server.workspace.parent / "home/workflows/look-about.md").unlink()


def test_a_question_names_its_targets_and_is_declined_confirmed_undone_and_redone(server, page):
    trees.lay(server.workspace, LOGS)
    card, latest = page.locator(".confirmation"), page.locator(".turn").last
    type_in(page, "delete all the log files")
    expect(card.locator(".targets code")).to_have_text(["a.log", "b.log"])
    expect(card.locator(".chip")).to_have_text("Can be undone")
    expect(latest.locator(".step .label")).to_have_text(["find all the log files", "delete all the log files"])
    button(card, "Cancel").click()
    expect(latest.locator(".chip")).to_have_text("Cancelled")
    assert trees.read(server.workspace) == LOGS

    type_in(page, "delete all the log files")
    button(card, "Confirm").click()
    expect(statuses(page)).to_have_text(["done", "2 done"])
    assert trees.read(server.workspace) == {"keep.txt": ""}

    type_in(page, "undo that")
    expect(statuses(page)).to_have_text(["done", "2 undone"])
    expect(latest.locator(".yours")).to_contain_text("undo that")
    assert (page.locator(".turn").count(), trees.read(server.workspace)) == (2, LOGS)

    page.get_by_role("tab", name="History").click()
    history = page.locator("#history")
    expect(button(latest, "Redo")).to_be_visible()
    button(history, "Redo").click()
    expect(card).to_be_visible()
    expect(button(page, "Redo")).to_have_count(0)
    type_in(page, "yes")
    expect(history.locator(".chip")).to_have_text(["Done", "Undone", "Cancelled"])
    assert trees.read(server.workspace) == {"keep.txt": ""}
    button(history, "Undo").click()
    expect(history.locator(".chip")).to_have_text(["Undone", "Undone", "Cancelled"])
    assert trees.read(server.workspace) == LOGS

    history.locator("summary").last.click()
    for name in ("Delete…", "Keep it", "Delete…", "Delete it"):
        button(history, name).click()
    expect(history.locator(".chip")).to_have_text(["Undone", "Undone"])
    for age, deleted in (("Older than a day", 0), ("All of it", 2)):
        button(history, "Delete history…").click()
        history.get_by_label("Which chains").select_option(label=age)
        button(history, "Delete it").click()
        expect(history.get_by_role("status").last).to_have_text(f"Deleted {deleted} chains.")
    expect(page.locator(".turn")).to_have_count(0)
    expect(history.get_by_text("Nothing has been run yet.")).to_be_visible()


def test_a_programs_output_shows_as_it_comes_and_stays_when_it_is_stopped(server, page):
    trees.lay(server.workspace, {"app.log": "<b>first</b>\n"})
    type_in(page, 'run "tail -f app.log"')
    expect(page.locator(".targets")).to_be_visible()
    expect(page.locator(".confirmation :is(.chip, .danger)")).to_have_count(0)  # It only looks.
    button(page, "Confirm").click()
    expect(page.locator(".output")).to_have_text("<b>first</b>")
    with (server.workspace / "app.log").open("a") as log:
        log.write("10%\r100%\n")
    expect(page.locator(".output")).to_have_text("<b>first</b> 100%")
    expect(page.locator(".turn .actions button")).to_have_text(["Abort"])
    type_in(page, "stop")
    expect(page.locator(".turn .standing")).to_have_text(["Stopped"])
    expect(page.locator(".turn .speech")).to_have_text(['I stopped "run "tail -f app.log"".', "Cancelled."])
    expect(statuses(page)).to_have_text(["stopped"])
    page.reload()
    expect(page.locator(".output")).to_have_text("<b>first</b> 100%")


def test_nothing_but_a_deliberate_act_approves(server, user, page):
    trees.lay(server.workspace, LOGS)
    approvals, confirm = [], button(page, "Confirm")
    page.on("request", lambda request: "/confirm?" in request.url and approvals.append(request.url))
    # A click at the moment when the button appears, and another at the moment when it has moved.
    page.evaluate("""() => new MutationObserver(() => document.querySelector(".answers .danger")?.click())
        .observe(document.getElementById("question"), { childList: true })""")
    type_in(page, "run true and then run false")
    expect(page.locator(".confirmation .chip").first).to_have_text("Can't be undone")
    expect(confirm).to_be_enabled()
    confirm.evaluate("(button) => { document.getElementById('dock').style.paddingBottom = '4rem'; button.click(); }")
    expect(confirm).to_be_enabled()
    for key in ("Enter", "Space"):
        page.keyboard.press(key)
    page.keyboard.press("Shift+Tab")
    confirm.focus()
    page.keyboard.press("Space")
    expect(confirm).to_be_enabled()
    assert approvals == []

    # A key that is held approves this question, and not the next.
    page.keyboard.down("Enter")
    expect(page.locator(".targets").first).to_contain_text("false")
    expect(confirm).to_be_enabled()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.press("Enter")
    button(page, "Cancel").click()
    expect(statuses(page)).to_have_text(["done", "skipped"])
    assert len(approvals) == 1

    type_in(page, "run ./reboot")  # Nothing has that name, but it sounds critical.
    button(page, "Confirm dangerous operation").click()
    expect(page.get_by_label("I understand the risks")).to_be_focused()
    assert len(approvals) == 1


def test_the_graph_lights_up_and_is_steered(server, page):
    os.mkfifo(server.workspace / "gate")
    latest = page.locator(".turn").last
    type_in(page, "create a.txt then run cat gate then create b.txt then create c.txt")
    button(page, "Confirm").click()
    expect(statuses(page)).to_have_text(["done", "running", "waiting", "waiting"])
    abort = button(latest, "Abort").bounding_box()
    button(latest, "Pause").click()
    type_in(page, "skip next")
    expect(page.locator(".coming")).to_have_text("I'll skip \"create b.txt\". I'll pause after this step.")
    expect(page.locator(".turn")).to_have_count(1)
    expect(statuses(page)).to_have_text(["done", "running", "to be skipped", "waiting"])
    expect_the_same_after_a_reload(page)
    (server.workspace / "gate").write_text("through")
    expect(latest.locator(".chip")).to_have_text("Paused")
    expect(latest.locator("pre")).to_have_text("through")
    assert button(latest, "Abort").bounding_box()["x"] == abort["x"]
    button(latest, "Resume").click()
    expect(statuses(page)).to_have_text(["done", "done", "skipped", "done"])

    type_in(page, "create d.txt then create a.txt")
    expect(statuses(page)).to_have_text(["undone", "failed"])
    expect(latest.locator(".chip")).to_have_text("Failed, and rolled back")

    type_in(page, "if d.txt exists read it, otherwise run cat gate")
    expect(latest.locator(".lanes > li")).to_have_text([re.compile("^yes"), re.compile("^no")])
    button(page, "Confirm").click()
    expect(statuses(page)).to_have_text(["done", "skipped", "running"])
    button(latest, "Abort").press("Enter")
    expect(latest.locator(".chip")).to_have_text("Stopped")
    expect(latest).to_be_focused()


def test_it_reconnects_catches_up_and_survives_a_reload(server, user, page):
    trees.lay(server.workspace, LOGS)
    type_in(page, "create first.txt")
    expect(statuses(page)).to_have_text(["done"])
    session = session_of(page)
    page.context.set_offline(True)  # The socket isn't told.
    expect(page.locator("#state")).to_have_text("Not connected")
    page.get_by_label("Command", exact=True).fill("create unsent.txt")
    page.keyboard.press("Enter")
    expect(page.locator("#notices")).to_contain_text("that wasn't sent")
    for text in ("delete a.log", "confirm", "delete b.log"):
        server.http.post("/v1/commands", json={"text": text, "sessionId": session}, headers=user)
    page.context.set_offline(False)
    expect(page.locator("#notices")).not_to_contain_text("that wasn't sent")

    for _ in ("caught up", "reloaded"):
        expect(page.locator(".turn .chip")).to_have_text(["Done", "Done", "Waiting for you"])
        expect(page.locator(".turn .speech").last).to_contain_text("This will delete b.log")
        expect(page.locator(".targets code")).to_have_text(["b.log"])
        page.reload()
    button(page, "Confirm").click()
    expect(page.locator(".turn").last).to_contain_text("Deleted b.log.")
    assert trees.read(server.workspace) == {"first.txt": "", "keep.txt": ""}


def test_tabs_share_a_conversation_and_their_settings_and_one_has_the_voice(server, page):
    os.mkfifo(server.workspace / "gate")
    trees_before = set(os.listdir(server.workspace))
    type_in(page, "create a.txt then run cat gate")
    expect(page.locator(".targets")).to_be_visible()
    type_in(page, "confirm")
    with page.context.new_page() as other:
        other.goto(server.url)
        expect(statuses(other)).to_have_text(["done", "running"])
        for tab in (page, other):
            tab.evaluate("""() => socket.addEventListener("message", ({ data }) => {
              if (typeof data === "string" && JSON.parse(data).type === "speech_start") window.spoke = true;
            })""")
        type_in(other, "cancel")
        expect(page.locator(".turn .chip")).to_have_text("Stopped")
        other.wait_for_function("() => window.spoke")
        type_in(other, "undo that")
        expect(page.locator(".turn .chip")).to_have_text("Partly undone")
        assert set(os.listdir(server.workspace)) == trees_before

        for tab in (page, other):  # By now, what was on its way to the first tab has arrived.
            tab.evaluate("window.spoke = false")
        type_in(other, "dark mode")
        expect(page.get_by_label("Theme")).to_have_value("dark")
        type_in(other, "list the files")
        other.wait_for_function("() => window.spoke")
        assert not page.evaluate("window.spoke")
        type_in(page, "be brief")
        expect(other.get_by_label("How much it says")).to_have_value("brief")
    assert json.loads(page.evaluate("localStorage['saychain.settings']")) == {"verbosity": "brief", "theme": "dark"}


def test_a_tab_that_listens_keeps_the_voice_and_other_clients_get_no_page_orders(server, user):
    session = server.http.get("/v1/status", headers=user).json()["page"]["sessionId"]
    with server.socket(additional_headers=user) as listening, server.socket(additional_headers=user) as typing:
        speech.send(listening, type="start", mode="handsfree", sessionId=session)
        speech.send(listening, type="text", text="scroll down")
        assert speech.of_type(speech.receive_turn(listening), "page")[0]["value"] == "down"
        speech.send(typing, type="claim", sessionId=session)
        speech.send(typing, type="text", text="undo that")
        assert speech.of_type(speech.receive_turn(typing), "speech_start") == []
        speech.send(listening, type="text", text="scroll up")
        assert speech.of_type(speech.receive_turn(listening), "speech_start")[0]["text"] == "There is nothing to undo."
        speech.send(typing, type="text", text="scroll down", sessionId="mine")
        assert speech.of_type(speech.receive_turn(typing), "page") == []


def test_on_a_phone_history_tells_what_an_undo_left_and_the_card_still_does_after_a_reload(server, page):
    page.set_viewport_size(NARROW)
    type_in(page, "create a.txt and create b.txt")
    expect(statuses(page)).to_have_text(["done", "done"])
    (server.workspace / "b.txt").write_text("mine")
    type_in(page, "show history")
    button(page.locator("#history"), "Undo").click()
    expect(page.locator(".outcome")).to_contain_text(re.compile('Undid "create a.txt". I left 1 change in place. .+'))
    expect(page.locator(".outcome")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(button(page, "Menu")).to_be_focused()
    expect(page.locator(".turn .speech").last).to_have_text(page.locator(".outcome").text_content())
    expect(page.locator(".turn .chip")).to_have_text("Partly undone")
    expect_the_same_after_a_reload(page)

    def lose_a_step_elsewhere(chain):
        chain["steps"][0]["status"] = "unknown"
        chain |= {"undoExtent": "not", "workspace": "/srv/other"}

    alter_chains(page, lose_a_step_elsewhere)
    page.reload()
    expect(page.locator(".turn .chip")).to_have_text("Outcome unknown")
    type_in(page, "show history")
    expect(page.locator("#history .elsewhere")).to_have_text("In /srv/other")


def test_a_loop_counts_its_rounds_and_stays_in_sight_however_old(server, user, page):
    trees.lay(server.workspace, dict.fromkeys(["1.txt", "2.txt", "3.txt", "1.txt.in", "3.txt.in"], ""))
    os.mkfifo(server.workspace / "2.txt.in")
    session = session_of(page)
    loop = '>>find_files patterns="*.txt" --> for {{previous.paths}} : execute_command command="cat {{item}}.in"'
    server.http.post("/v1/commands", json={"text": loop, "sessionId": session}, headers=user)
    expect(page.locator(".speech").last).to_contain_text("run cat 1.txt.in, cat 2.txt.in and cat 3.txt.in.")
    expect(page.locator(".targets")).to_be_visible()
    type_in(page, "confirm")
    expect(statuses(page)).to_have_text(["done", "1 of 3 done"])
    for _ in range(20):
        server.http.post("/v1/commands", json={"text": ">>list_directory .", "sessionId": session}, headers=user)
    page.reload()
    button(page.locator("#unfinished"), "Pause").click()
    expect(page.locator("#unfinished .chip")).to_have_text("Pausing")
    (server.workspace / "2.txt.in").write_text("")
    expect(page.locator("#unfinished .chip")).to_have_text("Paused")
    type_in(page, "scroll to the top")
    expect(page.locator(".turn").first.get_by_text("2 of 3 done")).to_be_in_viewport()
    expect(page.locator("#unfinished")).to_be_hidden()
    type_in(page, "scroll down")
    button(page.locator("#unfinished"), "Abort").press("Enter")
    expect(page.locator("#conversation")).to_be_focused()


def test_a_question_that_expires_halfway_can_be_undone_or_asked_again(server, page):
    trees.lay(server.workspace, LOGS)
    type_in(page, "delete a.log and then delete b.log")
    expect(page.locator(".targets").first).to_contain_text("a.log")
    type_in(page, "confirm")
    expect(page.locator(".targets code")).to_have_text(["b.log"])

    def expire(chain):
        if chain["confirmation"]:
            chain["confirmation"]["expiresAt"] = "2020-01-01T00:00:00Z"

    alter_chains(page, expire)
    page.reload()
    expect(page.locator(".turn .speech")).to_have_text(["Deleted a.log.", re.compile("expired")])
    expect(page.locator(".turn .actions button")).to_have_text(["Undo", "Ask again", "Abort"])
    with page.expect_response(lambda response: "/ask?" in response.url and response.ok):
        button(page.locator(".turn"), "Ask again").click()
    button(page.locator(".turn"), "Undo").click()
    expect(page.locator(".turn .chip")).to_have_text("Undone")
    assert trees.read(server.workspace) == LOGS


def test_which_one_has_buttons_and_a_phone_on_its_side_keeps_the_command_box(server, page):
    trees.lay(server.workspace, {"docs/app.js": "", "src/app.js": ""})
    page.set_viewport_size(ON_ITS_SIDE)
    type_in(page, "back up app.js")
    expect(page.locator(".choices button")).to_have_text(["1docs/app.js", "2src/app.js"])
    expect(page.locator("#text")).to_be_in_viewport(ratio=1)
    page.locator(".choices button").last.click()
    expect(page.locator(".speech").last).to_contain_text("Backed up src/app.js")
    expect(page.locator("#conversation")).to_be_focused()
    type_in(page, "go to src")
    expect(page.locator("#workspace")).to_have_text("workspace/src")
    type_in(page, "show step 1")
    expect(page.locator(".calls li")).to_contain_text("src")
    expect(page.locator("#text")).to_be_in_viewport(ratio=1)


def test_words_press_no_button_that_approves_and_an_error_says_where_it_was(server, page):
    trees.lay(server.workspace, LOGS)
    type_in(page, "delete a.log")
    expect(button(page, "Confirm")).to_be_enabled()
    type_in(page, "press the confirm button")
    expect(page.locator("#notices")).to_contain_text("Say what it does instead")
    page.route("**/decline?*", lambda route: route.fulfill(status=502, body="<h1>Bad</h1>"), times=1)
    type_in(page, "press the cancel button")
    fault = page.locator(".notice[data-tone=bad]")
    expect(fault).to_have_text(re.compile(rf"^{server.url}/v1/chains/\w+/decline answered 502 Bad Gateway.$"))
    button(page, "Cancel").click()
    expect(page.locator(".turn .chip")).to_have_text("Cancelled")
    expect(fault).to_have_count(0)
    assert trees.read(server.workspace) == LOGS


def test_an_open_question_survives_a_reload_and_is_cancelled_or_answered(server, page):
    trees.lay(server.workspace, {"notes.txt": "one\n"})
    card = page.locator("#question")
    page.set_viewport_size(NARROW)
    for words, asked in [("create b.txt and then flibber it", "flibber it"), ("add a line to notes.txt", "it say?")]:
        type_in(page, words)
        expect(card).to_contain_text(asked)
        page.reload()
        expect(card.get_by_text(asked)).to_be_in_viewport(ratio=1)
        with page.expect_response(lambda response: response.request.method == "DELETE" and response.ok):
            button(card, "Cancel").click()
    type_in(page, "list files")
    expect(page.locator(".listing li")).to_have_count(1)

    type_in(page, "add a line to notes.txt")
    expect(card).to_contain_text("it say?")
    page.reload()
    expect(card).to_contain_text("it say?")
    type_in(page, "two")
    wait_until(lambda: trees.read(server.workspace) == {"notes.txt": "one\ntwo\n"})


def test_words_answer_no_question_that_is_out_of_sight(server, user, page):
    trees.lay(server.workspace, {"notes.txt": "one\n"})
    question = {"text": "add a line to notes.txt", "sessionId": session_of(page)}
    server.http.post("/v1/commands", json=question, headers=user)
    page.route("**/questions", lambda route: route.abort())
    try:
        page.reload()
        type_in(page, "list files")
        expect(page.locator(".listing li")).to_have_count(1)
    finally:
        page.unroute("**/questions")
    assert trees.read(server.workspace) == {"notes.txt": "one\n"}


def read_the_diary(server, page):
    trees.lay(server.workspace, {"diary.txt": "dear diary"})
    type_in(page, "read diary.txt")
    expect(page.locator(".result pre").last).to_have_text("dear diary")
    page.get_by_label("Command", exact=True).fill("a draft")


def expect_a_clean_start(page, who):
    expect(page.locator("#user")).to_have_text(who)
    expect(page.locator("#connection")).to_have_text("Connected")
    page.get_by_label("Command", exact=True).press("ArrowUp")
    expect(page.get_by_label("Command", exact=True)).to_have_value("")
    assert not re.search("dear diary|read diary.txt", page.content())


def test_another_users_link_starts_every_tab_clean(server, page):
    read_the_diary(server, page)
    guest = server.token("--user", "guest", "--role", "viewer")["Authorization"].split()[1]
    with page.context.new_page() as other:
        other.goto(server.url)
        read_the_diary(server, other)
        page.evaluate("(token) => { location.hash = `token=${token}`; }", guest)
        for tab in (page, other):
            expect_a_clean_start(tab, "guest (viewer)")
        type_in(page, "create a folder called mine")
        expect(other.locator(".turn .chip")).to_have_text("Failed")
        assert trees.read(server.workspace) == {"diary.txt": "dear diary"}

        button(other, "Sign out").click()
        for tab in (page, other):
            expect(tab.get_by_label("Token")).to_be_visible()
            assert "called mine" not in tab.content()
    assert page.context.cookies() == []


def test_after_a_revocation_nothing_is_left_for_the_next_person(server, user, page):
    read_the_diary(server, page)
    server.cli("token", "revoke", server.http.get("/v1/status", headers=user).json()["tokenId"])
    expect(page.locator("#refused")).to_contain_text("Your token has been revoked.")
    assert "dear diary" not in page.content()
    revoked, fresh = (one["Authorization"].split()[1] for one in (user, server.token("--user", "next")))
    for pasted, said in [(f"“{revoked}”", "That token has been revoked."), (f"{revoked}x", "wasn't accepted")]:
        page.get_by_label("Token").fill(pasted)
        page.keyboard.press("Enter")
        expect(page.locator("#refused")).to_contain_text(said)
    page.get_by_label("Token").fill(f"Open {server.url}/#token={fresh} ")
    button(page, "Sign in").click()
    expect_a_clean_start(page, "next (operator)")

    page.evaluate("location.hash = 'token=wrong'")
    expect(page.locator("#notices")).to_contain_text("You are still signed in as next")
    expect(page.locator("#connection")).to_have_text("Connected")


def test_a_denied_microphone_is_explained_and_names_stay_text(browser, server):
    trees.lay(server.workspace, {"<img src=x>\u202e.log": "<script>alert(1)</script>"})
    with browser.page(server.url, microphone=False, settings=SILENT) as page:
        assert violations(page) == []
        page.get_by_label("Token").fill(f'"{server.token("--user", "denied")["Authorization"].split()[1]}"')
        button(page, "Sign in").click()
        expect(page.locator("#talk")).to_be_enabled()
        page.locator("#talk").click()
        expect(page.locator("#notices")).to_contain_text(
            "The microphone is blocked. Select the icon beside the address"
        )
        expect(page.locator("#state")).to_have_text("No microphone")

        type_in(page, "list files and also which files mention script")
        expect(page.locator(".turn .code > span").last).to_have_text("<script>alert(1)</script>")
        type_in(page, "delete all the log files")
        expect(page.locator(".targets code")).to_have_text("<img src=x>\\u{202e}.log")
        assert page.locator("main :is(img, script)").count() == 0


def test_code_has_line_numbers_and_an_edit_its_diff(server, page):
    trees.lay(server.workspace, {"a.py": "a = 1\nb = '<i>'\nc = 3\n"})
    type_in(page, "read lines 2 to 3 of a.py")
    expect(page.get_by_role("group", name="Code").locator("[data-line='2']")).to_have_text("b = '<i>'")
    type_in(page, "on line 3 of a.py, change 3 to 4")
    changes = page.get_by_role("group", name="Changes")
    expect(changes.locator(".removed[data-line='3']")).to_have_text("-c = 3")
    expect(changes.locator(".added[data-line='3']")).to_have_text("+c = 4")


def test_a_confirmed_secret_is_shown_to_whoever_asked(server, page):
    trees.lay(server.workspace, {".env": "ODD=swordfish"})
    type_in(page, "read .env")
    button(page.locator(".confirmation"), "Confirm").click()
    expect(page.locator(".turn").last.locator(".plan .result")).to_contain_text("ODD=swordfish")


def test_an_agents_question_is_answered_on_the_page(server, page, user):
    trees.lay(server.workspace, LOGS)
    name = server.http.get("/v1/status", headers=user).json()["user"]
    agent = server.token("--user", name, "--role", "agent", "--name", "editor")
    for text in ("delete keep.txt", "delete all the log files"):
        server.http.post("/v1/commands", json={"text": text}, headers=agent)
    expect(page.locator("#question")).to_contain_text("1 more question waiting")
    for text, answer in (("delete keep.txt", "Cancel"), ("delete all the log files", "Confirm")):
        expect(page.locator(".confirmation .asked")).to_have_text(text)
        expect(page.locator(".confirmation h2")).to_have_text("The editor agent asks")
        button(page, answer).click()
    wait_until(lambda: trees.read(server.workspace) == {"keep.txt": ""})
    page.get_by_role("tab", name="History").click()
    expect(page.locator("#history li").first).to_contain_text("by the editor agent")


def test_axe_finds_nothing_wide_or_narrow_light_or_dark(server, page):
    trees.lay(server.workspace, LOGS | {"keep.txt": "tea"})
    found = violations(page)
    type_in(page, "create a folder")
    expect(button(page, "Cancel")).to_be_visible()
    found += violations(page)
    button(page, "Cancel").click()
    type_in(page, "read keep.txt then back up all the log files then create a.log or else check disk space")
    type_in(page, "if build exists delete it, otherwise list files and also which files mention tea")
    type_in(page, "create new.txt then create keep.txt")
    expect(statuses(page)).to_have_text(["undone", "failed"])
    page.locator(".step").last.click()
    type_in(page, "run true then run false")
    for tab, scheme, size in [
        ("History", "dark", WIDE),
        ("Settings", "light", WIDE),
        ("Servers", "dark", NARROW),
        ("Workflows", "light", NARROW),
    ]:
        page.set_viewport_size(WIDE)
        page.get_by_role("tab", name=tab).click()
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        if tab == "Servers":
            button(page, "Menu").click()
        if tab == "Workflows":
            button(page, "Close").click()
        expect(button(page, "Confirm")).to_be_enabled()
        found += violations(page)
        assert page.evaluate("[document.body, conversation].every((one) => one.scrollWidth <= one.clientWidth)")
    assert found == []


def test_what_can_i_say_is_searched_by_keyboard_and_only_fills_the_box(server, page):
    page.get_by_role("tab", name="Say").press("ArrowLeft")
    expect(page.get_by_role("tab", name="Settings")).to_be_focused()
    for key in ("Home", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("folder reports")
    expect(page.locator("#found")).to_have_text("1 sentence found.")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Command", exact=True)).to_have_value("create a folder called reports")
    assert "text" not in [message["type"] for message in page.evaluate("window.sent")]

    type_in(page, ">>red_file a.txt")
    expect(page.locator(".turn .chip")).to_have_text("Nothing ran")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_label("Command", exact=True)).to_have_value(">>red_file a.txt")


def test_the_apis_page_works_offline(server, user, blank):
    blank.evaluate("(headers) => fetch('/v1/login', { method: 'POST', headers }).then(({ ok }) => ok)", user)
    blank.goto(f"{server.url}/docs")
    blank.get_by_text("/v1/status", exact=True).click()
    for name in ("Try it out", "Execute"):
        button(blank, name).click()
    expect(blank.locator(".live-responses-table")).to_contain_text('"role": "operator"')


@pytest.fixture
def nowhere(server):
    """An address that answers 404."""
    return f"{server.url}/nowhere"


def test_another_device_and_other_servers(browser, nowhere, tmp_path):
    lost = {"url": f"{nowhere}/mcp"}
    config = configure(tmp_path, {"tea": old_server(tmp_path), "far": lost, "gone": {"command": "no-such-program"}})
    env = {"SAYCHAIN_ALLOWED_HOSTS": '["desk.test"]', "SAYCHAIN_ROUTER__ENABLED": "false"}
    options = {"flags": ["--https", "--mcp-config", config], "env": env}
    (tmp_path / "home/packs").mkdir(parents=True)
    tools = {name: {"risk": "low", "readOnly": True, "phrases": [f"{name} my tea"]} for name in ("ask", "show")}
    (tmp_path / "home/packs/tea.yaml").write_text(json.dumps({"server": "tea", "routed": False, "tools": tools}))
    with (
        running_server(tmp_path, **options) as server,
        browser.page(f"{server.url.replace('127.0.0.1', 'desk.test')}/#token={TOKEN}") as page,
    ):
        assert page.evaluate("isSecureContext && 'getUserMedia' in navigator.mediaDevices")
        type_in(page, "show my tea")
        expect(page.locator(".result img")).to_have_attribute("src", "data:image/png;base64,aGk=")
        type_in(page, "ask my tea")
        expect(page.get_by_label("Which size")).to_be_visible()
        page.reload()
        page.get_by_label("Which size").select_option("large")
        page.get_by_label("How many cups?").fill("2")
        page.get_by_role("tab", name="Servers").click()
        expect(page.locator("#servers li").last).to_contain_text("no-such-program")
        expect(page.locator("#servers li", has_text=nowhere)).to_have_text(
            f"farunavailable{nowhere}/mcpHTTP 404 Not Found."
        )
        assert violations(page) == []
        button(page, "Send answer").click()
        expect(page.locator(".plan .result").last).to_contain_text(re.compile("large.*2"))
        assert server.cli("do", "create a.txt").stdout == "Created a.txt.\n"


def test_an_insecure_origin_is_explained_and_typing_works(browser, server):
    with browser.page(f"{server.url.replace('127.0.0.1', 'desk.test')}/#token={TOKEN}", settings=SILENT) as page:
        expect(page.locator("#notices")).to_contain_text("Start Saychain with --https")
        type_in(page, "create a.txt")
        expect(statuses(page)).to_have_text(["done"])


def test_a_result_is_shown_as_what_it_is_and_never_runs(blank):
    shown = """async (result) => {
      const view = (await import("/web/results.js")).resultView({ server: "other", result });
      return [...(view?.querySelectorAll("table, pre, img, ul, dl, button, p") ?? [])].map((one) => one.localName);
    }"""
    drawing = {"type": "image", "mimeType": "image/svg+xml", "data": "PHN2Zy8+"}
    for result, tags in [
        ({"content": '[{"name": "a"}, {"name": "b"}]'}, ["table", "button"]),
        ({"content": """[{'name': "it's", 'note': 'a "b"', 'age': None}]"""}, ["table", "button"]),
        ({"result": '{"columns": ["a", "a"], "rows": [[1, 2]], "truncated": true}'}, ["table", "p", "button"]),
        (
            {"content": "## <img src=x>\n- a\n- b\n\n| a | b |\n|---|---|\n| 1 | 2 |\n```js\nrun()\n```"},
            ["p", "ul", "table", "pre", "button"],
        ),
        ({"content": "# a comment\nls"}, ["pre"]),
        ({"content": "x" * 30_000}, ["pre", "button"]),
        ({"names": ["a", "b"]}, ["ul"]),
        ({"degrees": 21, "sky": "clear"}, ["dl"]),
        ({"content": "", "attachments": [drawing]}, ["p"]),
    ]:
        assert blank.evaluate(shown, result) == tags

    words = "async (step) => (await import('/web/results.js')).resultView(step).textContent"
    commit = {"commit": "1a2b3c4", "author": "Ann", "date": "2020-06-15T12:00:00Z", "subject": "Boil"}
    for server, result, kept in [
        ("workspace", {"commits": [commit], "content": "1a2b3c4 Boil"}, "BoilAnnJun 1"),
        ("other", {"name": "a", "etag": "1a2b3c4" * 6, "owner": {"login": "ann", "teams": ["x"]}}, "login: ann"),
    ]:
        told = blank.evaluate(words, {"server": server, "result": result})
        assert kept in told and not re.search('1a2b3c4|[{"]', told)


def test_the_resampler_keeps_speech_and_drops_what_would_fold_into_it(blank):
    measure = """async ([rate, pitch]) => {
      const { Resampler } = await import("/web/resampler.js");
      const resampler = new Resampler(rate, 16000), out = [];
      const tone = Float32Array.from({ length: rate }, (_, at) => Math.sin((2 * Math.PI * pitch * at) / rate));
      for (let at = 0; at < rate; at += 128) out.push(...resampler.push(tone.subarray(at, at + 128)));
      return JSON.stringify(out);
    }"""
    for rate in (8000, 16000, 44100, 48000):
        low, high = (np.array(json.loads(blank.evaluate(measure, [rate, pitch]))) for pitch in (1000, 12000))
        assert 15950 < len(low) <= 16000
        assert np.abs(low - np.sin(2 * np.pi * 1000 * np.arange(len(low)) / 16000))[100:].max() < 0.01
        assert rate < 24000 or np.abs(high[100:]).max() < 0.01
