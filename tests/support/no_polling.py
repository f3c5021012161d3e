"""The real settings, in a process whose workers start only on a message."""

from eigengrade.site.settings import *  # noqa: F403

POLL_SECONDS = 3600
