"""Submissions that are alike. It is evidence for a person, and no grade depends on it."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.views.decorators.http import require_safe

from eigengrade.chapters.chapter import ExerciseContent
from eigengrade.chapters.likeness import likeness
from eigengrade.courses.access import for_staff
from eigengrade.courses.models import Enrollment
from eigengrade.courses.selectors import students_of
from exercises.models import Evaluation, Submission
from grader.grading import shared_sandbox
from grader.likeness import fingerprints

_MOST_LISTED = 200


@for_staff
@require_safe
def listing(request: HttpRequest, me: Enrollment) -> HttpResponse:
    work = Submission.objects.filter(enrollment__in=students_of(me.course))
    counts = dict(work.values_list("exercise").annotate(Count("enrollment", distinct=True)))
    exercises = [
        (content, counts[content.id])
        for content in me.course.problems.values()
        if isinstance(content, ExerciseContent) and content.id in counts
    ]
    context = {"tab": "gradebook", "exercises": exercises}
    return TemplateResponse(request, "gradebook/copies/exercises.html", context)


@for_staff
@require_safe
def pairs(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    content, submissions = _work(me, slug)
    # Each student's last, and what is handed in for a grade before any practice.
    order = submissions.order_by("received_at").values_list("enrollment", "item", "pk")
    chosen = {who: pk for who, _item, pk in sorted(order, key=lambda row: bool(row[1]))}
    work = list(submissions.filter(pk__in=chosen.values()))
    unnamed = Evaluation.objects.filter(
        submission__in=submissions, is_current=True, behavior__gt=""
    )
    behaviors = dict(unnamed.values_list("submission", "behavior"))
    wrong = [behaviors.get(each.pk, "") for each in work]
    found = likeness(content, [each.code for each in work], wrong.__getitem__)
    context = {
        "tab": "gradebook",
        "content": content,
        "compared": len(work),
        "pairs": [
            (work[p.a], work[p.b], p, "" != wrong[p.a] == wrong[p.b])
            for p in found.pairs[:_MOST_LISTED]
        ],
        "left_out": len(found.pairs[_MOST_LISTED:]),
        "public": [(work[n], each) for n, each in found.to_solution.items()],
    }
    return TemplateResponse(request, "gradebook/copies/pairs.html", context)


@for_staff
@require_safe
def side_by_side(request: HttpRequest, me: Enrollment, slug: str, a: UUID, b: UUID) -> HttpResponse:
    content, submissions = _work(me, slug)
    both = [get_object_or_404(submissions, pk=each) for each in (a, b)]
    one, other = fingerprints(shared_sandbox, content.exercise.function, [s.code for s in both])
    alike = one.lines_like(other), other.lines_like(one)
    sides = [(each, [*_lines(each.code, lines)]) for each, lines in zip(both, alike, strict=True)]
    context = {"tab": "gradebook", "content": content, "sides": sides}
    return TemplateResponse(request, "gradebook/copies/side_by_side.html", context)


def _work(me: Enrollment, slug: str) -> tuple[ExerciseContent, QuerySet[Submission]]:
    if not isinstance(content := me.course.problems.get(slug), ExerciseContent):
        raise Http404
    work = Submission.objects.filter(enrollment__in=students_of(me.course), exercise=content.id)
    return content, work.select_related("enrollment")


def _lines(code: str, alike: set[int]) -> Iterator[tuple[str, bool]]:
    return ((line, number in alike) for number, line in enumerate(code.split("\n"), 1))
