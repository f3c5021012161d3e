import uuid
from dataclasses import fields
from datetime import datetime
from typing import Any, NoReturn, Self

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.models import Course, Enrollment

from .conditions import Conditions
from .fsrs_adapter import Phase
from .schedule import Schedule

SCHEDULE_FIELDS = tuple(field.name for field in fields(Schedule))


# Added to the position of a private card while an exam is set, which is about the course's cards.
AFTER_THE_COURSE = 10**6


class OwnNote(models.Model):
    """Written on the site: by an instructor for the course, or by a student for themselves."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.PROTECT, related_name="own_notes")
    owner = models.ForeignKey(Enrollment, models.PROTECT, null=True, related_name="+")
    topic = models.SlugField(max_length=64, blank=True, db_index=False)
    front = models.JSONField(default=dict)  # By language.
    back = models.JSONField(default=dict)
    misconception = models.SlugField(max_length=64, blank=True, db_index=False)
    is_deleted = models.BooleanField(default=False)  # It stays, since the log speaks of its cards.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("created_at", "id")

    def __str__(self) -> str:
        return str(self.front.get("en", ""))[:60]

    @property
    def key(self) -> str:
        """No key in a chapter has an underscore."""
        return f"_{self.id.hex}"


class Learner(models.Model):
    """Someone who has opened a course's cards."""

    enrollment = models.OneToOneField(
        Enrollment, models.PROTECT, primary_key=True, related_name="learner"
    )
    time_zone = models.CharField(max_length=64, blank=True)  # Blank for the course's.
    new_per_day = models.PositiveSmallIntegerField(
        _("New cards a day"), default=20, validators=[MaxValueValidator(999)]
    )
    reviews_per_day = models.PositiveSmallIntegerField(
        _("Most reviews a day"), default=200, validators=[MaxValueValidator(9999)]
    )
    # Of all that their cards were last synced with. Blank it to sync them again.
    stamp = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return str(self.enrollment)

    def conditions(self, now: datetime) -> Conditions:
        course = self.enrollment.course
        usual = Conditions(self.time_zone or course.time_zone)
        if course.exam_date and usual.study_day(now) <= course.exam_date:
            return Conditions(usual.time_zone, course.exam_date)
        return usual


class Pile(models.IntegerChoices):
    NEW, LEARNING, REVIEW, HELD = range(4)


class Card(models.Model):
    """One student's copy of a card, in whatever language. Its schedule follows from its log."""

    public_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    learner = models.ForeignKey(Learner, models.PROTECT, related_name="cards", db_index=False)
    note = models.CharField(max_length=64)  # A key in the chapter, or an own note's.
    number = models.PositiveSmallIntegerField()  # Of the cloze deletion, or 0.
    position = models.PositiveIntegerField(default=0)
    is_locked = models.BooleanField(default=False)  # Its topic is not open.
    is_retired = models.BooleanField(default=False)  # Its note is gone, or its topic hidden.
    pile = models.PositiveSmallIntegerField(choices=Pile, default=Pile.NEW)
    revision = models.PositiveIntegerField(default=0)  # How many entries its log has.

    phase = models.PositiveSmallIntegerField(default=0)
    step = models.PositiveSmallIntegerField(null=True)
    stability = models.FloatField(null=True)
    difficulty = models.FloatField(null=True)
    last_day = models.DateField(null=True)
    reviewed_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    due_day = models.DateField(null=True)
    free_day = models.DateField(null=True)
    reviews = models.PositiveIntegerField(default=0)
    lapses = models.PositiveIntegerField(default=0)
    is_suspended = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=["learner", "pile", "due_day", "free_day", "position"]),)
        constraints = (
            models.UniqueConstraint(fields=["learner", "note", "number"], name="dealt_once"),
        )

    def __str__(self) -> str:
        return f"{self.note} {self.number}"

    @property
    def schedule(self) -> Schedule:
        return Schedule(*(getattr(self, name) for name in SCHEDULE_FIELDS))

    def take(self, schedule: Schedule) -> None:
        vars(self).update(vars(schedule))
        if self.is_suspended or self.is_retired or (self.is_locked and self.phase == Phase.NEW):
            self.pile = Pile.HELD
        else:
            self.pile = Pile.LEARNING if self.phase == Phase.RELEARNING else Pile(self.phase)


class StoredConditions(models.Model):
    digest = models.CharField(primary_key=True, max_length=16)
    body = models.JSONField()

    def __str__(self) -> str:
        return self.digest


class Kind(models.TextChoices):
    REVIEW = "review"
    SUSPEND = "suspend"
    RESUME = "resume"
    UNDO = "undo"  # Of the card's latest review, suspension or resumption that still stands.
    REFIT = "refit"  # The exam's date has changed, or passed.


class AppendOnly(Exception):
    pass


class LogQuerySet(models.QuerySet["Entry"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class Entry(models.Model):
    """A line of the log. The log is the truth: see history.py."""

    learner = models.ForeignKey(Learner, models.PROTECT, related_name="log", db_index=False)
    card = models.ForeignKey(Card, models.PROTECT, related_name="log", db_index=False)
    revision = models.PositiveIntegerField()  # The card's, before this entry.
    kind = models.CharField(max_length=8, choices=Kind)
    rating = models.PositiveSmallIntegerField(default=0)
    at = models.DateTimeField()
    day = models.DateField()
    conditions = models.ForeignKey(
        StoredConditions, models.PROTECT, related_name="+", db_index=False
    )
    idempotency_key = models.CharField(max_length=255, blank=True)

    objects = LogQuerySet.as_manager()

    class Meta:
        indexes = (models.Index(fields=["learner", "day"]),)
        constraints = (models.UniqueConstraint(fields=["card", "revision"], name="one_history"),)

    def __str__(self) -> str:
        return f"{self.kind} at {self.at}"

    def save(self, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnly
        super().save(**kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    @classmethod
    def about(
        cls, card: Card, kind: Kind, now: datetime, conditions: Conditions, **details: Any
    ) -> Self:
        return cls(
            learner_id=card.learner_id,
            card_id=card.pk,
            revision=card.revision,
            kind=kind,
            at=now,
            day=conditions.study_day(now),
            conditions_id=conditions.digest,
            **details,
        )


class Day(models.Model):
    """A study day's reviews that stand, counted for speed. It too follows from the log."""

    learner = models.ForeignKey(Learner, models.PROTECT, related_name="days", db_index=False)
    day = models.DateField()
    total = models.IntegerField(default=0)
    new = models.IntegerField(default=0)  # These two count against the daily limits.
    old = models.IntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["learner", "day"], name="one_day"),)

    def __str__(self) -> str:
        return str(self.day)
