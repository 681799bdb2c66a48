"""Reading and editing code by sentences."""

import codecs
import os

import pytest

from tests.support import trees

BREW = '''"""Brewing."""

import time

MAX_CUPS = 4
KETTLE_NAME = "old faithful"


class Kettle:
    def __init__(self):
        self.hot = False

    def boil(self, litres):
        self.hot = True
        return litres * 2


def steep_time(leaf):
    # TODO: ask about oolong
    minutes = 3
    if leaf == "green":
        minutes = 2
    return max(minutes, 1)
'''
SHOP = """from tea.brew import MAX_CUPS, steep_time


def take_order(leaf, cups):
    if cups > MAX_CUPS:
        return False
    return steep_time(leaf)  # TODO: charge


def boil(pot):
    return pot
"""
PAGE = """const POLL_SECONDS = 60;

function drawCup(size) {
  const label = "cup";
  console.log(label, size);
  return size;
}

module.exports = { drawCup };
"""
PROJECT = {
    "tea/brew.py": BREW,
    "tea/shop.py": SHOP,
    "web/page.js": PAGE,
    "tea.toml": '[shop]\nport = 80  # Usual.\nversion = "1.0.0"\n',
    "notes.txt": "one\ntwo\nthree\n",
    ".env": "API_KEY=hunter2hunter2\nDEBUG=1\n",
}


@pytest.fixture
def project(chat):
    chat.lay(PROJECT)
    return chat


async def last_of(chat, turns, **more):
    for turn in turns.split(" | "):
        answer = await chat.say(turn, **more)
    return answer


@pytest.mark.parametrize(
    ("turns", "speech"),
    [
        ("read lines 5 to 6 of brew.py", 'Lines 5 to 6 of tea/brew.py: MAX_CUPS = 4. KETTLE_NAME = "old faithful".'),
        ("read the last two lines of notes.txt", "Lines 2 to 3 of notes.txt: two three."),
        ("read lines 2 to 90 of notes.txt", "Lines 2 to 3 of notes.txt"),
        ("read line 9 of notes.txt", "notes.txt has only 3 lines."),
        ("read notes.txt | read line two", "Line 2 of notes.txt: two."),
        ("read line 2", "In which file?"),
        ("read line 2 | notes.txt", "Line 2 of notes.txt: two."),
        ("read the function steep time", "steep_time, lines 18 to 23 of tea/brew.py: def steep_time leaf."),
        ("read draw cup", "drawCup, lines 3 to 7 of web/page.js"),
        ("read boil", "Which one: Kettle.boil in tea/brew.py or boil in tea/shop.py?"),
        ("read boil | the one in shop", "boil, lines 10 to 11 of tea/shop.py"),
        ("read shop.py", "tea/shop.py says: from tea.brew import"),
        ("what is in brew.py", "has 1 class: Kettle. It has 1 function: steep_time. It has 2 methods"),
        ("what is in notes.txt", "notes.txt says: one two three."),
        ("where is max cups defined", "MAX_CUPS is in tea/brew.py, on line 5."),
        ("where is minutes defined", "steep_time.minutes is in tea/brew.py, on line 20."),
        ("where is steep thyme defined", "steep_time is in tea/brew.py, on line 18."),
        ("where is zebra defined", "I found no definition of zebra."),
        ("where is API_KEY defined", "I couldn't tell for .env."),
        ("where is steep time defined | who calls it", "used in 1 place: tea/shop.py, line 7, in take_order."),
        ("who calls steep time | read that function", "take_order, lines 4 to 7 of tea/shop.py"),
        ("search for max cups", "in 2 files: tea/brew.py, on line 5; tea/shop.py, on lines 1 and 5."),
        ("search for TODO | next one", "Line 7 of tea/shop.py"),
        ("search for TODO | next one | next one", "That was the last one."),
        ("search for TODO | next one | next one | previous one", "Line 19 of tea/brew.py"),
        ("search for max cups | next one | delete that line | next one", "Line 4 of tea/shop.py: if cups > MAX_CUPS."),
        ("read boil in Kettle", "boil, lines 13 to 15 of tea/brew.py"),
        ("what methods does Kettle have", "Kettle has 2 methods: __init__ and boil."),
        ("where is steep_time", "steep_time is in tea/brew.py, on line 18."),
        ("find the callers of steep time", "used in 1 place"),
        ("read line 1 of notes.txt | read the next two lines", "Lines 2 to 3 of notes.txt"),
        ("read line 1 of notes.txt | frobnicate the wibble | read line 3", "Line 3 of notes.txt"),
        ("steep_time is far too slow, so who calls it?", "used in 1 place"),
        ("read shop dot py lines four to five", "Lines 4 to 5 of tea/shop.py"),
        ("show me the code around line 13 of brew.py", "Lines 8 to 18 of tea/brew.py"),
        ("read line 2 of notes.txt | now read the line before", "Line 1 of notes.txt"),
        ("read the constructor of the Kettle class", "__init__, lines 10 to 11 of tea/brew.py"),
        ("read line 1 of the javascript file", "Line 1 of web/page.js"),
        ("search for oolong | and the same for charge", 'Found "charge" in tea/shop.py'),
        ("how many files mention steep_time", "in 2 files: tea/brew.py"),
        ("read brew.py:5", "Line 5 of tea/brew.py"),
        ("read the function steep time | usages", "used in 1 place"),
        ("outline shop.py | read the last one", "boil, lines 10 to 11 of tea/shop.py"),
        ("read line 19 of brew.py | show me the whole function", "steep_time, lines 18 to 23"),
        ("read line 1 of notes.txt | and the line after that", "Line 2 of notes.txt"),
        ("search for oolong | read that file", "tea/brew.py says"),
        ("where is take order defined and then read that line", "Line 4 of tea/shop.py: def take_order leaf, cups."),
    ],
)
async def test_a_question_about_code(project, turns, speech):
    assert speech in (await last_of(project, turns)).speech


