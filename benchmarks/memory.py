"""The memory of one `serve` after every exercise and lab is used, and over 20,000 submissions.

Run with `make bench-memory`. A shared page counts once. Half the submissions are wrong.
"""

import argparse
import tempfile
import time

from eigengrade.chapters.library import exercises
from tests.support.labs import SOLUTIONS
from tests.support.service import Service

from .deadline_night import STUDENTS, Class
from .measuring import memory_mb

STEPS, TARGET_MB = 10, 500


def use_everything(service, demo):
    """A starter fails, so each exercise also shows a twin and is explained."""
    work = {content.key: content.starter for content in exercises().values()}
    work |= {path.stem: path.read_text() for path in SOLUTIONS.glob("*.py")}
    for student, (slug, code) in zip(demo["students"], work.items(), strict=False):
        report = (client := service.client(student)).submit(demo["course"], slug, code)
        while report["status"] in ("queued", "running"):
            report = client.verdict(report)
        assert report["status"] in ("passed", "failed"), report
    return len(work)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--total", type=int, default=20_000)
    step = parser.parse_args().total // STEPS
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        demo = service.demo(STUDENTS)
        students = Class(service.start(), demo)

        def show(moment):
            time.sleep(2)
            print(f"{moment}: {memory_mb(service.pids):.0f} MB", flush=True)

        show("at the start")
        show(f"after all {use_everything(service, demo)} exercises and labs")
        for done in range(1, STEPS + 1):
            rate = students.rush(step)
            show(f"after {done * step} submissions, at {rate:.0f} a second")
    print(f"target: at most {TARGET_MB} MB")


if __name__ == "__main__":
    main()
