"""What the rooms above know of each kind of item."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from accounts.language import reader_language
from courses.attempts import Attempt
from courses.models import Course
from exercises import models as exercises
from exercises import scores

Attempts = Callable[[Collection[int], Collection[int] | None], Iterable[Attempt]]


@dataclass(frozen=True)
class Activity:
    titles: Callable[[Course], dict[str, str]]  # Of all that can be set, by key, in teaching order.
    attempts: Attempts  # Takes the ids of items, and of enrollments unless all are wanted.
    page: str  # The name of the route at which a student does one.


def _exercise_titles(course: Course) -> dict[str, str]:
    problems = course.content.problems if course.content else {}
    return {key: problem.title[reader_language()] for key, problem in problems.items()}


ACTIVITIES = {exercises.KIND: Activity(_exercise_titles, scores.attempts, "workbench")}


def titles(course: Course) -> dict[tuple[str, str], str]:
    """By kind and key. Something retired is not here, though it may still be set."""
    return {
        (kind, key): title
        for kind, activity in ACTIVITIES.items()
        for key, title in activity.titles(course).items()
    }
