"""What a student does to a card. Each action is one entry in the log.

A request may name the `revision` of the card that the student saw. One that comes twice, or after
the card has moved on, then changes nothing.
"""

from datetime import date, datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from eigengrade.web.refusals import Refused

from .fsrs_adapter import Phase
from .history import History, counts, replayed
from .models import Card, Day, Entry, Kind, Learner
from .today import Today

_ZONE_PAUSE = timedelta(hours=12)


def review(
    card: Card, rating: int, now: datetime, revision: int | None = None, key: str = ""
) -> bool:
    """Says whether this was a new review, and not one that had been sent before."""
    if _was_sent_before(card, rating, now, revision, key):
        return False
    _check(card, revision)
    if card.is_suspended:
        raise Refused("suspended", _("This card is suspended. Bring it back first."))
    history, before = History(card.public_id, card.schedule), card.schedule
    with transaction.atomic():
        if entry := _append(card, history, Kind.REVIEW, now, rating=rating, idempotency_key=key):
            _add_to_day(card, entry.day, counts(before))
            return True
    return review(card, rating, now, revision, key)  # Another request won. It may be a twin.


def set_suspended(card: Card, now: datetime, *, is_suspended: bool) -> None:
    kind = Kind.SUSPEND if is_suspended else Kind.RESUME
    while card.is_suspended != is_suspended:
        with transaction.atomic():
            _append(card, History(card.public_id, card.schedule), kind, now)


@transaction.atomic
def undo(card: Card, revision: int, now: datetime) -> None:
    """Takes back the last thing done to this card, on the same study day."""
    if card.log.filter(revision=revision, kind=Kind.UNDO).exists():
        return
    _check(card, revision)
    history = replayed([card], card.log.filter(revision__lt=revision))[card.pk]
    today = card.learner.conditions(now).study_day(now)
    if not history.standing or history.standing[-1][0].day != today:
        raise Refused("nothing_to_undo", _("Only what you did today can be undone."))
    undone, before = history.standing[-1]
    if not _append(card, history, Kind.UNDO, now):
        undo(card, revision, now)
    elif undone.kind == Kind.REVIEW:
        taken = {name: -count for name, count in counts(before).items()}
        _add_to_day(card, undone.day, taken)


def set_preferences(learner: Learner, now: datetime, time_zone: str, **limits: int) -> None:
    """After the first choice, a new zone must wait, or one sitting could earn several days."""
    time_zone = time_zone or (learner.time_zone and learner.enrollment.course.time_zone)
    if learner.time_zone and time_zone != learner.time_zone:
        recent = learner.log.filter(day__gte=now.date() - timedelta(days=2), kind=Kind.REVIEW)
        if recent.filter(at__gt=now - _ZONE_PAUSE).exists():
            message = _("Change your time zone before you review, or 12 hours after.")
            raise Refused("too_soon", message)
    Learner.objects.filter(pk=learner.pk).update(time_zone=time_zone, **limits)


def _add_to_day(card: Card, day: date, added: dict[str, int]) -> None:
    key, sums = {"learner_id": card.learner_id, "day": day}, {n: F(n) + added[n] for n in added}
    if not Day.objects.filter(**key).update(**sums):
        Day.objects.update_or_create(**key, defaults=sums, create_defaults=added)


def _was_sent_before(
    card: Card, rating: int, now: datetime, revision: int | None, key: str
) -> bool:
    if key and (earlier := card.log.filter(idempotency_key=key).first()):
        if earlier.rating != rating:
            message = _("This idempotency key was already used for another rating.")
            raise Refused("key_reused", message)
        return True
    if revision is None:
        if key or not _is_resting(card, now) or card in Today(card.learner, now).reasons:
            return False
        revision = card.revision - 1  # All that a bare request can be compared with.
    same = {"revision": revision, "kind": Kind.REVIEW, "rating": rating}
    return revision < card.revision and card.log.filter(**same).exists()


def _is_resting(card: Card, now: datetime) -> bool:
    """Reviewed today, and not due again yet."""
    if card.phase != Phase.REVIEW:
        return bool(card.due_at and now < card.due_at)
    return card.last_day == card.learner.conditions(now).study_day(now)


def _check(card: Card, revision: int | None) -> None:
    if revision is not None and revision != card.revision:
        raise Refused("stale", _("This card has changed since you saw it, so nothing was saved."))


def _append(
    card: Card, history: History, kind: Kind, now: datetime, **details: object
) -> Entry | None:
    """None if the card's row has changed since it was read. The card is then read again."""
    conditions = card.learner.conditions(now)
    entry = Entry.about(card, kind, now, conditions, **details)
    seen = {name: getattr(card, name) for name in ("id", "revision", "is_locked", "is_retired")}
    history.add(entry, conditions)
    card.take(history.schedule)
    card.revision += 1
    changes = vars(history.schedule) | {"pile": card.pile, "revision": card.revision}
    if not Card.objects.filter(**seen).update(**changes):
        card.refresh_from_db(fields=[*changes, "is_locked", "is_retired"])
        return None
    entry.save()
    return entry
