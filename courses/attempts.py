from datetime import datetime
from typing import NamedTuple


class Attempt(NamedTuple):
    """What every activity tells the gradebook: a raw fraction and a time, with no policy in it."""

    enrollment: int
    item: int
    received_at: datetime
    earned: int | None  # None without a verdict, as after a fault of ours.
    out_of: int | None
