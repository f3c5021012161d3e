"""Every decimal and percentage in a lesson is computed again, or is declared as made up or given.

A module in quoted/ has `GIVEN`, and `computed()` for the figures as the lesson writes them.
"""

import re
from importlib import import_module

import pytest

from eigengrade.chapters.library import chapters

LESSONS = chapters()["unsupervised"].lessons
_NOT_A_FIGURE = re.compile(
    r"\]\(.*?\)|arXiv:[\d.]+|(?:§|Sections? |Figures? |第 |圖 )[\d.–, 、and]+"
)
NOT_REPRODUCIBLE = {"235.8", "310.9", "320.9", "97.46"}


def quoted(lesson):
    prose = " ".join(section.prose for sections in lesson.sections.values() for section in sections)
    for code in lesson.runs.values():  # Its figures are printed by the code itself.
        prose = prose.replace(code, "")
    return set(re.findall(r"\d+\.\d+|\d+(?=\\?%)", _NOT_A_FIGURE.sub(" ", prose)))


@pytest.mark.parametrize("key", LESSONS)
def test_every_figure_is_recomputed(key):
    if figures := quoted(LESSONS[key]):
        source = import_module(f"tests.lessons.quoted.{key.replace('-', '_')}")
        computed = {str(figure).lstrip("-") for figure in source.computed()}
        assert figures - computed == set(source.GIVEN)
    assert not figures & NOT_REPRODUCIBLE
