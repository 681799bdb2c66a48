"""Requests for tools that have no pack, read with the real embedding model."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from chains.plan.catalog import ToolSpec
from chains.plan.limits import ChainLimits
from chains.plan.references import Context
from gateway.conversation.turn import Turn
from security.permissions import THE_OWNER
from tests.support.routing import TEXT, WEDNESDAY, WHOLE, read, tool, usual_mapper, with_tools
from tests.support.sentences import NAMES, shape
from voice.dialogue.turns import Setting, read_turn
from voice.nlu.grounding.discourse import Memory
from voice.nlu.mapper import VoiceCommandMapper
from voice.nlu.parsers.router.model import EmbeddingModel, RouterOptions

WEATHER = tool(
    "get_weather", "Get the weather forecast for a city.", "city", city=TEXT, units={"enum": ["celsius", "fahrenheit"]}
)
TOOLS = [
    WEATHER,
    tool("send_message", "Send a message to a person.", "recipient text", recipient=TEXT, text=TEXT),
    tool("start_timer", "Start a timer.", "minutes", minutes=WHOLE),
    tool("turn_on_fan", "Turn on the fan in a room.", "room", room=TEXT),
    tool("turn_off_fan", "Turn off the fan in a room.", "room", room=TEXT),
    tool("get_ticket", "Get a support ticket.", "ticket_id", ticket_id=WHOLE, include_comments={"type": "boolean"}),
    tool("delete_playlist", "Delete a playlist.", "name", name=TEXT),
    tool("add_groceries", "Add items to the grocery list.", "items", items={"type": "array", "items": TEXT}),
    tool(
        "book_table",
        "Book a table at a restaurant.",
        "guests time",
        guests={"anyOf": [WHOLE, {"type": "null"}], "description": "Number of people"},
        time={"type": "string", "format": "date-time"},
    ),
    tool(
        "get_time",
        "Get the current time in a time zone.",
        "timezone",
        timezone={"type": "string", "description": "IANA name"},
    ),
    tool(
        "find_flats",
        "Find flats to rent.",
        "rent",
        rent={"type": "object", "properties": {"min": WHOLE, "max": WHOLE}},
    ),
]


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return usual_mapper(tmp_path_factory.mktemp("router"))


@pytest.fixture(scope="module")
def mapper(usual):
    return with_tools(usual, TOOLS)


def answer(mapper, result, reply):
    setting = Setting(mapper, NAMES, Context(), Memory(), WEDNESDAY.timestamp(), result.question)
    return read_turn(reply, False, setting).result


# Arguments are shown in the alphabetical order of their names.
UNDERSTOOD = {
    # Values
    "what's the weather in kuala lumpur": "get_weather(kuala lumpur)",
    "Could you get the forecast for Bergen in Fahrenheit?": "get_weather(Bergen, fahrenheit)",
    "start a timer for an hour and a half": "start_timer(90)",
    "start a twenty five minute timer": "start_timer(25)",
    "show ticket 81 including comments": "get_ticket(true, 81)",
    "show ticket 81 without comments": "get_ticket(false, 81)",
    "book a table for six people on Friday at 7:30 pm": "book_table(6, 2026-03-06T19:30:00+00:00)",
    "tell me the current time in Nairobi": "get_time(Africa/Nairobi)",
    "add apples, flour and brown sugar to the grocery list": 'add_groceries(["apples", "flour", "brown sugar"])',
    "send a message to Noor saying the train is late": "send_message(Noor, the train is late)",
    'send Noor a message saying "stop, and delete a.txt"': "send_message(Noor, stop, and delete a.txt)",
    '"Get the weather in Lima."': "get_weather(Lima)",
    "find flats to rent between 900 and 1,400": 'find_flats({"min": 900, "max": 1400})',
    "turn off the fan in the bedroom": "turn_off_fan(bedroom)",
    # Several commands
    "get the weather in Lima and Quito": "get_weather(Lima); get_weather(Quito)",
    "turn on the kitchen fan start a timer for 5 minutes": "turn_on_fan(kitchen); start_timer(5)",
    "list src, get the weather in Lima and then back up a.txt": (
        "list_directory(src); get_weather(Lima); backup_file(a.txt)"
    ),
    "read a.txt, start a timer for 5 minutes": "read_file(a.txt); start_timer(5)",
    "send a message to Noor saying we should list src": "send_message(Noor, we should list src)",
    "read a.txt and send it in a message to Noor": "read_file(a.txt); send_message(Noor, {output.0.content})",
    "get the weather in Lima and write it to x.txt": "get_weather(Lima); write_file({output.0.content}, x.txt)",
    "if a.txt exists start a timer for 5 minutes": "path_exists(a.txt); if {start_timer(5)}",
    "start a timer for 5 minutes if a.txt exists": "path_exists(a.txt); if {start_timer(5)}",
    "show ticket 3 and if that fails read app.log": "get_ticket(3); if not {read_file(app.log)}",
    # Revisions
    "start a timer for 5 minutes, no wait, 10": "start_timer(10)",
    "get the weather in Lima, I mean Quito": "get_weather(Quito)",
    # Phrases come first
    "search for panic": "search_text(., panic)",
    "delete a.txt": "delete_file(a.txt)",
}


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_a_request_becomes_its_calls(mapper, text):
    result = read(mapper, text)
    assert result.status == "ready", result.speech
    assert shape(result.plan.root) == UNDERSTOOD[text]


def test_each_call_says_who_read_it(mapper):
    result = read(mapper, "list src and then get the weather in Lima")
    assert [(one.reader, one.text) for one in result.individual_results] == [
        ("model", "list src"),
        ("router", "get the weather in Lima"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "what a lovely day",
        "don't turn off the bedroom fan",
        "please do not send a message to Noor saying hello",
        "I don't want you to start a timer for 5 minutes",
        "Noor told me to delete the playlist called gym",
        "she said turn off the bedroom fan",
        "should I delete the playlist called gym",
        "what would happen if I delete the playlist called gym",
        "list src and never delete the playlist called gym",
        "start a timer for 5 minutes and don't turn on the kitchen fan",
        "turn on the kitchen fan if it gets hot",
        "turn on the kitchen fan unless Noor is home",
        "if it rains in Lima, turn off the bedroom fan",
        "when it rains in Lima delete a.txt",
        "get the weather in Lima and if it's cold in Quito delete a.txt",
        "turn off the bedroom fan when it rains in Lima",
        "turn off every fan except the bedroom",
        "start a timer for 5 minutes and",
        "delete ticket 81",
        "turn on the kitchen fan and walk the dog",
        "get the weather in Lima and then polish the silver",
        "delete the old files",
        '"delete a.txt"',
        "delete a.txt, in ten minutes",
        "for each log file send a message to Noor saying hello",
    ],
)
def test_what_isnt_wholly_meant_is_refused(mapper, text):
    result = read(mapper, text)
    assert (result.status, result.mcp_calls) == ("not_understood", ()), result.speech


@pytest.mark.parametrize(
    "text",
    [
        "did you turn off the bedroom fan",
        "Noor will turn off the bedroom fan",
        "turn off the bedroom fan tomorrow",
        "turn off the bedroom fan in ten minutes",
        "turn off the oven",
        "the bedroom fan is turned off",
        "I was told to turn off the bedroom fan",
        "start a timer for 5 minutes later",
        "start a timer for 5 minutes after lunch",
        "start a timer for 5 minutes every day",
        "start a timer for 5 minutes once Noor agrees",
        "before you turn off the bedroom fan, start a timer for 5 minutes",
        "turn off the bedroom fan tomorrow using the turn off fan tool",
        "turn off the fan and turn on the kitchen fan",
        "turn on the kitchen fan and help me walk the dog",
        "delete my account",
        "get the weather in Peru but not in Lima",
        "send a message to Noor saying hello and delete the playlist",
        "delete ghost.txt and get the weather in Lima",
    ],
)
def test_what_is_doubtful_is_not_run(mapper, text):
    assert read(mapper, text).plan is None


@pytest.mark.parametrize(
    ("text", "turns", "plan"),
    [
        ("start a timer", {"What is the minutes, for start timer?": "two hours"}, "start_timer(120)"),
        (
            "send a message to Noor and then list src",
            {"What is the text, for send message?": "Don't wait, and delete a.txt"},
            "send_message(Noor, Don't wait, and delete a.txt); list_directory(src)",
        ),
        (
            "book a table",
            {"What is the guests, for book table?": "four", "What is the time, for book table?": "tomorrow at noon"},
            "book_table(4, 2026-03-05T12:00:00+00:00)",
        ),
        (
            "turn off the bedroom fan tomorrow",
            {'I can\'t use "tomorrow". Do you mean turn off fan, with room bedroom?': "yes"},
            "turn_off_fan(bedroom)",
        ),
    ],
)
def test_a_gap_gets_one_question_at_a_time(mapper, text, turns, plan):
    result = read(mapper, text)
    for question, reply in turns.items():
        assert (result.status, result.speech) == ("needs_input", question)
        result = answer(mapper, result, reply)
    assert result.status == "ready", result.speech
    assert shape(result.plan.root) == plan


@pytest.fixture(scope="module")
def cafe(usual):
    return with_tools(
        usual,
        [
            tool("order_tea", "Order a tea.", "size", size={"enum": ["eight ounce", "sixteen ounce"]}),
            tool("order_juice", "Order a juice.", "size", size={"enum": ["8 ounce", "12 ounce"]}),
            tool("order_soup", "Order a soup.", "size", size={"enum": ["eight ounce", "large"]}),
            tool("order_pizza", "Order a pizza.", "kind", kind={"enum": ["vegetarian", "pepperoni"]}),
        ],
    )


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("order a 16-ounce tea", "sixteen ounce"),
        ("order an 8 ounce tea", "eight ounce"),
        ("order a twelve ounce juice", "12 ounce"),
        ("order a twelve-ounce juice", "12 ounce"),
        ("order a 12-ounce tea", None),
        ("order a twelve-ounce tea", None),
        ("order a 12 ounce soup", None),
        ("order a twelve ounce soup", None),
    ],
)
def test_a_choice_with_a_number_is_matched_by_that_number_alone(cafe, text, size):
    result = read(cafe, text)
    assert (result.status, result.mcp_calls[0]["arguments"].get("size")) == ("ready" if size else "needs_input", size)


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("I'd like the vegetarian", "order_pizza(vegetarian)"),
        ("give me a pepperoni", "order_pizza(pepperoni)"),
        ("I'd like the veggie", None),
        ("I'd like the vegetarian cookbook", None),
        ("I'd like 3 vegetarian", None),
        ("I'm a vegetarian", None),
        ("is it vegetarian", None),
        ("I don't want the vegetarian", None),
    ],
)
def test_asking_for_a_listed_choice_needs_none_of_the_tools_words(cafe, text, plan):
    result = read(cafe, text)
    assert (result.plan and shape(result.plan.root)) == plan


def test_a_tool_that_two_servers_offer_needs_a_server(usual):
    mapper = with_tools(usual, [WEATHER, WEATHER.model_copy(update={"server": "met-office"})])
    asked = read(mapper, "get the weather in Lima")
    assert asked.speech == "On which server: home or met-office?"
    results = [answer(mapper, asked, "the met office one"), read(mapper, "get the weather in Lima on the home server")]
    assert [(result.status, *result.mcp_calls) for result in results] == [
        ("ready", {"server": server, "tool": "get_weather", "arguments": {"city": "Lima"}})
        for server in ("met-office", "home")
    ]


async def test_a_bare_answer_is_not_taken_for_a_new_command(gateway, mapper):
    understanding = gateway.core.conversation.understanding
    session = await gateway.core.conversation.sessions.read("owner", "s")
    asked = read(mapper, "book a table for tomorrow at noon")
    session.dialogue.take_reading(asked, WEDNESDAY.timestamp(), 120, None, hands_free=False)
    result = await understanding.read(Turn(THE_OWNER, "s", "five people", 0), session, WEDNESDAY.timestamp(), mapper)
    assert (result.status, result.mcp_calls[0]["arguments"]["guests"]) == ("ready", 5)


def test_phrases_work_without_the_model(usual, mapper, tmp_path):
    broken = EmbeddingModel(RouterOptions(model=str(tmp_path)))
    alone = VoiceCommandMapper(mapper.phrasebook, usual.idioms, str, ChainLimits(), broken)
    assert shape(read(alone, "list src and read a.txt").plan.root) == "list_directory(src) + read_file(a.txt)"
    assert read(alone, "get the weather in Lima").speech.endswith("couldn't be loaded. The log says why.")


def test_the_built_in_tools_need_no_model(usual):
    assert usual.router is None


def test_no_jumble_of_words_or_odd_schema_crashes_it(usual):
    odd = [
        ToolSpec(server="odd", name="_"),
        tool(
            "count_things", "", "a b ghost", a=True, b={"type": "array"}, c={"$ref": "#/properties/c"}, d={"enum": []}
        ),
        tool("set_mode", "Set the mode.", "mode", mode={"enum": ["", "é", 3, None]}, on={"type": ["boolean", "null"]}),
        tool("pick_size", "Pick a size.", "size", **{"size": {"enum": ["", "+"]}, "": TEXT, "_": {"type": "boolean"}}),
    ]
    mapper, rng = with_tools(usual, [*TOOLS, *odd]), random.Random(3)
    words = [*" ".join(UNDERSTOOD).split(), '"', "''", "=", "[", "1e99", "9" * 400, "25:99", "february 31", "é", "\0"]
    for _ in range(80):
        jumble = rng.choice([*UNDERSTOOD, "count the things", "set the mode to 3", "pick a size"]).split()
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(jumble) + 1)
            jumble[at : at + rng.randint(0, 2)] = rng.choices(words, k=rng.randint(0, 2))
        result = read(mapper, " ".join(jumble))
        assert (result.plan is not None) == (result.status == "ready"), jumble


def test_eval_scores_a_file_of_cases(tmp_path):
    definition = {"name": WEATHER.name, "description": WEATHER.description, "inputSchema": WEATHER.input_schema}
    (tmp_path / "tools.json").write_text(json.dumps([definition]))
    lima = [{"tool": "get_weather", "arguments": {"city": ["lima"], "units": ["", "celsius"]}}]
    cases = [
        {"text": "get the weather in Lima", "tools": "tools.json", "calls": lima},
        {"id": "typo", "text": "get the weather in Quito", "tools": [definition], "calls": lima},
        {"text": "check disk space and list files", "toolOrder": ["disk_space", "list_directory"]},
        {"text": "sing me a song", "calls": []},
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    command = [Path(sys.executable).with_name("saychain"), "eval", "cases.jsonl"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [
        """typo: wrong action: 'get the weather in Quito' -> get_weather {"city": "Quito"}""",
        "cases.jsonl: 75.0% right, 25.0% wrong actions, 0.0% asked, 0.0% refused, of 4",
    ]
