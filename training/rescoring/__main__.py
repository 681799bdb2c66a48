"""`python -m training.rescoring` hears the conversations, fits the weights, and writes them."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import anyio
import yaml

from training.rescoring.trials import Trial, trials
from training.router.ranking import Contest, fit
from voice.asr.doubt import is_suspect, signs_of_first
from voice.asr.verdict import choose, signs_of_choice
from voice.nlu.parsers.router.weights import Signs

_WEIGHTS = Path(__file__).parents[2] / "voice/language/data/en/rescoring_weights.yaml"
_SHRINKAGE, _SHRINKAGE_OF_CHANCES = 5.0, 2.0


def fit_all(heard: Sequence[Trial]) -> dict[str, Signs]:
    priors = yaml.safe_load(Path(__file__).with_name("priors.yaml").read_bytes())
    contests = [
        Contest({text: (one.shortlist.signs(text), int(not one.is_right(text))) for text in one.shortlist})
        for one in heard
    ]
    weights = {"transcript": priors["transcript"] | fit(contests, priors["transcript"], _SHRINKAGE, margin=0)}
    firsts, choices = [], []
    for one in heard:
        shortlist, ear, first = one.shortlist, one.ear, one.shortlist.sense(one.ear.text)
        if not is_suspect(ear, first, one.expected):
            firsts.append((signs_of_first(ear, first, one.expected), one.is_right(ear.text)))
        shortlist.weights = weights
        if shortlist.sense((choice := choose(shortlist, ear.text)).best).changes:
            choices.append((signs_of_choice(choice, shortlist, ear), one.is_right(choice.best)))
    weights |= {"first": _fit_chance(firsts, priors["first"]), "choice": _fit_chance(choices, priors["choice"])}
    return {group: {name: round(own[name], 2) for name in priors[group]} for group, own in weights.items()}


def _fit_chance(outcomes: Iterable[tuple[Signs, bool]], priors: Signs) -> Signs:
    contests = [Contest(yes=(signs, int(not right)), no=({}, int(right))) for signs, right in outcomes]
    return priors | fit(contests, priors, _SHRINKAGE_OF_CHANCES, margin=0)


async def hear(takes: int) -> list[Trial]:
    with tempfile.TemporaryDirectory() as scratch:
        return [trial async for trial in trials(Path(scratch), takes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=2, help="how many times each turn is said")
    weights = fit_all(anyio.run(hear, parser.parse_args().takes))
    header = "# Written by `python -m training.rescoring`. See training/README.md.\n"
    _WEIGHTS.write_text(header + yaml.safe_dump(weights, default_flow_style=None, width=110), encoding="utf-8")


if __name__ == "__main__":
    main()
