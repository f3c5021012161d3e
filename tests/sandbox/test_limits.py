import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader import Limits
from grader.sandbox import Overran, Turn

BRIEF = Limits(cpu_seconds=1)


def test_the_defaults():
    assert Limits() == Limits(cpu_seconds=5, memory_mb=256, output_kb=64)


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "import signal\nsignal.signal(signal.SIGXCPU, signal.SIG_IGN)\nwhile True: pass",
        "import itertools\nsum(itertools.repeat(0))",
        "import time\ntime.sleep(60)",
        "import os, time\nos.closerange(3, 1024)\ntime.sleep(60)",
    ],
    ids=["loop", "catches", "ignores the signal", "in C", "sleeps", "hangs up and sleeps"],
)
def test_time_runs_out(body, run):
    assert run(body, limits=BRIEF).outcome == "timeout"


def test_a_timeout_keeps_its_prints_and_its_line(run):
    reply = run("print('before')\nwhile True: pass", limits=BRIEF)
    assert (reply.printed, reply.error.lines) == ("before\n", [3])


@pytest.mark.parametrize(
    "body",
    [
        "import numpy\nnumpy.ones(10**10)",
        "bytearray(300 * 2**20)",
        "kept = []\nwhile len(kept) < 1000: kept.append([0] * 10**5)",
        "import os\nkept = []\ntry:\n    while len(kept) < 1000: kept.append(b'x' * 2**20)\n"
        "except MemoryError: os._exit(1)",
    ],
    ids=["at once", "just over", "bit by bit", "then a bare exit"],
)
def test_memory_runs_out(body, run):
    assert run(body).outcome == "memory"


def test_the_budget_is_all_the_students_own(run):
    assert run("return len(b'x' * (230 * 2**20))").outcome == "returned"


def test_an_exercise_may_raise_a_limit(run):
    assert (
        run("return len(bytearray(300 * 2**20))", limits=Limits(memory_mb=400)).outcome
        == "returned"
    )


@pytest.mark.parametrize("flood", ["print('x' * 99)", "sys.stderr.write('x' * 100)"])
def test_printing_is_capped_and_fails_nobody(flood, run):
    reply = run(f"import sys\nfor _ in range(200_000): {flood}\nreturn 1")
    assert (reply.outcome, len(reply.printed)) == ("returned", 64 * 1024)


@pytest.mark.parametrize(
    "body",
    ["import os\nos._exit(0)", "import ctypes\nctypes.string_at(0)", "import os\nos.abort()"],
)
def test_a_crash_is_an_outcome(body, run):
    assert run(body).outcome == "crashed"


@pytest.mark.parametrize("body", ["import numpy\nreturn numpy.zeros(10**7)", "return [10**400]"])
def test_an_oversized_result_is_not_sent(body, run):
    assert run(body).parts[0].why == "too-large"


def test_random_numbers_follow_the_seed(sandbox):
    def drawn(seed):
        with sandbox.open("scratch", Limits()) as session:
            source = "import numpy, random\nf = lambda: [numpy.random.rand(), random.random()]"
            session.load(source, "f", parts=1, seed=seed, printing=False)
            return next(session.calls([()])).parts[0]

    assert (drawn(1) == drawn(1)).all()
    assert (drawn(1) != drawn(2)).all()


def test_a_busy_host_makes_no_timeout(sandbox):
    """It yields its one core to a rival for longer than its whole wall time."""
    source = """
import os, time
def f(seconds):
    while time.process_time() < seconds: pass
    return os.getpid()
"""
    ample = Limits(cpu_seconds=20)  # The rival only takes the core. Its own limit is not on trial.
    with sandbox.open("scratch", BRIEF) as starved, sandbox.open("scratch", ample) as rival:
        starved.take_turn(Turn(yields=True))
        for session in (starved, rival):
            session.load(source, "f", parts=1, seed=0, printing=False)
            pid = int(next(session.calls([(0,)])).parts[0])
            os.sched_setaffinity(pid, {min(os.sched_getaffinity(0))})
        with ThreadPoolExecutor() as pool:
            replies = pool.map(next, [rival.calls([(4.5,)]), starved.calls([(0.5,)])])
            assert [reply.outcome for reply in replies] == ["returned", "returned"]


def test_a_short_turn_ends_without_a_verdict(sandbox):
    with sandbox.open("scratch", Limits()) as session:
        session.take_turn(Turn(share=0.02))
        with pytest.raises(Overran):
            session.load("while True: f = int", "f", parts=1, seed=0, printing=False)
