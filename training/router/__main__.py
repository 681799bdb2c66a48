"""`python -m training.router [FILE...]` fits the router to its own cases and to those named, and writes its weights."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import yaml

from gateway.cli.evaluation import Case, judge, read_cases
from gateway.settings import SettingsError
from gateway.upstream.binding import unvouched
from training.router.choosing import fit_certainty, fit_commands, fit_exactness
from training.router.examples import Fitted, examples, unquoted
from training.router.filling import fit_filling
from voice.nlu.parsers.router.encoder import Encoder
from voice.nlu.parsers.router.model import EmbeddingModel, RouterOptions
from voice.nlu.parsers.router.profiles import Offer, ToolIndex, profiles_of
from voice.nlu.parsers.router.router import route
from voice.nlu.result import MultiCommandResult

_HERE = Path(__file__).parent
_WEIGHTS = _HERE.parents[1] / "voice/language/data/en/router_weights.yaml"


def with_tools(cases: Sequence[Case]) -> list[Case]:
    """Talk that no built-in tool serves is taken to be for no developer's server either."""
    tools = read_cases(_HERE / "cases/servers.jsonl")[0].tools
    return [
        one if one.tools else one.model_copy(update={"tools": tools}) for one in cases if one.tools or one.calls == []
    ]


def fit_all(cases: Sequence[Case], encoder: Encoder) -> Fitted:
    priors: Fitted = yaml.safe_load((_HERE / "priors.yaml").read_bytes())
    all_examples = list(examples(cases, encoder))
    groups = fit_filling(all_examples, priors)
    command, choosers = fit_commands(all_examples, groups)
    groups["command"] = command
    groups["certainty"] = fit_certainty(choosers, command, priors["certainty"])
    groups["exactness"] = fit_exactness(choosers, command, priors["exactness"])
    return {
        group: {name: round(value, 2) for name, value in own.items() if round(value, 2)}
        for group, own in groups.items()
    }


def outcome(case: Case, weights: Fitted, encoder: Encoder) -> str:
    """By the router alone, without the other parsers and the shared guards."""
    index = ToolIndex(profiles_of((Offer(unvouched("cases", tool)) for tool in case.tools or ()), encoder), encoder)
    routing = route(unquoted(case), index, case.now or datetime.now(UTC), weights=weights)
    calls = tuple({"tool": one.tool, "arguments": each} for one in routing.commands for each in one.each)
    result = MultiCommandResult(transcript=case.text, status="not_understood")
    if calls and all(doubt.answerable for doubt in routing.doubts):
        result = result.model_copy(update={"status": "needs_input" if routing.doubts else "ready", "mcp_calls": calls})
    return judge(case, result).outcome


def cross_validate(files: Mapping[Path, Sequence[Case]], folds: int, encoder: Encoder) -> None:
    """Scores each case with weights that weren't fitted to it."""
    outcomes = {file: Counter[str]() for file in files}
    for fold in range(folds):
        weights = fit_all(
            [one for some in files.values() for at, one in enumerate(some) if at % folds != fold], encoder
        )
        for file, cases in files.items():
            outcomes[file].update(outcome(case, weights, encoder) for case in cases[fold::folds])
    for file, counts in outcomes.items():
        shares = ", ".join(f"{count / counts.total():.1%} {name}" for name, count in counts.most_common())
        print(f"{file.name}: {shares}, of {counts.total()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more plan cases, in the format of `saychain eval`")
    parser.add_argument("--folds", type=int, choices=range(2, 11), help="cross-validate, and write nothing")
    parser.add_argument("--out", type=Path, default=_WEIGHTS)
    options = parser.parse_args()
    try:
        named = [*sorted((_HERE / "cases").glob("*.jsonl")), *options.files]
        files = {file: with_tools(read_cases(file)) for file in named}
    except SettingsError as error:
        sys.exit(str(error))
    encoder = EmbeddingModel(RouterOptions()).encoder(None)
    if encoder is None:
        sys.exit(1)  # The log has said why.
    if options.folds:
        cross_validate(files, options.folds, encoder)
        return
    weights = fit_all([case for cases in files.values() for case in cases], encoder)
    header = "# Written by `python -m training.router`. See training/README.md.\n"
    options.out.write_text(header + yaml.safe_dump(weights, default_flow_style=None, width=110), encoding="utf-8")


if __name__ == "__main__":
    main()
