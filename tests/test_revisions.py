"""Corrections, spoken order, exceptions, positions in a list, and exact new names."""

import os
import time

import pytest

from tests.test_mapper import mapper, read, shape  # noqa: F401

UNDERSTOOD = {
    # Corrections
    "create monday.txt no wait tuesday.txt": "write_file(, tuesday.txt)",
    "move a.txt to docs, sorry, to archive and then list src": "move_file(archive, a.txt); list_directory(src)",
    "move a.txt to docs no wait b.txt": "move_file(docs, b.txt)",
    "rename a.txt to c.txt I mean d.txt": "rename_file(d.txt, a.txt)",
    "move a.txt to docs, no wait, copy it there": "copy_file(docs, a.txt)",
    "read a.txt and delete b.txt, no, todo.txt": "read_file(a.txt); delete_file(todo.txt)",
    "add milk no wait eggs to todo.txt": "append_file(eggs, todo.txt)",
    "find the logs older than two weeks no wait three days": 'find_files(3.0, ., ["*.log"])',
    "create a folder called drafts actually call it notes": "create_directory(notes)",
    "delete a.txt scratch that list src": "list_directory(src)",
    # Order
    "before you delete a.txt back it up": "backup_file(a.txt); delete_file(a.txt)",
    "before deleting a.txt, copy it to docs, and then list docs": (
        "copy_file(docs, a.txt); delete_file(a.txt); list_directory(docs)"
    ),
    "back up a.txt before you delete it": "backup_file(a.txt); delete_file(a.txt)",
    "delete a.txt after you back it up": "backup_file(a.txt); delete_file(a.txt)",
    "move a.txt to out but first create a folder called out": "create_directory(out); move_file(out, a.txt)",
    "if a.txt exists delete it but back it up first": "path_exists(a.txt); if {backup_file(a.txt); delete_file(a.txt)}",
    # Exceptions
    "find the text files except a.txt and b.txt": 'find_files(["a.txt", "b.txt"], ., ["*.txt"])',
    "delete everything but src and docs": 'find_files(["src", "docs"], any, ., false); each {delete_file({item})}',
    "move the text files to docs except a.txt": 'find_files(["a.txt"], ., ["*.txt"]); each {move_file(docs, {item})}',
    # Positions
    "find the text files and read the second one": 'find_files(., ["*.txt"]); read_file({output.0.paths.1})',
    "back up a.txt and b.txt and delete the last one": "backup_file(a.txt); backup_file(b.txt); delete_file(b.txt)",
    # Exact names
    "create a file called user profile in snake case dot pie": "write_file(, user_profile.py)",
    "create a folder called camel case user store in src": "create_directory(src/userStore)",
    "create a folder called my new thing in kebab-case": "create_directory(my-new-thing)",
    "create a folder called mia spelled capital m y a": "create_directory(Mya)",
    "create a folder called one word answers": "create_directory(one word answers)",
    "create a file spelled K-I-T dot text": "write_file(, kit.txt)",
}


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_a_sentence_becomes_its_plan(read, text):  # noqa: F811
    result = read(text)
    assert result.status == "ready", result.speech
    assert shape(result.plan.root) == UNDERSTOOD[text]


@pytest.mark.parametrize(
    "text",
    [
        "delete a.txt no wait",
        "delete a.txt no wait don't",
        "delete a.txt and read b.txt no wait delete todo.txt",
        "rename a.txt to c.txt I mean b.txt",
        "add buy milk no wait eggs to todo.txt",
        "add milk to todo.txt no wait eggs",
        "create a folder called x no wait stop",
        "create x.txt and y.txt no wait just x.txt",
        "delete a.txt and delete b.txt but back them up first",
        "before you delete a.txt, read b.txt and copy it to docs",
        "delete a.txt after lunch",
        "delete a.txt but ask Sam first",
        "delete the text files except a.txt and also b.txt",
        "delete the text files except ghost.txt",
        "delete the second one",
    ],
)
def test_what_could_be_taken_two_ways_is_not_run(read, text):  # noqa: F811
    assert read(text).plan is None


def test_a_refusal_says_what_would_work(read):  # noqa: F811
    assert read("add hello to the top of todo.txt").speech == (
        'I didn\'t understand "add hello to the top of todo.txt". '
        'Something like "add the line buy milk to the end of todo.txt" would work.'
    )


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("delete all the log files except today's", {"new.log", "src/main.py"}),
        ("delete all the log files except the ones in src", {"src/old.log", "src/main.py"}),
        ("delete everything except main.py", {"src/old.log", "src/main.py"}),
        ("delete everything except the Python files", {"src/old.log", "src/main.py"}),
    ],
)
async def test_what_is_excepted_is_spared(gateway, text, left):
    gateway.lay({"new.log": "", "stale.log": "", "src/old.log": "", "src/main.py": ""})
    for name in ("stale.log", "src/old.log"):
        os.utime(gateway.workspace / name, (time.time() - 200_000,) * 2)
    assert (await gateway.do(text)).status == "completed"
    assert {name for name in gateway.files if not name.endswith("/")} == left


async def test_a_position_reaches_the_list_of_an_earlier_turn(gateway):
    gateway.lay({"a.md": "one", "b.md": "two", "c.md": "three"})
    await gateway.say("find the markdown files")
    assert (await gateway.say("read the second one")).speech == "b.md says: two."
    assert (await gateway.say("read the last one")).speech == "c.md says: three."
