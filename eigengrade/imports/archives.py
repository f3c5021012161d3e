"""Work as a zip file, sent while it is written since a course's may be large."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from itertools import islice
from tempfile import TemporaryFile
from typing import Any, TypeVar

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, QuerySet

from eigengrade.accounts.models import User
from eigengrade.courses.models import Attachment, Course, Enrollment
from eigengrade.courses.selectors import students_of
from eigengrade.courses.spreadsheets import Value, as_csv
from eigengrade.formats.entries import FILE
from eigengrade.gradebook.book import Book
from eigengrade.gradebook.export import own_rows, rows_of
from eigengrade.gradebook.policy import rounded
from exercises.models import Evaluation
from flashcards.models import Entry
from quizzes.display import in_words, shown
from quizzes.key_visibility import key_visibility_of
from quizzes.models import Answer, Attempt
from quizzes.selectors import answers_of

from .files import files_for
from .zipping import Members, zipped

M = TypeVar("M", bound=Model)

_COLUMNS = (
    "student_id",
    "name",
    "exercise",
    "assignment",
    "received_at",
    "status",
    "score",
    "mistakes",
    "file",
)


def own_work(me: Enrollment, reader: User, now: datetime) -> Iterator[bytes]:
    return zipped(_own_work(me, reader, now))


def course_work(course: Course, now: datetime) -> Iterator[bytes]:
    return zipped(_course_work(course, now))


def _own_work(me: Enrollment, reader: User, now: datetime) -> Members:
    yield from _submissions(submission__enrollment=me)
    yield from (
        (f"drafts/{d.exercise.key}.py", d.code) for d in me.drafts.select_related("exercise")
    )
    yield from _attachments(me.attachments.all())
    said = me.messages.values("kind", "key", "at", "is_from_staff", "text")
    yield "messages.json", _json([*said])
    yield "grades.csv", as_csv(own_rows(Book(me.course, now), me))
    attempts = me.quiz_attempts.select_related("item__assignment").order_by("started_at")
    quizzes = _json([_attempt(attempt, reader, now) for attempt in attempts])
    cards = _json(
        [*me.course.own_notes.filter(owner=me, is_deleted=False).values("topic", "front", "back")]
    )
    yield from {"quizzes.json": quizzes, "cards.json": cards}.items()
    for name in dict.fromkeys(FILE.findall(quizzes + cards)):
        yield f"files/{name}", files_for(me)(name) or b""
    log = Entry.objects.filter(learner__enrollment=me).order_by("pk")
    rows = log.values_list("at", "card__note", "card__number", "kind", "rating")
    yield (
        "reviews.csv",
        as_csv([("at", "note", "number", "kind", "rating"), *([*map(str, r)] for r in rows)]),
    )


def _course_work(course: Course, now: datetime) -> Members:
    yield from _submissions(submission__enrollment__course=course)
    yield from _attachments(Attachment.objects.filter(enrollment__course=course))
    yield "gradebook.csv", as_csv(rows_of(Book(course, now), list(students_of(course))))
    yield "quiz-answers.csv", _csv(_quiz_answers(course))


def _submissions(**whose: Any) -> Members:
    current = Evaluation.objects.filter(is_current=True, **whose)
    fields = (
        *("status", "report", "submission__code", "submission__received_at"),
        *(f"submission__enrollment__{name}" for name in ("student_id", "name", "public_id")),
        *("submission__exercise__key", "submission__item__assignment__title"),
    )
    related = (f"submission__{name}" for name in ("enrollment", "exercise", "item__assignment"))
    loaded = Evaluation.objects.select_related(*related).only(*fields)
    with TemporaryFile() as index:
        index.write(as_csv([_COLUMNS]))
        for evaluation in _fetched(current.order_by("submission__received_at"), loaded):
            path, row = _described(evaluation)
            index.write(as_csv([row]).removeprefix(codecs.BOM_UTF8))
            yield path, evaluation.submission.code
        index.seek(0)
        yield "submissions.csv", index


def _attachments(files: QuerySet[Attachment]) -> Members:
    """One at a time, since each may be large."""
    for id in list(files.order_by("enrollment", "name").values_list("pk", flat=True)):
        file = Attachment.objects.select_related("enrollment").get(pk=id)
        name = re.sub(r"[^\w.]+", "-", file.name)[-80:]
        yield f"attachments/{_folder(file.enrollment)}/{id.hex[:8]}-{name}", bytes(file.data)


def _described(evaluation: Evaluation) -> tuple[str, list[Value]]:
    work, report = evaluation.submission, evaluation.report or {}
    student, at = work.enrollment, work.received_at
    folder = f"submissions/{_folder(student)}/{work.exercise.key}"
    path = f"{folder}/{at:%Y%m%dT%H%M%SZ}-{work.id.hex[:8]}.py"
    score = Decimal(f"{report['score']:.4f}") if report else None
    what = [work.exercise.key, work.item.assignment.title if work.item else "", at.isoformat()]
    verdict = [evaluation.status, score, " ".join(report.get("mistakes", ()))]
    return path, [student.student_id, student.name, *what, *verdict, path]


def _fetched(wanted: QuerySet[M], loaded: QuerySet[M]) -> Iterator[M]:
    """In many short queries, since one would stay open for as long as the download takes."""
    remaining = iter(list(wanted.values_list("pk", flat=True)))
    while batch := list(islice(remaining, 100)):
        found = loaded.in_bulk(batch)
        yield from (found[pk] for pk in batch if pk in found)


def _csv(rows: Iterable[list[Value]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    yield from (as_csv([row]).removeprefix(codecs.BOM_UTF8) for row in rows)


def _quiz_answers(course: Course) -> Iterator[list[Value]]:
    yield ["student_id", "name", "quiz", "assignment", "started_at", "question", "answer", "credit"]
    answers = Answer.objects.filter(attempt__enrollment__course=course, attempt__item__isnull=False)
    related = Answer.objects.select_related(
        "version", "attempt__enrollment", "attempt__item__assignment"
    )
    for answer in _fetched(answers.order_by("attempt__started_at", "attempt", "position"), related):
        attempt, marked = answer.attempt, answer.marked
        yield [
            *(attempt.enrollment.student_id, attempt.enrollment.name, attempt.quiz),
            *(
                attempt.item.assignment.title if attempt.item else "",
                attempt.started_at.isoformat(),
            ),
            *(answer.question, in_words(answer)),
            rounded(marked.credit),
        ]


def _attempt(attempt: Attempt, reader: User, now: datetime) -> dict[str, Any]:
    """With no key that the attempt's own page would not show."""
    reveals = key_visibility_of(attempt, reader, now).reveals
    return {
        "quiz": attempt.quiz,
        "assignment": attempt.item.assignment.title if attempt.item else None,
        "started_at": attempt.started_at,
        "finished_at": attempt.finished_at,
        "questions": [shown(a, is_revealed=reveals(a)) for a in answers_of(attempt)],
    }


def _folder(student: Enrollment) -> str:
    """Safe as a path on any system, and different for each student."""
    label = re.sub(r"\W+", "-", f"{student.student_id} {student.name}")[:60].strip("-")
    return f"{label}-{student.public_id.hex[:6]}"


def _json(value: Any) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
