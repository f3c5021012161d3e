from django.db import models
from django.urls import reverse

from .assignments import QUIZ, Assignment
from .content import Misconception
from .people import Enrollment

MARK = "mark"  # Stands for the kind of item, where a line of a rubric showed it.


class Finding(models.Model):
    """One piece of work showed a misconception, or got that same point right.

    A misconception is open while the latest finding about it is `shown`. Nothing is closed in
    place, so verdicts may arrive in any order, and each source's rows stand on their own.
    """

    enrollment = models.ForeignKey(
        Enrollment, models.PROTECT, related_name="findings", db_index=False
    )
    misconception = models.ForeignKey(
        Misconception, models.PROTECT, related_name="findings", db_index=False
    )
    shown = models.BooleanField()
    item_kind = models.CharField(max_length=16)
    item_key = models.SlugField(max_length=64, db_index=False)
    mistake = models.SlugField(max_length=64, blank=True, db_index=False)  # Of an exercise.
    source = models.UUIDField()  # The submission, or whatever else an activity calls its work.
    handed_in_at = models.DateTimeField()
    # The student does not see it until this assignment's answers are revealed.
    withheld_by = models.ForeignKey(
        Assignment, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        indexes = (models.Index(fields=["enrollment", "misconception", "handed_in_at"]),)
        constraints = (
            models.UniqueConstraint(fields=["source", "misconception"], name="one_finding_each"),
        )

    def __str__(self) -> str:
        return f"{self.misconception} in {self.source}"

    def get_absolute_url(self) -> str:
        return reverse(
            {QUIZ: "answer", MARK: "mark"}.get(self.item_kind, "submission"), args=[self.source]
        )

    @property
    def key(self) -> str:
        """The misconception's, within its chapter."""
        return self.misconception_id.partition("/")[2]
