"""Search over a course's lessons, pitfalls, exercises, cards and terms, in both languages at once.

The index is in memory, so the results are the same on any database.
"""

from .entries import Entry
from .index import Found, search

__all__ = ["Entry", "Found", "search"]
