import contextlib
import os
import signal
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.programs import free_port
from tests.support.service import Service, children
from tests.support.stack import Stack

from .burst import Burst

# `make test-faults` sets these to run each fault many times, with the lease that sites really use.
ROUNDS = int(os.environ.get("FAULT_ROUNDS", "1"))
LEASE = {"EIGENGRADE_LEASE_SECONDS": os.environ.get("FAULT_LEASE_SECONDS", "3")}
DOUBLING = {"DJANGO_SETTINGS_MODULE": "tests.faults.doubling", "PYTHONPATH": Path.cwd()}


class Single(Service):
    """The default set-up, with as much of a `Stack`'s manner as the faults need."""

    def __init__(self, folder, disk, extra=None, **variables):
        self._data = Path(tempfile.mkdtemp(dir=disk))
        given = {"EIGENGRADE_DATA_DIR": self._data, "DATABASE_URL": ""}
        super().__init__(folder, **given | variables | (extra or {}))
        self.port = free_port()

    def start(self):
        return super().start(port=self.port)

    def up(self, _name):
        self.start()

    def down(self, _name, how):
        assert how == signal.SIGKILL
        self.kill()

    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self._data / "eigengrade.sqlite3")) as database:
            return database.execute(sql).fetchall()

    @property
    def graders(self):
        return children(self.process.pid)


SET_UPS = {"single": Single, "stack": Stack}


@pytest.fixture(scope="module")
def disk():
    """A small one of its own where we may mount one, and otherwise a plain folder."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        command = ["mount", "-t", "tmpfs", "-o", "size=600m,mode=755", "tmpfs", folder]
        is_mounted = subprocess.run(command, capture_output=True).returncode == 0
        yield Path(folder)
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextlib.contextmanager
def running(set_up, folder, disk, extra=None):
    with SET_UPS[set_up](folder, disk, extra, **LEASE) as site:
        demo = site.start().demo(students=40)
        site.burst = lambda: Burst(site, demo)
        yield site


@pytest.fixture(scope="module")
def site(request, tmp_path_factory, disk):
    with running(request.param, tmp_path_factory.mktemp("faults"), disk) as site:
        yield site


@pytest.fixture(autouse=True, params=range(ROUNDS))
def _round():
    pass
