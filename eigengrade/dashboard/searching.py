"""The search of one reader, on the page and in the API."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework import serializers as s

from eigengrade.accounts.authentication import caller
from eigengrade.chapters.search import Entry, search
from eigengrade.chapters.search.entries import CARD, SECTION, TERM
from eigengrade.courses.models import CODE, EXERCISE, Enrollment
from eigengrade.courses.selectors import enrollment_or_404
from eigengrade.courses.visibility import content_for, hidden_from
from eigengrade.web.arrival import arrived_at
from eigengrade.web.language import reader_language

LONGEST_QUERY = 200


def results_for(me: Enrollment, query: str) -> list[dict[str, Any]]:
    content, language = content_for(me), reader_language()
    hidden, locked = hidden_from(me, EXERCISE, arrived_at()), me.course.topics_locked_today

    def is_shown(entry: Entry) -> bool:
        if entry.kind in CODE:
            return entry.key not in hidden
        return entry.kind != CARD or entry.topic.key not in locked

    return [
        {
            "kind": found.entry.kind,
            "lesson": found.entry.topic.key,
            "section": found.entry.key if found.entry.kind == SECTION else "",
            "topic": found.entry.topic.title[language],
            "title": found.title,
            "excerpt": found.excerpt,
            "parts": found.parts,
            "url": _address(me, found.entry),
        }
        for found in search(
            content, content.in_our_words(query[:LONGEST_QUERY]), language, is_shown
        )
    ]


def _address(me: Enrollment, entry: Entry) -> str:
    if entry.kind == SECTION:
        return reverse("lesson", args=[me.course_id, entry.topic.key], fragment=entry.key)
    if entry.kind == TERM:
        return reverse("glossary", args=[me.course_id], fragment=entry.key)
    if entry.kind == CARD:
        return reverse("browse-cards", args=[me.course_id], query={"topic": entry.topic.key})
    return reverse("workbench", args=[me.course_id, entry.key])


class ResultSerializer(s.Serializer[Any]):
    kind = s.CharField(help_text="section, term, card, exercise or lab.")
    lesson = s.SlugField(help_text="The slug of its topic.")
    section = s.CharField(help_text="Blank for what is not in a lesson.")
    title = s.CharField()
    excerpt = s.CharField(help_text="Plain text.")
    url = s.CharField(help_text="The path of its page.")


@extend_schema(parameters=[OpenApiParameter("q", description="Words in either language, or both.")])
class Search(generics.ListAPIView[Any]):
    """Up to 30 of the course's sections, terms, cards and exercises, the best first."""

    serializer_class = ResultSerializer

    def get_queryset(self) -> Any:
        me = enrollment_or_404(caller(self.request), self.kwargs["course"])
        return results_for(me, self.request.query_params.get("q", ""))
