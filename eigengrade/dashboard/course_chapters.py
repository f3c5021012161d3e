"""Adds a chapter to a running course, takes one out, and hides topics."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action
from eigengrade.chapters.chapter import Chapter, keys_in
from eigengrade.chapters.library import chapters
from eigengrade.courses.models import CODE, QUIZ, Course, Enrollment, Item, Role
from eigengrade.courses.services.courses import log
from eigengrade.web.refusals import Refused
from eigengrade.web.undo import Snapshot, row_of
from exercises.models import Draft, Submission
from flashcards.models import Card
from quizzes.models import Answer, Pool

_MOST_NAMED = 10  # Of each kind. A copy of a chapter clashes in every key.
_KINDS = {
    "topic": gettext_lazy("Topics"),
    "exercise": gettext_lazy("Exercises"),
    "question": gettext_lazy("Questions"),
    "card or term": gettext_lazy("Cards"),
    "misconception": gettext_lazy("Misconceptions"),
}


@transaction.atomic
def add_chapter(me: Enrollment, chapter: Chapter, *, is_hidden: bool) -> None:
    """Like the next two, it needs `me.course` locked and fresh."""
    course, before = me.course, Snapshot(row_of(me.course))
    _require_distinct_keys(course, chapter)
    course.further_chapters.append(chapter.key)
    course.hidden_topics += [topic.key for topic in chapter.topics if is_hidden]
    course.save(update_fields=["further_chapters", "hidden_topics"])
    log(me, Action.CHAPTER_ADDED, chapter.key, before=before)


@transaction.atomic
def remove_chapter(me: Enrollment, chapter: Chapter) -> None:
    course, before = me.course, Snapshot(row_of(me.course))
    _require_unused(course, chapter)
    topics = {topic.key for topic in chapter.topics}
    course.further_chapters.remove(chapter.key)
    course.hidden_topics = [key for key in course.hidden_topics if key not in topics]
    course.save(update_fields=["further_chapters", "hidden_topics"])
    log(me, Action.CHAPTER_REMOVED, chapter.key, before=before)


@transaction.atomic
def show_topics(me: Enrollment, shown: Collection[str], changes: list[audit.Change]) -> None:
    """These, and no others. One that the server lacks for now stays as it was."""
    course, before = me.course, Snapshot(row_of(me.course))
    known = dict.fromkeys([*course.hidden_topics, *course.topics])
    course.hidden_topics = [key for key in known if key not in shown]
    course.save(update_fields=["hidden_topics"])
    log(me, Action.TOPICS_SHOWN, changes=changes, before=before)


def check_change(before: Course, after: Course) -> None:
    """An undo adds or removes a chapter under the same rules as the page."""
    old, new = set(before.chapter_keys), set(after.chapter_keys)
    for key in (old - new) & chapters().keys():
        _require_unused(before, chapters()[key])
    for key in (new - old) & chapters().keys():
        _require_distinct_keys(before, chapters()[key])


def _require_distinct_keys(course: Course, chapter: Chapter) -> None:
    taken, by_kind = _keys_taken(course), defaultdict(list)
    for kind, key in keys_in(chapter.topics):
        if (kind, key) in taken:
            by_kind[kind].append(key)
    if by_kind:
        named = (f"{_KINDS[kind]}{_(': ')}{_some(keys)}" for kind, keys in by_kind.items())
        message = _(
            "This chapter has keys that the course already uses. Ask its author to change them. "
            "%(keys)s"
        )
        raise Refused("keys_clash", message % {"keys": "; ".join(named)})


def _keys_taken(course: Course) -> set[tuple[str, str]]:
    """Also by what is retired, while an assignment or a student's work still names it."""
    work = Submission.objects.filter(enrollment__course=course, enrollment__role=Role.STUDENT)
    handed_in = work.values_list("exercise__key", flat=True).distinct()
    exercises = {*course.problems, *_set_in(course, *CODE), *handed_in}
    return {
        *keys_in(course.topics.values()),
        *(("exercise", key) for key in exercises),
        *(("topic", key) for key in _set_in(course, QUIZ)),
    }


def _some(keys: list[str]) -> str:
    rest = f", … ({len(keys)})" if len(keys) > _MOST_NAMED else ""
    return ", ".join(keys[:_MOST_NAMED]) + rest


def _require_unused(course: Course, chapter: Chapter) -> None:
    if _is_set(course, chapter):
        message = _("An assignment or a quiz of yours uses this chapter. Hide its topics instead.")
        raise Refused("chapter_in_use", message)
    if _has_work(course, chapter):
        message = _("Students have worked on this chapter. Hide its topics instead.")
        raise Refused("chapter_in_use", message)


def _is_set(course: Course, chapter: Chapter) -> bool:
    pools = Pool.objects.filter(quiz__course=course)
    return bool(
        _set_in(course, *CODE) & chapter.problems.keys()
        or _set_in(course, QUIZ) & {topic.key for topic in chapter.topics}
        or any(key in chapter.questions for pool in pools for key in pool.questions)
    )


def _has_work(course: Course, chapter: Chapter) -> bool:
    """What staff have tried does not count, or looking a chapter over would tie it in."""
    students = course.enrollments.filter(role=Role.STUDENT)
    code = {"enrollment__in": students, "exercise__chapter": chapter.key}
    work = (
        Submission.objects.filter(**code),
        Draft.objects.filter(**code),
        Answer.objects.filter(attempt__enrollment__in=students, question__in=chapter.questions),
        Card.objects.filter(
            learner__enrollment__in=students, note__in=chapter.notes, reviews__gt=0
        ),
    )
    return any(rows.exists() for rows in work)


def _set_in(course: Course, *kinds: str) -> set[str]:
    items = Item.objects.filter(assignment__course=course, kind__in=kinds, is_removed=False)
    return set(items.values_list("key", flat=True))
