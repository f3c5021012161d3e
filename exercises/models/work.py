"""The code that students write: drafts and submissions."""

import re
import uuid
from typing import Any, NoReturn

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters.chapter import ExerciseContent, Problem
from eigengrade.courses.models import (
    Attachment,
    Enrollment,
    Item,
)

from .content import KIND, Exercise, published_content


class Code(models.Model):
    """Source that one student wrote for one exercise."""

    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="%(class)ss")
    exercise = models.ForeignKey(Exercise, models.PROTECT, related_name="%(class)ss")
    code = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"

    @property
    def content(self) -> Problem | None:
        """As it is now. A job's `content` is what judges it."""
        return published_content(self.exercise_id)

    @property
    def from_function(self) -> str:
        """The code from the function's last `def` on, since a notebook opens with other things."""
        if not isinstance(content := self.content, ExerciseContent):
            return self.code
        return self.code[max(self.code.rfind(f"def {content.exercise.function}("), 0) :]

    @property
    def kind(self) -> str:
        return content.kind if (content := self.content) else KIND

    @property
    def slug(self) -> str:
        return self.exercise_id.partition("/")[2]


class Draft(Code):
    VERSION = re.compile(r"\w{1,20}:[0-9]{1,9}")

    version = models.CharField(max_length=32, blank=True, default="")  # See drafts.py.
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["enrollment", "exercise"], name="one_draft"),
        )

    @property
    def writer(self) -> str:
        return self.version.partition(":")[0]

    @property
    def number(self) -> int:
        return int(self.version.partition(":")[2] or 0)


class PastDraft(Code):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    version = models.CharField(max_length=32, blank=True)
    saved_at = models.DateTimeField()

    class Meta:
        ordering = ("-saved_at",)

    @property
    def last_line(self) -> str:
        return self.code.strip().rpartition("\n")[2].strip()


class Immutable(Exception):
    pass


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise Immutable("A submission never changes. Add an evaluation instead.")

    def count_for(self, item: Item | None) -> None:
        """The one thing about a submission that staff can change."""
        super().update(item=item)


class Submission(Code):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # What it counts for. None for practice.
    item = models.ForeignKey(Item, models.PROTECT, null=True, db_index=False, related_name="+")
    seed = models.BigIntegerField()
    # The notebook that its code was taken from, with its text and outputs.
    notebook = models.ForeignKey(
        Attachment, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    idempotency_key = models.CharField(max_length=255, blank=True)
    received_at = models.DateTimeField(default=timezone.now)

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["enrollment", "exercise", "received_at", "id"]),
            # Holds all that the gradebook reads, which so never touches the rows with their code.
            models.Index(fields=["item", "enrollment", "received_at", "id"]),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["enrollment", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_submission_per_key",
            ),
        )

    def save(self, **kwargs: Any) -> None:
        if not self._state.adding:
            raise Immutable("A submission never changes. Add an evaluation instead.")
        super().save(**kwargs)

    @property
    def assignment_id(self) -> uuid.UUID | None:
        return self.item.assignment_id if self.item else None

    @property
    def counts_for(self) -> str:
        if not self.item:
            return str(_("Practice, with no grade"))
        if self.item.is_removed or not self.item.assignment.is_published:
            return _("Handed in for %(title)s, where it does not count now") % {
                "title": self.item.assignment
            }
        return _("Counts for %(title)s") % {"title": self.item.assignment}
