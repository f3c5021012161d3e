import hashlib

from django.db.models import Sum
from django.utils.translation import gettext as _

from eigengrade.courses.models import Attachment, Enrollment
from eigengrade.web.refusals import Refused

MOST_MB = 300  # For each student.


def require_room(student: Enrollment, size: int = 0) -> None:
    used = student.attachments.aggregate(size=Sum("size"))["size"] or 0
    if used + size > MOST_MB * 2**20:
        message = _("Your files and figures in this course have reached the limit of %(size)d MB.")
        raise Refused("too_large", message % {"size": MOST_MB})


def attach(student: Enrollment, name: str, media_type: str, data: bytes) -> Attachment:
    """The same file is kept once."""
    facts = {"digest": hashlib.sha256(data).hexdigest(), "size": len(data), "name": name[-200:]}
    known = student.attachments.filter(**facts).defer("data").first()
    return known or student.attachments.create(**facts, media_type=media_type, data=data)
