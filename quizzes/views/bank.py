"""Staff read the bank with its keys, see how it did, and apply corrections."""

import secrets
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from eigengrade.chapters.markup import excerpt
from eigengrade.chapters.questions import Posed
from eigengrade.chapters.variants import Question
from eigengrade.courses.access import for_instructors, for_staff
from eigengrade.courses.models import QUIZ, Enrollment
from eigengrade.courses.selectors import items_of
from eigengrade.web.language import reader_language
from quizzes.analysis import analysis
from quizzes.bank import Bank, Quiz
from quizzes.corrections import apply_corrections, corrections
from quizzes.display import shown
from quizzes.forms.questions import KIND_NAMES
from quizzes.models import Answer, OwnQuestion, Version


@for_staff
@require_safe
def bank(request: HttpRequest, me: Enrollment) -> HttpResponse:
    found = Bank(me.course)
    quizzes = sorted(found.quizzes.values(), key=lambda quiz: not quiz.is_own)
    context = {"tab": "bank", "quizzes": quizzes, "kinds": KIND_NAMES}
    context |= question_page(request, found, me.course.own_questions.all(), 50)
    return TemplateResponse(request, "quizzes/bank.html", context)


@for_staff
@require_safe
def quiz(request: HttpRequest, me: Enrollment, quiz: str) -> HttpResponse:
    found = _quiz(bank := Bank(me.course), quiz)
    own = me.course.own_quizzes.filter(key=quiz).first()
    ids = [pool.pk for pool in own.pools.all()] if own else [None]
    pools = [
        (id, draw, [_with_key(bank.questions[key], n) for n, key in enumerate(keys, 1)])
        for id, (keys, draw) in zip(ids, found.pools, strict=True)
    ]
    context = {"tab": "bank", "quiz": found, "pools": pools}
    return TemplateResponse(request, "quizzes/bank_quiz.html", context)


@for_staff
@require_safe
def question(request: HttpRequest, me: Enrollment, question: str) -> HttpResponse:
    found = _question(bank := Bank(me.course), question)
    context = {"tab": "bank", "card": _with_key(found, None), "own": bank.own(question)}
    return TemplateResponse(request, "quizzes/bank_question.html", context)


@for_staff
@require_safe
def item_analysis(request: HttpRequest, me: Enrollment, quiz: str) -> HttpResponse:
    found = _quiz(Bank(me.course), quiz)
    items = {str(i.assignment_id): i for i in items_of(me.course).filter(kind=QUIZ, key=quiz)}
    item = items.get(request.GET.get("assignment", next(reversed(items), "")))
    context = {"tab": "bank", "quiz": found, "items": items.values(), "item": item}
    return TemplateResponse(
        request, "quizzes/analysis.html", context | analysis(me.course, quiz, item)
    )


@for_instructors
def correct(request: HttpRequest, me: Enrollment, question: str) -> HttpResponse:
    found = _question(Bank(me.course), question)
    if request.method == "POST":
        apply_corrections(me, found, excerpt(found.template.prompt[reader_language()]))
        messages.success(request, _("Saved."))
        return redirect("question", me.course_id, question)
    pending = corrections(me.course, found)
    moved = [correction for correction in pending.found if correction.before != correction.after]
    context = {
        "tab": "bank",
        "key": question,
        "count": len(pending.found),
        "obstacles": pending.obstacles.most_common(),
        "reworded": sum(
            not found.is_generated and c.answer.posed.prompt != found.template.prompt for c in moved
        ),
        "sides": [
            (_("Gain"), [c for c in moved if c.after > c.before]),
            (_("Lose"), [c for c in moved if c.after < c.before]),
        ],
    }
    return TemplateResponse(request, "quizzes/correct.html", context)


def question_page(
    request: HttpRequest, bank: Bank, own: QuerySet[OwnQuestion], size: int
) -> dict[str, Any]:
    """The page of these questions, in the category, that the address or the form asks for."""
    asked = request.POST or request.GET
    categories, category = bank.categories, asked.get("category", "")
    own = own.filter(category=category) if category in categories else own
    page = Paginator(own, size).get_page(asked.get("page"))
    return {"categories": categories, "category": category, "page": page}


def preview(posed: Posed, seed: int) -> dict[str, Any]:
    """As a student sees it once the answers are revealed, with any known wrong answers too."""
    question = shown(Answer(seed=seed, version=Version.of(posed)), is_revealed=True, in_full=True)
    return {"question": question, "is_preview": True}


def _with_key(question: Question, number: int | None) -> dict[str, Any]:
    seed = secrets.randbits(63)
    facts = {"number": number, "key": question.key, "is_generated": question.is_generated}
    return preview(question.pose(seed), seed) | facts


def _quiz(bank: Bank, key: str) -> Quiz:
    if key not in bank.quizzes:
        raise Http404
    return bank.quizzes[key]


def _question(bank: Bank, key: str) -> Question:
    """A retired one too, whose past answers may still need correcting."""
    if own := bank.own(key):
        return Question(key, Posed.from_json(own.body))
    if key not in bank.questions:
        raise Http404
    return bank.questions[key]
