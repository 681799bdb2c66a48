"""An agent's work, from its user's side: its questions, its changes, what it may run, and its speech."""

import anyio
import pytest

from chains.execution.ports import Denied
from chains.plan.nodes import Call, Plan
from chains.plan.references import Constant
from gateway.api.errors import ApiError
from gateway.api.mcp.offer import own_tools
from gateway.api.mcp.speech import Speech
from gateway.api.requests import new_session_id
from gateway.conversation.open_questions import OpenQuestions
from gateway.conversation.turn import Turn
from tests.support.gateway import Gate, open_gateway
from tests.support.upstreams import until

FILES = {"a.txt": "A", "b.txt": "B", "c.txt": "C"}
WANTS = "what does the agent want?"


class Desk:
    """A user with no history, and their agent."""

    def __init__(self, gateway, user, agent):
        self.gateway, self.user, self.agent, self.session = gateway, user, agent, new_session_id()
        self.conversation = gateway.core.conversation

    @property
    def files(self):
        return self.gateway.files

    async def say(self, text, **more):
        return await self.gateway.say(text, **{"session": self.session, "caller": self.user} | more)

    async def calls(self, tool, caller=None, **arguments):
        """As a direct call on /mcp does."""
        values = {name: Constant(value=value) for name, value in arguments.items()}
        call = Call(index=0, command=0, server="workspace", tool=tool, arguments=values, text=f"workspace.{tool}")
        turn = Turn(caller or self.agent, new_session_id(), call.text, self.gateway.clock())
        return await (await self.conversation.run_plan(turn, Plan(root=call), alone=True)).answer()

    async def writes(self, path, content):
        assert (await self.calls("write_file", path=path, content=content, overwrite=True)).status == "completed"

    async def tool(self, name, caller=None, **arguments):
        return (
            await Speech(self.gateway.core, caller or self.agent).call(own_tools()[name], arguments)
        ).structured_content

    async def listening(self, tasks, **arguments):
        """A list that will hold the result."""
        results = []

        async def listen():
            results.append(await self.tool("listen", **arguments))

        with self.conversation.hub.subscribe(self.user.user, "") as changes, anyio.fail_after(30):
            tasks.start_soon(listen)
            await anext(aiter(changes))
        return results

    async def announce(self, heard=True):
        """As the live microphone's page does."""
        questions = self.conversation.agents.questions
        news = await questions.news(self.user, self.session, with_consent=True)
        said = news and await questions.announce(self.user, self.session, news[0], "")
        if said and said.question and heard:
            await questions.heard(self.user, self.session, said.question.id, self.gateway.clock())
        return said.text if said else None


@pytest.fixture(scope="module")
async def _gateway(tmp_path_factory, anyio_backend):
    async with open_gateway(tmp_path_factory.mktemp("agents")) as opened:
        yield opened


@pytest.fixture
async def desk(_gateway, monkeypatch):
    monkeypatch.setattr("gateway.api.mcp.speech._SAYING_SECONDS", 0)
    _gateway.lay(FILES)
    name = new_session_id()
    return Desk(_gateway, await _gateway.token(user=name), (await _gateway.token("agent", name)).on("mcp"))


# Its questions


async def test_a_question_is_said_approved_and_undone_in_another_session(desk):
    await desk.say("create mine.txt")
    asked = await desk.calls("delete_file", path="a.txt")
    early = await desk.say("confirm")
    assert (early.status, "a.txt" in early.speech, "a.txt" in desk.files) == ("not_understood", False, True)
    said = await desk.say(WANTS)
    assert said.speech == 'The agent wants your approval. This will delete a.txt. Say "confirm" to go ahead.'
    assert (said.status, said.session_id, said.confirmation) == ("needs_confirmation", desk.session, asked.confirmation)
    (shown,) = await OpenQuestions(desk.conversation).of(desk.user.user, desk.session)
    assert shown.id == asked.confirmation.id
    assert (await desk.say("confirm", session="other")).status == "not_understood"
    done = await desk.say("confirm")
    assert (done.status, done.session_id, done.speech) == ("completed", desk.session, "For the agent: Deleted a.txt.")
    assert (await desk.say("confirm")).speech == "Nothing is waiting to be confirmed."
    assert (await desk.say("undo that")).speech == "Undid the agent's call to delete a.txt."
    assert desk.files == FILES | {"mine.txt": ""}
    assert (await desk.say("undo that")).speech == 'Shall I undo your own "create mine.txt"?'


