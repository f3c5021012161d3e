"""Makes an ordinary `Exercise` of a one-file one, so that the rest of the grader knows one kind."""

import inspect
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from grader.authoring.exercise import Arguments, Exercise, Parts
from grader.authoring.screening import Unsuitable, require
from grader.judging.instances import stream
from grader.sandbox.one_file.description import Description
from grader.sandbox.one_file.syntax import Malformed

from . import client
from .answers import Answers
from .client import OneFile

MOST_DRAWS = 60

_LEAST_CASES, _MOST_EXAMPLES = 8, 2
# A draw may fail so by chance. Anything else, such as running out of time, is not for us to hide.
_BY_CHANCE = ("required", "raised", "inputs-raised", "not-finite", "unsuited", "which-signs")


def case_generators(about: Description) -> dict[str, int | None]:
    """By each case's key, the generator that draws it. None for one that is to expose a mistake."""
    count = len(about["generators"])
    generators: list[int | None] = [n % count for n in range(max(_LEAST_CASES, count))]
    generators += [None] * len(about["mistakes"])
    return {f"input-{number}": generator for number, generator in enumerate(generators, 1)}


@lru_cache(maxsize=256)
def as_exercise(file: OneFile) -> Exercise:
    """Nothing is run until a case is drawn."""
    about = file.description
    every, mistakes = range(len(about["generators"])), iter(about["mistakes"])
    cases = {
        key: partial(_draw, file, every, next(mistakes)["function"])
        if generator is None
        else partial(_draw, file, [generator], "")
        for key, generator in case_generators(about).items()
    }
    given = [partial(_given_example, file, number) for number in range(about["examples"])]
    drawn = [partial(_drawn_example, file, generator) for generator in every[:_MOST_EXAMPLES]]

    def solution(*args: Any) -> Any:
        first, *more = _answers(file, args).solution.values()
        return (first, *more) if more else first

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(name, kind) for name in about["parameters"]]
    solution.__name__ = about["function"]
    vars(solution)["__signature__"] = inspect.Signature(parameters)
    return Exercise(
        solution=solution,
        returns=about["returns"],
        examples=given or drawn,
        cases=cases,
        answer=partial(_valid, file),
        mistakes={m["key"]: partial(_mistaken, file, m["function"]) for m in about["mistakes"]},
        profile=about["profile"],
    )


def _draw(
    file: OneFile, generators: Sequence[int], mistake: str, rng: np.random.Generator
) -> Arguments:
    """An input with one clear answer and, if it can be had, one that exposes the mistake."""
    usable, fault = None, Malformed("always-ambiguous")
    for number in range(MOST_DRAWS):
        generator, seed = generators[number % len(generators)], int(rng.integers(2**63))
        try:
            answers = Answers(file.description, client.draw(file, generator, seed))
        except Malformed as error:
            if error.key not in _BY_CHANCE:
                raise
            fault = error
            continue
        if not answers.is_ambiguous:
            usable = answers.examined.args
            if not mistake or answers.exposes(mistake):
                break
    if usable is None:
        raise fault
    return usable


def _given_example(file: OneFile, number: int) -> Arguments:
    return client.example(file, number).args


def _drawn_example(file: OneFile, generator: int) -> Arguments:
    return _draw(file, [generator], "", stream("example"))


def _answers(file: OneFile, args: Sequence[Any]) -> Answers:
    try:
        return Answers(file.description, client.examined(file, args))
    except Malformed as error:
        if error.key in _BY_CHANCE:
            raise Unsuitable from error
        raise


def _valid(file: OneFile, *args: Any) -> Parts:
    answers = _answers(file, args)
    require(not answers.is_ambiguous)
    return answers.valid


def _mistaken(file: OneFile, mistake: str, *args: Any) -> list[Parts | None]:
    return _answers(file, args).mistaken(mistake)
