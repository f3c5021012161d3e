"""Time to two verdicts over HTTP, beside nbgrader in the same run.

Run with `make bench`. It also prints the time of each stage.
"""

import argparse
import os
import sqlite3
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from statistics import median
from uuid import UUID

from eigengrade.chapters.library import exercises
from grader.judging.instances import graded_cases
from grader.judging.judge import judge
from grader.sandbox import Sandbox, fork_server_for
from tests.support.service import Service

from .answers import ANSWERS, varied
from .measuring import timed

TARGET_RATIO = 35
PAIRS_PER_ROUND = 10


class Nbgrader:
    def __init__(self, python, folder):
        folder.mkdir()
        self._log = folder / "errors.log"
        self._process = subprocess.Popen(
            [python, Path(__file__).with_name("nbgrader_side.py")],
            cwd=folder,
            env=os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log.open("w"),
            text=True,
        )

    def grade(self):
        print(file=self._process.stdin, flush=True)
        seconds = self._process.stdout.readline()
        assert seconds, self._log.read_text()
        return 1000 * float(seconds)

    def close(self):
        self._process.communicate(timeout=60)


def submit_pair(client, course):
    sent = {}
    for slug, code in ANSWERS.items():
        report, ms = timed(client.submit, course, slug, varied(code))
        assert report["status"] == "passed", report
        sent[report["id"]] = slug, ms
    return sent


def service_stages(database, sent):
    """From the times that the service itself stored with each submission."""
    query = """SELECT s.id, s.received_at, e.started_at, e.finished_at
               FROM exercises_submission s JOIN exercises_evaluation e ON e.submission_id = s.id"""
    stages = defaultdict(lambda: defaultdict(list))
    with closing(sqlite3.connect(database)) as connection:
        rows = [(str(UUID(key)), times) for key, *times in connection.execute(query)]
    for (slug, total), times in ((sent[key], times) for key, times in rows if key in sent):
        received, started, finished = (1000 * datetime.fromisoformat(t).timestamp() for t in times)
        stages["whole request"][slug].append(total)
        stages["- HTTP, token, verdict's commit, reply"][slug].append(total - finished + received)
        stages["- submission's commit, broker"][slug].append(started - received)
        stages["- claim, grading"][slug].append(finished - started)
    return stages


def grading_stages(repeats):
    """The steps of grading again, one at a time in this process."""
    stages = defaultdict(lambda: defaultdict(list))
    with Sandbox() as sandbox:
        for slug, code in [*ANSWERS.items()] * repeats:
            exercise = exercises()[f"unsupervised/{slug}"].exercise
            cases, parts = graded_cases(exercise, 0), len(exercise.returns)
            time.sleep(0.015)  # As between requests: the next spare child gets ready.
            with ExitStack() as stack:
                child = sandbox.open(fork_server_for(exercise.profile, code), exercise.limits)
                session, opening = timed(stack.enter_context, child)
                how = {"parts": parts, "seed": 0, "printing": False}
                _, loading = timed(session.load, code, exercise.function, **how)
                replies, calling = timed(list, session.calls([case.args for case in cases]))
            _, judging = timed(list, map(judge, cases, replies))
            stages["    take a child"][slug].append(opening)
            stages["    load the source"][slug].append(loading)
            stages["    call every case"][slug].append(calling)
            stages["    judge"][slug].append(judging)
    return stages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nbgrader_python", type=lambda path: Path(path).absolute())
    parser.add_argument("--rounds", type=int, default=12)
    options = parser.parse_args()
    theirs, ours, bare, sent = [], [], [], {}
    unhurried = {"EIGENGRADE_MOST_PER_MINUTE": 1000}  # One student sends them all.
    with tempfile.TemporaryDirectory() as folder, Service(folder, **unhurried) as service:
        demo = service.demo()
        client, course = service.start().client(demo["students"][0]), demo["course"]
        with closing(Nbgrader(options.nbgrader_python, Path(folder, "nbgrader"))) as nbgrader:
            nbgrader.grade()
            cold = sum(ms for _, ms in submit_pair(client, course).values())
            for _ in range(options.rounds):  # In turns, so that both meet the same machine.
                theirs.append(nbgrader.grade())
                for _ in range(PAIRS_PER_ROUND):
                    sent |= (pair := submit_pair(client, course))
                    ours.append(sum(ms for _, ms in pair.values()))
                bare += [timed(client.call, "GET", "me/")[1] for _ in range(PAIRS_PER_ROUND)]
        stages = service_stages(Path(folder, "data/eigengrade.sqlite3"), sent)
    stages |= grading_stages(len(ours))

    ratio = median(theirs) / median(ours)
    print(f"nbgrader, one notebook     {median(theirs):7.1f} ms   (median of {len(theirs)})")
    print(f"Eigengrade, both verdicts  {median(ours):7.1f} ms   (median of {len(ours)})")
    print(f"ratio                      {ratio:7.1f}      (target {TARGET_RATIO})")
    print(f"first pair after a start   {cold:7.1f} ms")
    print(f"bare authenticated request {median(bare):7.1f} ms")
    print(f"\n{'median ms':42}", *(f"{slug:>13}" for slug in ANSWERS))
    for stage, times in stages.items():
        print(f"{stage:42}", *(f"{median(times[slug]):13.1f}" for slug in ANSWERS))


if __name__ == "__main__":
    main()
