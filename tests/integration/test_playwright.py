"""The real Playwright server and Chromium, on a shop of our own on loopback, by sentences alone."""

import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Route

from gateway.audio.transcriber import Transcriber
from gateway.cli.pack_trial import try_sentences
from gateway.runs.answers import chain_answer
from security.permissions import THE_OWNER
from tests.support.upstreams import NODE_BIN, fronting, installed, serving

HOME = """<title>Tea shop</title><h1>Welcome</h1>
<a href=/about>About us</a> <a href=/green>Read more</a> <a href=/black>Read more</a>
<a href=/gone>Delete my account</a> <a href=/terms>Terms and conditions</a>
<form action=/account method=post>
<label>Username <input name=user></label> <label>Password <input name=key type=password placeholder=Yours></label>
<label>Country <select name=country><option>France<option value=nz>New Zealand</select></label>
<label><input type=checkbox name=stay>Remember me</label> <button>Sign in</button>
</form>"""


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    chromium, folder, visits = (
        os.environ.get("CHROMIUM") or shutil.which("chromium"),
        tmp_path_factory.mktemp("shop"),
        [],
    )
    if not chromium:
        pytest.skip("needs Chromium: put it on PATH, or name it in CHROMIUM")

    async def page(request):
        name = request.path_params["name"]
        if name not in ("", "favicon.ico"):
            visits.append((name, dict(await request.form())))
        return HTMLResponse(f"<title>{name}</title><a href=/contact>Contact</a>" if name else HOME)

    flags = ["--headless", "--isolated", "--no-sandbox", "--timeout-settle", "50", "--timeout-action", "30000"]
    places = ["--executable-path", chromium, "--output-dir", str(folder / "output")]
    servers = {"browser": {"command": installed(NODE_BIN / "playwright-mcp"), "args": [*flags, *places]}}
    async with (
        serving(Starlette(routes=[Route("/{name:path}", page, methods=["GET", "POST"])])) as url,
        fronting(folder, servers) as gateway,
    ):
        gateway.url, gateway.visits = url, visits
        yield gateway


@pytest.fixture(autouse=True)
async def _at_the_door(shop):
    shop.start_over({"notes.txt": "tea", "docs/a.txt": ""})
    assert (await shop.say(f"open {shop.url} in the browser")).speech == "The page is Tea shop."
    shop.visits.clear()


async def test_the_browser_keeps_the_words_that_the_page_shares_with_it(shop):
    said, scene = "scroll down", Transcriber.of(shop.core).scene
    assert (await scene(THE_OWNER, shop.session)).page_order(said) is None
    unused = await scene(THE_OWNER, "another")
    assert (unused.page_order(said).action, unused.page_order("press the sign in button")) == ("scroll", None)


async def test_the_pack_fits_its_server_and_understands_its_own_sentences(shop):
    servers = shop.core.servers
    assert [one.problems for one in shop.core.roster.status().servers] == [()] * 3
    assert servers.packs["browser"].tools.keys() == {tool.name for tool in servers.supervisors["browser"].tools}
    verdicts = await try_sentences(shop.core.settings, servers, "browser", servers.packs["browser"])
    assert [verdict for verdict in verdicts if verdict.fault] == []


async def test_a_form_is_filled_in_and_only_sent_when_confirmed(shop):
    for text in ("type alice in the username field", "type swordfish in the password field", "tick remember me"):
        assert (await shop.say(text)).status == "completed"
    assert (await shop.say("tick remember me")).status != "completed"
    await shop.say("cancel")
    seen = await shop.say("what's on the page?")
    assert seen.speech.startswith("The page is Tea shop. It says: Welcome. It has the fields Username, Password")
    assert ("alice" in str(seen.steps), "swordfish" in str(seen.steps)) == (True, False)
    asked = await shop.say("choose new zealand from the country list and click sign in")
    assert (asked.status, "This will click sign in" in asked.speech, shop.visits) == ("needs_confirmation", True, [])
    assert (await shop.say("confirm")).speech.endswith("The page is account.")
    assert shop.visits == [("account", {"user": "alice", "key": "swordfish", "country": "nz", "stay": "on"})]


