"""Compares submissions to one exercise with each other, and with its own solution."""

import inspect
import sys
from collections.abc import Callable, Sequence

from grader.grading import shared_sandbox
from grader.likeness import Likeness, compare, fingerprints

from .chapter import ExerciseContent


def likeness(
    content: ExerciseContent, sources: Sequence[str], behavior: Callable[[int], str]
) -> Likeness:
    starter, solution, *work = fingerprints(
        shared_sandbox,
        content.exercise.function,
        [content.starter, solution_source(content), *sources],
    )
    return compare(work, starter, solution, behavior)


def solution_source(content: ExerciseContent) -> str:
    """The whole file that holds it."""
    module = content.exercise.solution.__module__ or ""
    is_reference = module.startswith("grader.reference.")
    return inspect.getsource(sys.modules[module]) if is_reference else content.source
