"""Something dies in the middle of a burst. `Burst` then checks that no work was lost."""

import contextlib
import os
import re
import signal
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support.service import children, wait_until
from tests.support.sources import DOUBLED

from .conftest import DOUBLING, SET_UPS, running

both = pytest.mark.parametrize("site", SET_UPS, indirect=True)
stack = pytest.mark.parametrize("site", ["stack"], indirect=True)


def kill_workers(site, *names):
    """Alone, it is the server that replaces its worker."""
    if names[0] not in getattr(site, "processes", ()):
        os.kill(site.graders[0], signal.SIGKILL)
        return
    for name in names:
        site.down(name, signal.SIGKILL)
    for name in names:
        site.up(name)


def kill_during_a_job(burst, kill):
    """Until one was really cut off, which shows as its second try."""
    for _ in range(3):
        wait_until(lambda: burst.count("e.status = 'running'") > 1)
        kill()
        with contextlib.suppress(TimeoutError):
            return wait_until(lambda: burst.count("e.tries > 1"), 30)
    pytest.fail("No job was cut off.")


@both
def test_a_worker_is_killed(site):
    """In the stack, the other one carries on."""
    with site.burst() as burst:
        kill_during_a_job(burst, lambda: kill_workers(site, "worker-1"))


@both
def test_an_explanation_that_is_cut_off_is_made_again(site):
    demo = site.demo(students=1)
    student = site.client(demo["students"][0])
    pause = "    import time\n    time.sleep(0.01)\n    U,"
    sent = student.submit(demo["course"], "pca", DOUBLED.replace("    U,", pause))
    ours = "SELECT status, tries FROM exercises_explanation ORDER BY id DESC LIMIT 1"
    student.verdict(sent)
    wait_until(lambda: site.query(ours) == [("running", 1)])
    kill_workers(site, "worker-1", "worker-2")
    wait_until(lambda: site.query(ours) == [("passed", 2)])
    report = site.client(demo["students"][0]).verdict(sent)
    assert (report["score"], report["suspects"] is None) == (sent["score"], False)


@both
def test_the_fork_servers_are_killed(site):
    def kill():
        for fork_server in (pid for grader in site.graders for pid in children(grader)):
            os.kill(fork_server, signal.SIGKILL)

    with site.burst() as burst:
        kill_during_a_job(burst, kill)


@both
def test_the_web_server_is_killed(site):
    with site.burst():
        site.down("web", signal.SIGKILL)
        site.up("web")  # As its supervisor would.


@both
def test_the_disk_fills_up(site, disk):
    if not os.path.ismount(disk):
        is_required = os.environ.get("CI") and os.geteuid() == 0
        (pytest.fail if is_required else pytest.skip)("mounting a small disk needs root")
    with site.burst() as burst:
        try:
            with (disk / "ballast").open("wb", buffering=0) as ballast:

                def is_full():
                    with contextlib.suppress(OSError):
                        while ballast.write(bytes(2**20)):
                            pass
                    return burst.statuses[503] > 20

                wait_until(is_full)
        finally:
            Path(disk, "ballast").unlink()


@stack
def test_redis_restarts_empty(site):
    with site.burst():
        site.down("redis", signal.SIGKILL)
        site.up("redis")
    wait_until(lambda: site.redis("llen", "eigengrade:celery") == "0")  # The workers listen again.


@stack
def test_work_is_taken_and_graded_while_redis_is_down(site):
    with site.burst() as burst:
        site.down("redis", signal.SIGKILL)
        try:
            before = len(burst.acknowledged)
            burst.go_on(more=25)
            wait_until(lambda: burst.count("e.report IS NOT NULL") > before + 10)
        finally:
            site.up("redis")
    assert set(burst.statuses) <= {201, 429}


@stack
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["cleanly", "as in a crash"])
def test_postgresql_restarts(site, how):
    with site.burst() as burst:
        site.down("postgres", how)
        wait_until(lambda: burst.statuses[503])
        time.sleep(4)  # Longer than a short lease.
        site.up("postgres")


@stack
def test_connections_are_given_back_after_a_burst(site):
    held = "SELECT count(*) FROM pg_stat_activity WHERE datname = 'eigengrade'"
    with site.burst() as burst:
        burst.go_on(more=30)
    wait_until(lambda: site.query(held)[0][0] <= 14, 90, pause=0.5)


@stack
def test_a_rolling_restart_cuts_nothing_off(site):
    with site.burst() as burst:
        for name in ("web", "worker-1", "worker-2", "sweep"):
            assert site.down(name) == 0
            site.up(name)
    assert burst.count("e.tries > 1") == 0


@pytest.mark.parametrize("set_up", ["stack"])
def test_each_message_is_delivered_twice(set_up, tmp_path, disk):
    with running(set_up, tmp_path, disk, DOUBLING) as site:
        with site.burst() as burst:
            pass
        assert burst.count("e.tries != 1") == 0

        def doubles():
            ids = Counter(re.findall(r"delivered exercises.tasks.drain (\S+)", site.log))
            return sum(count == 2 for count in ids.values())

        wait_until(lambda: doubles() >= len(burst.acknowledged), 20)
