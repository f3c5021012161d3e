"""Reading cards and terms freely. Nothing here touches a schedule."""

import secrets
from random import Random

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from eigengrade.chapters import note_filter
from eigengrade.courses.access import for_members
from eigengrade.courses.models import Enrollment
from eigengrade.courses.visibility import content_for, hidden_topics
from flashcards import selectors
from flashcards.deck import Placed, chapter_notes
from flashcards.forms import topic_titles
from flashcards.models import Card
from flashcards.sync import learner_of

_PAGE = 48
_LONGEST_QUERY = 200


@for_members
@require_safe
def browse(request: HttpRequest, me: Enrollment) -> HttpResponse:
    query, group = request.GET.get("q", "")[:_LONGEST_QUERY], request.GET.get("topic", "")
    held = selectors.browsable(learner_of(me, timezone.now()))
    found = [
        (card, placed)
        for card, placed in held
        if _is_on(group, card, placed) and note_filter.matches(placed.note, query)
    ]
    if seed := request.GET.get("shuffle"):
        Random(seed).shuffle(found)
    page = Paginator(found, _PAGE).get_page(request.GET.get("page"))
    offered = {placed.topic for _card, placed in held} - hidden_topics(me)
    context = {
        "tab": "cards",
        "query": query,
        "group": group,
        "topics": {key: title for key, title in topic_titles(me.course).items() if key in offered},
        "page": page,
        "cards": [(card, placed, placed.faces(card.number)) for card, placed in page],
        "seed": secrets.randbelow(10**6),
    }
    return TemplateResponse(request, "flashcards/browse.html", context)


@for_members
@require_safe
def glossary(request: HttpRequest, me: Enrollment) -> HttpResponse:
    """Every term that is not hidden, of open topics or not."""
    query, titles = request.GET.get("q", "")[:_LONGEST_QUERY], topic_titles(me.course)
    wanted = content_for(me).in_our_words(query)
    terms = [
        (placed.note.term, titles[placed.topic])
        for placed in chapter_notes(content_for(me)).values()
        if placed.note.term and note_filter.matches(placed.note, wanted)
    ]
    terms.sort(key=lambda entry: note_filter.rank(entry[0], wanted))
    context = {"tab": "cards", "query": query, "terms": terms}
    return TemplateResponse(request, "flashcards/glossary.html", context)


def _is_on(group: str, card: Card, placed: Placed) -> bool:
    """A group is a topic, or one of three that no topic can be named."""
    special = {
        "": True,
        "_mine": placed.is_private,
        "_course": bool(placed.own) and not placed.is_private,
        "_suspended": card.is_suspended,
    }
    return special.get(group, placed.topic == group)