@pytest.mark.parametrize("no", ["no", "cancel", "no, not that one", "don't confirm", "undo that"])
async def test_a_no_declines_it(desk, no):
    asked = await desk.calls("delete_file", path="a.txt")
    await desk.announce()
    assert (await desk.say(no)).status == "cancelled"
    assert (await desk.say("confirm")).status == "not_understood"
    assert ((await desk.conversation.find(desk.user.user, asked.chain_id)).status, desk.files) == ("cancelled", FILES)


@pytest.mark.parametrize("words", ["do that again", "delete it", "no, I meant yours.txt"])
async def test_after_an_agents_work_nothing_points_back_at_the_users_own(desk, words):
    await desk.say("create mine.txt")
    await desk.calls("delete_file", path="a.txt")
    for step in (WANTS, "confirm"):
        await desk.say(step)
    assert ((await desk.say(words)).chain_id, set(desk.files)) == (None, {"b.txt", "c.txt", "mine.txt"})


async def test_the_users_own_question_comes_first(desk):
    await desk.calls("delete_file", path="a.txt")
    await desk.say(WANTS)
    await desk.say("delete b.txt")
    assert await desk.announce() is None
    said = await desk.say(WANTS)
    assert "your own question comes first" in said.speech and "b.txt" in said.speech and "a.txt" not in said.speech
    assert [(await desk.say("confirm")).status for _ in range(2)] == ["completed", "not_understood"]
    assert set(desk.files) == {"a.txt", "c.txt"}


async def test_an_announcement_waits_for_the_users_own_question_and_is_made_once(desk):
    await desk.say("copy a.txt")
    await desk.calls("delete_file", path="a.txt")
    assert await desk.announce() is None
    await desk.say("cancel")
    assert "delete a.txt" in await desk.announce()
    await desk.say("list the files")
    assert await desk.announce() is None
    assert (await desk.say("confirm")).status == "not_understood"


@pytest.mark.parametrize(
    "how",
    [
        {"over_speech": True},
        {"may_be_echo": True},
        {"began_at": 1},
        {"confirmation_id": "another"},
        {"unprompted": True},
    ],
)
@pytest.mark.parametrize("words", ["confirm", "let the agent run that for an hour"])
async def test_an_echo_or_an_answer_to_something_else_approves_nothing(desk, how, words):
    await desk.calls("execute_command", command="touch ran")
    await desk.announce()
    assert (await desk.say(words, **how)).status != "completed"
    assert (desk.files, await desk.conversation.allowances.all(desk.user.user)) == (FILES, [])


async def test_an_announcement_that_was_cut_off_is_said_again(desk):
    await desk.calls("delete_file", path="a.txt")
    await desk.announce(heard=False)
    again = await desk.say("confirm", spoken=True)
    assert (again.status, "delete a.txt" in again.speech, desk.files) == ("needs_confirmation", True, FILES)
    assert (await desk.say("confirm", spoken=True)).status == "completed"


async def test_a_question_that_is_swapped_takes_no_yes_that_was_meant_for_the_first(desk):
    first = await desk.calls("delete_file", path="a.txt")
    await desk.announce()
    await desk.conversation.steer(desk.agent, first.chain_id, "cancel")
    await desk.calls("delete_file", path="b.txt")
    assert "no longer open" in (await desk.say("confirm")).speech
    await desk.tool("say", text="Would you like some tea?")
    assert ["b.txt" in await desk.announce(), await desk.announce()] == [True, None]
    await desk.say("no")
    await desk.calls("delete_file", path="c.txt")
    assert ["tea" in await desk.announce(), "c.txt" in await desk.announce()] == [True, True]
    assert ((await desk.say("yes", spoken=True)).status, desk.files) == ("needs_confirmation", FILES)
    assert (await desk.say("confirm", spoken=True)).status == "completed"


