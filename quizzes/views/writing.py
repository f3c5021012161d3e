"""Instructors write their own questions and quizzes."""

import secrets

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from eigengrade.accounts import audit
from eigengrade.chapters.variants import Question
from eigengrade.courses.access import for_instructors, in_turn
from eigengrade.courses.models import Enrollment
from eigengrade.web.conflicts import versioned
from eigengrade.web.forms import posted
from quizzes import authoring
from quizzes.bank import Bank
from quizzes.forms.questions import KIND_NAMES, QuestionForm
from quizzes.forms.quizzes import PoolForm, QuizForm
from quizzes.models import OWN, OwnQuestion, OwnQuiz, Pool

from .bank import preview, question_page


@for_instructors
@in_turn
def edit_question(
    request: HttpRequest, me: Enrollment, kind: str = "", question: str = ""
) -> HttpResponse:
    """A question keeps its kind, so that a corrected key always fits its past answers."""
    own = OwnQuestion(course=me.course)
    if question:
        own = get_object_or_404(me.course.own_questions, key=question)
        kind = own.body["kind"]
    if kind not in KIND_NAMES:
        raise Http404
    form = QuestionForm(posted(request), request.FILES or None, me.course, kind, own)
    versioned(form, *form.options)
    context = {
        "tab": "bank",
        "title": KIND_NAMES["calculated" if "variables" in form.fields else kind],
        "form": form,
    }
    if form.is_valid() and "preview" in request.POST:
        context["card"] = preview(
            Question(own.key, form.posed).pose(seed := secrets.randbits(63)), seed
        )
    elif form.is_valid():
        flags = {
            name: form.cleaned_data.get(name, False) for name in ("is_exam_only", "is_retired")
        }
        authoring.save_question(me, own, form.posed, **flags)
        messages.success(request, _("Saved."))
        return redirect("question", me.course_id, own.key)
    return TemplateResponse(request, "quizzes/edit_question.html", context)


@for_instructors
@in_turn
def edit_quiz(request: HttpRequest, me: Enrollment, quiz: str = "") -> HttpResponse:
    own = _own_quiz(me, quiz) if quiz else OwnQuiz(course=me.course)
    title, form = own.title or _("New quiz"), versioned(QuizForm(posted(request), instance=own))
    if form.is_valid():
        authoring.save_quiz(me, own, audit.changes_in(form, is_new=not quiz))
        return redirect("bank-quiz" if quiz else "edit-pool", me.course_id, own.key)
    return TemplateResponse(request, "form.html", {"tab": "bank", "title": title, "form": form})


@for_instructors
@in_turn
def edit_pool(request: HttpRequest, me: Enrollment, quiz: str, pool: int = 0) -> HttpResponse:
    own, bank = _own_quiz(me, quiz), Bank(me.course)
    found = get_object_or_404(own.pools, pk=pool) if pool else Pool(quiz=own)
    form = versioned(PoolForm(posted(request), bank, found))
    if form.is_valid() and "page" not in request.POST:
        authoring.save_pool(me, found, form.cleaned_data["questions"], form.cleaned_data["draw"])
        messages.success(request, _("Saved."))
        return redirect("bank-quiz", me.course_id, quiz)
    shown = question_page(request, bank, me.course.own_questions.filter(is_retired=False), 200)
    ticked = set(form["questions"].value() or ())
    paged = ticked | {question.key for question in shown["page"]}
    sources = [
        (_("Your questions"), [k for k in bank.questions if k in paged and k.startswith(OWN)])
    ]
    sources += [(q.title, q.questions) for q in bank.quizzes.values() if not q.is_own]
    groups = [
        (title, [(question, question.pose(0)) for question in offered], ticked & set(keys))
        for title, keys in sources
        for offered in [[bank.questions[key] for key in keys if key not in form.taken]]
    ]
    context = {"tab": "bank", "quiz": own, "form": form, "groups": groups, **shown}
    return TemplateResponse(request, "quizzes/edit_pool.html", context)


def _own_quiz(me: Enrollment, key: str) -> OwnQuiz:
    return get_object_or_404(me.course.own_quizzes, key=key)
