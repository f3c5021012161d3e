"""How many disguised copies `similar` finds among independent solutions, and how fast."""

import json
import subprocess
import sys
import tempfile
import time
import tomllib
from math import comb
from pathlib import Path
from random import Random

from eigengrade.chapters.library import exercises
from tests.support.disguises import disguised

CLASSES = sorted((Path(__file__).parent / "programs/class").glob("*.toml"))
PLANTED, LARGE = 25, 1000


def similar(slug, sources):
    """The pairs, by place, and the seconds that the whole command took."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.py") for n in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            file.write_text(source)
        started = time.perf_counter()
        command = [sys.executable, "manage.py", "similar", slug, *files, "--json"]
        pairs = json.loads(subprocess.check_output(command))["pairs"]
        seconds = time.perf_counter() - started
    return [(int(Path(p["a"]).stem), int(Path(p["b"]).stem)) for p in pairs], seconds


def measure(path, rng, planted):
    programs = tomllib.loads(path.read_text())["programs"]
    function = exercises()[f"unsupervised/{path.stem}"].exercise.function
    authors = [*range(len(programs))]
    copied = rng.sample(authors * (planted // len(authors) + 1), planted)
    copies = [disguised(programs[n], function, rng) for n in copied]
    pairs, seconds = similar(path.stem, programs + copies)
    authors += copied
    # A copy of one of an innocent pair is no further accusation.
    innocent = {frozenset((authors[a], authors[b])) for a, b in pairs if authors[a] != authors[b]}
    found = sum(authors[a] == authors[b] for a, b in pairs)
    return found, len(innocent), comb(len(programs), 2), seconds


def main():
    rng, rows = Random(0), []
    for path in CLASSES:
        rows.append(row := measure(path, rng, PLANTED))
        print(f"{path.stem:14} {row[0]} of {PLANTED} copies, {row[1]} of {row[2]} innocent pairs")
    found, flagged, innocent, _ = map(sum, zip(*rows, strict=True))
    share = found / PLANTED / len(rows)
    print(f"Found {share:.0%}. Flagged {1000 * flagged / innocent:.2f} in 1,000.")
    seconds = measure(CLASSES[0], rng, LARGE - 50)[3]
    print(f"{LARGE} files take {seconds:.1f} s, {seconds / rows[0][3]:.1f} times as long as 75.")


if __name__ == "__main__":
    main()
