import csv
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from quizzes.statistics import alpha, discrimination, facility

MOODLE = Path(__file__).parents[3] / "shared/formats/moodle-stats"


def rows(name):
    return list(csv.DictReader((MOODLE / name).read_text().splitlines()))


@pytest.mark.skipif(not MOODLE.is_dir(), reason="the outside samples are not here")
def test_moodles_own_case():
    marks = [[Fraction(r[f"slots.{n}.mark"]) for n in range(1, 8)] for r in rows("results00.csv")]
    expected = [row for row in rows("qstats00.csv") if not (row["subqname"] or row["variant"])]
    for item, row in zip(zip(*marks, strict=True), expected, strict=True):
        index = 100 * discrimination(item, list(map(sum, marks)))
        assert facility(item) == pytest.approx(float(row["facility"]), abs=1e-6)
        assert index == pytest.approx(float(row["discriminationindex"]), abs=1e-4)
    assert 100 * alpha(marks) == pytest.approx(-87.2230935542, abs=1e-4)


@given(
    st.lists(st.lists(st.fractions(0, 1, max_denominator=4), min_size=3, max_size=3), min_size=3)
)
def test_against_numpy(marks):
    M, totals = np.array(marks, float), list(map(sum, marks))
    rest, C = M[:, 1:].sum(axis=1), np.cov(M.T)
    assume(min(C[0, 0], rest.var(), C.sum()) > 1e-9)
    first = [row[0] for row in marks]
    assert discrimination(first, totals) == pytest.approx(
        np.corrcoef(M[:, 0], rest)[0, 1], abs=1e-9
    )
    assert alpha(marks) == pytest.approx(1.5 * (1 - np.trace(C) / C.sum()), abs=1e-9)


def test_what_does_not_vary_has_no_figure():
    ones = [Fraction(1)] * 3
    assert discrimination(ones, [Fraction(n) for n in (1, 2, 3)]) is None
    assert (alpha([ones, ones]), alpha([ones]), alpha([])) == (None, None, None)
