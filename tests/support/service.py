"""A real `eigengrade serve` on loopback, for tests and benchmarks."""

import contextlib
import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from copy import deepcopy
from functools import cache
from pathlib import Path

import psycopg

from . import forked

INSTALLED = Path(sys.executable).with_name("eigengrade")
_OURS = ("EIGENGRADE_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
_IS_TEST = "PYTEST_VERSION" in os.environ  # A benchmark takes no shortcut.
_SHARED = tempfile.TemporaryDirectory(prefix="eigengrade-home-")


def clean_environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
    inherited["XDG_DATA_HOME"] = _SHARED.name  # Never the developer's own site.
    return inherited | {name: str(value) for name, value in settings.items()}


def _launch(program, arguments, settings, **options):
    is_forked = program == INSTALLED and _IS_TEST
    start = forked.Popen if is_forked else subprocess.Popen
    return start([program, *map(str, arguments)], env=clean_environment(**settings), **options)


def eigengrade(*arguments, program=INSTALLED, cwd=None, **settings):
    with tempfile.NamedTemporaryFile("w+") as out, tempfile.NamedTemporaryFile("w+") as err:
        process = _launch(program, arguments, settings, cwd=cwd, stdout=out, stderr=err)
        try:
            status = process.wait(600)
        finally:
            process.kill()
        texts = (Path(file.name).read_text() for file in (out, err))
        return subprocess.CompletedProcess(arguments, status, *texts)


def wait_until(condition, seconds=120, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(pause)
    return result


def new_database(server, copy_of="template1"):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
    return f"{server.rpartition('/')[0]}/{name}"


def children(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, listing.read_text().split())
    return found


def descendants(pid):
    return [found for child in children(pid) for found in (child, *descendants(child))]


@cache
def _demo_site(students):
    site = Service(tempfile.mkdtemp(dir=_SHARED.name))
    return site.settings, site.make_demo(students)


class Service:
    _is_ordinary = False

    def __init__(self, folder, program=INSTALLED, **settings):
        self.folder, self.program = Path(folder), program
        self.settings = {"EIGENGRADE_DATA_DIR": self.folder / "data", **settings}
        self.process = None
        special = {"DATABASE_URL", "EIGENGRADE_CONTENT_DIRS", "EIGENGRADE_DATA_DIR"}
        self._is_ordinary = _IS_TEST and program == INSTALLED and special.isdisjoint(settings)
        if "DATABASE_URL" not in settings and (server := os.environ.get("TEST_POSTGRESQL")):
            self.settings["DATABASE_URL"] = new_database(server)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return (self.folder / "serve.log").read_text()

    @property
    def pids(self):
        return [self.process.pid, *descendants(self.process.pid)]

    def demo(self, students=2):
        """A new course. An ordinary site that is still empty becomes a copy of an earlier one."""
        if not self._is_ordinary or self.settings["EIGENGRADE_DATA_DIR"].exists():
            return self.make_demo(students)
        settings, people = _demo_site(students)
        shutil.copytree(settings["EIGENGRADE_DATA_DIR"], self.settings["EIGENGRADE_DATA_DIR"])
        if original := settings.get("DATABASE_URL"):
            self.settings["DATABASE_URL"] = new_database(os.environ["TEST_POSTGRESQL"], original)
        return deepcopy(people)

    def make_demo(self, students):
        arguments = ("demo", "--json", "--students", students)
        done = eigengrade(*arguments, program=self.program, cwd=self.folder, **self.settings)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def start(self, *options, port=0, processes=1 if _IS_TEST else None):
        """A test gets the same number of processes on every machine."""
        options += ("--processes", processes) if processes else ()
        with (self.folder / "serve.log").open("w") as log:
            arguments, outputs = ["serve", "--port", port, *options], {"stdout": log, "stderr": log}
            self.process = _launch(
                self.program, arguments, self.settings, cwd=self.folder, **outputs
            )
        wait_until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.log
        self.url, port = re.search(r"(http://127\.0\.0\.1:(\d+))/", self.log).groups()
        self.port = int(port)
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(45)
            except subprocess.TimeoutExpired:
                self.kill()
                raise

    def kill(self):
        """As a power cut would: the server and its worker, with no time to tidy up."""
        for pid in (self.process.pid, *children(self.process.pid)):
            os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def client(self, account):
        return Client(self.port, account["token"])


class Client:
    def __init__(self, port, token):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=90)
        self.signed({"token": token})

    def signed(self, account):
        token = account["token"]
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        return self

    def request(self, method, route, body=None, headers=None):
        data = None if body is None else json.dumps(body).encode()
        self._connection.request(method, f"/api/v1/{route}", data, self._headers | (headers or {}))
        response = self._connection.getresponse()
        return response.status, json.loads(response.read())

    def call(self, *arguments):
        status, answer = self.request(*arguments)
        assert status in (200, 201), answer
        return answer

    def submit(self, course, slug, code, wait=60, headers=None):
        route = f"courses/{course}/exercises/{slug}/submissions/?wait={wait}"
        return self.call("POST", route, {"code": code}, headers)

    def verdict(self, submission, wait=60):
        return self.call("GET", f"submissions/{submission['id']}/?wait={wait}")