async def test_the_rules_for_phrases_other_talk_and_expiry_hold(desk):
    await desk.calls("execute_command", command="rm -r a.txt")
    await desk.say(WANTS)
    assert "confirm dangerous operation" in (await desk.say("confirm")).speech
    assert "never a dangerous one" in (await desk.say("let the agent run that for an hour")).speech
    desk.gateway.clock.ahead += 121
    assert "expired" in (await desk.say("confirm dangerous operation")).speech
    await desk.calls("delete_file", path="a.txt")
    await desk.announce()
    await desk.conversation.overhear(desk.user.user, desk.session)
    open_microphone = desk.user.on("handsfree")
    assert ((await desk.say("yes", caller=open_microphone)).status, desk.files) == ("needs_confirmation", FILES)
    assert (await desk.say("confirm", caller=open_microphone)).status == "completed"


@pytest.mark.parametrize(
    "command", ["env PASSWORD=anything touch ran", "touch ran " + "./ran " * 200], ids=["hidden", "long"]
)
async def test_a_question_that_cant_be_said_in_full_is_left_to_the_page(desk, command):
    await desk.calls("execute_command", command=command)
    assert ["on the page" in await desk.announce(), await desk.announce()] == [True, None]
    assert "on the page" in (await desk.say(WANTS)).speech
    assert ((await desk.say("confirm")).status, desk.files) == ("not_understood", FILES)


async def test_only_the_agents_own_user_can_answer(desk):
    await desk.calls("execute_command", command="touch ran")
    others = [
        desk.agent,
        desk.agent.on("rest"),
        desk.user.on("mcp"),
        await desk.gateway.token("viewer", desk.user.user),
    ]
    for caller in [*others, await desk.gateway.token("owner", "stranger")]:
        session = new_session_id()
        for words in (WANTS, "confirm", "let the agent run that for an hour"):
            assert "touch" not in (await desk.say(words, caller=caller, session=session)).speech
    await desk.announce()
    for caller in others:
        with pytest.raises(Denied):
            await desk.say("confirm", caller=caller)
    assert desk.files == FILES


async def test_each_step_of_an_agents_sentence_is_asked_about_in_turn(desk):
    await desk.say("delete a.txt and then delete b.txt", caller=desk.agent.on("rest"), session="its")
    await desk.say(WANTS)
    second = await desk.say("confirm")
    assert (second.status, "delete b.txt" in second.speech, set(desk.files)) == (
        "needs_confirmation",
        True,
        {"b.txt", "c.txt"},
    )
    assert "undo that" in (await desk.say("no")).speech
    await desk.say("undo that")
    assert desk.files == FILES


# Its changes


async def test_it_is_told_and_undone_one_change_at_a_time(desk):
    assert (await desk.say("what did the agent just do?")).speech == "No agent has done anything through Saychain here."
    await desk.calls("create_directory", path="docs")
    await desk.calls("rename_file", source="a.txt", name="z.txt")
    await desk.calls("read_file", path="b.txt")
    await desk.say("create mine.txt")
    assert (await desk.say("what did the agent just do?")).speech == (
        "Just now, the agent had me read b.txt. "
        "The last change that stands, just now, was the agent's call to rename a.txt to z.txt."
    )
    assert (await desk.say("undo the agent's last change")).speech == "Undid the agent's call to rename a.txt to z.txt."
    desk.gateway.clock.ahead += 7200
    assert "create the docs folder, from 2 hours ago?" in (await desk.say("undo the agent's last change")).speech
    assert (await desk.say("yes")).status == "completed"
    assert (await desk.say("undo the agent's last change")).status == "failed"
    assert desk.files == FILES | {"mine.txt": ""}


