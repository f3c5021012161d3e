"""Where a verdict sends its student: to more help when a mistake returns."""

from collections import Counter
from typing import Any

from eigengrade.chapters.chapter import ExerciseContent, Problem
from eigengrade.courses.models import Enrollment
from eigengrade.courses.visibility import content_for
from eigengrade.web.language import reader_language

from .models import Evaluation, OwnMistake, Status, Submission
from .passages import passage
from .selectors import progress

# How often a named mistake has been made when each kind of help begins.
LINE_FROM, LESSON_FROM = 2, 3
_MOST_RECALLED = 200


def times_made(evaluation: Evaluation) -> Counter[str]:
    """By mistake, in this submission and its student's earlier ones to the same exercise."""
    work = evaluation.submission
    so_far = Evaluation.objects.filter(
        is_current=True,
        status=Status.FAILED,
        submission__enrollment=work.enrollment_id,
        submission__exercise=work.exercise_id,
        submission__received_at__lte=work.received_at,
    )
    rows = so_far.order_by("-submission__received_at").values_list("report__mistakes", "behavior")
    return Counter(
        key
        for mistakes, behavior in rows[:_MOST_RECALLED]
        for key in mistakes or [OwnMistake.key_of(behavior)]
    )


def further_help(work: Submission, mistakes: list[str]) -> dict[str, Any]:
    """A passage of the lessons for each of these mistakes, and one easier exercise."""
    course = work.enrollment.course
    if not (mistakes and (content := course.exercises.get(work.slug))):
        return {}
    ideas = {key: text.misconception or "" for key, text in content.mistakes.items()}
    lessons = {
        found: course.misconceptions.get(ideas.get(key, ""))
        for key in mistakes
        if (found := passage(content_for(work.enrollment), content, key, reader_language()))
    }
    shown = {idea.key for idea in lessons.values() if idea}
    return {"lessons": lessons.items(), "easier": _easier(work.enrollment, content, shown)}


def _easier(
    student: Enrollment, content: ExerciseContent, misconceptions: set[str]
) -> Problem | None:
    """At best one about the same idea or in the same topic, which they have yet to pass."""
    taught, entries = student.course.content, progress(student)
    places, topic = list(student.course.exercises), taught.topic_of(content.key)

    def remoteness(other: Problem) -> tuple[bool, bool, bool, int]:
        shares_idea = bool(other.misconceptions & misconceptions)
        is_related = shares_idea or taught.topic_of(other.key) == topic
        distance = abs(places.index(other.key) - places.index(content.key))
        return not is_related, entries[other.key].passed, not shares_idea, distance

    others = (e.content for e in entries.values() if e.content.difficulty < content.difficulty)
    return min(others, key=remoteness, default=None)
