from django import template

from eigengrade.courses.models import Enrollment
from eigengrade.threads.models import Message

register = template.Library()


@register.filter
def waiting_threads(me: Enrollment) -> int:
    """For staff."""
    waiting = Message.objects.filter(
        enrollment__course=me.course_id, is_from_staff=False, is_open=True
    )
    return waiting.order_by().values("enrollment", "kind", "key").distinct().count()