async def test_a_dictated_password_reaches_the_form_and_is_kept_nowhere(shop):
    turns = ["put Walrus-7 in the pin field", "type Walrus-7 in the password field and click sign in", "confirm"]
    answers = [await shop.say(text) for text in turns]
    assert shop.visits == [("account", {"user": "", "key": "Walrus-7", "country": "France"})]
    assert answers[1].transcript == "type [hidden] in the password field and click sign in"
    assert "had a secret" in (await shop.say("save that as a workflow called sign in")).speech

    await shop.say(f"open {shop.url}")
    page = (await shop.say("read the page")).steps[0].result["content"]
    field = page.partition('textbox "Password" [ref=')[2].partition("]")[0]
    typed = f'>>browser_type target={field} element=Password text="Walrus\\"8" submit=true'
    assert (await shop.do(typed)).status == "completed"
    assert shop.visits[-1][1]["key"] == 'Walrus"8'

    conversation = shop.core.conversation
    chains = await conversation.runner.journal.history("owner", shop.session, None, 20)
    kept = [[chain_answer(chain) for chain in chains], await shop.audit(), conversation.hub._logs["owner"].events]
    assert re.findall(".{,200}Walrus.{,20}", str(kept)) == []
    with closing(sqlite3.connect(shop.core.settings.database_file)) as database:
        assert [line for line in database.iterdump() if "walrus" in line.lower()] == []


async def test_links_are_followed_unasked_each_on_the_page_that_is_there_by_then(shop):
    answer = await shop.say("click terms and conditions and then click contact")
    assert (answer.status, shop.visits) == ("completed", [("terms", {}), ("contact", {})])
    assert (await shop.say("go back")).speech == "The page is terms."
    failed = await shop.say("go back and click checkout")
    assert (failed.status, 'can\'t find "checkout" on the page' in failed.speech) == ("failed", True)


async def test_a_name_that_fits_two_things_or_none_clicks_nothing(shop):
    assert (await shop.say("click checkout")).speech.startswith('I can\'t find "checkout" on the page')
    assert (await shop.say("click abut as")).speech.endswith("Did you mean About us link?")
    assert (await shop.say("click read more")).speech == "Which one: Read more link 1 or Read more link 2?"
    assert ((await shop.say("the second one")).status, shop.visits) == ("completed", [("black", {})])


async def test_what_may_send_or_lose_something_is_asked_about(shop):
    for text in ("click delete my account", "press enter", "close this tab", "close the browser"):
        assert (await shop.say(text)).status == "needs_confirmation", text
    page = (await shop.say("read the page")).steps[0].result["content"]
    button = page.partition('button "Sign in" [ref=')[2].partition("]")[0]
    for tool, arguments in [
        ("browser_click", {"target": button, "element": "About us link"}),
        ("browser_click", {"target": "text=About us"}),
        ("browser_click", {"target": "e999"}),
        ("browser_type", {"target": button, "text": "a", "submit": True}),
        ("browser_snapshot", {"filename": "notes.txt"}),
        ("browser_navigate", {"url": "data:text/html,hello"}),
    ]:
        assert (await shop.call(("browser", tool, arguments), confirm=False)).status == "needs_confirmation", arguments
    assert shop.visits == []


async def test_an_approval_lapses_when_the_page_changes(shop):
    await shop.say("click sign in")
    await shop.say(f"open {shop.url}/?again", session="another")
    assert ((await shop.say("confirm")).speech.startswith("Something has changed"), shop.visits) == (True, [])


async def test_tabs_and_a_screenshot(shop):
    listed = await shop.say(f"open {shop.url}/about in a new tab, then list the tabs")
    assert listed.speech.endswith("2 tabs: 1, Tea shop. 2, about (this one).")
    assert (await shop.say("switch to the tea shop tab")).speech == "Switched tabs. The page is Tea shop."
    assert (await shop.do("close tab 2")).status == "completed"
    (step,) = (await shop.say("take a screenshot")).steps
    assert step.result["attachments"][0]["mimeType"] == "image/png"


async def test_a_saved_workflow_finds_its_elements_afresh(shop):
    await shop.say(f"open {shop.url} and click about us")
    assert (await shop.say("save that as a workflow called tour")).status == "completed"
    assert ((await shop.do("run the tour workflow")).status, shop.visits) == ("completed", [("about", {})] * 2)


async def test_the_workspace_keeps_its_sentences(shop):
    for text in ("open notes.txt", "type hello in new.txt", "go to docs", "go back", "search for tea"):
        answer = await shop.do(text)
        assert (answer.status, {step.server for step in answer.steps} & {"browser"}) == ("completed", set()), text


async def test_one_who_is_denied_the_page_is_told_nothing_of_it(shop):
    answer = await shop.say("click read more", caller=await shop.token(deny=("browser.*",)), session="denied")
    assert ("Read more link" in answer.speech, "isn't allowed" in answer.speech) == (False, True)
