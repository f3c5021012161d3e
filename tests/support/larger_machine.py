"""The settings of a machine with six cores, in processes that only ever act on a message."""

from tests.support.no_polling import *  # noqa: F403

SERVER_PROCESSES = 3
