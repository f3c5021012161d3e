from django.apps import AppConfig

from . import celery


class EigengradeConfig(AppConfig):
    name = "eigengrade"
    celery_app = celery.app  # Loaded with Django, so that tasks find their broker.