@pytest.mark.parametrize(
    ("turns", "path", "old", "new"),
    [
        ("on line 5 of brew.py, change 4 to 6", "tea/brew.py", "CUPS = 4", "CUPS = 6"),
        ("change MAX_CUPS to 30 in brew.py", "tea/brew.py", "CUPS = 4", "CUPS = 30"),
        ("set max cups to one fifty", "tea/brew.py", "CUPS = 4", "CUPS = 150"),
        ("where is max cups set | change it to 48", "tea/brew.py", "CUPS = 4", "CUPS = 48"),
        ("read line 20 of brew.py | change it to 5", "tea/brew.py", "minutes = 3", "minutes = 5"),
        ("set kettle name to one more cup", "tea/brew.py", "old faithful", "one more cup"),
        ("set kettle name to semicolon", "tea/brew.py", "old faithful", ";"),
        ("set poll seconds to thirty seconds", "web/page.js", "= 60;", "= 30;"),
        ("change port to 8080 in tea.toml", "tea.toml", "= 80 ", "= 8080 "),
        ("set version in tea.toml to one point two point zero", "tea.toml", "1.0.0", "1.2.0"),
        ("in take order, replace return false with return true", "tea/shop.py", "False", "True"),
        ("in steep time, change max minutes one to max minutes two", "tea/brew.py", "(minutes, 1)", "(minutes, 2)"),
        ("on line 5 of shop.py, change greater than to less than", "tea/shop.py", "cups > MAX", "cups < MAX"),
        ("on line 5 of shop.py, change max cups to max mugs", "tea/shop.py", "> MAX_CUPS", "> MAX_MUGS"),
        ("search for oolong | on line 19, change oolong to one tea", "tea/brew.py", "oolong", "one tea"),
        ("change console dot log to console dot warn in page.js", "web/page.js", ".log", ".warn"),
        ("replace line 6 of page.js with return true", "web/page.js", "return size", "return true"),
        (
            "insert self dot cup count equals max cups after line 10 of brew.py",
            "tea/brew.py",
            "(self):\n",
            "(self):\n        self.cup_count = MAX_CUPS\n",
        ),
        ("insert size plus equals one before line 7 of page.js", "web/page.js", "\n}", "\n  size += 1;\n}"),
        ("add import os at the top of shop.py", "tea/shop.py", "from tea", "import os\nfrom tea"),
        ('remove ", size" from line 5 of page.js', "web/page.js", "label, size", "label"),
        ("on line 5 of page.js remove comma size", "web/page.js", "label, size", "label"),
        ("remove about from line 19 of brew.py", "tea/brew.py", "about ", ""),
        ("take the word old out of line 6 of brew.py", "tea/brew.py", "old faithful", "faithful"),
        ("add plus one to the end of line 7 of shop.py", "tea/shop.py", "(leaf)  #", "(leaf) + 1  #"),
        ("add a comma to the end of line 2 of notes.txt", "notes.txt", "two", "two,"),
        ("add await to the start of line 5 of page.js", "web/page.js", "console", "await console"),
        ("add a comment above line 6 of page.js saying unchanged", "web/page.js", "  ret", "  // unchanged\n  ret"),
        ("indent lines 4 to 5 of page.js", "web/page.js", "  con", "    con"),
        ("dedent line 6 of page.js", "web/page.js", "  return", "return"),
        ("change 3 to 5 in steep_time", "tea/brew.py", "minutes = 3", "minutes = 5"),
        ("rename drawCup to paintMug across the project", "web/page.js", "drawCup", "paintMug"),
        ("rename draw cup to paint mug across the board", "web/page.js", "drawCup", "paintMug"),
        ("delete lines 1 to 2 of notes.txt", "notes.txt", "one\ntwo\n", ""),
        ("read line 2 of notes.txt | delete it", "notes.txt", "two\n", ""),
        ("delete the function draw cup", "web/page.js", PAGE[PAGE.index("function") : PAGE.index("module")], ""),
        ("comment out line 5 of page.js", "web/page.js", "console", "// console"),
        ("uncomment line 2 of tea.toml | comment out line 2", "tea.toml", "port", "# port"),
        ("rename the function draw cup to paint mug", "web/page.js", "drawCup", "paintMug"),
        ("where is draw cup defined | rename it to sip", "web/page.js", "drawCup", "sip"),
    ],
)
async def test_an_edit_is_exact_and_can_be_undone(project, turns, path, old, new):
    answer = await last_of(project, turns)
    assert project.files == PROJECT | {path: PROJECT[path].replace(old, new)}, answer.speech
    await project.say("undo that")
    assert project.files == PROJECT


