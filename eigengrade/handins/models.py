import secrets
import uuid

from django.db import models

from eigengrade.courses.models import Attachment, Course, Enrollment, Item
from eigengrade.web.language import reader_language


def new_key() -> str:
    return f"file-{secrets.token_hex(5)}"


class FileRequest(models.Model):
    """What an instructor asks for. Students see it once an assignment with it has opened."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="file_requests", db_index=False)
    key = models.SlugField(max_length=64, default=new_key, db_index=False)
    title = models.JSONField(default=dict)  # These two are by language.
    instructions = models.JSONField(default=dict)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["course", "key"], name="one_file_request"),)

    def __str__(self) -> str:
        return str(self.title[reader_language()])


class HandIn(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    enrollment = models.ForeignKey(Enrollment, models.PROTECT, related_name="hand_ins")
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    file = models.ForeignKey(Attachment, models.PROTECT, related_name="+", db_index=False)
    received_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"hand-in {self.pk}"
