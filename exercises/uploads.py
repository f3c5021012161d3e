from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile

from eigengrade.courses.models import Attachment, Enrollment
from eigengrade.courses.services.attachments import attach, require_room
from eigengrade.formats import notebooks
from grader.intake import size_limit, source_from_file


def source_from_upload(file: "UploadedFile[Any]") -> str:
    name = file.name or ""
    return source_from_file(name, file.read(size_limit(name) + 1))


def keep_notebook(student: Enrollment, file: "UploadedFile[Any]") -> Attachment | None:
    """Call once its source has been taken. None for a script, of which nothing is thrown away."""
    file.seek(0)
    if not notebooks.is_notebook(data := file.read()):
        return None
    require_room(student, len(data))
    return attach(student, file.name or "", notebooks.MEDIA_TYPE, data)


def own_notebook(student: Enrollment, id: str) -> Attachment | None:
    kept = student.attachments.filter(media_type=notebooks.MEDIA_TYPE).defer("data")
    try:
        return kept.filter(pk=UUID(id)).first()
    except ValueError:
        return None