@pytest.mark.parametrize(
    ("turns", "path", "old", "new"),
    [
        ("read line 22 of brew.py | change the 2 to a 4", "tea/brew.py", "minutes = 2", "minutes = 4"),
        ("erase please the word two from line 2 of notes.txt", "notes.txt", "two", ""),
        ("rename draw cup to paint mug in snake case", "web/page.js", "drawCup", "paint_mug"),
        ("what is max cups set to | make that 9", "tea/brew.py", "CUPS = 4", "CUPS = 9"),
        ("we don't need the import time line in brew.py, take it out", "tea/brew.py", "import time\n", ""),
        ("change two to deux in notes.txt with a capital d", "notes.txt", "two", "Deux"),
        ("add PORT equals eighty to .env", ".env", "DEBUG=1\n", "DEBUG=1\nPORT=80\n"),
    ],
)
async def test_an_edit_in_free_words_is_exact_once_confirmed(project, turns, path, old, new):
    answer = await last_of(project, turns)
    answer = await project.say(answer.confirmation.phrase) if answer.confirmation else answer
    assert project.files == PROJECT | {path: PROJECT[path].replace(old, new)}, answer.speech


async def test_a_corrected_number_is_replaced_whole(project):
    await last_of(project, "set max cups to thirty six | no, thirty four")
    assert project.files["tea/brew.py"] == BREW.replace("= 4", "= 34")


