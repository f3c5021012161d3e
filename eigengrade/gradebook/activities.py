"""What the packages above know of each kind of item."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest

import exercises.lab_scores
import exercises.scores
import flashcards.scores
import quizzes.scores
from eigengrade.courses.attempts import Attempt, Part
from eigengrade.courses.models import CARDS, EXERCISE, FILE, LAB, QUIZ, Course, Enrollment, Item
from eigengrade.courses.visibility import hidden_from
from eigengrade.handins import scores as handins
from eigengrade.marking.questions import Answer, Question

Attempts = Callable[[Collection[int], Collection[int] | None], Iterable[Attempt]]


@dataclass(frozen=True)
class Activity:
    titles: Callable[[Course], dict[str, str]]  # Of all that can be set, by key, in teaching order.
    attempts: Attempts  # Takes the ids of items, and of enrollments unless all are wanted.
    # A student's work on an item, given when the attempt that counts came in, and its template.
    work: Callable[[HttpRequest, Enrollment, Item, datetime | None], dict[str, Any]]
    work_template: str
    page: str  # The name of the route at which a student does one.
    # If staff mark parts of it: an item's questions, and an answer by the id of its work.
    questions: Callable[[Course, Item], list[Question]] | None = None
    answer: Callable[[UUID, Part], Answer] | None = None


ACTIVITIES = {
    EXERCISE: Activity(
        exercises.scores.titles,
        exercises.scores.attempts,
        exercises.scores.work,
        work_template="exercises/attempts.html",
        page="workbench",
    ),
    LAB: Activity(
        exercises.lab_scores.titles,
        exercises.lab_scores.attempts,
        exercises.scores.work,
        work_template="exercises/attempts.html",
        page="workbench",
        questions=exercises.lab_scores.questions,
        answer=exercises.lab_scores.answer,
    ),
    QUIZ: Activity(
        quizzes.scores.titles,
        quizzes.scores.attempts,
        quizzes.scores.work,
        work_template="quizzes/attempts.html",
        page="quiz",
        questions=quizzes.scores.questions,
        answer=quizzes.scores.answer,
    ),
    FILE: Activity(
        handins.titles,
        handins.attempts,
        handins.work,
        work_template="handins/attempts.html",
        page="hand-in",
        questions=handins.questions,
        answer=handins.answer,
    ),
    CARDS: Activity(
        flashcards.scores.titles,
        flashcards.scores.attempts,
        flashcards.scores.work,
        work_template="flashcards/days.html",
        page="cards",
    ),
}


def titles(course: Course) -> dict[tuple[str, str], str]:
    """By kind and key. Something retired is not here, though it may still be set."""
    return {
        (kind, key): title
        for kind, activity in ACTIVITIES.items()
        for key, title in activity.titles(course).items()
    }


def titles_for(reader: Enrollment, now: datetime) -> dict[tuple[str, str], str]:
    """Without those that are hidden from this person."""
    hidden = {
        (kind, key)
        for kind in (EXERCISE, LAB, QUIZ, FILE)
        for key in hidden_from(reader, kind, now)
    }
    return {item: title for item, title in titles(reader.course).items() if item not in hidden}
