"""The trained parser: that its weights fit the corpus, and the corpus the packs."""

from collections import Counter

from gateway.upstream.packfile import built_in_packs
from training.dataset import digest, split
from training.markup import labels
from training.scoring import scores
from voice.nlu.parsers.model.tagger import WEIGHTS, shipped_tagger

LEAST_EXAMPLES = 10
# These seldom-used tools are said only by their phrases.
UNTAUGHT = {"duckdb.list_databases", "duckdb.switch_database_connection"} | {
    f"playwright.browser_{name}"
    for name in """console_messages drag emulate_media evaluate file_upload find handle_dialog hover network_request
    network_requests resize run_code_unsafe wait_for""".split()  # noqa: SIM905
}


def test_the_weights_were_trained_on_these_labels():
    assert shipped_tagger().corpus == digest(), "The corpus has changed. Run `make model`."
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 40_000_000


def test_every_shipped_tool_that_can_be_said_has_examples():
    examples = Counter(clause.act for example in split()[0] for clause in example)
    lacking = [
        f"{pack.server}.{name}"
        for pack in built_in_packs().values()
        # Its tools are the workspace's over again, and are only meant when the server is named.
        if not pack.needs_naming
        for name, tool in pack.tools.items()
        if tool.phrases and not any(examples[frame.act] >= LEAST_EXAMPLES for frame in tool.frames)
    ]
    assert set(lacking) == UNTAUGHT


def test_every_frame_is_for_an_act_that_is_labelled():
    acts = {frame.act for pack in built_in_packs().values() for tool in pack.tools.values() for frame in tool.frames}
    assert acts <= labels()["acts"].keys()


def test_it_is_seldom_sure_and_wrong_on_lines_that_it_never_saw():
    found = scores(shipped_tagger(), split()[1])
    assert (found.right > 0.79, found.sure_and_wrong < 0.05, found.asked_needlessly < 0.25) == (True, True, True), found


def test_a_plan_shows_what_words_were_taken_for(read):
    result = read("What a day I've had. Shove a.txt over into docs, would you?")
    assert {one.reader for one in result.individual_results} == {"model"}
    taken = {one.taken_for: one.text for one in result.words}
    assert (taken["source"], taken["folder"], taken["ignored"]) == ("a.txt", "docs", "What a day I've had")