async def test_an_edit_can_be_repeated_on_another_line(project):
    await project.say("comment out line 4 of page.js")
    assert "comment out line 6 of" in (await project.say("do the same on line 6")).speech


async def test_whispers_capitals_and_commas_are_no_part_of_the_code(project):
    await last_of(project, "Set Max Cups to 1,000. | Replace line 11 with Self.Hot, equals, true.", spoken=True)
    await project.say("confirm")  # The commas may have parted a remark from the code.
    assert project.files["tea/brew.py"] == BREW.replace("= 4", "= 1000").replace("= False", "= True")


@pytest.mark.parametrize(
    ("turns", "status", "speech"),
    [
        ("delete line 22 of brew.py", "needs_confirmation", "That would break the syntax of tea/brew.py."),
        ("delete line 7 of page.js", "needs_confirmation", "That would break the syntax"),
        ("on line 15 of brew.py, change liters to cups", "needs_confirmation", 'has is "litres".'),
        ("in steep time, change minutes to seconds", "needs_confirmation", "That changes 3 places."),
        ("rename the function steep thyme to wait", "needs_confirmation", "rename steep_time to wait"),
        ("rename the function take order to boil", "needs_confirmation", "boil is in use already"),
        ("set port to 8080", "needs_confirmation", "set port to 8080 in tea.toml"),
        ("set the variable hot to yes", "completed", "Set hot to yes."),
        ("set hot to notes.txt", "completed", "Set hot to notes.txt."),
        ("replace MAX_CUPS with 30 in brew.py", "failed", "That would replace the name MAX_CUPS."),
        ("set max cups to plenty", "failed", "has nothing called plenty"),
        ("on line 5 of brew.py, change 9 to 6", "failed", "Line 5 of tea/brew.py doesn't contain 9."),
        ("delete lines 2 to 9 of notes.txt", "failed", "has only 3 lines"),
        ("insert a check for empty pots after line 10 of shop.py", "not_understood", ""),
        ("add error handling at the top of shop.py | confirm", "failed", "doesn't look like code"),
        ("add a note for Sam at the top of notes.txt", "needs_confirmation", "a note for Sam"),
        ("delete that line", "not_understood", ""),
        ("dedent line 1 of page.js", "failed", "isn't indented by a whole level"),
        ("rename drawCup to paintMug whenever it suits", "not_understood", ""),
        ("write a docstring for every class in shop.py", "not_understood", ""),
        ("read line 1 of notes.txt | frobnicate the wibble | delete line 3", "needs_confirmation", "3 of notes.txt"),
    ],
)
async def test_a_doubtful_edit_changes_nothing(project, turns, status, speech):
    answer = await last_of(project, turns)
    assert (answer.status, project.files) == (status, PROJECT), answer.speech
    assert speech in answer.speech


async def test_a_stub_is_no_rival_and_is_renamed_too(chat):
    files = {
        "pot.py": "def fill_pot():\n    pass\n\nclass FillPot:\n    pass\n",
        "pot.pyi": "def fill_pot() -> None: ...\n",
    }
    chat.lay(files)
    assert "fill_pot, lines 1 to 2 of pot.py" in (await chat.say("read fill_pot")).speech
    await chat.say("rename fill_pot to top_up")
    assert chat.files == {path: text.replace("fill_pot", "top_up") for path, text in files.items()}


async def test_files_of_one_name_are_asked_about_and_are_no_symbol(chat):
    chat.lay({"a/app.js": "", "b/app.js": "", "c/app.js": ""})
    assert (await chat.say("read app.js")).speech.startswith("Which one")