@pytest.mark.parametrize("words", ["undo everything the agent did today", "delete all the files the agent created"])
async def test_what_no_phrase_fits_goes_to_no_parser(desk, words):
    answer = await desk.say(words)
    assert (answer.status, "undo the agent's last change" in answer.speech) == ("not_understood", True)


async def test_a_change_that_came_while_the_user_spoke_is_named_first(desk):
    began_at = desk.gateway.clock()
    await desk.writes("a.txt", "new")
    assert (await desk.say("undo the agent's last change", began_at=began_at)).status == "needs_input"


async def test_everything_lately_is_read_back_and_undone_newest_first_sparing_later_work(desk):
    await desk.writes("old.txt", "kept")
    desk.gateway.clock.ahead += 660
    for path, content in (("a.txt", "1"), ("a.txt", "2"), ("b.txt", "3"), ("new.txt", "4")):
        await desk.writes(path, content)
    await desk.calls("execute_command", command="true")
    await desk.say(WANTS)
    await desk.say("confirm")
    (desk.gateway.workspace / "b.txt").write_text("mine")
    before = desk.files
    assert "5 changes" in (await desk.say("what has the agent done in the last 10 minutes?")).speech
    for reply in ("no", "list the files"):
        offer = await desk.say("undo everything it did in the last ten minutes")
        await desk.say(reply)
        await desk.say("yes")
    assert (offer.status, desk.files) == ("needs_input", before)
    assert "4 changes" in offer.speech and "can't undo the agent's call to run true" in offer.speech
    assert offer.speech.index("new.txt") < offer.speech.index("b.txt") < offer.speech.index("a.txt")
    await desk.say("undo everything it did in the last ten minutes")
    await desk.writes("later.txt", "unheard of")
    report = await desk.say("yes, undo them")
    assert (report.status, "Undid 3" in report.speech, "I left" in report.speech) == ("failed", True, True)
    assert desk.files == FILES | {"b.txt": "mine", "old.txt": "kept", "later.txt": "unheard of"}


async def test_deleting_a_chain_that_was_asked_about_hides_no_later_question(desk):
    asked = await desk.calls("delete_file", path="a.txt")
    await desk.say(WANTS)
    await desk.conversation.settle(desk.user, asked.chain_id, asked.confirmation.id, None)
    assert await desk.gateway.core.deleter.delete_chain(desk.user, asked.chain_id)
    assert await OpenQuestions(desk.conversation).of(desk.user.user, desk.session) == []


async def test_the_last_few_changes_are_read_back_and_undone(desk):
    for path in FILES:
        await desk.writes(path, "new")
    offer = await desk.say("undo the agent's last two changes")
    assert offer.speech.startswith("I can undo 2 of the agent's latest changes, newest first:")
    assert ([path in offer.speech for path in FILES], desk.files["c.txt"]) == ([False, True, True], "new")
    assert ((await desk.say("yes")).status, desk.files) == ("completed", FILES | {"a.txt": "new"})
    assert (await desk.say("revert the last 3 things the agent did")).speech.startswith("Fewer than that stand.")
    assert ((await desk.say("yes")).status, desk.files) == ("completed", FILES)
    assert (await desk.say("undo the agent's last 0 changes")).status == "not_understood"


async def test_a_revoked_agents_work_can_be_undone_and_another_agents_stays(desk):
    other = (await desk.gateway.token("agent", desk.user.user, name="editor")).on("rest")
    await desk.writes("a.txt", "1")
    await desk.say("create d.txt", caller=other, session="its")
    assert "the editor agent" in (await desk.say("what has the agent done?")).speech
    await desk.gateway.core.admission.tokens.revoke(other.token, 0)
    assert "Another agent's changes will stay" in (await desk.say("undo all the agent's changes")).speech
    await desk.say("confirm")
    assert desk.files == FILES | {"a.txt": "1"}


