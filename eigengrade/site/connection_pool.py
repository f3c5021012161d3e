"""The threads of a long-running process share a few PostgreSQL connections.

The sizes fit PostgreSQL's default limit of 100: a `serve` of up to 20 processes with two workers
and the sweep, or one of a single process with 12 workers.
"""

from django.db import connection

FOR_A_WORKER = 6  # It holds none while it grades. The sweep needs three.


def for_a_server(processes: int) -> int:
    return max(4, min(20, 80 // processes))


def use_pool(most: int) -> None:
    """Call after forking, and before any query. Other commands keep one plain connection."""
    if connection.vendor != "postgresql":
        return
    connection.close()
    connection.settings_dict["CONN_MAX_AGE"] = 0
    connection.settings_dict["OPTIONS"]["pool"] = {
        "min_size": 1,
        "max_size": most,
        "max_idle": 3,  # It closes one spare connection in each such span.
        "timeout": 10,  # A request that gets none by then is a 503.
        "reconnect_timeout": 2,  # Then the next caller tries, and not an ever longer backoff.
    }
