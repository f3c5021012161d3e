import gzip

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import conditional_page, require_POST, require_safe

from eigengrade.chapters.lessons import Lesson
from eigengrade.courses.access import for_members
from eigengrade.courses.models import EXERCISE, QUIZ, Enrollment
from eigengrade.courses.visibility import content_for, hidden_from, hidden_topics
from eigengrade.web.arrival import arrived_at
from eigengrade.web.language import reader_language

from . import rendering
from .models import Reading
from .selectors import topics_read


@for_members
@require_safe
def lesson(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    found, language = _lesson_or_404(me, slug), reader_language()
    hidden = hidden_topics(me)
    topics = [t for t in me.course.topics.values() if t.lesson and t.key not in hidden]
    place = next((n for n, topic in enumerate(topics) if topic.lesson is found), None)
    context: dict[str, object] = {"tab": "lessons", "title": _("Formulas and methods at a glance")}
    exercises, quizzes = (hidden_from(me, kind, arrived_at()) for kind in (EXERCISE, QUIZ))
    if place is not None:
        around = {"topic": topics[place], "following": topics[place + 1 : place + 2]}
        context |= {"title": topics[place].title[language], "number": place + 1, **around}
        context["is_read"] = slug in topics_read(me)
        context["has_quiz"] = topics[place].questions and slug not in quizzes
        context["exercises"] = [p for p in topics[place].problems if p.key not in exercises]
    summary = me.course.content.summary_key(found.chapter)
    body = rendering.body(found, language, summary, hidden if slug == summary else frozenset())
    context["body"] = rendering.without_links_to(body, exercises, quizzes, hidden)
    return TemplateResponse(request, "lessons/lesson.html", context)


@for_members
@require_POST
def mark_read(request: HttpRequest, me: Enrollment, slug: str) -> HttpResponse:
    _lesson_or_404(me, slug)
    if slug in me.course.content.summaries:
        raise Http404
    if "unread" in request.POST:
        me.readings.filter(topic=slug).delete()
    else:
        Reading.objects.get_or_create(enrollment=me, topic=slug)
    return redirect(f"{request.path.removesuffix('read/')}#onward")


@for_members
@require_safe
@conditional_page
def figure(request: HttpRequest, me: Enrollment, slug: str, key: str) -> HttpResponse:
    if not (build := _lesson_or_404(me, slug).figures.get(key)):
        raise Http404
    data = rendering.zipped_figure(build, reader_language())
    headers = {"Cache-Control": "private, no-cache", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(
            data, "application/json", headers=headers | {"Content-Encoding": "gzip"}
        )
    return HttpResponse(gzip.decompress(data), "application/json", headers=headers)


def _lesson_or_404(me: Enrollment, slug: str) -> Lesson:
    if not (found := content_for(me).lessons.get(slug)):
        raise Http404
    return found
