"""The notes that one person's cards come from: the chapters', the course's and their own."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.db.models import Q, QuerySet

from eigengrade.chapters.cards import Note, faces
from eigengrade.courses.content import MOST_CACHED, CourseContent
from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.visibility import hidden_topics
from eigengrade.web.language import reader_language

from .models import Card, OwnNote


@dataclass(frozen=True)
class Placed:
    note: Note
    topic: str  # Blank for an own note that has none.
    own: OwnNote | None = None

    @property
    def is_private(self) -> bool:
        return bool(self.own and self.own.owner_id)

    def is_locked_in(self, course: Course) -> bool:
        return self.topic in course.topics_locked_today and not self.is_private

    def faces(self, number: int) -> tuple[str, str]:
        language = reader_language()
        return faces(self.note.front[language], self.note.back[language], number)


def deck_of(enrollment: Enrollment) -> dict[str, Placed]:
    """By key, in the order in which new cards come. What a student wrote, they want first."""
    course, hidden = enrollment.course, hidden_topics(enrollment)
    order = {topic: n for n, topic in enumerate(course.topics)}
    notes = [*chapter_notes(course.content).values(), *map(_placed, _own_notes(enrollment))]
    notes = [placed for placed in notes if placed.is_private or placed.topic not in hidden]
    notes.sort(key=lambda placed: (not placed.is_private, order.get(placed.topic, -1)))
    return {placed.note.key: placed for placed in notes}


def notes_of(enrollment: Enrollment, cards: Iterable[Card]) -> dict[str, Placed]:
    """Holds at least these cards' notes, and asks the database only if it must."""
    known = chapter_notes(enrollment.course.content)
    if own := {UUID(card.note[1:]) for card in cards if card.note.startswith("_")}:
        return known | {note.key: _placed(note) for note in OwnNote.objects.filter(pk__in=own)}
    return known


@lru_cache(MOST_CACHED)
def chapter_notes(content: CourseContent) -> dict[str, Placed]:
    return {note.key: Placed(note, topic.key) for topic in content.topics for note in topic.notes}


def _own_notes(enrollment: Enrollment) -> QuerySet[OwnNote]:
    return enrollment.course.own_notes.filter(Q(owner=None) | Q(owner=enrollment), is_deleted=False)


def _placed(own: OwnNote) -> Placed:
    links = [own.misconception] if own.misconception else []
    return Placed(Note(own.key, own.front, own.back, links), own.topic, own)
