"""Judges an output against the set of valid answers, and names the mistake behind a wrong one.

The names here, with `grader.answers`, `grader.data`, `grader.mistakes` and `grader.pictures`, are
what an author imports. See docs/authors.md, docs/labs.md and docs/questions.md.
"""

from .authoring.exercise import Case, Exercise, Pattern, Setting
from .authoring.markers import alternative, checked, claim, drawn, lab, mistake, solution, written
from .authoring.plots import Plot
from .authoring.screening import require
from .authoring.variant import Variant
from .sandbox import Limits

__all__ = [
    "Case",
    "Exercise",
    "Limits",
    "Pattern",
    "Plot",
    "Setting",
    "Variant",
    "alternative",
    "checked",
    "claim",
    "drawn",
    "lab",
    "mistake",
    "require",
    "solution",
    "written",
]
