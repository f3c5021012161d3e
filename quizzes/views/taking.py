"""An attempt's page, and what its buttons post to."""

import re
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from eigengrade.accounts.authentication import caller
from eigengrade.courses.models import Course
from eigengrade.courses.selectors import enrollments_of
from eigengrade.web.arrival import arrived_at
from eigengrade.web.refusals import Refused
from quizzes import selectors, services
from quizzes.display import shown
from quizzes.key_visibility import barred_from_practice, in_hidden_topics, key_visibility_of
from quizzes.models import Answer
from quizzes.responses import Part


@require_safe
@never_cache
def attempt(request: HttpRequest, id: UUID) -> HttpResponse:
    reader, now = caller(request), arrived_at()
    found = selectors.attempt_or_404(reader, id)
    services.keep_time(found, now)
    course, visibility = found.enrollment.course, key_visibility_of(found, reader, now)
    answers = selectors.answers_of(found)
    barred = barred_from_practice(found.enrollment, [a.question for a in answers], now)
    barred |= in_hidden_topics(found.enrollment, now)
    cards = [_card(a, is_revealed=visibility.reveals(a), barred=barred) for a in answers]
    context = {
        "me": enrollments_of(reader).filter(course=course).first(),
        "course": course,
        "tab": "gradebook" if visibility.is_for_staff else "quizzes",
        "attempt": found,
        "title": selectors.title_of(found),
        "cards": cards,
        "asked": sum(not answer.posed.is_description for answer in answers),
        "is_mine": not visibility.is_for_staff,
        "is_open": not (
            visibility.is_for_staff or found.finished_at or found.enrollment.is_dropped
        ),
        "is_withheld": any(not card["question"]["feedback"] for card in cards),
        "seconds_left": max(1, int((found.ends_at - now).total_seconds()))
        if found.ends_at and not reader.is_sitting  # An exam has its own clock, on every page.
        else None,
    }
    with timezone.override(course.zone):
        return render(request, "quizzes/attempt.html", context)


@require_safe
def answer(request: HttpRequest, answer: UUID) -> HttpResponse:
    """Where a finding's source is."""
    found = selectors.attempt_or_404(
        caller(request), get_object_or_404(Answer, pk=answer).attempt_id
    )
    return redirect(reverse("attempt", args=[found.id], fragment=f"q-{answer}"))


@require_POST
def save(request: HttpRequest, id: UUID, question: UUID) -> HttpResponse:
    """In practice, the question comes back with its feedback.

    A graded one has no reply, unless another save stands in its place, which comes back as JSON.
    """
    now, sent = arrived_at(), request.POST
    found = selectors.own_answer_or_404(caller(request), id, question)
    options = sent.getlist("options") if found.posed.is_choice else None
    revision = _revision(sent)
    services.save_answer(found, options, sent.get("value"), now, revision, _parts(found, sent))
    if found.attempt.item_id and revision and revision.id != found.revision:
        standing = shown(found, is_revealed=False)["answer"] or {}
        for number, part in enumerate(standing.pop("parts", ()), 1):
            standing[f"part{number}"] = part.get("value") or "".join(part.get("options", ()))
        return JsonResponse({"revision": found.revision, **standing})
    if found.attempt.item_id:
        return HttpResponse(status=204)
    context = {"attempt": found.attempt, "is_mine": True, "card": _card(found, is_revealed=True)}
    return render(request, "quizzes/question.html", context)


@require_POST
def finish(request: HttpRequest, id: UUID) -> HttpResponse:
    services.finish(selectors.attempt_or_404(caller(request), id, to_change=True), arrived_at())
    return HttpResponse(status=204) if "by_script" in request.POST else redirect("attempt", id)


@require_POST
def variant(request: HttpRequest, id: UUID, question: UUID) -> HttpResponse:
    found = selectors.own_answer_or_404(caller(request), id, question)
    try:
        return redirect("attempt", services.start_variant(found, arrived_at()).id)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("attempt", id)


def _parts(answer: Answer, sent: QueryDict) -> list[Part] | None:
    parts: list[Part] = []
    for number, part in enumerate(answer.posed.parts, 1):
        given = sent.get(f"part{number}", "")
        parts.append({"options": [*filter(None, [given])]} if part.is_choice else {"value": given})
    return parts or None


def _revision(sent: QueryDict) -> services.Revision | None:
    if not (id := sent.get("revision")):
        return None
    if not re.fullmatch(r"[0-9a-z]{1,32}", id):
        raise BadRequest
    return services.Revision(id, sent.getlist("replaces"))


def _is_calculated(course: Course, key: str) -> bool:
    return course.own_questions.filter(key=key, body__has_key="variables").exists()


def _card(answer: Answer, *, is_revealed: bool, barred: Collection[str] = ()) -> dict[str, Any]:
    question, course = shown(answer, is_revealed=is_revealed), answer.attempt.enrollment.course
    named = question["feedback"]["misconceptions"] if is_revealed else []
    known = course.content.questions.get(answer.question)
    is_calculated = is_revealed and not known and _is_calculated(course, answer.question)
    return {
        "number": answer.position + 1,
        "question": question,
        "misconceptions": [*filter(None, map(course.misconceptions.get, named))],
        "revision": answer.revision,
        "has_variants": (is_calculated or bool(known and known.draw))
        and answer.question not in barred,
    }
