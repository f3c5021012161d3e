"""The Celery app. More workers: `celery -A eigengrade worker --pool threads`."""

from celery import Celery

app = Celery("eigengrade")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # Or every thread but this one would get a blank app.
