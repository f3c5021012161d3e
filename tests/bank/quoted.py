"""Ties the figures that fixed questions quote to code that computes them again."""

from pathlib import Path

import numpy as np

DATA = Path(__file__).parents[2] / "content/unsupervised/data"
RECOMPUTED = {}

# Invented heights and weights.
PEOPLE = np.column_stack(
    [
        [153, 157, 159, 161, 161, 163, 164, 168, 174, 176, 183, 185],
        [48, 41, 51, 53, 54, 55, 61, 66, 62, 71, 74, 72],
    ]
)


def figures(question, given=()):
    """Marks a function that returns a question's computed figures, as they are written there.

    `given` are the decimals that the question makes up, and that follow from nothing.
    """

    def register(compute):
        assert question not in RECOMPUTED
        RECOMPUTED[question] = compute, set(given)
        return compute

    return register


def usarrests():
    """Murder, Assault, UrbanPop and Rape."""
    return np.loadtxt(DATA / "usarrests.csv", delimiter=",", skiprows=1, usecols=range(1, 5))
