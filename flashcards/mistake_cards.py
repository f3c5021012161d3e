"""Cards that a student's own mistakes bring forward.

Nothing is written for this. A card comes first for as long as an open finding about it is later
than its last review.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.utils.translation import gettext as _

from eigengrade.courses.content import MOST_CACHED, CourseContent
from eigengrade.courses.models import EXERCISE, Course, Enrollment, Finding
from eigengrade.courses.visibility import is_hidden_from
from eigengrade.web.language import reader_language

from .models import Card, Learner, OwnNote, Pile


@dataclass(frozen=True)
class Reason:
    finding: Finding
    student: Enrollment
    now: datetime

    @property
    def course(self) -> Course:
        return self.student.course

    @property
    def text(self) -> str:
        """In Markdown."""
        finding, language = self.finding, reader_language()
        content = self.course.problems.get(finding.item_key)
        is_known = content and not is_hidden_from(self.student, EXERCISE, content.key, self.now)
        if content and is_known and (mistake := content.mistakes.get(finding.mistake)):
            names = {"exercise": content.title[language], "mistake": mistake.title[language]}
            return _("From your code for “%(exercise)s”: %(mistake)s") % names
        belief = self.course.misconceptions[finding.key].belief[language]
        return _("One of your answers assumed: “%(belief)s”") % {"belief": belief}


def brought_forward(learner: Learner, findings: list[Finding], now: datetime) -> dict[Card, Reason]:
    """The latest mistake first. The card comes even if its topic is not open yet."""
    course = learner.enrollment.course
    if not findings:
        return {}
    shared = OwnNote.objects.filter(course=course, owner=None)
    own = shared.exclude(misconception="").only("misconception")
    latest: dict[str, Finding] = {}  # By the key of a note.
    for finding in findings:
        keys = [note.key for note in own if note.misconception == finding.key]
        for key in (*_links(course.content).get(finding.key, ()), *keys):
            latest.setdefault(key, finding)
    if not latest:
        return {}
    linked = learner.cards.filter(note__in=latest, is_suspended=False, is_retired=False)
    order = {key: n for n, key in enumerate(latest)}
    return {
        card: Reason(latest[card.note], learner.enrollment, now)
        for card in sorted(linked, key=lambda card: (order[card.note], card.number))
        if not card.reviewed_at or card.reviewed_at < latest[card.note].handed_in_at
    }


def learned_since(student: Enrollment, findings: list[Finding]) -> set[str]:
    """The misconceptions of those findings that have since had a card learned."""
    links = _links(student.course.content)
    notes = {key for finding in findings for key in links.get(finding.key, ())}
    cards = Card.objects.filter(learner=student.pk, note__in=notes, pile=Pile.REVIEW)
    reviewed = list(cards.values_list("note", "reviewed_at"))
    return {
        finding.key
        for finding in findings
        for note, at in reviewed
        if note in links.get(finding.key, ()) and at and at > finding.handed_in_at
    }


@lru_cache(MOST_CACHED)
def _links(content: CourseContent) -> dict[str, list[str]]:
    """The keys of notes, by misconception."""
    links = defaultdict(list)
    for key, note in content.notes.items():
        for misconception in note.misconceptions:
            links[misconception].append(key)
    return links
