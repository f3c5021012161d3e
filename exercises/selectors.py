import re
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, F, FloatField, Max, Q, QuerySet
from django.db.models.functions import Cast
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls.converters import UUIDConverter

from eigengrade.accounts.models import User
from eigengrade.chapters.chapter import Problem, Topic
from eigengrade.courses.models import CODE, LAB, Enrollment, Item, Sitting
from eigengrade.courses.selectors import enrollment_or_404, readable_by
from eigengrade.courses.visibility import hidden_from_students, hidden_with_topic, is_hidden_from
from eigengrade.web.arrival import arrived_at
from eigengrade.web.prepared import first_or_404, prepared

from .models import KIND, Draft, Evaluation, Exercise, PastDraft, Run, Status, Submission


@dataclass(frozen=True)
class StudentExercise:
    """One student at one exercise."""

    enrollment: Enrollment
    content: Problem

    @property
    def exercise(self) -> Exercise:
        return Exercise.named(self.content.chapter, self.content.key)


@dataclass(frozen=True)
class Progress:
    content: Problem
    attempts: int = 0
    best_score: float | None = None
    has_draft: bool = False
    is_hidden: bool = False  # From students. Only staff get such an entry.

    @property
    def passed(self) -> bool:
        return self.best_score == 1


def student_exercise_or_404(user: User, course: UUID, slug: str) -> StudentExercise:
    return student_exercise_of(enrollment_or_404(user, course), slug)


def student_exercise_of(enrollment: Enrollment, slug: str) -> StudentExercise:
    """An instructor previews any version of the course's own exercises with its id as the slug."""
    content = enrollment.course.problems.get(slug) or _previewed(enrollment, slug)
    if not content or is_hidden_from(enrollment, KIND, slug, arrived_at()):
        raise Http404
    return StudentExercise(enrollment, content)


def _previewed(me: Enrollment, slug: str) -> Problem | None:
    if not (me.is_instructor and re.fullmatch(UUIDConverter.regex, slug)):
        return None
    version = me.course.exercise_versions.filter(pk=slug).only("pk", "course").first()
    return version.content if version else None


def own_history_or_404(user: User, course: UUID, slug: str) -> QuerySet[Evaluation]:
    """Work that was handed in stays listed while its exercise is hidden."""
    me = enrollment_or_404(user, course)
    if not (content := me.course.problems.get(slug)):
        raise Http404
    found = history(StudentExercise(me, content))
    if is_hidden_from(me, KIND, slug, arrived_at()) and not found.exists():
        raise Http404
    return found


def work_not_listed(student: Enrollment) -> QuerySet[Submission]:
    """On exercises that are withdrawn, retired or in a hidden topic. Newest first."""
    listed = student.course.problems.keys() - hidden_with_topic(student, KIND, arrived_at())
    work = student.submissions.exclude(exercise__key__in=listed).defer("code")
    return work.order_by("-received_at")


@prepared
def _readable(user: User, submission: UUID) -> QuerySet[Evaluation]:
    readable = Submission.objects.filter(readable_by(user), pk=submission)
    current = Evaluation.objects.filter(is_current=True, submission__in=readable)
    return current.select_related("submission")


def evaluation_or_404(user: User, submission: UUID) -> Evaluation:
    """The current evaluation of a submission that this user may read."""
    return first_or_404(_readable(user, submission))


def run_or_404(user: User, run: UUID) -> Run:
    return get_object_or_404(Run, pk=run, enrollment__user=user)


def history(student_exercise: StudentExercise) -> QuerySet[Evaluation]:
    """Current evaluations, newest first."""
    mine = Evaluation.objects.filter(
        is_current=True,
        submission__enrollment=student_exercise.enrollment,
        submission__exercise=student_exercise.exercise,
    )
    if sitting := exam_of(student_exercise.enrollment):
        mine = mine.filter(submission__item__assignment=sitting.assignment_id)
    return mine.select_related("submission__item__assignment").order_by("-submission__received_at")


def work_on(enrollment: Enrollment, item: Item) -> QuerySet[Evaluation]:
    """The current evaluations of what was handed in for this item."""
    return Evaluation.objects.filter(
        is_current=True, submission__enrollment=enrollment, submission__item=item
    )


def countable(enrollment: Enrollment, item: Item) -> QuerySet[Submission]:
    """What counts for this item, and the practice that could."""
    own = enrollment.submissions.filter(Q(item=None) | Q(item=item), exercise__key=item.key)
    return own if item.kind in CODE else own.none()


def attempts_used(enrollment: Enrollment, item: Item) -> int:
    """One that is still being graded counts. One that we failed to grade does not."""
    return work_on(enrollment, item).exclude(status=Status.SYSTEM_ERROR).count()


def draft_of(student_exercise: StudentExercise) -> Draft:
    """With none saved, the last submission or the starter stands for one."""
    if draft := student_exercise.enrollment.drafts.filter(
        exercise=student_exercise.exercise
    ).first():
        return draft
    latest = history(student_exercise).first()
    return Draft(code=latest.submission.code if latest else student_exercise.content.starter)


def past_drafts(student_exercise: StudentExercise) -> QuerySet[PastDraft]:
    drafts = student_exercise.enrollment.pastdrafts.filter(exercise=student_exercise.exercise)
    sitting = exam_of(student_exercise.enrollment)
    return drafts.filter(saved_at__gt=sitting.started_at) if sitting else drafts


def exam_of(student: Enrollment) -> Sitting | None:
    """While they sit one, what they did before is out of their reach."""
    return None if student.is_staff else student.sitting


def earlier_code(student_exercise: StudentExercise, id: str) -> str | None:
    """The code of one of the student's own submissions or past drafts, if the id names one."""
    try:
        submitted = history(student_exercise).filter(submission=UUID(id))
    except ValueError:
        return None
    found = [*(each.submission for each in submitted), *past_drafts(student_exercise).filter(pk=id)]
    return found[0].code if found else None


def progress(enrollment: Enrollment, kind: str = KIND) -> dict[str, Progress]:
    """For every exercise, or every lab, that this person may see, in teaching order."""
    tallies = (
        Evaluation.objects.filter(is_current=True, submission__enrollment=enrollment)
        .values_list("submission__exercise__key")
        .annotate(
            attempts=Count("pk", filter=~Q(status=Status.SYSTEM_ERROR)),
            best=Max(Cast("cases_passed", FloatField()) / F("cases_total")),
        )
    )
    tried = {key: (attempts, best) for key, attempts, best in tallies}
    drafts = set(enrollment.drafts.values_list("exercise__key", flat=True))
    offered = enrollment.course.labs if kind == LAB else enrollment.course.exercises
    hidden = hidden_from_students(enrollment.course, KIND, arrived_at())
    return {
        key: Progress(content, *tried.get(key, (0, None)), key in drafts, key in hidden)
        for key, content in offered.items()
        if enrollment.is_staff or key not in hidden
    }


def in_topic(topic: Topic, entries: dict[str, Progress]) -> list[Progress]:
    return [entries[content.key] for content in topic.exercises if content.key in entries]


def next_to_do(entries: Iterable[Progress]) -> Progress | None:
    """The first that is not passed. Extensions wait until the core is done."""
    unpassed = (entry for entry in entries if not (entry.passed or entry.is_hidden))
    return min(unpassed, key=lambda entry: entry.content.is_extension, default=None)
