"""Passwords are slow on purpose, so they get a few threads, and what is left of the cores."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import ScryptPasswordHasher
from django.utils.translation import gettext as _

from eigengrade.web.connections import release_connection
from eigengrade.web.refusals import Throttled

_NICE = 5  # As for the sandbox, so that a rush of either never stalls the other.
# The server queues the forms that it knows for sign-ins apart. This bounds all the others.
_places = threading.Semaphore(settings.HASHES_AT_ONCE + settings.WEB_THREADS // 8)
_cores = threading.Semaphore(settings.HASHES_AT_ONCE)


class BoundedScrypt(ScryptPasswordHasher):
    def encode(self, *args: Any, **kwargs: Any) -> str:
        """Checking a password comes through here too."""
        if not _places.acquire(blocking=False):
            message = _("Many people are signing in just now. Go back, and try again in a moment.")
            raise Throttled("busy", message, retry_after=5)
        try:
            release_connection()
            # A thread of its own, since none can raise its priority again.
            with _cores, ThreadPoolExecutor(1, initializer=os.nice, initargs=(_NICE,)) as thread:
                return thread.submit(super().encode, *args, **kwargs).result()
        finally:
            _places.release()
