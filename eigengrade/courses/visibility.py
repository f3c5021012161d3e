"""Who may see or practice an item, and when. Every page, route and download asks here.

1. Until an assignment opens, students are not told which items it has.
2. A private item in it is hidden altogether, unless an assignment that has opened has it too.
   A bundled one stays for practice: it is public, and its absence would tell what was set.
3. Nothing is practiced while an assignment that limits attempts at it is open to the student.
4. Answers wait until the assignment has closed for everyone, unless it says otherwise.
5. All of a hidden topic is hidden, except the items that an assignment which has opened holds.
   So is an exercise of the course's own that is not offered for practice.
6. An exam shows a student the items that they were given, while they sit it. Otherwise it counts as
   not opened until it has closed for everyone. `exams.lockdown` closes all else meanwhile.

An assignment that is not published has not opened. Rules 2 and 5 spare staff, and nobody loses
sight of work that they handed in. `quizzes.key_visibility` carries these rules over to questions.
"""

from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from eigengrade.chapters.chapter import Problem, Topic
from eigengrade.chapters.library import PUBLIC_CHAPTERS
from eigengrade.chapters.variants import Question
from eigengrade.web.prepared import prepared

from .content import CourseContent, content_of
from .deadlines import Terms, not_closed_for_all
from .models import (
    CARDS,
    CODE,
    FILE,
    QUIZ,
    Assignment,
    Course,
    Enrollment,
    Item,
    Reveal,
    SectionTimes,
)

QUESTION = "question"  # A kind that is set only as part of a quiz.


def has_opened(now: datetime) -> Q:
    """Filters items. No extension moves an opening, so this is the same for every student."""
    return _has_begun(now) & ~(
        Q(assignment__is_exam=True) & not_closed_for_all(now, "assignment__")
    )


def _has_begun(now: datetime) -> Q:
    early = SectionTimes.objects.filter(opens_at__lte=now).values("assignment")
    has_begun = Q(assignment__opens_at__lte=now) | Q(assignment__in=early)
    return has_begun & Q(is_removed=False, assignment__is_published=True)


def can_be_handed_in(now: datetime) -> Q:
    """Filters the items that are open to any student."""
    return _has_begun(now) & not_closed_for_all(now, "assignment__")


def _items(course: Course, kind: str) -> QuerySet[Item]:
    """Here exercises and labs are one kind."""
    return Item.objects.filter(assignment__course=course, kind__in=CODE if kind in CODE else [kind])


def _keys(course: Course, kind: str, condition: Q) -> set[str]:
    items = _items(course, kind).filter(condition, is_removed=False)
    return set(items.values_list("key", flat=True))


def names_its_items(terms: Terms, now: datetime) -> bool:
    return terms.sitting is not None if terms.is_exam else terms.opens_at <= now


@prepared
def live_items(assignment: UUID) -> QuerySet[Item]:
    return Item.objects.filter(assignment=assignment, is_removed=False).select_related("assignment")


def given_in_exam(reader: Enrollment) -> list[Item]:
    """The items of the exam that they are sitting."""
    if not (sitting := reader.sitting):
        return []
    live = live_items(sitting.assignment_id)
    return [item for item in live if not item.pool or item.pk in sitting.drawn]


def _but_for_exam(reader: Enrollment, keys: set[str]) -> set[str]:
    return keys and keys - {item.key for item in given_in_exam(reader)}


def upcoming(course: Course, kind: str, now: datetime) -> set[str]:
    """The keys of this kind that are in an assignment which has yet to open."""
    return _keys(course, kind, ~has_opened(now))


def hidden_topics(reader: Enrollment) -> frozenset[str]:
    return frozenset(() if reader.is_staff else reader.course.hidden_topics)


def content_for(reader: Enrollment) -> CourseContent:
    """For lessons, cards and misconceptions. Of exercises and quizzes, ask `hidden_from`."""
    return content_of(reader.course.chapter_keys, hidden_topics(reader))


def content_for_students(course: Course) -> CourseContent:
    return content_of(course.chapter_keys, course.hidden_topics)


def _of_topics(course: Course, kind: str, topics: Collection[str]) -> set[str]:
    """The keys of their exercises, or of their quizzes."""
    if kind not in CODE or not topics:
        return set(topics) if kind == QUIZ else set()
    return {e.key for key, topic in course.topics.items() if key in topics for e in topic.problems}


def _set_aside(course: Course, kind: str) -> set[str]:
    """What rule 5 hides, until an assignment opens it."""
    own = course.own.items() if kind in CODE else ()
    not_offered = {key for key, exercise in own if not exercise.is_for_practice}
    return not_offered | _of_topics(course, kind, course.hidden_topics)


def _unless_opened(course: Course, kind: str, keys: set[str], now: datetime) -> set[str]:
    return keys and keys - _keys(course, kind, has_opened(now))


def hidden_with_topic(reader: Enrollment, kind: str, now: datetime) -> set[str]:
    """Those that rule 5 hides."""
    keys = set() if reader.is_staff else _set_aside(reader.course, kind)
    return _but_for_exam(reader, _unless_opened(reader.course, kind, keys, now))


def hidden_from_students(course: Course, kind: str, now: datetime) -> set[str]:
    keys = {key for key in upcoming(course, kind, now) if not is_public(course, kind, key)}
    return _unless_opened(course, kind, keys | _set_aside(course, kind), now)


def hidden_from(reader: Enrollment, kind: str, now: datetime) -> set[str]:
    keys = set() if reader.is_staff else hidden_from_students(reader.course, kind, now)
    return _but_for_exam(reader, keys)


def is_hidden_from(reader: Enrollment, kind: str, key: str, now: datetime) -> bool:
    """For a public item of a topic that is shown, it asks the database nothing."""
    course = reader.course
    if is_public(course, kind, key) and key not in _of_topics(course, kind, hidden_topics(reader)):
        return False
    return key in hidden_from(reader, kind, now)


def is_public(course: Course, kind: str, key: str) -> bool:
    """Whether it has no solution or key but one that anyone can read in this project's source."""
    return kind == CARDS or chapter_of(course, kind, key) in PUBLIC_CHAPTERS


def chapter_of(course: Course, kind: str, key: str) -> str:
    """Blank for what the course itself has made, or no longer has."""
    found: Topic | Question | Problem | None
    if kind == QUIZ:
        found = next((topic for topic in course.content.topics if topic.key == key), None)
    elif kind == FILE:
        found = None
    else:
        found = (course.content.questions if kind == QUESTION else course.problems).get(key)
    return found.chapter if found else ""


def bars_practice(terms: Iterable[Terms], now: datetime) -> bool:
    """Takes one student's terms wherever an item is set."""
    return any((each.max_attempts or each.is_exam) and each.is_open(now) for each in terms)


def keeps_solution(course: Course, kind: str, key: str, now: datetime) -> bool:
    """Whether help toward its solution could be passed on to someone who has yet to hand it in."""
    items = _items(course, kind).filter(key=key)
    is_coming = not is_public(course, kind, key) and key in upcoming(course, kind, now)
    return is_coming or items.filter(can_be_handed_in(now)).exists()


def withholding(course: UUID, now: datetime) -> QuerySet[Assignment]:
    """The assignments whose answers students may not see yet, even after an attempt."""
    hidden = Q(reveal=Reveal.NEVER) | Q(reveal=Reveal.CLOSED) & not_closed_for_all(now)
    return Assignment.objects.filter(hidden, course=course)
