"""Keeps a long-running process small."""

import ctypes
import gc

_M_ARENA_MAX = -8  # From glibc's malloc.h.


def share_one_heap() -> None:
    """Or each thread keeps one as large as its largest page. Call before any thread starts."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def settle() -> None:
    """Call once everything is loaded."""
    gc.collect()
    gc.freeze()  # Collections need not walk it again, and so a fork goes on sharing its pages.
    gc.set_threshold(20_000)  # About once in ten requests, and not several times in each.
    give_back()


def give_back() -> None:
    """What was freed in the middle of the heap, which glibc would keep."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)
