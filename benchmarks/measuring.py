"""What the benchmarks measure with."""

import re
import time
from contextlib import suppress
from pathlib import Path


def timed(action, *arguments, **options):
    """Its result, and the milliseconds that it took."""
    started = time.perf_counter()
    result = action(*arguments, **options)
    return result, 1000 * (time.perf_counter() - started)


def memory_mb(pids, measure="Pss"):
    """Pss counts a shared page once, and Rss once for each process."""
    total = 0
    for pid in pids:
        with suppress(OSError):  # A child may end meanwhile.
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            total += sum(map(int, re.findall(rf"^{measure}: +(\d+)", rollup, re.M)))
    return total / 1024
