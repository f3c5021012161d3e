"""Mail goes out after the page has answered, and is tried again for a day."""

import smtplib
from contextlib import suppress
from datetime import timedelta

from django.core.mail import get_connection, send_mail
from django.utils import timezone

from .models import Message

_AT_ONCE, _TRIED_FOR = 50, timedelta(days=1)


def send_waiting_mail() -> None:
    waiting = Message.objects.filter(mail__isnull=False)
    if not (batch := list(waiting.select_related("enrollment__user")[:_AT_ONCE])):
        return
    waiting.filter(at__lt=timezone.now() - _TRIED_FOR).update(mail=None)
    with get_connection() as connection:
        for message in batch:
            student = message.enrollment
            address = student.email or (student.user.email if student.user else "")
            # The address or the text is refused, which a later try would not change.
            with suppress(smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError):
                subject, body = message.mail["subject"], message.mail["body"]
                send_mail(subject, body, None, [address], connection=connection)
            waiting.filter(pk=message.pk).update(mail=None)
