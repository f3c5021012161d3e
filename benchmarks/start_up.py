"""The service's start-up time and idle memory with every exercise, and with the first ten alone.

Run with `make bench-start`. Single starts vary by more than the gap between the two medians.
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from eigengrade.chapters.library import BUNDLED
from tests.support.service import Service

from .measuring import memory_mb, timed

FIRST_TEN = {
    *("pca", "pve", "matrix-completion", "kmeans-lloyd", "kmeans"),
    *("hierarchical", "cut-tree", "dbscan", "silhouette", "adjusted-rand"),
}
MOST_GROWTH, ROUNDS = 1.2, 15


def site_with(folder, is_kept):
    """The bundled content lies in its package, so a copy of that takes its place."""
    shutil.copytree(BUNDLED.parent, folder / "source" / "eigengrade")
    for source in list(folder.glob("source/eigengrade/content/*/*/*/exercise.py")):
        if not is_kept(source.parent.name):
            shutil.rmtree(source.parent)
    site = Service(folder, PYTHONPATH=folder / "source")
    site.demo()
    return site


def measure(site):
    with site:
        _, milliseconds = timed(site.start)
        time.sleep(2)
        return milliseconds / 1000, memory_mb(site.pids, "Pss"), memory_mb(site.pids, "Rss")


def main():
    with tempfile.TemporaryDirectory() as folder:
        ten = site_with(Path(folder, "ten"), FIRST_TEN.__contains__)
        every = site_with(Path(folder, "every"), bool)
        turns = [(measure(ten), measure(every)) for _ in range(1 + ROUNDS)][1:]
    before, after = ([*map(median, zip(*side, strict=True))] for side in zip(*turns, strict=True))
    names = ("seconds to start", "MB, shared pages once", "MB resident")
    for name, few, many in zip(names, before, after, strict=True):
        print(f"{name:24} {few:7.2f} {many:7.2f}  ratio {many / few:.2f} (target {MOST_GROWTH})")


if __name__ == "__main__":
    main()
