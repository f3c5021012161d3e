from collections import defaultdict
from datetime import datetime
from fractions import Fraction
from itertools import zip_longest
from random import SystemRandom
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from eigengrade.accounts.models import User
from eigengrade.courses.models import QUIZ, Course, Enrollment, Item
from eigengrade.courses.selectors import items_of, open_findings, readable_by
from eigengrade.courses.visibility import hidden_from, hidden_with_topic, is_hidden_from
from eigengrade.web.prepared import first_or_404, prepared

from .bank import Bank, Quiz
from .key_visibility import barred_from_practice, in_hidden_topics
from .models import Answer, Attempt, Version

MY_MISCONCEPTIONS = "my-misconceptions"
VARIANT = "another-variant"  # The quiz of an attempt that is one generated question.
_REVIEW_SIZE = 10


def off_limits(bank: Bank, student: Enrollment, now: datetime) -> set[str]:
    """The questions that cannot be practiced now."""
    return barred_from_practice(student, bank.questions, now) | in_hidden_topics(student, now)


def offered(bank: Bank, reader: Enrollment, now: datetime) -> dict[str, Quiz]:
    """The quizzes that this person knows of: those for practice or set, and not hidden."""
    hidden = hidden_from(reader, QUIZ, now)
    return {key: quiz for key, quiz in _published(bank).items() if key not in hidden}


def quiz_or_404(bank: Bank, student: Enrollment, slug: str, now: datetime) -> Quiz:
    if is_hidden_from(student, QUIZ, slug, now):
        raise Http404
    return quiz_to_start_or_404(bank, student, slug, now)


def quiz_to_start_or_404(bank: Bank, student: Enrollment, slug: str, now: datetime) -> Quiz:
    """It may not have opened, so show nothing of it. Starting it is then refused, with why."""
    if slug == MY_MISCONCEPTIONS:
        return _review_quiz(bank, student, now)
    if not (quiz := _published(bank).get(slug)) or slug in hidden_with_topic(student, QUIZ, now):
        raise Http404
    return quiz


@prepared
def _set_quizzes(course: Course) -> QuerySet[Item, str]:
    return items_of(course).filter(kind=QUIZ).order_by().values_list("key", flat=True)


def _published(bank: Bank) -> dict[str, Quiz]:
    are_set = set(_set_quizzes(bank.course))
    return {key: q for key, q in bank.quizzes.items() if q.is_for_practice or key in are_set}


def title_of(attempt: Attempt) -> str:
    quiz = Bank(attempt.enrollment.course).quizzes.get(attempt.quiz)
    others = {MY_MISCONCEPTIONS: _("My misconceptions"), VARIANT: _("Another variant")}
    return quiz.title if quiz else others.get(attempt.quiz, attempt.quiz)


def attempts_in_hidden_topics(student: Enrollment, now: datetime) -> QuerySet[Attempt]:
    """Newest first."""
    hidden = hidden_with_topic(student, QUIZ, now)
    return student.quiz_attempts.filter(quiz__in=hidden).order_by("-started_at")


@prepared
def _attempts_at(student: Enrollment, item: Item) -> QuerySet[Attempt, tuple[UUID]]:
    return Attempt.objects.filter(enrollment=student, item=item).values_list("pk")


def attempts_used(student: Enrollment, item: Item) -> int:
    return len(_attempts_at(student, item))


@prepared
def _readable(user: User, attempt: UUID) -> QuerySet[Attempt]:
    found = Attempt.objects.filter(readable_by(user), pk=attempt)
    return found.select_related("enrollment__course", "item__assignment")


def attempt_or_404(user: User, attempt: UUID, *, to_change: bool = False) -> Attempt:
    """Staff may read their students' attempts, and only its student may change one."""
    found = first_or_404(_readable(user, attempt))
    if to_change and (found.enrollment.user_id != user.pk or found.enrollment.is_dropped):
        raise Http404
    return found


@prepared
def _own_answers(user: User, attempt: UUID, answer: UUID) -> QuerySet[Answer]:
    theirs = {"attempt__enrollment__user": user, "attempt__enrollment__is_dropped": False}
    found = Answer.objects.filter(pk=answer, attempt=attempt, **theirs).order_by()
    return found.select_related("version", "attempt__enrollment__course")


def own_answer_or_404(user: User, attempt: UUID, answer: UUID) -> Answer:
    return first_or_404(_own_answers(user, attempt, answer))


@prepared
def _answers(attempt: Attempt) -> QuerySet[Answer]:
    return Answer.objects.filter(attempt=attempt).select_related("version")


def answers_of(attempt: Attempt) -> list[Answer]:
    answers = _answers(attempt)
    for answer in answers:
        answer.attempt = attempt
    return answers


def _review_quiz(bank: Bank, student: Enrollment, now: datetime) -> Quiz:
    """A question for each open misconception, and then a second. New ones are preferred."""
    barred, about = off_limits(bank, student, now), defaultdict(list)
    keys = [key for key in bank.questions if key not in barred]
    seen = set(
        Answer.objects.filter(attempt__enrollment=student).values_list("question", flat=True)
    )
    for key in sorted(SystemRandom().sample(keys, len(keys)), key=seen.__contains__):
        for misconception in bank.questions[key].template.misconceptions:
            about[misconception].append(key)
    pairs = [about[finding.key][:2] for finding in open_findings(student, now)]
    picked = dict.fromkeys(key for turn in zip_longest(*pairs) for key in turn if key)
    return Quiz(MY_MISCONCEPTIONS, _("My misconceptions"), [([*picked][:_REVIEW_SIZE], None)])


def best_scores(student: Enrollment) -> dict[str, Fraction | None]:
    """By quiz."""
    scored = student.quiz_attempts.exclude(out_of=None)
    return dict(sorted(((a.quiz, a.score) for a in scored), key=lambda pair: pair[1] or 0))


def answers_by_attempt(answers: QuerySet[Answer]) -> dict[UUID, list[Answer]]:
    """Earliest first. A version that many share is read once."""
    versions = Version.objects.filter(pk__in=answers.values("version")).in_bulk()
    found: dict[UUID, list[Answer]] = {}
    for answer in answers.order_by("attempt__started_at", "position"):
        answer.version = versions[answer.version_id]
        found.setdefault(answer.attempt_id, []).append(answer)
    return found
