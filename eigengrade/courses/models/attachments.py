import base64
import uuid

from django.db import models

from .people import Enrollment


class Attachment(models.Model):
    """A file that is part of a student's work: one that they handed in, or a figure of theirs."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    enrollment = models.ForeignKey(
        Enrollment, models.PROTECT, related_name="attachments", db_index=False
    )
    name = models.CharField(max_length=200)
    media_type = models.CharField(max_length=64)  # By its content, and never by its name.
    digest = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        indexes = (models.Index(fields=["enrollment", "digest", "size"]),)

    def __str__(self) -> str:
        return self.name

    @property
    def data_address(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"
