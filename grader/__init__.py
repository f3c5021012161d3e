"""Judges an output against the set of valid answers, and names the mistake behind a wrong one.

The names here, with `grader.answers`, `grader.data` and `grader.pictures`, are what an exercise's
author imports. See docs/authors.md.
"""

from .exercise import Case, Exercise, Pattern
from .sandbox import Limits
from .screening import require

__all__ = ["Case", "Exercise", "Limits", "Pattern", "require"]
