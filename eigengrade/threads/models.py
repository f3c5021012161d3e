import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from eigengrade.accounts.models import User
from eigengrade.courses.models import Course, Enrollment

GENERAL = ("course", "general")  # The kind and key of the thread that is about no one item.


class Outreach(models.Model):
    """One text that staff sent to all the students in a row of Insight."""

    class About(models.TextChoices):
        MISCONCEPTION = "misconception"
        EXERCISE = "exercise"  # They are stuck on it.
        ASSIGNMENT = "assignment"  # They have not started it.

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.PROTECT, related_name="outreach")
    about = models.CharField(max_length=16, choices=About)
    key = models.SlugField(max_length=64, db_index=False)
    lesson = models.SlugField(max_length=64, blank=True, db_index=False)
    exercise = models.SlugField(max_length=64, blank=True, db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-at",)

    def __str__(self) -> str:
        return f"{self.about} {self.key}"


class Message(models.Model):
    """A thread is all the messages of one student's about one item."""

    enrollment = models.ForeignKey(
        Enrollment, models.PROTECT, related_name="messages", db_index=False
    )
    kind = models.CharField(max_length=16)
    key = models.SlugField(max_length=64, db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    is_from_staff = models.BooleanField()
    text = models.TextField()
    work = models.UUIDField(null=True)  # The submission or attempt that it was written at.
    asks_for_regrade = models.BooleanField(default=False)
    outreach = models.ForeignKey(Outreach, models.PROTECT, null=True, related_name="messages")
    at = models.DateTimeField(default=timezone.now)
    is_open = models.BooleanField(default=True)  # Until the student reads it, or staff settle it.
    mail = models.JSONField(null=True)  # Its subject and body, until that has been sent.

    class Meta:
        ordering = ("id",)
        indexes = (
            models.Index(fields=["enrollment", "kind", "key"]),
            models.Index(
                fields=["id"], condition=models.Q(mail__isnull=False), name="mail_to_send"
            ),
        )

    def __str__(self) -> str:
        return f"message {self.pk}"

    def get_absolute_url(self) -> str:
        student = self.enrollment
        return reverse("thread", args=[student.course_id, student.public_id, self.kind, self.key])
