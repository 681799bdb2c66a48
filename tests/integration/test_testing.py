"""Finding a project's tests, running them, and asking how they went."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import trees
from tests.support.workspace import open_tools

SHOP = {
    "pytest.ini": "[pytest]\npythonpath = .",
    "shop.py": "def total(prices):\n    return prices[0] + prices[1]\n",
    "tests/test_shop.py": (
        "\ufeffimport pytest\r\nfrom shop import total\r\n\r\n"
        "def test_two_items():\r\n\tassert total([1, 2]) == 3\r\n\r\n"
        "class TestEdges:\r\n\tdef test_empty_basket(self):\r\n\t\ttotal([])\r\n\r\n"
        "@pytest.mark.parametrize('extra', [0, 4])\r\ndef test_third_item(extra):\r\n"
        "\tassert total([1, 2, extra]) == 3 + extra"
    ),
    "tests/test_login.py": "def test_login_works():\n    def test_inner(): ...\n\ndef test_login_expires(): ...\n",
}
NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "test/cart.test.js": (
        'import assert from "node:assert";\nimport { describe, it } from "node:test";\ndescribe("cart", () => {\n'
        '  it("adds (two) items", () => {});\n  it("is empty", () => {\n    assert.strictEqual(1, 0);\n  });\n});\n'
    ),
}
GO = {
    "go.mod": "module shop",
    "cart/cart.go": "",
    "cart/cart_test.go": "func TestAddItem(t *T) {}\nfunc TestHTTPGet(t *T) {}",
}
RUST = {
    "Cargo.toml": "",
    "src/cart.rs": "fn total() {}\nmod tests {\n    #[test]\n    fn adds_up() {}\n    fn helper() {}\n}",
    "tests/smoke.rs": "#[tokio::test]\nasync fn starts() {}",
}
VENV = {".venv/pyvenv.cfg": "", ".venv/bin/python": ""}
UNITTEST = {"checks/test_a.py": "import unittest\nclass A(unittest.TestCase):\n    def test_it_adds(self): ..."}


@pytest.fixture(autouse=True)
def quick_pytest(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


LINES = [
    (SHOP, {}, "pytest"),
    (SHOP, {"groups": ["shop"]}, "pytest tests/test_shop.py"),
    (SHOP, {"paths": ["shop.py"]}, "pytest tests/test_shop.py"),
    (SHOP, {"groups": ["edges"]}, "pytest tests/test_shop.py::TestEdges::test_empty_basket"),
    (SHOP, {"tests": ["test 2 items"]}, "pytest tests/test_shop.py::test_two_items"),
    (SHOP, {"tests": ["log in werks"]}, "pytest tests/test_login.py::test_login_works"),
    (SHOP, {"tests": ["tests/test_shop.py::test_third_item[4]"]}, "pytest tests/test_shop.py::test_third_item"),
    ({"test_kettle.py": "class KettleTest:\n def test_a(self): ..."}, {"groups": ["cattle"]}, "pytest test_kettle.py"),
    (SHOP, {"tests": ["inner"]}, "I found no test called inner."),
    (SHOP, {"tests": ["three items"], "groups": ["login"]}, "I found no test called three items."),
    (SHOP, {"paths": ["../outside"]}, "../outside is outside the workspace."),
    (SHOP | {"Makefile": "test:\n\tpytest"}, {}, "make test"),
    (SHOP | {"Makefile": "test-smoke:\n\t./smoke"}, {"groups": ["smoke"]}, "make test-smoke"),
    (SHOP | {"Makefile": "deploy:\n\t./deploy"}, {"groups": ["deploy"]}, "I found no test called deploy."),
    (SHOP | VENV | {".venv/bin/pytest": ""}, {}, ".venv/bin/python -m pytest"),
    (SHOP | VENV, {}, "The project's environment, .venv, has no pytest."),
    (UNITTEST | VENV, {}, ".venv/bin/python -m unittest checks/test_a.py"),
    (UNITTEST | VENV, {"tests": ["it adds"]}, ".venv/bin/python -m unittest checks.test_a.A.test_it_adds"),
    (
        {"test_a.py": "def test_big_sum(): ...\ndef test_big_gap(): ..."},
        {"tests": ["big"]},
        "That could be test_big_sum or test_big_gap.",
    ),
    ({"a.py": ""}, {}, "I found no tests in the project."),
    (NODE, {}, "npm run test"),
    (NODE | {"package.json": "{}"}, {}, "node --test"),
    (
        NODE | {"package.json": '{"scripts": {"test": "jest"}}'},
        {"tests": ["is empty"]},
        "npm run test -- test/cart.test.js -t '(^| )(is empty)$'",
    ),
    (
        NODE | {"package.json": "{}", "node_modules/.bin/vitest": ""},
        {"groups": ["cart"]},
        "node_modules/.bin/vitest run test/cart.test.js",
    ),
    (SHOP | {f"web/{name}": text for name, text in NODE.items()}, {"paths": ["web"]}, "npm run test"),
    (GO, {}, "go test ./..."),
    (GO, {"tests": ["http get"]}, "go test ./cart -run '^(TestHTTPGet)$'"),
    (GO, {"paths": ["cart"]}, "go test ./cart/..."),
    (RUST, {}, "cargo test --no-fail-fast"),
    (RUST, {"tests": ["adds up"]}, "cargo test --no-fail-fast -- --exact cart::tests::adds_up"),
    (RUST, {"groups": ["cart"]}, "cargo test --no-fail-fast -- cart::tests::"),
    (RUST, {"groups": ["smoke"]}, "cargo test --no-fail-fast --test=smoke"),
]


async def test_the_line_that_runs_some_tests(tmp_path):
    root, found = tmp_path / "project", []
    async with open_tools(root, tmp_path / "home") as tools:
        for files, asked, _ in LINES:
            trees.lay(root, files)
            for program in root.glob(".venv/bin/*"):
                program.chmod(0o755)
            result = await tools.client.call_tool("find_tests", asked)
            found.append(result.content[0].text if result.is_error else result.structured_content["command"])
    assert found == [line for _, _, line in LINES]


async def test_a_run_is_told_asked_about_and_narrowed(chat):
    chat.lay(SHOP)
    before = chat.files
    assert (await chat.say("run the failed tests")).status == "not_understood"
    assert (await chat.say("how many tests fail")).speech == 'This will run pytest. Say "confirm" to go ahead.'
    ran = await chat.say("confirm")
    assert ran.speech == "2 tests failed and 4 passed: test_empty_basket, test_third_item[4]."
    assert (await chat.say("how many passed")).speech.startswith("In the last run, 4 passed and 2 failed")
    why = await chat.say("why?")
    assert why.speech.startswith("test_empty_basket failed on line 2 of shop.py: IndexError: list index out of range.")
    assert why.steps[0].result["places"] == [
        {"path": "shop.py", "line": 2, "symbol": "total"},
        {"path": "tests/test_shop.py", "line": 9, "symbol": "test_empty_basket"},
    ]
    assert "The line is: assert total([1, 2, extra])" in (await chat.say("why did the second one fail")).speech
    await chat.say("run the test called login works")
    alone = await chat.say("confirm")
    assert (alone.speech, "test_empty" in str(alone.steps)) == ("1 test passed.", False)
    await chat.say("run just the failing tests")
    assert (await chat.say("confirm")).speech.startswith("2 tests failed: ")
    assert chat.files == before


async def test_red_tests_keep_an_edit_and_an_edit_outdates_their_results(chat):
    chat.lay(SHOP)
    await chat.say('append "# mine" to shop.py and then run the shop tests')
    assert ((await chat.say("confirm")).status, "# mine" in chat.files["shop.py"]) == ("failed", True)
    await chat.say('append "# more" to shop.py')
    assert (await chat.say("why did the test fail")).status == "completed"
    assert (await chat.say("which tests are failing")).speech.startswith("This will run pytest.")
    await chat.say("cancel")
    assert (await chat.say("run it again")).speech.startswith("This will run pytest tests/test_shop.py.")


async def test_a_condition_takes_the_run_that_the_sentence_made(chat):
    chat.lay(SHOP)
    await chat.say("run the tests and if the tests pass create good.txt otherwise create bad.txt")
    answer = await chat.say("confirm")
    assert [step.tool for step in answer.steps].count("execute_command") == 1
    assert ("good.txt" in chat.files, "bad.txt" in chat.files) == (False, True)


async def test_tests_that_fail_to_load_are_told_of_and_take_neither_branch(chat):
    chat.lay(SHOP | {"shop.py": "def total(:\n"})
    await chat.say("run the tests and if the tests pass create good.txt otherwise create bad.txt")
    answer = await chat.say("confirm")
    assert not {"good.txt", "bad.txt"} & chat.files.keys()
    assert answer.speech.startswith("test_shop.py failed to load. It says: SyntaxError")
    assert answer.steps[1].result["places"][0] == {"path": "shop.py", "line": 1, "symbol": "total"}


@pytest.mark.parametrize(
    ("runner", "made"),
    [
        ("#!/bin/sh\necho 'error: unrecognized arguments' >&2; exit 4", set()),
        ("#!/bin/sh\nkill -KILL $$", set()),
        ("", set()),  # It can't be started.
        ("#!/bin/sh\nexit 0", {"good.txt"}),
    ],
)
async def test_a_runner_that_gives_no_verdict_takes_neither_branch(chat, runner, made):
    chat.lay(SHOP | VENV | {".venv/bin/pytest": "", ".venv/bin/python": runner})
    for program in chat.gateway.workspace.glob(".venv/bin/*"):
        program.chmod(0o755)
    await chat.say("if the tests fail create bad.txt otherwise create good.txt")
    answer = await chat.say("confirm")
    assert ({"good.txt", "bad.txt"} & chat.files.keys(), "neither side" in answer.speech) == (made, not made)


async def test_a_line_that_was_found_can_always_be_allowed(gateway):
    gateway.lay(SHOP)
    await gateway.say("run the login tests")
    await gateway.say("always allow that")
    assert (await gateway.say("again")).speech == "2 tests passed."
    assert (await gateway.say("run the shop tests")).status == "needs_confirmation"


async def test_unittest_is_counted_though_it_has_no_report(tmp_path):
    files = {
        "test_broken.py": "import nosuch",
        "test_sums.py": (
            "import unittest\nclass Sums(unittest.TestCase):\n"
            "    def test_fine(self): ...\n    @unittest.skip('later')\n    def test_later(self): ...\n"
            "    def test_each(self):\n        for n in (1, 2):\n"
            "            with self.subTest(n): self.assertEqual(n, 0)"
        ),
    }
    async with open_tools(tmp_path / "project", tmp_path / "home") as tools:
        trees.lay(tools.root, files)
        ran = (await tools.client.call_tool("execute_command", {"command": "python -m unittest"})).structured_content
    assert (ran["tests"]["passed"], ran["tests"]["skipped"], trees.read(tools.root)) == (1, 1, files)
    assert [(one["name"], one["message"], one["places"][0]["line"]) for one in ran["tests"]["failures"]] == [
        ("test_broken.py", "ModuleNotFoundError: No module named 'nosuch'", 1),
        ("test_each", "AssertionError: 1 != 0", 8),
    ]


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
async def test_nodes_own_runner(chat):
    chat.lay(NODE)
    for text, said in [
        (
            "run the tests",
            "1 test failed and 1 passed: is empty. It says: Expected values to be strictly equal: 1 !== 0.",
        ),
        ("run the failed test", "1 test failed: is empty."),
        ("run the test called adds two items", "1 test passed."),
    ]:
        await chat.say(text)
        assert (await chat.say("confirm")).speech.startswith(said)
    assert chat.files.keys() == NODE.keys()
