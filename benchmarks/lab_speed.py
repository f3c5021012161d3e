"""A lab with its figures, graded here and run by nbclient, and what labs do to other verdicts."""

import statistics
import tempfile
import threading
import time
import urllib.request

import nbformat
from nbclient import NotebookClient

from tests.support.labs import ARRESTS, cells_of, filled_in
from tests.support.service import Service

from .answers import PCA
from .measuring import timed

ROUNDS, CLASS = 9, 24
SLUG = "usarrests-pca"


def notebook_of(service, course, student):
    address = f"{service.url}/api/v1/courses/{course}/labs/{SLUG}/notebook/"
    request = urllib.request.Request(
        address, headers={"Authorization": f"Bearer {student['token']}"}
    )
    with urllib.request.urlopen(request) as response:
        return filled_in(response.read(), *cells_of(ARRESTS)).decode()


def hand_in(service, course, student, notebook):
    verdict = service.client(student).submit(course, SLUG, notebook)
    assert verdict["status"] == "passed", verdict
    assert sum(len(step["figures"]) for step in verdict["steps"]) == 2


def execute(notebook):
    done = NotebookClient(nbformat.reads(notebook, 4)).execute()
    outputs = (output for cell in done.cells for output in cell.get("outputs", ()))
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2


def compare(service, course, students):
    """In turn, and each round with another student's sample. The first round warms both."""
    notebooks = [notebook_of(service, course, student) for student in students]
    ours, theirs = [], []
    for student, notebook in zip(students, notebooks, strict=True):
        ours.append(timed(hand_in, service, course, student, notebook)[1])
        theirs.append(timed(execute, notebook)[1])
    ours, theirs = statistics.median(ours[1:]), statistics.median(theirs[1:])
    print(f"The lab: {ours:.0f} ms here, {theirs:.0f} ms in nbclient: {ours / theirs:.2f} of it")


def beside_labs(service, course, students, other):
    client = service.client(other)

    def verdict():
        time.sleep(0.55)  # Within the limit on a student's rate.
        return timed(client.submit, course, "pca", PCA)[1]

    alone = statistics.median([verdict() for _ in range(25)][5:])
    labs = [threading.Thread(target=hand_in, args=(service, course, s, ARRESTS)) for s in students]
    for lab in labs:
        lab.start()
    beside = []
    while any(lab.is_alive() for lab in labs):
        beside.append(verdict())
    usual = statistics.median(beside)
    print(
        f"A pca verdict: {alone:.0f} ms alone, and {usual:.0f} ms beside {len(labs)} "
        f"labs ({usual / alone:.1f}x; the worst of {len(beside)} took {max(beside):.0f} ms)"
    )


def main():
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        demo = service.demo(ROUNDS + CLASS + 2)
        course, (other, *students) = demo["course"], demo["students"]
        service.start()
        compare(service, course, students[: ROUNDS + 1])
        beside_labs(service, course, students[ROUNDS + 1 :], other)


if __name__ == "__main__":
    main()
