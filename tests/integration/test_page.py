"""What the server does for the page: its shared session, what a card says, and the words that work the page."""

import pytest

from chains.execution.ports import Denied
from gateway.audio.transcriber import Transcriber
from gateway.conversation.open_questions import OpenQuestions
from gateway.conversation.steering import NotNow
from gateway.runs.details import detail_of
from security.permissions import THE_OWNER
from tests.support.gateway import Gate, next_event, open_gateway


async def card(chat, chain_id, caller=THE_OWNER):
    return detail_of(*await chat.gateway.core.conversation.shown_to(caller, chain_id), {})


async def order(chat, text):
    found = (await Transcriber.of(chat.gateway.core).scene(THE_OWNER, chat.session)).page_order(text)
    return found and (found.action, found.value)


async def test_people_share_the_pages_session_and_no_other_token_can_open_it_first(chat):
    gateway, page_id = chat.gateway, chat.gateway.core.conversation.sessions.page_id
    person, agent, viewer = [await gateway.token(role, "ann") for role in ("operator", "agent", "viewer")]
    assert page_id(person) == page_id(THE_OWNER)
    assert len({page_id(person), page_id(agent), page_id(viewer)}) == 3
    for caller, session in [(agent, person), (viewer, person), (person.on("mcp"), person), (agent, viewer)]:
        with pytest.raises(Denied):
            await gateway.say("list files", caller=caller, session=page_id(session))
    for caller in (person, agent, viewer):
        assert (await gateway.say("list files", caller=caller, session=page_id(caller))).status == "completed"


async def test_a_card_keeps_what_each_run_did_and_what_an_undo_left_across_a_restart(tmp_path):
    async with open_gateway(tmp_path) as gateway:
        gateway.lay({"a.txt": "", "b.txt": ""})
        chain = (await gateway.do("delete a.txt and then delete b.txt")).chain_id
        (gateway.workspace / "a.txt").write_text("new")
        said = (await gateway.say("undo that")).speech
    async with open_gateway(tmp_path) as gateway:
        shown = detail_of(*await gateway.core.conversation.shown_to(THE_OWNER, chain), {})
    assert (shown.narration, shown.last_word, shown.undo_extent) == ("Deleted a.txt. Deleted b.txt.", said, "partly")
    assert "I left 1 change in place" in said


async def test_a_card_hides_what_its_speech_hides(chat):
    chat.lay({".env": "ODD=1\n"})
    chain = (await chat.gateway.do("add the line PIN is swordfish to .env", session=chat.session)).chain_id
    await chat.say("undo that")
    assert "swordfish" in (await card(chat, chain)).last_word
    assert "swordfish" not in (await card(chat, chain, await chat.gateway.token("viewer"))).model_dump_json()


async def test_a_dropped_question_is_no_longer_on_its_card(chat):
    chat.lay({"a.txt": ""})
    chain = (await chat.say("delete a.txt")).chain_id
    assert "confirm" in (await card(chat, chain)).last_word
    await chat.say("list files")
    assert (await card(chat, chain)).last_word == ""


async def test_a_pause_with_nothing_to_come_says_so_and_a_stopped_program_is_no_failure(chat, tmp_path):
    chain = (await chat.say(Gate(tmp_path).command)).chain_id
    with chat.gateway.events(chat.session) as events:
        await chat.gateway.begin("confirm", session=chat.session)
        await next_event(events, "chain_progress")
    assert "nothing to pause" in (await chat.gateway.begin("pause", session=chat.session)).so_far.speech
    assert (await card(chat, chain)).notes == ()
    answer = await chat.say("cancel")
    assert answer.speech.startswith('I stopped "run') and answer.steps[0].stopped


async def test_asking_again_runs_nothing_and_names_the_targets_as_they_are_now(chat):
    chat.lay({"a.log": ""})
    first = await chat.say("create new.txt and then delete all the log files")
    chat.gateway.clock.ahead += 121
    (chat.gateway.workspace / "b.log").touch()
    again = await chat.say("ask me again")
    assert (again.chain_id, again.status, set(chat.files)) == (first.chain_id, "needs_confirmation", {"a.log", "b.log"})
    assert "b.log" in again.speech and again.confirmation.id != first.confirmation.id
    await chat.say("confirm")
    assert chat.files == {"new.txt": ""}
    assert (await chat.say("ask again")).speech == "There is nothing to ask again."
    with pytest.raises(NotNow):
        await chat.gateway.core.conversation.steer(THE_OWNER, first.chain_id, "askAgain")


@pytest.mark.parametrize(
    ("answer", "folder"),
    [("number 1", "v2"), ("Number to.", "v3"), ("option three", "web"), ("one", "v2"), ("the third one", "web")],
)
async def test_an_option_is_picked_by_its_number(chat, answer, folder):
    chat.lay({"v2/app.js": "", "v3/app.js": "", "web/app.js": ""})
    await chat.say("back up app.js")
    (question,) = await OpenQuestions(chat.gateway.core.conversation).of("owner", chat.session)
    assert question.options == ("v2/app.js", "v3/app.js", "web/app.js")
    await chat.say(answer, spoken=True)
    assert [path for path in chat.files if path.endswith(".backup")] == [f"{folder}/app.js.backup"]


@pytest.mark.parametrize(("line", "routine"), [("make test", True), ("git status", True), ("make deploy", False)])
async def test_only_a_program_that_is_routine_goes_without_a_warning(chat, line, routine):
    (effect,) = (await chat.say(f'run "{line}"')).confirmation.effects
    assert (effect.irreversible, effect.routine) == (True, routine)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Show history.", ("show", "history")),
        ("could you open the settings tab, please", ("show", "settings")),
        ("scroll down", ("scroll", "down")),
        ("show step two", ("step", 2)),
        ("show the details of step 12", ("step", 12)),
        ("press the Show older button", ("press", "show older")),
        ("dark mode", ("set", {"theme": "dark"})),
        ("turn off hands-free", ("handsFree", False)),
        ("show the git history", None),
        ("show history.js", None),
        ("show step.py", None),
        ("don't scroll down", None),
        ("show history and delete a.txt", None),
    ],
)
async def test_whole_phrases_work_the_page(chat, text, meant):
    assert await order(chat, text) == meant


async def test_dictated_words_never_work_the_page(chat):
    chat.lay({"notes.txt": ""})
    await chat.say("add a line to notes.txt")
    assert await order(chat, "scroll down") is None
