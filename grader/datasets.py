"""Tables that a chapter keeps in its `data` folder."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

__all__ = ["dataset"]


class Dataset(NamedTuple):
    X: np.ndarray  # Shared, and so read-only.
    rows: list[str]
    columns: list[str]


@cache
def dataset(beside: str, name: str) -> Dataset:
    """A CSV file, gzipped or not, with a header row and a first column of labels.

    X, states, crimes = dataset(__file__, "usarrests.csv")
    """
    chapter = next(folder for folder in Path(beside).parents if (folder / "chapter.toml").exists())
    cells = np.loadtxt(chapter / "data" / name, object, delimiter=",", encoding="utf-8-sig")
    X = cells[1:, 1:].astype(float)
    X.flags.writeable = False
    labels = json.dumps([list(cells[1:, 0]), list(cells[0, 1:])])
    del cells  # Kept from among them, the labels would pin all the cells' memory: 25 MB for NCI60.
    return Dataset(X, *json.loads(labels))
