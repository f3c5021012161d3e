"""Starts fork servers, and keeps confined children forked ahead of need."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from . import wire
from .errors import SandboxError
from .limits import Limits
from .profiles import FORK_SERVERS, transformer_path
from .selftest import prove_confinement
from .session import Session

_START_SECONDS = 120

# A second BLAS thread would hang a child, which may not start any.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",  # A thread in the fork server would leave each child 64 MB to spare.
}

_BOOT = """
import sys
home, profile, control, *import_path = sys.argv[1:]
sys.path += import_path
from importlib.util import module_from_spec, spec_from_file_location
spec = spec_from_file_location("_sandbox", home)
spec.loader.exec_module(sys.modules.setdefault(spec.name, module_from_spec(spec)))
from _sandbox.fork_server import main
main(profile, int(control))
"""


class Sandbox:
    """Hands out confined children, to any number of threads. Fork servers start on first use."""

    def __init__(self) -> None:
        self._fork_servers: dict[str, _ForkServerClient] = {}
        self._locks = {profile: threading.Lock() for profile in FORK_SERVERS}
        self._in_use: set[Session] = set()
        self._opened_at: dict[str, float] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def open(self, profile: str, limits: Limits) -> Iterator[Session]:
        """A confined child that waits for its source. Raises SandboxError if there can be none."""
        self._opened_at[profile] = time.monotonic()
        try:
            with self._live_child(profile, limits) as session:
                self._in_use.add(session)
                try:
                    yield session
                finally:
                    self._in_use.remove(session)
        finally:
            # Afterwards, so that forking does not compete with the student's code for a core.
            with self._locks[profile], suppress(_DeadSpare):
                if fork_server := self._fork_servers.get(profile):
                    fork_server.fork_ahead(limits, has_time=not self._in_use)

    def warm(self, profile: str, limits: Limits) -> None:
        """Start and prove the profile's fork server now, and leave children waiting."""
        with self.open(profile, limits):
            pass

    def close_if_idle(self, profile: str, seconds: float) -> None:
        """Give back a fork server's memory. `seconds` must be longer than any run."""
        if self._locks[profile].acquire(blocking=False):
            is_idle = time.monotonic() - self._opened_at.get(profile, 0) > seconds
            fork_server = self._fork_servers.pop(profile, None) if is_idle else None
            self._locks[profile].release()
            if fork_server:
                fork_server.close()

    def close(self) -> None:
        for profile, lock in self._locks.items():
            with lock:
                if fork_server := self._fork_servers.pop(profile, None):
                    fork_server.close()

    def _live_child(self, profile: str, limits: Limits) -> Session:
        """A spare can die while it waits, with or without its fork server."""
        for _ in range(FORK_SERVERS[profile].spares):
            with suppress(_DeadSpare):
                return self._take(profile, limits)
        return self._take(profile, limits)

    def _take(self, profile: str, limits: Limits) -> Session:
        with self._locks[profile]:
            if profile in self._fork_servers and not self._fork_servers[profile].is_alive():
                self._fork_servers.pop(profile).close()
            if profile not in self._fork_servers:
                self._fork_servers[profile] = _ForkServerClient(profile)
            session = self._fork_servers[profile].take(limits)
        try:
            session.await_confinement()
        except SandboxError as error:
            session.close()
            raise _DeadSpare(*error.args) from None
        return session


class _DeadSpare(SandboxError):
    pass


class _ForkServerClient:
    def __init__(self, profile: str) -> None:
        if sys.platform != "linux":
            raise SandboxError("Grading needs Linux 5.13 or later: use WSL 2, a container or a VM.")
        self._most_spares = FORK_SERVERS[profile].spares
        self._spares: defaultdict[Limits, deque[Session]] = defaultdict(deque)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = _execute(profile, theirs.fileno())
        try:
            self._await_start()
            prove_confinement(self._fork(Limits()))
        except BaseException:
            self.close()
            raise

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def take(self, limits: Limits) -> Session:
        spares = self._spares[limits]
        return spares.popleft() if spares else self._fork(limits)

    def fork_ahead(self, limits: Limits, *, has_time: bool) -> None:
        """Getting ready shortens a run, but adds to the work. So it is for quiet moments."""
        while len(self._spares[limits]) < self._most_spares:
            self._spares[limits].append(self._fork(limits, has_time=has_time))

    def close(self) -> None:
        for spares in self._spares.values():
            while spares:
                spares.pop().close()
        self._control.close()
        self._process.kill()
        self._process.wait()

    def _await_start(self) -> None:
        self._control.settimeout(_START_SECONDS)
        try:
            word = self._control.recv(4096)
        except TimeoutError:
            raise SandboxError("The sandbox's fork server did not start in time.") from None
        if word != wire.READY:
            raise SandboxError(word.decode() or "The sandbox's fork server ended as it started.")

    def _fork(self, limits: Limits, *, has_time: bool = False) -> Session:
        their_jobs, jobs = os.pipe()
        results, their_results = os.pipe()
        control, their_control = socket.socketpair()
        theirs = [their_jobs, their_results, their_control.detach()]
        session = Session(limits, jobs, results, control)
        request = json.dumps({"limits": vars(limits), "has_time": has_time})
        try:
            socket.send_fds(self._control, [request.encode()], theirs)
        except OSError as error:
            session.close()
            raise _DeadSpare(f"The sandbox's fork server does not answer: {error}") from None
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        return session


def _execute(profile: str, control: int) -> subprocess.Popen[bytes]:
    """A new program, not a fork: the fork server holds no secret, no Django and no reference."""
    home = Path(__file__).with_name("__init__.py")
    import_path = dict.fromkeys(FORK_SERVERS[profile].import_path() + transformer_path())
    arguments = [str(home), profile, str(control), *import_path]
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-B", "-X", "utf8", "-c", _BOOT, *arguments],
        env=_ENVIRONMENT,
        cwd="/",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[control],
        start_new_session=True,  # Ctrl-C is for the worker, which then ends the fork server.
    )
