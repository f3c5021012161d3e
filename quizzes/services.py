"""Taking a quiz: start, answer, finish. The server keeps the time."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache, partial
from random import SystemRandom
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from eigengrade.chapters.marking import Response
from eigengrade.chapters.variants import Question
from eigengrade.courses.deadlines import Terms
from eigengrade.courses.models import QUIZ, Enrollment, Item
from eigengrade.courses.selectors import terms_of
from eigengrade.courses.services.admission import admit, check_rate, lock_enrollment
from eigengrade.courses.services.findings import forget_findings
from eigengrade.web.prepared import first, insert, prepared, update
from eigengrade.web.refusals import Invalid, Refused

from .bank import Bank, Quiz
from .findings import note_findings
from .key_visibility import barred_from_practice
from .models import Answer, Attempt, Version
from .responses import Part, read_response
from .selectors import VARIANT, answers_of, attempts_used, off_limits


class Revision(NamedTuple):
    """A page names each save, and those that it may replace: the one that it last saw, and its own
    since then, since it cannot know which of those arrived."""

    id: str
    replaces: Collection[str]


def start(
    bank: Bank, student: Enrollment, quiz: Quiz, assignment: UUID | None, now: datetime
) -> tuple[Attempt, bool]:
    """The attempt, and whether it is new. A graded one that is under way is taken up again."""
    if assignment is None and not quiz.is_for_practice:
        raise Refused("practice_closed", _("This quiz is not offered for practice."))
    keys = quiz.draw(SystemRandom(), () if assignment else off_limits(bank, student, now))
    answers = [_asked(bank, key, position) for position, key in enumerate(keys)]
    with transaction.atomic():
        if assignment and (under_way := _under_way(student, quiz, assignment, now)):
            return under_way, False
        item = admit(student, (QUIZ, quiz.key), assignment, now, partial(attempts_used, student))
        if not answers:
            raise Refused("no_questions", _("This quiz has no question that you can take now."))
        return _begin(student, quiz.key, item, answers, now), True


def start_variant(answer: Answer, now: datetime) -> Attempt:
    """Practice of this one question, drawn anew."""
    student = answer.attempt.enrollment
    bank = Bank(student.course)
    question = bank.questions.get(answer.question)
    if not (question and question.is_generated) or answer.question in off_limits(
        bank, student, now
    ):
        raise Refused("practice_closed", _("This question cannot be practiced now."))
    with transaction.atomic():
        return _begin(student, VARIANT, None, [_asked(bank, answer.question, 0)], now)


def save_answer(
    answer: Answer,
    options: list[str] | None,
    value: str | None,
    now: datetime,
    revision: Revision | None = None,
    parts: list[Part] | None = None,
) -> None:
    """`options` are the ids that the student saw. An empty answer clears a graded one.

    If `revision` does not replace what is saved, `answer` is left as that is.
    """
    attempt, response = answer.attempt, read_response(answer, options, value, parts)
    if attempt.ends_at and now > attempt.ends_at:
        keep_time(attempt, now)
    if attempt.item_id:
        _store(answer, response, now, revision)
        return
    if response is None:
        raise Invalid("no_answer", _("Give an answer first."))
    if answer.question in barred_from_practice(attempt.enrollment, [answer.question], now):
        raise Refused("practice_closed", _("This question cannot be practiced now."))
    with transaction.atomic():
        is_first = Answer.objects.filter(pk=answer.pk, was_tried=False).update(was_tried=True)
        _store(answer, response, now)
        # Only a first answer shows what the student thinks. The next has seen the key.
        note_findings(attempt, [answer] if is_first else [])


def _store(
    answer: Answer, response: Response, now: datetime, revision: Revision | None = None
) -> None:
    name = revision.id if revision else secrets.token_hex(8)
    changes = {"response": response, "answered_at": now, "revision": name}
    while not revision or answer.revision in revision.replaces:
        write = _write_after_finish if answer.is_closed else _write
        if write(answer, changes):
            vars(answer).update(changes)
            return
        answer.refresh_from_db(fields=[*changes, "is_closed"])


def _write(answer: Answer, changes: dict[str, Any]) -> bool:
    """False if its row has changed since it was read."""
    seen = {"id": answer.pk, "is_closed": answer.is_closed, "revision": answer.revision}
    return bool(update(Answer, seen, changes))


@transaction.atomic
def _write_after_finish(answer: Answer, changes: dict[str, Any]) -> bool:
    """An answer that arrived before the end counts, even if the end was stored first."""
    attempt = Attempt.objects.select_for_update(no_key=True).get(pk=answer.attempt_id)
    if not attempt.finished_at or changes["answered_at"] >= attempt.finished_at:
        raise Refused("finished", _("This attempt has ended, so its answers can no longer change."))
    if not _write(answer, changes):
        return False
    answers = answers_of(attempt)
    sum_up(attempt, answers)
    if attempt.item_id:
        forget_findings(answer.id)
        note_findings(attempt, [each for each in answers if each == answer])
    return True


@transaction.atomic
def finish(attempt: Attempt, now: datetime) -> None:
    """Marks it as it stands. Finishing again changes nothing."""
    at = min(now, attempt.ends_at or now)
    if Attempt.objects.filter(pk=attempt.pk, finished_at=None).update(finished_at=at):
        attempt.answers.update(is_closed=True)  # Before reading them, so that none slips between.
        answers = answers_of(attempt)
        sum_up(attempt, answers)
        note_findings(attempt, answers if attempt.item_id else [])
    attempt.refresh_from_db(fields=["finished_at", "received_at", "earned", "out_of", "essays"])


def keep_time(attempt: Attempt, now: datetime) -> None:
    """Follows time granted since the start, or an earlier closing, and ends it if time is up."""
    if attempt.finished_at or not attempt.item:
        return
    terms = _terms(attempt.enrollment, attempt.item)
    ends_at = terms.end_of_attempt(attempt.started_at)
    if ends_at and attempt.ends_at:  # A limit that is lowered midway takes no time away.
        ends_at = min(filter(None, (max(ends_at, attempt.ends_at), terms.last_moment)))
    if ends_at != attempt.ends_at:
        Attempt.objects.filter(pk=attempt.pk, finished_at=None).update(ends_at=ends_at)
        attempt.ends_at = ends_at
    if ends_at and now > ends_at:
        finish(attempt, now)


def take_up_again(attempt: Attempt, now: datetime) -> None:
    """For one that ran out of time, if its student has been given more."""
    Attempt.objects.filter(pk=attempt.pk).update(
        finished_at=None, earned=None, out_of=None, essays=None
    )
    attempt.answers.update(is_closed=False)
    forget_findings(*attempt.answers.values_list("pk", flat=True))
    attempt.refresh_from_db()
    keep_time(attempt, now)


def close_expired(now: datetime) -> None:
    """For those who walked away. Whoever comes back to an attempt closes it sooner."""
    is_up = Q(ends_at__lt=now) | Q(item__assignment__closes_at__lt=now)
    expired = Attempt.objects.under_way().filter(is_up)
    for attempt in expired.select_related("enrollment__course", "item__assignment__course"):
        keep_time(attempt, now)


def scored(attempt: Attempt, answers: list[Answer]) -> list[Answer]:
    """Nobody marks an essay that was written for practice."""
    asked = (answer for answer in answers if not answer.posed.is_description)
    return [answer for answer in asked if attempt.item_id or not answer.posed.is_essay]


def score_of(answers: list[Answer]) -> Fraction:
    points = sum(Fraction(answer.posed.points) for answer in answers)
    earned = sum((answer.earned for answer in answers), Fraction(0))
    return (earned / (points or 1)).limit_denominator(10**15)  # To fit the database.


def sum_up(attempt: Attempt, answers: list[Answer]) -> None:
    """Lateness goes by the last answer, so forgetting to press Finish costs nothing."""
    counted = scored(attempt, answers)
    earned, out_of = score_of(counted).as_integer_ratio() if counted else (None, None)
    points = sum(Fraction(answer.posed.points) for answer in counted)
    essays = [
        (answer.question, str(Fraction(answer.posed.points) / (points or 1)), answer.digest)
        for answer in counted
        if answer.posed.is_essay and answer.response
    ]
    times = [answer.answered_at for answer in answers if answer.answered_at]
    Attempt.objects.filter(pk=attempt.pk).update(
        earned=earned,
        out_of=out_of,
        essays=essays or None,
        received_at=max(times, default=attempt.started_at),
    )


@prepared
def _unfinished(student: Enrollment, quiz: str, assignment: UUID) -> QuerySet[Attempt]:
    theirs = Attempt.objects.filter(enrollment=student, quiz=quiz, finished_at=None)
    return theirs.filter(item__assignment=assignment)


def _under_way(student: Enrollment, quiz: Quiz, assignment: UUID, now: datetime) -> Attempt | None:
    lock_enrollment(student)
    if found := first(_unfinished(student, quiz.key, assignment)):
        keep_time(found, now)
    return None if not found or found.finished_at else found


def _asked(bank: Bank, key: str, position: int) -> Answer:
    seed, question = secrets.randbits(63), bank.questions[key]
    is_fixed = question.chapter and not question.is_generated
    version = _only_version(question) if is_fixed else Version.of(question.pose(seed))
    return Answer(position=position, question=key, seed=seed, version=version)


@cache
def _only_version(question: Question) -> Version:
    return Version.of(question.template)


@prepared
def _stored(digests: list[str]) -> QuerySet[Version, str]:
    return Version.objects.filter(pk__in=digests).values_list("pk", flat=True)


def _begin(
    student: Enrollment, quiz: str, item: Item | None, answers: list[Answer], now: datetime
) -> Attempt:
    if not item:  # Practice must never use up a graded attempt's turn.
        check_rate(student.quiz_attempts.filter(started_at__gt=now - timedelta(minutes=1)).count())
    ends_at = _terms(student, item).end_of_attempt(now) if item else None
    attempt = Attempt(
        enrollment=student, quiz=quiz, item=item, started_at=now, received_at=now, ends_at=ends_at
    )
    insert([attempt])
    for answer in answers:
        answer.attempt = attempt
    # In one order for everyone, or two students who share versions could deadlock.
    stored = _stored([answer.version_id for answer in answers])
    versions = sorted((a.version for a in answers if a.version_id not in stored), key=str)
    Version.objects.bulk_create(versions, ignore_conflicts=True)
    insert(answers)
    return attempt


def _terms(student: Enrollment, item: Item) -> Terms:
    return terms_of(student, item.assignment)
