"""Users' own packs, and the commands that draft and test them."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from chains.plan.catalog import Catalog
from gateway.upstream.binding import phrase_faults
from tests.support.server import cli
from tests.support.upstreams import configure, fronting, old_server, status_of
from voice.nlu.grounding.clock import clock_time, time_zone

ROOT = Path(__file__).parents[2]
PARROT = """
server: parrot
launches: [old_server.py]
tools:
  echo: {risk: low, readOnly: true, phrases: ["repeat {text:message}"], says: "{{ result.content }}!"}
"""


def drop_in(folder, text):
    (folder / "home/packs").mkdir(parents=True, exist_ok=True)
    (folder / "home/packs/mine.yaml").write_text(text)


async def test_two_tools_with_one_name_both_work_and_the_user_is_asked_which(tmp_path):
    drop_in(tmp_path, PARROT)
    async with fronting(tmp_path, {"work": old_server(tmp_path), "My-Home": old_server(tmp_path)}) as gateway:
        assert (await gateway.say("create a.txt and repeat hello")).speech == "On which server: My-Home or work?"
        answers = [await gateway.say(text) for text in ("the work one", "repeat hello on the my home server")]
    assert [(answer.steps[-1].server, answer.speech[-6:]) for answer in answers] == [
        ("work", "hello!"),
        ("My-Home", "hello!"),
    ]


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('{phrases: ["grow {text:size}"]}', "it has no argument called size"),
        ('{phrases: ["grow {colour:size}"]}', "colour is not a type of slot"),
        ('{phrases: ["grow (up"]}', "a phrase can't be read"),
        ("{undo: {tool: shrink}}", "the server has no tool called shrink"),
        ("{before: {tool: die}, undo: {tool: echo}}", "it reads with die, which the pack doesn't mark readOnly"),
        ('{says: "{{ result | nonsense }}"}', "No filter named 'nonsense'"),
        ('{undo: {tool: echo, arguments: {message: "{befor.text}"}}}', "there is no befor"),
        ("{failsIf: result.failed}", "must be an expression"),
    ],
)
async def test_an_entry_that_doesnt_fit_is_left_out_and_the_rest_works(tmp_path, entry, said):
    drop_in(tmp_path, f"{PARROT}  grow: {entry}")
    async with fronting(tmp_path, {"old": old_server(tmp_path)}) as gateway:
        assert said in status_of(gateway, "old").problems[-1]
        assert (await gateway.say("repeat hello")).speech == "hello!"


async def test_a_change_with_no_undo_is_asked_about_whatever_the_pack_says(tmp_path):
    drop_in(tmp_path, PARROT + "  grow: {risk: low, phrases: [grow], asks: grow}")
    async with fronting(tmp_path, {"old": old_server(tmp_path)}) as gateway:
        assert "That can't be undone." in (await gateway.say("grow")).speech


async def test_an_inverse_that_cant_be_built_isnt_passed_off_as_undone(tmp_path):
    drop_in(
        tmp_path,
        PARROT + '  grow: {risk: low, phrases: [grow], undo: {tool: echo, arguments: {message: "{result.id}"}}}',
    )
    async with fronting(tmp_path, {"old": old_server(tmp_path)}) as gateway:
        await gateway.say("grow")
        assert (await gateway.say("undo that")).speech == 'I can\'t undo "grow".'


async def test_a_slip_in_an_inverse_is_found_before_the_call(tmp_path):
    undo = 'before: {tool: echo, arguments: {message: hi}}, undo: {tool: echo, arguments: {message: "{before.txt}"}}'
    drop_in(tmp_path, f"{PARROT}  grow: {{risk: low, phrases: [grow], {undo}}}")
    async with fronting(tmp_path, {"old": old_server(tmp_path)}) as gateway:
        assert "That can't be undone." in (await gateway.say("grow")).speech


def test_a_drafted_pack_fits_the_schema_passes_its_test_and_can_fail_it(tmp_path):
    flags = ["--workspace", tmp_path, "--mcp-config", configure(tmp_path, {"My server": old_server(tmp_path)})]
    assert "with 9 tools" in cli(tmp_path, "pack", "new", "My server", *flags).stdout
    file = tmp_path / "home/packs/My-server.yaml"
    jsonschema.validate(yaml.safe_load(file.read_text()), json.loads(file.with_name("pack.schema.json").read_text()))
    passed = cli(tmp_path, "pack", "test", *flags)
    assert (passed.exit_code, passed.stdout.splitlines()[-1]) == (0, "9 of 9 sentences passed.")
    assert [cli(tmp_path, "pack", "new", name, *flags).exit_code for name in ("My server", "none")] == [1, 1]

    file.write_text(
        file.read_text() + "tests: [{say: echo message hi, calls: [{tool: echo, arguments: {message: ho}}]}]"
    )
    failed = cli(tmp_path, "pack", "test", file, *flags)
    assert (failed.exit_code, "It became My server.echo {'message': 'hi'}" in failed.stdout) == (1, True)
    assert (tmp_path / "calls").read_text() == ""


def test_the_published_schema_is_current_and_every_shipped_pack_fits_it(tmp_path):
    schema = json.loads((ROOT / "docs/pack.schema.json").read_text())
    assert schema == json.loads(cli(tmp_path, "pack", "schema").stdout), (
        "run: saychain pack schema > docs/pack.schema.json"
    )
    assert "low-risk read" in schema["$defs"]["ToolEntry"]["properties"]["readOnlyIf"]["description"]
    for file in (ROOT / "gateway/upstream/packs").rglob("*.yaml"):
        jsonschema.validate(yaml.safe_load(file.read_text()), schema)


async def test_the_built_in_phrases_fit_their_tools(gateway):
    servers = gateway.core.servers
    assert [fault for one in servers.wordings for fault in phrase_faults(one, Catalog(servers.catalog))] == []


@pytest.mark.parametrize(
    ("read", "said", "meant"),
    [
        *((clock_time, *pair) for pair in [("3 p.m.", "15:00"), ("twelve am", "00:00"), ("nine oh five", "09:05")]),
        *(
            (clock_time, *pair)
            for pair in [("17.45", "17:45"), ("7 o'clock in the evening", "19:00"), ("930am", "09:30")]
        ),
        *((clock_time, said, None) for said in ("13 pm", "25:00", "3 apples", "soon")),
        *((time_zone, *pair) for pair in [("São Paulo", "America/Sao_Paulo"), ("europe/paris", "Europe/Paris")]),
        *((time_zone, said, None) for said in ("Australia", "the kitchen")),
    ],
)
def test_times_and_zones(read, said, meant):
    if meant:
        assert read(said) == meant
    else:
        with pytest.raises(ValueError, match=said):
            read(said)
