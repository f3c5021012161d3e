"""Warm time to a verdict on each reference solution, beside the same work with no sandbox.

Run with `make bench-exercises`. The overhead can be negative, since the judge works on one core
while the child works on another.
"""

import argparse
import time
from statistics import median

from eigengrade.chapters.library import exercises, full_name
from grader.grading import grade
from grader.judging import verdict_cache
from grader.judging.instances import graded_cases
from grader.judging.judge import judge
from grader.sandbox import Sandbox
from tests.support.standalone import standalone

from .measuring import timed
from .mutation_rate import reply_of

TARGET_OVERHEAD_MS, TARGET_SLOWEST_MS = 15, 2000


def in_process(exercise, source):
    code = compile(source, "reference", "exec")
    verdicts = [judge(case, reply_of(code, case)) for case in graded_cases(exercise, 0)]
    assert all(verdict.outcome == "passed" for verdict in verdicts)


def in_sandbox(sandbox, exercise, source):
    verdict_cache._kept.clear()  # Or only the first round would be judged.
    assert grade(sandbox, exercise, source, 0)["status"] == "passed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", type=full_name)
    parser.add_argument("--rounds", type=int, default=7)
    options, overheads, verdicts = parser.parse_args(), [], []
    print(f"{'median ms':28} {'drawing':>8} {'sandbox':>8} {'no sandbox':>11} {'overhead':>9}")
    with Sandbox() as sandbox:
        for content in map(exercises().get, options.exercises or exercises()):
            exercise, ours, bare = content.exercise, [], []
            source, (_, drawing) = standalone(content), timed(graded_cases, exercise, 0)
            for _ in range(1 + options.rounds):
                time.sleep(0.05)  # As between submissions: the next spare child gets ready.
                bare.append(timed(in_process, exercise, source)[1])
                ours.append(timed(in_sandbox, sandbox, exercise, source)[1])
            verdicts.append(median(ours[1:]))
            overheads.append(verdicts[-1] - (alone := median(bare[1:])))
            times = f"{drawing:8.0f} {verdicts[-1]:8.1f} {alone:11.1f} {overheads[-1]:9.1f}"
            print(f"{content.key:28} {times}", flush=True)
    overhead, slowest = median(overheads), max(verdicts)
    print(f"median overhead {overhead:.1f} ms (target {TARGET_OVERHEAD_MS})")
    print(f"slowest verdict {slowest:.0f} ms (target {TARGET_SLOWEST_MS})")


if __name__ == "__main__":
    main()