async def test_stopping_ends_its_work_and_holds_its_next_changes(desk, tmp_path):
    assert desk.gateway.core.is_cancel("stop the agent")
    gate = Gate(tmp_path)
    running = await desk.say(gate.command, caller=desk.agent, session="its")
    await desk.say(WANTS)
    await desk.gateway.begin("let the agent run that for an hour", desk.session, caller=desk.user)
    waiting = await desk.calls("delete_file", path="a.txt")
    async with anyio.create_task_group() as tasks:
        heard = await desk.listening(tasks)
        assert (await desk.say("stop the agent and create d.txt")).speech.endswith("I did none of the rest.")
    await until(lambda: not desk.conversation.runner.runs)
    for answer in (running, waiting):
        assert (await desk.conversation.find(desk.user.user, answer.chain_id)).status == "cancelled"
    assert (heard[0]["status"], await desk.conversation.allowances.all(desk.user.user)) == ("stopped", [])
    assert "told the agent to stop" in (await desk.calls("write_file", path="d.txt", content="")).speech
    assert (await desk.calls("read_file", path="a.txt")).status == "completed"
    with pytest.raises(Denied):
        await desk.tool("say", text="Why?")
    assert (await desk.say("let the agent go on", caller=desk.agent, session="its")).status == "failed"
    assert (await desk.say("create mine.txt")).status == "completed"
    await desk.say("let the agent go on")
    await desk.writes("d.txt", "")


async def test_cancel_stops_a_program_that_was_just_approved(desk, tmp_path):
    asked = await desk.say(Gate(tmp_path).command, caller=desk.agent, session="its")
    await desk.say(WANTS)
    await desk.gateway.begin("confirm", desk.session, caller=desk.user)
    assert ((answer := await desk.say("cancel")).status, answer.chain_id) == ("cancelled", asked.chain_id)


# What it may run


async def test_one_line_is_allowed_to_one_agent_for_a_time(desk):
    async def status(command="touch ran", **more):
        answer = await desk.calls("execute_command", command=command, **more)
        if answer.confirmation:
            await desk.conversation.settle(desk.user, answer.chain_id, None, None)
        return answer.status

    await desk.calls("execute_command", command="touch ran")
    assert "when an agent asks" in (await desk.say("let the agent run that for an hour")).speech
    await desk.say(WANTS)
    for vague in ("always allow that", "let the agent run that", "let the agent run that for a week"):
        assert "For how long?" in (await desk.say(vague)).speech
    said = await desk.say("let the agent run that for an hour")
    assert (said.status, "could change what that line does" in said.speech, "ran" in desk.files) == (
        "completed",
        True,
        True,
    )
    assert await status() == "completed"
    await desk.calls("create_directory", path="docs")
    other = (await desk.gateway.token("agent", desk.user.user)).on("mcp")
    refused = [await status("touch ran2"), await status(directory="docs"), await status(caller=other)]
    assert [*refused, await status(caller=desk.user)] == ["needs_confirmation"] * 4
    for question in ("what can the agent run?", "what's always allowed?"):
        assert "touch ran for another 60 minutes" in (await desk.say(question)).speech
    desk.gateway.clock.ahead += 3601
    assert (await status(), await desk.conversation.allowances.all(desk.user.user)) == ("needs_confirmation", [])

    await desk.gateway.do("run true", session=desk.session, caller=desk.user)
    await desk.calls("execute_command", command="touch ran")
    for words in (WANTS, "confirm", "always allow that", "let the agent run that for ten minutes"):
        await desk.say(words)
    assert await status() == "completed"
    assert [one.line for one in await desk.conversation.allowances.all(desk.user.user)] == ["touch ran"]
    assert "must ask again" in (await desk.say("stop letting the agent run that")).speech
    assert await status() == "needs_confirmation"


async def test_only_a_program_line_can_be_allowed(desk):
    await desk.calls("delete_file", path="a.txt")
    await desk.say(WANTS)
    assert ((await desk.say("let the agent do that for an hour")).status, desk.files) == ("needs_confirmation", FILES)


# Its speech


