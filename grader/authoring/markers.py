"""The decorators of a one-file exercise and of a lab. This file is also sent into the sandbox."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def solution(
    *,
    inputs: Any,
    up_to: Any = None,
    returns: Any = None,
    examples: Any = None,
    tolerance: float | None = None,
    allow_ties: bool = False,
    profile: str | None = None,
    difficulty: int = 2,
    extension: bool = False,
) -> Callable[[Function], Function]:
    """Marks the function that students write. The options are described in docs/authors.md.

    @solution(inputs=lambda rng: rng.normal(size=(9, 3)))
    def column_means(X):
        return X.mean(axis=0)
    """

    def mark(function: Function) -> Function:
        vars(function).update(inputs=inputs, examples=examples)  # The rest is read from the text.
        return function

    return mark


def mistake(
    sentence: str, *, hint: str = "", misconception: str = "", costs: int = 1
) -> Callable[[Function], Function]:
    """Marks a wrong solution. A student whose results match it is told the sentence.

    Below a step that is marked by hand, it is a line of the rubric, and `costs` so many points.

    @mistake("These are the means of the rows.")
    def row_means(X):
        return X.mean(axis=1)
    """
    return lambda function: function


def _marker(function: Any = None, /, **options: Any) -> Any:
    """With or without options. They are read from the text."""
    return function or (lambda function: function)


# A lab's, described in docs/labs.md.
lab = _marker  # The function that draws a student's sample, and names the lab.
checked = _marker  # A step whose value is judged.
claim = _marker  # One that is judged by the student's own results, even if those are mistaken.
alternative = _marker  # Another right answer to the step above.
drawn = _marker  # A figure, for staff to mark.
written = _marker  # A paragraph, for staff to mark.
