"""The Celery app. More workers: `celery -A eigengrade worker --pool threads`."""

from celery import Celery, signals
from django.db import close_old_connections

app = Celery("eigengrade")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # Or every thread but this one would get a blank app.

# Celery would reconnect to the database for every task. Keep connections, as requests do, and
# drop one only when it is broken.
app.conf["CELERY_DB_REUSE_MAX"] = 10_000
signals.task_prerun.connect(close_old_connections)