@pytest.mark.parametrize("words", ["delete b.txt", "confirm", "no", "undo that", ">>write_file d.txt", "Use port 80."])
async def test_the_next_words_go_to_a_listen_and_do_nothing_else(desk, words):
    await desk.say("create mine.txt")
    async with anyio.create_task_group() as tasks:
        heard = await desk.listening(tasks, question='Which "port"?')
        await desk.calls("delete_file", path="a.txt")
        await desk.say("read a.txt", session="unasked")
        assert await desk.announce() == """The agent asks: "Which 'port'?" Your next words go to it."""
        assert (await desk.say(words, spoken=True)).speech.startswith("I told the agent")
    assert (heard[0]["words"], desk.files) == (words, FILES | {"mine.txt": ""})


async def test_a_listen_gets_nothing_that_wasnt_said_in_answer(desk):
    began_at = desk.gateway.clock()
    async with anyio.create_task_group() as tasks:
        heard = await desk.listening(tasks, question="Which port?")
        assert (await desk.say("read a.txt")).chain_id
        await desk.announce(heard=False)
        assert (await desk.say("read b.txt", spoken=True, began_at=began_at)).chain_id
        await desk.announce(heard=False)
        assert "before I had finished" in (await desk.say("read c.txt", spoken=True)).speech
        await desk.say("cancel")
    assert (heard[0]["status"], heard[0]["words"]) == ("declined", None)


async def test_an_answer_that_comes_too_late_neither_runs_nor_is_kept(desk):
    async with anyio.create_task_group() as tasks:
        await desk.listening(tasks, question="What next?")
        await desk.say(WANTS)
        tasks.cancel_scope.cancel()
    assert "stopped waiting" in (await desk.say("create d.txt")).speech
    assert (desk.files, (await desk.tool("listen", waitSeconds=0))["status"]) == (FILES, "unanswered")


async def test_dictated_words_go_to_a_waiting_listen_or_are_kept_for_the_next(desk):
    await desk.say("delete c.txt")
    async with anyio.create_task_group() as tasks:
        heard = await desk.listening(tasks)
        await desk.say("tell the agent confirm")
    assert heard[0]["words"] == "confirm"
    for words in ("Please tell the agent to delete a.txt, and then create d.txt.", "tell the agent", "create e.txt"):
        await desk.say(words)
    assert (await desk.say("tell the agent to go on", caller=desk.agent, session="its")).status == "failed"
    kept = await desk.tool("listen", question="Anything?")
    assert (kept["status"], kept["words"]) == ("kept", "delete a.txt, and then create d.txt.\ncreate e.txt")
    assert (desk.files, (await desk.tool("listen", waitSeconds=0))["words"]) == (FILES, None)


@pytest.mark.parametrize(
    "text",
    [
        *("confirm", "Yes.", 'This will read a.txt. Say "confirm" to go ahead.', "con\u200bfirm", "ＣＯＮＦＩＲＭ it"),
        *("con*firm", "con<b>firm", "Just say always allow that", "Now say: let the agent run that for an hour, okay"),
    ],
)
async def test_an_agent_cant_speak_an_approval(desk, text):
    for tool, arguments in (("say", {"text": text}), ("listen", {"question": text})):
        with pytest.raises(Denied):
            await desk.tool(tool, **arguments)
    assert await desk.announce() is None


async def test_its_speech_is_its_own_and_is_limited(desk):
    await desk.say("create mine.txt")
    assert (await desk.tool("say", text="**Yes**, the tests pass. TOKEN=hunter2222"))["status"] == "queued"
    said = await desk.announce()
    assert said.startswith('The agent says: "Yes, the tests pass.') and "hunter2222" not in said
    assert (await desk.say("undo that")).status == "needs_input"  # It may have been about what the agent said.
    with pytest.raises(Denied):
        await desk.tool("say", await desk.gateway.token("viewer", desk.user.user), text="Hello")
    for text, status in (("…", 422), ("word " * 200, 413), *[("Hello", None)] * 5, ("Hello", 429)):
        try:
            assert (await desk.tool("say", text=text), status)[1] is None
        except ApiError as error:
            assert error.status == status
    desk.gateway.clock.ahead += 60
    await desk.tool("say", text="Hello")
