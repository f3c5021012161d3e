import uuid
from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from eigengrade.courses.models import Course, Enrollment
from flashcards.models import OwnNote


class Kind(models.TextChoices):
    QUESTIONS = "questions"
    COURSE_CARDS = "course-cards"
    PRIVATE_CARDS = "private-cards"
    GRADEBOOK = "gradebook"
    ROSTER = "roster"


class State(models.TextChoices):
    SENT = "sent"
    REFUSED = "refused"
    READY = "ready"
    IMPORTING = "importing"
    IMPORTED = "imported"
    EXPIRED = "expired"


class Job(models.Model):
    """Work that runs beside the request that asked for it. The row holds all that it needs."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=255)  # Of the file.
    kind = models.CharField(max_length=16, choices=Kind, db_default="")
    state = models.CharField(max_length=16, choices=State, db_default=State.SENT)
    options = models.JSONField(default=dict)  # What its sender chose.
    language = models.CharField(max_length=16, db_default="en")
    tries = models.PositiveSmallIntegerField(db_default=0)  # Of its present step.
    data = models.BinaryField()
    problem = models.TextField(blank=True, db_default="")  # In its sender's language.
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(db_default=Now())  # Renewed while it runs.

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def is_running(self) -> bool:
        return self.state in (State.SENT, State.IMPORTING)

    @property
    def is_abandoned(self) -> bool:
        """It ended with its process, and was not taken up again."""
        return self.is_running and timezone.now() - self.changed_at > timedelta(minutes=10)


class Upload(Job):
    """`data` is the file or its packed reading, until its sender's next upload or for a day."""

    enrollment = models.ForeignKey(Enrollment, models.CASCADE, related_name="uploads")
    encoding = models.CharField(max_length=16)
    summary = models.JSONField(default=dict)  # What its preview shows.
    new = models.PositiveIntegerField(db_default=0)
    done = models.PositiveIntegerField(db_default=0)

    @property
    def owner(self) -> Enrollment | None:
        """Of the cards that it makes."""
        return self.enrollment if self.kind == Kind.PRIVATE_CARDS else None

    @property
    def to_import(self) -> int:
        """With the cards that its sender chose to overwrite or to restore."""
        chosen = [name for name in ("overwrite", "restore") if self.options.get(name)]
        return self.new + sum(int(self.summary.get(name, 0)) for name in chosen)


class Export(Job):
    """`data` is the file that was written, until its owner's next export or for a day."""

    enrollment = models.ForeignKey(Enrollment, models.CASCADE, related_name="exports")


class ReturnedColumns(models.Model):
    """What last went into each column of the school's gradebook, by the column's heading."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")
    columns = models.JSONField(default=list)  # Pairs, the latest last.

    def __str__(self) -> str:
        return f"columns of {self.pk}"


class CardImport(models.Model):
    """An import of cards, which can be taken back. Its links say what it added."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class NoteLink(models.Model):
    """A note and its copy in another program, as they were when last imported or exported.

    The guid and the texts are kept as digests.
    """

    id = models.UUIDField(primary_key=True, editable=False)  # Follows from the note and the guid.
    note = models.ForeignKey(OwnNote, models.CASCADE, related_name="+")
    guid = models.CharField(max_length=32, blank=True)  # Blank if it is known by its text.
    here = models.CharField(max_length=32)
    there = models.JSONField(default=list)  # With the earlier ones. The last is the latest.
    topic = models.SlugField(max_length=64, blank=True, db_index=False)
    added_by = models.ForeignKey(CardImport, models.PROTECT, null=True, related_name="links")
    is_removed = models.BooleanField(default=False)  # The note was deleted with its whole import.

    def __str__(self) -> str:
        return f"link {self.id}"


class File(models.Model):
    """An image or other file that an imported question or card links to."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="media")
    # Of a file that only one person may read.
    owner = models.ForeignKey(Enrollment, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=40, db_index=True)  # A digest of the data, and a suffix.
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name
