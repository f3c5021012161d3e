"""Keeps a student's cards in step with the deck, the open topics and the date of the exam.

This happens when the student next comes, so an instructor's change costs the same in any class.
"""

import hashlib
from datetime import datetime
from functools import lru_cache

from django.db import transaction

from eigengrade.courses.content import MOST_CACHED, CourseContent
from eigengrade.courses.models import Enrollment
from eigengrade.courses.services.courses import lock
from eigengrade.courses.visibility import hidden_topics

from .conditions import Conditions
from .deck import chapter_notes, deck_of
from .models import AFTER_THE_COURSE, Card, Entry, Kind, Learner, StoredConditions
from .schedule import refitted

_SIBLING_GAP = 25  # Places between the cards of one cloze, each of which gives the others away.
_SYNCED = ("position", "is_locked", "is_retired", "pile", "revision", "due_day")


def learner_of(enrollment: Enrollment, now: datetime) -> Learner:
    learner = Learner.objects.filter(pk=enrollment.pk).first() or _enrolled(enrollment)
    learner.enrollment = enrollment
    bring_up_to_date(learner, now)
    return learner


def bring_up_to_date(learner: Learner, now: datetime) -> bool:
    """Says whether any of their cards may have changed."""
    conditions, course = learner.conditions(now), learner.enrollment.course
    facts = conditions.digest, _notes_digest(course.content), course.topics_locked_today
    hidden = sorted(hidden_topics(learner.enrollment))
    stamp = hashlib.sha256(repr((*facts, *hidden)).encode()).hexdigest()
    if learner.stamp == stamp:
        return False
    with transaction.atomic():
        Learner.objects.filter(pk=learner.pk).update(stamp=stamp)  # Also a lock.
        StoredConditions.objects.get_or_create(
            digest=conditions.digest, defaults={"body": conditions.to_json()}
        )
        _sync_cards(learner, conditions, now)
    learner.stamp = stamp
    return True


@transaction.atomic
def _enrolled(enrollment: Enrollment) -> Learner:
    lock(enrollment.course)  # Or a note that is being saved could miss this learner.
    return Learner.objects.get_or_create(enrollment=enrollment)[0]


def _sync_cards(learner: Learner, conditions: Conditions, now: datetime) -> None:
    held = learner.cards.select_for_update(no_key=True)
    cards = {(card.note, card.number): card for card in held}
    before = {card.pk: _synced(card) for card in cards.values()}
    for card in cards.values():
        card.is_retired = True
    for position, (key, placed) in enumerate(deck_of(learner.enrollment).items()):
        for sibling, number in enumerate(placed.note.numbers):
            if (key, number) not in cards:
                cards[key, number] = Card(learner=learner, note=key, number=number)
            card = cards[key, number]
            card.position, card.is_retired = position + sibling * _SIBLING_GAP, False
            card.position += AFTER_THE_COURSE if placed.is_private and conditions.exam_date else 0
            card.is_locked = placed.is_locked_in(learner.enrollment.course)
    entries = []
    for card in cards.values():
        if (fitted := refitted(card.schedule, card.public_id, conditions)) != card.schedule:
            entries.append(Entry.about(card, Kind.REFIT, now, conditions))
            card.revision += 1
        card.take(fitted)
    changed = [card for card in cards.values() if card.pk and _synced(card) != before[card.pk]]
    # An upsert, since bulk_update builds a CASE for each field and is many times slower.
    Card.objects.bulk_create(
        changed, update_conflicts=True, update_fields=_SYNCED, unique_fields=["id"]
    )
    Card.objects.bulk_create(card for card in cards.values() if not card.pk)
    Entry.objects.bulk_create(entries)


def _synced(card: Card) -> dict[str, object]:
    return {name: getattr(card, name) for name in _SYNCED}


@lru_cache(MOST_CACHED)
def _notes_digest(content: CourseContent) -> str:
    notes = [(key, p.topic, p.note.numbers) for key, p in chapter_notes(content).items()]
    return hashlib.sha256(repr(notes).encode()).hexdigest()
