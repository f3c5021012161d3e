"""A time as the reader's language writes it, in the active zone. The course's tabs name that."""

from datetime import datetime

from django import template
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

register = template.Library()


@register.filter
def when(moment: datetime) -> SafeString:
    local = timezone.localtime(moment)
    # Translators: A format of Django's date filter.
    text = dateformat.format(local, _("D j M Y, H:i"))
    zone = timezone.get_current_timezone_name()
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(), zone, text)
