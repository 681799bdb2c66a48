"""Fit the weights that cut a request and choose its tools, and those that say how sure the router may be."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from gateway.cli.evaluation import ExpectedCall, same
from training.router.examples import Example, Fitted, accepted_values
from training.router.ranking import Contest, fit
from voice.nlu.parsers.router.certainty import signs_of_fit, signs_of_values
from voice.nlu.parsers.router.choosing import Chooser, Guess
from voice.nlu.parsers.router.profiles import Profile
from voice.nlu.parsers.router.weights import Signs, weigh

_GUIDANCE, _ROUNDS, _PATHS = 3, 1, 12
_SHRINKAGE, _SHRINKAGE_OF_CHANCES = 10.0, 3.0


def _paths(chooser: Chooser, weights: dict[str, float], example: Example, only_right: bool) -> list[list[Guess]]:
    """The best few ways through the pieces."""
    reached: list[list[tuple[float, list[Guess]]]] = [[(0, [])]]
    for end in range(1, len(chooser.hearing.pieces) + 1):
        ways = [
            (score + gain, [*path, guess])
            for first in range(end)
            for guess in chooser.guesses.get((first, end), ())
            for gain in [weigh(guess.signs, weights) + only_right * _GUIDANCE * _merit(guess, example)]
            for score, path in reached[first]
        ]
        if only_right:
            wanted = Counter(example.order)
            ways = [
                way
                for way in ways
                if (
                    _names(way[1]) == list(example.order[: len(way[1])])
                    if example.exact
                    else not Counter(_names(way[1])) - wanted
                )
            ]
        ways.sort(key=lambda way: -way[0])
        lengths = Counter[int]()
        reached.append([way for way in ways if (lengths.update([len(way[1])]) or lengths[len(way[1])]) <= _PATHS])
    return [path for _, path in reached[-1]]


def _merit(guess: Guess, example: Example) -> int:
    """Right values less wrong ones, for the call that it is most like."""
    picks, calls = guess.filling.picks, [call for call in example.calls if [call.tool] == _names([guess])]
    rights = (
        sum(
            any(same(pick.value, one) for one in accepted_values(call.arguments, pick.slot.parameter)) for pick in picks
        )
        for call in calls
    )
    return max((2 * right - len(picks) for right in rights), default=0)


def _names(path: Iterable[Guess]) -> list[str | None]:
    return [guess.profile.spec.name if guess.profile else None for guess in path]


def _mistakes(path: Sequence[Guess], example: Example) -> int:
    got, wanted = Counter(_names(path)), Counter(example.order)
    if example.exact:
        return 0 if _names(path) == list(example.order) else max((got - wanted).total(), (wanted - got).total(), 1)
    wrong = sum(len(guess.filling.picks) - _merit(guess, example) for guess in path) // 2 if example.calls else 0
    values = [[pick.value for pick in guess.filling.picks] for guess in path]
    given = [
        value
        for call in example.calls
        for accepted in call.arguments.values()
        for value in [accepted]
        if "" not in accepted
    ]
    lost = sum(not any(same(got, one) for own in values for got in own for one in accepted) for accepted in given)
    return (got - wanted).total() + len(wanted.keys() - got.keys()) + (lost + wrong + 1) // 2


def fit_commands(
    all_examples: Sequence[Example], filling: Fitted
) -> tuple[dict[str, float], list[tuple[Chooser, Example]]]:
    choosers = [(Chooser(example.hearing, filling), example) for example in all_examples]
    contests = [(chooser, example, Contest()) for chooser, example in choosers if example.order]
    weights = filling["command"]
    for _ in range(_ROUNDS):
        for chooser, example, contest in contests:
            for path in [*_paths(chooser, weights, example, True), *_paths(chooser, weights, example, False)]:
                if tuple(path) not in contest and len(path) <= len(example.order) + 2:
                    signs: defaultdict[str, float] = defaultdict(float)
                    for name, value in (item for guess in path for item in guess.signs.items()):
                        signs[name] += value
                    contest[tuple(path)] = (signs, _mistakes(path, example))
        weights = fit([contest for _, _, contest in contests], filling["command"], _SHRINKAGE)
    return weights, choosers


def fit_certainty(
    choosers: Sequence[tuple[Chooser, Example]], weights: dict[str, float], expected: Signs
) -> dict[str, float]:
    contests = []
    for chooser, example in choosers:
        for guess in _best_path(chooser, weights, example):
            rivals = next(some for some in chooser.guesses.values() if guess in some)
            best = max(rivals, key=lambda one: (one.profile is not None, weigh(one.signs, weights)))
            if (profile := best.profile) is None:
                continue
            meant = profile.spec.name in example.order
            if meant and guess.profile is None and None in example.order:
                continue  # It may be meant by another command of the sentence.
            contests.append(Contest(yes=(signs_of_fit(chooser, best, profile), int(not meant)), no=({}, int(meant))))
    return fit(contests, expected, _SHRINKAGE_OF_CHANCES, margin=0)


def fit_exactness(
    choosers: Sequence[tuple[Chooser, Example]], weights: dict[str, float], expected: Signs
) -> dict[str, float]:
    contests = []
    for chooser, example in choosers:
        for guess in _best_path(chooser, weights, example):
            calls = [call for call in example.calls if [call.tool] == _names([guess])]
            if guess.profile and calls and not guess.signs["missing"] + guess.signs["missing_shared"]:
                right = any(_is_exact(guess, guess.profile, call) for call in calls)
                signs = signs_of_values(chooser, guess, guess.profile)
                contests.append(Contest(yes=(signs, int(not right)), no=({}, int(right))))
    return fit(contests, expected, _SHRINKAGE_OF_CHANCES, margin=0)


def _is_exact(guess: Guess, profile: Profile, call: ExpectedCall) -> bool:
    """A list of choices is only completed later, so any of it will do."""
    values = {pick.slot.parameter: pick.value for pick in guess.filling.picks}
    plain = (one for one in profile.parameters if not (one.many and one.family == "choice" and one in values))
    return all(any(same(values.get(one, ""), value) for value in accepted_values(call.arguments, one)) for one in plain)


def _best_path(chooser: Chooser, weights: dict[str, float], example: Example) -> list[Guess]:
    paths = _paths(chooser, weights, example, False)
    return max(paths, key=lambda path: sum(weigh(guess.signs, weights) for guess in path))