async def test_that_test_is_the_one_at_the_line(chat):
    chat.lay({"test_pot.py": "def test_pour():\n    assert False\n"})
    answer = await last_of(chat, "read line 2 of test_pot.py | show me that test")
    assert "test_pour, lines 1 to 2" in answer.speech


@pytest.mark.parametrize("said", ["run shop.py", "run shop dot py with python", "run tea/shop.py"])
async def test_a_script_gets_its_interpreter(project, said):
    assert "This will run python3 tea/shop.py." in (await project.say(said)).speech


async def test_with_no_code_a_word_is_no_symbol(chat):
    assert (await chat.say("where is happiness defined")).status == "not_understood"


async def test_a_line_that_has_been_deleted_is_not_the_next_one(project):
    await last_of(project, "delete line 1 of notes.txt | delete that line")
    assert project.files["notes.txt"] == "two\nthree\n"


async def test_a_rename_is_one_change_across_the_project(project):
    answer = await project.say("rename steep time to brewing minutes")
    assert answer.speech == "Renamed steep_time to brewing_minutes, on 3 lines in brew.py and shop.py."
    assert project.files == {path: text.replace("steep_time", "brewing_minutes") for path, text in PROJECT.items()}
    shop = project.gateway.workspace / "tea/shop.py"
    renamed = shop.read_text()
    shop.write_text(f"{renamed}# Later.\n")
    assert "tea/shop.py has changed since" in (await project.say("undo that")).speech
    assert "brewing_minutes" in project.files["tea/brew.py"]
    shop.write_text(renamed)
    await project.say("undo that")
    assert project.files == PROJECT


async def test_a_rename_that_fails_in_one_file_is_made_in_none(project, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).endswith("shop.py"))
    assert "tea/shop.py is read-only" in (await project.say("rename steep time to wait")).speech
    assert project.files == PROJECT


@pytest.mark.parametrize("turn", ["read line 1 of .env", "on line 1 of .env, change API_KEY to TOKEN"])
async def test_a_secret_is_asked_about_and_never_said(project, turn):
    question = await project.say(turn)
    answer = await project.say(question.confirmation.phrase)
    assert answer.status == "completed"
    assert "hunter2" not in question.speech + answer.speech


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"if a:\r\n\tb()\r\n", b"if a:\r\n\tb()\r\n\tx = 5\r\n"),
        (b"if a:\n  b()", b"if a:\n  b()\n  x = 5"),
        (codecs.BOM_UTF8 + b"a = 1\rb = 2\r", codecs.BOM_UTF8 + b"a = 1\rb = 2\rx = 5\r"),
        (b"# caf\xe9\x0c\nb = 2\n", b"# caf\xe9\x0c\nb = 2\nx = 5\n"),
        ("é = 1\nb = 2\n".encode("utf-16"), "é = 1\nb = 2\nx = 5\n".encode("utf-16")),
    ],
)
async def test_an_edit_keeps_the_file_what_it_was(chat, before, after):
    chat.lay({"a.py": before})
    file = chat.gateway.workspace / "a.py"
    os.link(file, file.with_name("twin"))
    began = trees.exactly(file.parent)
    await chat.say("insert x equals five after line 2 of a.py")
    assert file.with_name("twin").read_bytes() == after
    await chat.say("undo that")
    assert trees.exactly(file.parent) == began


async def test_the_index_follows_what_other_programs_do(project):
    root = project.gateway.workspace
    await project.say("where is boil defined")
    with (root / "web/page.js").open("a") as file:
        file.write("function boil() {}\n")
    (root / "tea/shop.py").unlink()
    trees.lay(root / "build", {"made.py": "def boil(): ...\n"})
    (root / ".gitignore").write_text("build/\n")
    answer = await project.say("where is boil defined")
    assert [(one["path"], one["line"]) for one in answer.steps[0].result["places"]] == [
        ("tea/brew.py", 13),
        ("web/page.js", 10),
    ]
