"""Tools like those of real servers, beside the built-in ones: their values, and what must not be guessed."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from chains.plan.references import Context
from gateway.cli.evaluation import read_cases
from tests.support.routing import TEXT, WHOLE, read, tool, usual_mapper, with_tools
from tests.support.sentences import NAMES
from training.router.__main__ import fit_all, outcome
from voice.nlu.grounding.discourse import Memory
from voice.nlu.parsers.router.model import EmbeddingModel, RouterOptions


def fields(required="", /, **properties):
    return {"type": "object", "properties": properties, "required": required.split()}


def described(description, kind="string", **more):
    return {"type": kind, "description": description, **more}


SELECTOR = described("A selector for the element")
TOOLS = [
    tool("browser_close", "Close the browser and all open tabs."),
    tool("browser_navigate", "Navigate to a URL", "url", url=TEXT),
    tool("browser_click", "Perform click on a web page", "target", target=SELECTOR),
    tool("browser_wait_for", "Wait for text to appear or a time to pass", text=TEXT, time=WHOLE),
    tool("end_session", "End a session.", "session_id", session_id=TEXT),
    tool("read_range", "Read the cells of a range.", "range", range=TEXT),
    tool("sum_cells", "Sum some cells.", "start_cell", start_cell=TEXT, end_cell=TEXT),
    tool("get_comment", "Get the comment on a cell.", "cell", cell=TEXT),
    tool("list_invoices", "List the invoices.", "filter", filter=fields(unpaid={"type": "boolean"})),
    tool("export_report", "Export the report.", "options", options={"type": "object"}),
    tool(
        "order_parts",
        "Order spare parts.",
        "lines",
        lines={"type": "array", "items": fields("part quantity", part=TEXT, quantity=WHOLE)},
    ),
    tool(
        "find_bakery",
        "Find a bakery in a city.",
        "city",
        city=described("As 'City, State' or 'City, Country', such as 'Austin, TX'"),
        stars={"enum": ["1", "2", "3", "any"], "description": "Its star rating"},
        delivery={"enum": ["True", "False", "any"]},
    ),
    tool(
        "find_tutor",
        "Find a tutor.",
        "subject_id",
        subject_id=described("1 for maths, 2 for chemistry and 3 for piano.", "integer"),
    ),
    tool(
        "get_tides",
        "Get the tides between two dates.",
        "start_date end_date",
        start_date={"type": "string", "format": "date"},
        end_date={"type": "string", "format": "date"},
    ),
    tool("subtract", "Subtract one number from another.", "a b", a=WHOLE, b=WHOLE),
]


@pytest.fixture(scope="module")
def mapper(tmp_path_factory):
    return with_tools(usual_mapper(tmp_path_factory.mktemp("servers")), TOOLS)


CALLS = {
    "close the browser": ("browser_close", {}),
    "click #sign-in": ("browser_click", {"target": "#sign-in"}),
    "click input[name=q]": ("browser_click", {"target": "input[name=q]"}),
    "end session_12": ("end_session", {"session_id": "session_12"}),
    "End the session with the ID 7731.": ("end_session", {"session_id": "7731"}),
    "read the range a1 through c10": ("read_range", {"range": "A1:C10"}),
    "read the range A1:B3": ("read_range", {"range": "A1:B3"}),
    "sum the cells A1 to B3": ("sum_cells", {"start_cell": "A1", "end_cell": "B3"}),
    "list the invoices": ("list_invoices", {"filter": {}}),
    "list the unpaid invoices": ("list_invoices", {"filter": {"unpaid": True}}),
    "export the report": ("export_report", {"options": {}}),
    "order 4 gaskets": ("order_parts", {"lines": [{"part": "gaskets", "quantity": 4}]}),
    "order 4 gaskets and 20 bolts": (
        "order_parts",
        {"lines": [{"part": "gaskets", "quantity": 4}, {"part": "bolts", "quantity": 20}]},
    ),
    "find a bakery in Denver": ("find_bakery", {"city": "Denver, CO"}),
    "find a bakery in Portland, Maine": ("find_bakery", {"city": "Portland, ME"}),
    "find a 3-star bakery in Lisbon with delivery": (
        "find_bakery",
        {"city": "Lisbon, Portugal", "stars": "3", "delivery": "True"},
    ),
    "find a chemistry tutor": ("find_tutor", {"subject_id": 2}),
    "get the tides from May 3 to May 5, 2031": ("get_tides", {"start_date": "2031-05-03", "end_date": "2031-05-05"}),
}


@pytest.mark.parametrize("text", CALLS)
def test_values_are_whole_and_in_the_schemas_form(mapper, text):
    result = read(mapper, text)
    assert result.status == "ready", result.speech
    assert [(call["tool"], call["arguments"]) for call in result.mcp_calls] == [CALLS[text]]


@pytest.mark.parametrize(
    "text",
    [
        "get the comment on cells A1 to B3",
        "find a bakery in Springfield",
        "end session_12 session_13",
        "export the report in landscape",
    ],
)
def test_half_of_a_value_is_never_ready(mapper, text):
    assert read(mapper, text).plan is None


def test_a_look_up_is_made_again_after_a_change(mapper):
    result = read(mapper, "list the invoices, then close the browser, then list the invoices")
    assert [call["tool"] for call in result.mcp_calls] == ["list_invoices", "browser_close", "list_invoices"]


def test_minus_between_two_numbers_is_no_sign(mapper):
    assert sorted(read(mapper, "subtract 90 minus 14").mcp_calls[0]["arguments"].values()) == [14, 90]


@pytest.mark.parametrize(
    ("day", "status"), [("January 5", "ready"), ("June 5", "needs_input"), ("November 5", "ready")]
)
def test_a_day_that_could_be_last_years_or_next_years_is_asked_about(mapper, day, status):
    december = datetime(2026, 12, 1, tzinfo=UTC)
    result = mapper.map(f"get the tides from {day} to {day}", NAMES, Context(), Memory(), now=december)
    assert result.status == status


def test_opening_an_address_never_offers_to_close(mapper):
    result = read(mapper, "Open http://localhost:8000/a?b=1#c in the browser")
    assert [call["arguments"] for call in result.mcp_calls] == [{"url": "http://localhost:8000/a?b=1#c"}]
    assert "close" not in result.speech


@pytest.mark.parametrize(
    "text",
    [
        "open the browser",
        "restart the browser",
        "uninstall the browser",
        "send the invoices",
        "approve the invoices",
        "cancel the order of 4 gaskets",
        "when does my passport expire",
        "please speak more slowly",
    ],
)
def test_a_tool_that_does_something_else_is_not_offered(mapper, text):
    result = read(mapper, text)
    assert (result.status, result.mcp_calls) == ("not_understood", ()), result.speech


def test_the_recipe_fits_weights_that_read_its_cases():
    encoder = EmbeddingModel(RouterOptions()).encoder(60)
    cases = read_cases(Path(__file__).parents[2] / "training/router/cases/servers.jsonl")[::6]
    weights = fit_all(cases, encoder)
    outcomes = [outcome(case, weights, encoder) for case in cases]
    assert outcomes.count("right") >= 0.75 * len(cases)
