"""The answers that staff have to mark. It is worked out on reading, as grades are."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from uuid import UUID

from django.utils.translation import gettext as _

from eigengrade.courses.attempts import Attempt, Part
from eigengrade.courses.deadlines import Timetable
from eigengrade.courses.models import Course, Item
from eigengrade.courses.selectors import students_of
from eigengrade.marking.models import HandMark
from eigengrade.marking.questions import Answer, Question
from eigengrade.marking.scoring import to_be_marked
from eigengrade.marking.services import Waiting

from .activities import ACTIVITIES
from .models import Override

BY_HAND = [kind for kind, activity in ACTIVITIES.items() if activity.questions]


@dataclass
class Queue:
    """Of one question, in an order that says nothing of whose each answer is."""

    question: Question
    answers: list[Waiting] = field(default_factory=list)
    marked: int = 0

    @property
    def left(self) -> int:
        return len(self.answers) - self.marked


def queues_of(course: Course, items: Sequence[Item]) -> dict[Item, dict[str, Queue]]:
    """By question. Work with a grade that staff set needs no marks."""
    queues = {item: {q.key: Queue(q) for q in questions_of(course, item)} for item in items}
    students = set(students_of(course).values_list("pk", flat=True))
    overridden = set(Override.objects.filter(item__in=items).values_list("enrollment", "item"))
    marks = HandMark.objects.filter(rubric__item__in=items, marked_at__isnull=False)
    marked = set(marks.values_list("enrollment", "rubric__item", "rubric__question", "digest"))
    for item, attempt, part in answers_to_mark(course, items, None):
        if attempt.enrollment in students and attempt[:2] not in overridden and attempt.source:
            queue = queues[item].setdefault(part.key, Queue(unknown_question(part.key)))
            at = attempt.received_at
            queue.answers.append(Waiting(attempt.enrollment, part.digest, attempt.source, at))
            queue.marked += (*attempt[:2], part.key, part.digest) in marked
    for queue in (queue for by_key in queues.values() for queue in by_key.values()):
        queue.answers.sort(key=lambda each: hashlib.sha256(repr(each[:2]).encode()).digest())
    return {item: by_key for item, by_key in queues.items() if by_key}


def answers_to_mark(
    course: Course, items: Sequence[Item], enrollments: Collection[int] | None
) -> Iterator[tuple[Item, Attempt, Part]]:
    """An answer that two attempts share comes once."""
    by_id, by_cell = {item.pk: item for item in items}, defaultdict(list)
    for kind in BY_HAND:
        ids = [item.pk for item in items if item.kind == kind]
        for attempt in ACTIVITIES[kind].attempts(ids, enrollments):
            by_cell[attempt[:2]].append(attempt)
    timetable = Timetable(course, enrollments, {item.assignment for item in items})
    people = course.enrollments.all()
    students = (people if enrollments is None else people.filter(pk__in=enrollments)).in_bulk()
    for (student, id), attempts in by_cell.items():
        item = by_id[id]
        terms = timetable.of(item.assignment, students[student])
        found = ((a, part) for a in to_be_marked(attempts, item, terms) for part in a.parts)
        distinct = {(part.key, part.digest): (item, attempt, part) for attempt, part in found}
        yield from distinct.values()


def questions_of(course: Course, item: Item) -> list[Question]:
    find = ACTIVITIES[item.kind].questions
    return find(course, item) if find else []


def question_of(course: Course, item: Item, key: str) -> Question:
    return next((q for q in questions_of(course, item) if q.key == key), unknown_question(key))


def unknown_question(key: str) -> Question:
    return Question(key, key, _("This question is no longer asked. The whole work shows it."), 1)


def answer_of(item: Item, source: UUID, question: str, digest: str) -> Answer:
    find = ACTIVITIES[item.kind].answer
    assert find
    return find(source, Part(question, Fraction(0), digest))
