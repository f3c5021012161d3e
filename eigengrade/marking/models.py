import uuid
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from django.db import models

from eigengrade.accounts.models import User
from eigengrade.chapters.markup import excerpt
from eigengrade.courses.models import Enrollment, Item
from eigengrade.web.language import reader_language


class Rubric(models.Model):
    """For one question of an item. An answer starts with full points, and lines take some off."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="rubrics", db_index=False)
    question = models.CharField(max_length=64)
    # What the question was worth when this was made. If that changes, each mark keeps its share.
    out_of = models.DecimalField(max_digits=9, decimal_places=2)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["item", "question"], name="one_rubric"),)

    def __str__(self) -> str:
        return f"{self.item} · {self.question}"


class RubricLine(models.Model):
    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="lines")
    text = models.JSONField()  # Markdown, by language.
    costs = models.DecimalField(max_digits=9, decimal_places=2)
    misconception = models.SlugField(max_length=64, blank=True, db_index=False)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return excerpt(self.text[reader_language()])


class HandMark(models.Model):
    """One answer, from the moment that someone takes it. Its points are worked out on reading."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="marks", db_index=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="hand_marks")
    digest = models.CharField(max_length=64)  # Of the answer.
    source = models.UUIDField()  # The work that it was first found in.
    handed_in_at = models.DateTimeField()
    lines = models.JSONField(default=list)  # Their ids.
    adjustment = models.DecimalField(max_digits=9, decimal_places=2, default=0)
    comment = models.TextField(blank=True)
    marker = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    held_until = models.DateTimeField()  # Nobody else is given it meanwhile.
    marked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["rubric", "enrollment", "digest"], name="marked_once"),
        )

    def __str__(self) -> str:
        return f"{self.rubric} · {self.id.hex[:6]}"

    @property
    def applied(self) -> list[RubricLine]:
        return [line for line in self.rubric.lines.all() if line.pk in self.lines]

    @property
    def points(self) -> Decimal:
        return points_left(
            self.rubric.out_of, (line.costs for line in self.applied), self.adjustment
        )

    @property
    def share(self) -> Fraction:
        return Fraction(self.points) / Fraction(self.rubric.out_of)


def points_left(out_of: Decimal, costs: Iterable[Decimal], adjustment: Decimal) -> Decimal:
    """The adjustment comes last, so that it counts even where the lines take more than all."""
    left = max(out_of - sum(costs), Decimal(0))
    return min(max(left + adjustment, Decimal(0)), out_of)
