"""A rush of submissions beside nbgrader in the same run: on one `serve`, and as Compose runs it.

Run with `make bench-rush`. The senders share the cores, and nbgrader's notebook counts as two
verdicts. The services of docker-compose.yml are plain processes here, with one worker.
"""

import argparse
import queue
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from random import Random
from statistics import harmonic_mean, quantiles

from tests.support.service import Service
from tests.support.stack import Stack

from .answers import ANSWERS, ENDLESS, WRONG, varied
from .verdict_speed import Nbgrader

STUDENTS, RUSH, IN_FLIGHT, ONE_ENDLESS_IN = 500, 2000, 20, 200
TURNS = 5  # With nbgrader, since a machine's speed drifts.
TARGET_RATIO, TARGET_SECONDS = 25, 1


class Class:
    def __init__(self, site, demo):
        self._site = site
        self._course, self._students = demo["course"], demo["students"]
        self._numbers, self._idle = count(), queue.LifoQueue()

    def send(self, code=None, share_wrong=0.5):
        """Each verdict is checked."""
        rng = Random(number := next(self._numbers))
        slug, is_right = rng.choice(list(ANSWERS)), rng.random() >= share_wrong
        student, started = self._students[number % STUDENTS], time.monotonic()
        client = self._connection(student)
        source = code or varied(ANSWERS[slug] if is_right else rng.choice(WRONG[slug]))
        report = client.submit(self._course, slug, source, wait=0 if code else 60)
        while not code and report["status"] in ("queued", "running"):
            time.sleep(0.1)
            report = client.verdict(report)
        assert code or report["status"] == ("passed" if is_right else "failed"), report
        self._idle.put((client, time.monotonic()))
        return time.monotonic() - started

    def _connection(self, student):
        with suppress(queue.Empty):
            client, since = self._idle.get_nowait()
            if time.monotonic() - since < 10:  # The server closes an idle one after 30 s.
                return client.signed(student)
        return self._site.client(student)

    def rush(self, size, share_wrong=0.5):
        """Verdicts a second."""
        self._idle, started = queue.LifoQueue(), time.monotonic()
        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            list(pool.map(lambda _: self.send(None, share_wrong), range(size)))
        return size / (time.monotonic() - started)

    def steady(self, size, rate):
        """Seconds to each verdict, at random moments that do not wait for earlier ones."""
        self._idle, rng, at, sent = queue.LifoQueue(), Random(0), time.monotonic(), []
        with ThreadPoolExecutor(200) as pool:
            for number in range(size):
                at += rng.expovariate(rate)
                time.sleep(max(0, at - time.monotonic()))
                code = ENDLESS if number % ONE_ENDLESS_IN == 0 else None
                sent.append((code, pool.submit(self.send, code)))
        return [seconds for code, future in sent for seconds in [future.result()] if not code]


def nbgrader_rate(graders, each=3):
    """Verdicts a second, at two to a notebook."""
    started = time.monotonic()
    with ThreadPoolExecutor(len(graders)) as pool:
        list(pool.map(lambda grader: [grader.grade() for _ in range(each)], graders))
    return 2 * each * len(graders) / (time.monotonic() - started)


def compare(students, graders):
    """Returns our rate. nbgrader idles in two processes, so its best rate needs four."""
    students.rush(IN_FLIGHT * 5)  # Which draws the cases.
    size = RUSH // TURNS
    turns = [
        (students.rush(size, 0), students.rush(size), nbgrader_rate(graders)) for _ in range(TURNS)
    ]
    right, mixed, theirs = map(harmonic_mean, zip(*turns, strict=True))
    print(f"  nbgrader:   {theirs:5.2f} verdicts a second")
    print(f"  all right:  {right:5.1f}, ratio {right / theirs:.1f}")
    print(f"  half wrong: {mixed:5.1f}, ratio {mixed / theirs:.1f}", flush=True)
    return mixed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nbgrader_python", type=lambda path: Path(path).absolute())
    python = parser.parse_args().nbgrader_python
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        homes = (Path(folder, f"nbgrader-{n}") for n in range(4))
        graders = [stack.enter_context(closing(Nbgrader(python, home))) for home in homes]
        nbgrader_rate(graders, each=1)
        print("One serve, on SQLite")
        with Service(folder) as site:
            demo = site.demo(STUDENTS)
            rate = compare(students := Class(site.start(), demo), graders)
            cuts = quantiles(students.steady(RUSH // 2, rate / 2), n=100)
        print(f"  at half that, with endless loops: median {cuts[49]:.2f} s, 95% {cuts[94]:.2f} s")
        print("Compose's services, on PostgreSQL and Redis")
        with Stack(folder, WORKERS=1) as site:
            compare(Class(site.start(), site.demo(STUDENTS)), graders)
    print(f"Targets: {TARGET_RATIO} times, {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
