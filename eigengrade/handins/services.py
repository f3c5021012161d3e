import re
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from eigengrade.accounts.audit import Change
from eigengrade.accounts.models import Action
from eigengrade.courses.models import FILE, Course, Enrollment, Item
from eigengrade.courses.services.admission import admit, check_rate, lock_enrollment
from eigengrade.courses.services.attachments import attach, require_room
from eigengrade.courses.services.courses import log
from eigengrade.formats import notebooks
from eigengrade.web.refusals import Invalid
from eigengrade.web.undo import Snapshot, row_of

from .models import FileRequest, HandIn

MOST_MB = 20

_BEGINNINGS = {
    "application/pdf": rb"\s*%PDF-",
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"(?s)RIFF....WEBP",
}


def handed_in(student: Enrollment, item: Item) -> QuerySet[HandIn]:
    """Newest first."""
    found = student.hand_ins.filter(item=item).order_by("-received_at")
    return found.select_related("file").defer("file__data")


def attempts_used(student: Enrollment, item: Item) -> int:
    return handed_in(student, item).count()


def hand_in(
    student: Enrollment, key: str, assignment: UUID, name: str, data: bytes, now: datetime
) -> bool:
    """Says whether it is new. The file that was last handed in uses no second attempt."""
    media_type = _media_type(data)
    with transaction.atomic():
        lock_enrollment(student)
        earlier = student.hand_ins.filter(item__assignment=assignment, item__key=key)
        if (last := earlier.order_by("received_at").last()) and bytes(last.file.data) == data:
            return False
        item = admit(student, (FILE, key), assignment, now, partial(attempts_used, student))
        assert item
        check_rate(student.hand_ins.filter(received_at__gt=now - timedelta(minutes=1)).count())
        require_room(student, len(data))
        file = attach(student, name, media_type, data)
        student.hand_ins.create(item=item, file=file, received_at=now)
    return True


def _media_type(data: bytes) -> str:
    if len(data) > MOST_MB * 2**20:
        raise Invalid("too_large", _("A file may have up to 20 MB."))
    for media_type, beginning in _BEGINNINGS.items():
        if re.match(beginning, data):
            return media_type
    if notebooks.is_notebook(data):
        return notebooks.MEDIA_TYPE
    message = _(
        "This is not a PDF, a PNG, JPEG or WebP picture, or a notebook. Save a Word file as PDF, "
        "and a phone's HEIC photo as JPEG."
    )
    raise Invalid("invalid", message)


@transaction.atomic
def save_request(me: Enrollment, request: FileRequest, changes: list[Change]) -> None:
    before = Snapshot(row_of(request))
    request.save()
    log(me, Action.FILE_REQUEST_SAVED, request, changes, before)


def copy_file_requests(old: Course, new: Course) -> None:
    for each in old.file_requests.all():
        new.file_requests.create(key=each.key, title=each.title, instructions=each.instructions)
