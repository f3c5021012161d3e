import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from .assignments import Assignment
from .people import Enrollment


class SectionTimes(models.Model):
    """When one section sits an exam, in place of the exam's own times."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="section_times", db_index=False
    )
    section = models.CharField(_("Section"), max_length=200)
    opens_at = models.DateTimeField()
    closes_at = models.DateTimeField()

    class Meta:
        ordering = ("opens_at", "section")
        constraints = (
            models.UniqueConstraint(fields=["assignment", "section"], name="one_time_each"),
        )

    def __str__(self) -> str:
        return f"{self.section} · {self.assignment}"


class Sitting(models.Model):
    """One student's exam. Ask `deadlines` when it ends, since more time can be given."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    assignment = models.ForeignKey(
        Assignment, models.PROTECT, related_name="sittings", db_index=False
    )
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="sittings")
    drawn = models.JSONField(default=list)  # The ids of its items from pools, one from each.
    started_at = models.DateTimeField()
    minutes = models.PositiveSmallIntegerField()  # The exam's, then. Lowering that takes none away.
    seen_at = models.DateTimeField()  # When its student's browser was last heard from.
    finished_at = models.DateTimeField(null=True)
    ran_out = models.BooleanField(default=False)  # Then more time opens it again.

    class Meta:
        indexes = (
            models.Index(
                fields=["assignment"],
                condition=models.Q(finished_at=None),
                name="sittings_under_way",
            ),
        )
        constraints = (
            models.UniqueConstraint(fields=["assignment", "enrollment"], name="sat_once"),
        )

    def __str__(self) -> str:
        return f"{self.enrollment} · {self.assignment}"
