"""Finds submissions that are alike after renaming, reformatting and dead code."""

from .fingerprints import Fingerprint, fingerprints
from .pairs import Likeness, Pair, compare

__all__ = ["Fingerprint", "Likeness", "Pair", "compare", "fingerprints"]
