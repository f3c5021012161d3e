"""What counts, when, and for how many points."""

import uuid
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from .people import Course, Enrollment

EXERCISE, LAB = CODE = "exercise", "lab"  # No key of one of these kinds is also the other's.
FILE = "file"
QUIZ = "quiz"  # The kind of item that time limits and the revealing of answers are for.
CARDS = "cards"  # The kind that gives points for days of review.

_PERCENT = (MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100)))


class Category(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.PROTECT, related_name="categories")
    name = models.CharField(_("Name of the category"), max_length=100)
    weight = models.DecimalField(_("Weight"), max_digits=5, decimal_places=2, validators=_PERCENT)
    drop_lowest = models.PositiveSmallIntegerField(
        _("Lowest assignments to drop"), default=0, validators=[MaxValueValidator(99)]
    )

    class Meta:
        ordering = ("-weight", "name", "id")

    def __str__(self) -> str:
        return self.name


class Keep(models.TextChoices):
    BEST = "best", _("The best attempt counts")
    LAST = "last", _("The last attempt counts")


class Credit(models.TextChoices):
    ALL = "all", _("All or nothing")
    PARTIAL = "partial", _("Partial credit")


class Reveal(models.TextChoices):
    FINISHED = "finished", _("Answers after each try")
    CLOSED = "closed", _("Answers after closing")
    NEVER = "never", _("Answers never shown")


class Assignment(models.Model):
    """Read its times through `eigengrade.courses.deadlines`, which knows about extensions."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.PROTECT, related_name="assignments")
    category = models.ForeignKey(
        Category, models.PROTECT, related_name="assignments", verbose_name=_("Category")
    )
    title = models.CharField(_("Title"), max_length=200)
    instructions = models.TextField(blank=True, default="", db_default="")  # Markdown.
    readings = models.JSONField(default=list, blank=True)  # The keys of lessons.
    # An exam is sat once, on one clock. That is settled when it is made.
    is_exam = models.BooleanField(default=False, db_default=False)
    access_code = models.CharField(
        _("Access code"), max_length=40, blank=True, default="", db_default=""
    )
    is_published = models.BooleanField(_("Published"), default=True)
    opens_at = models.DateTimeField()
    due_at = models.DateTimeField()
    closes_at = models.DateTimeField(null=True, blank=True)
    # Blank for the course's. One that has opened keeps counting its days in the zone that it had.
    time_zone = models.CharField(max_length=64, blank=True, default="", db_default="")
    max_attempts = models.PositiveSmallIntegerField(
        _("Attempts per item"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(999)],
    )
    keep = models.CharField(_("Score"), max_length=8, choices=Keep, default=Keep.BEST)
    credit = models.CharField(_("Credit"), max_length=8, choices=Credit, default=Credit.ALL)
    late_penalty = models.DecimalField(
        _("Percent off per day late"),
        max_digits=5,
        decimal_places=2,
        default=0,
        validators=_PERCENT,
    )
    hides_suspects = models.BooleanField(_("Hide suspect lines and fixes"), default=False)

    hides_hints = models.BooleanField(_("Hide hints"), default=False, db_default=False)
    # For an exam as a whole, or else for each attempt at a quiz.
    minutes = models.PositiveSmallIntegerField(
        _("Time limit, in minutes"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(9999)],
    )
    reveal = models.CharField(_("Answers"), max_length=8, choices=Reveal, default=Reveal.CLOSED)

    review_days = models.PositiveSmallIntegerField(
        _("Days of card review, for full points"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(999)],
    )

    class Meta:
        ordering = ("due_at", "title", "id")

    def __str__(self) -> str:
        return self.title

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or self.course.time_zone)

    def penalty(self, days_late: int) -> Decimal:
        """In percent of what an attempt earned."""
        return min(self.late_penalty * days_late, Decimal(100))

    @property
    def live_items(self) -> list["Item"]:
        return [item for item in self.items.all() if not item.is_removed]

    @cached_property
    def pool_leaders(self) -> set[int]:
        pooled = self.items.filter(is_removed=False).exclude(pool="").reverse()
        return set(dict(pooled.values_list("pool", "pk")).values())

    @cached_property
    def kinds(self) -> set[str]:
        return {item.kind for item in self.items.all() if not item.is_removed}


class Item(models.Model):
    """Something that an activity offers, such as ("exercise", "pca"), set for points."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=16)
    key = models.SlugField(max_length=64, db_index=False)
    points = models.DecimalField(max_digits=6, decimal_places=2)
    position = models.PositiveSmallIntegerField(default=0)
    max_attempts = models.PositiveSmallIntegerField(null=True)  # In place of the assignment's.
    pool = models.CharField(max_length=1, blank=True, default="", db_default="")  # See Sitting.
    is_removed = models.BooleanField(default=False)  # Its work counts again if it is put back.
    # Of whatever in it is marked by hand.
    are_marks_released = models.BooleanField(default=False, db_default=False)
    hides_names = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ("position",)
        constraints = (
            models.UniqueConstraint(fields=["assignment", "kind", "key"], name="set_once"),
        )

    def __str__(self) -> str:
        return f"{self.assignment}: {self.key}"

    @property
    def is_quiz(self) -> bool:
        return self.kind == QUIZ

    @property
    def is_review(self) -> bool:
        return self.kind == CARDS

    @cached_property
    def gives_partial_credit(self) -> bool:
        """A question, a step and a day of review each stand by themselves."""
        return self.kind != EXERCISE or self.assignment.credit == Credit.PARTIAL


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="extensions")
    due_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    extra_attempts = models.PositiveSmallIntegerField(
        _("Extra attempts"), default=0, validators=[MaxValueValidator(999)]
    )
    extra_minutes = models.PositiveSmallIntegerField(
        _("Extra minutes"), default=0, validators=[MaxValueValidator(9999)]
    )
    reason = models.CharField(_("Reason"), max_length=500, blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["assignment", "enrollment"], name="one_extension"),
        )

    def __str__(self) -> str:
        return f"{self.enrollment} · {self.assignment}"
