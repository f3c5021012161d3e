"""Programs that some tests need, and private servers made from them."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from .service import wait_until

_claims = []


def program(*names):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([*map(str, debian), os.environ["PATH"]])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    """One that stays free while its server starts or is down.

    The kernel hands out only higher ones, and holding its UDP namesake keeps other test runs off.
    """
    for port in range(20_000, 30_000):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise OSError("No port is free.")


@contextlib.contextmanager
def running(command, is_ready, **options):
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    )
    try:
        wait_until(is_ready)
        yield
    finally:
        process.send_signal(signal.SIGINT)  # PostgreSQL does not wait for its clients then.
        process.wait(60)


def _succeeds(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


@contextlib.contextmanager
def redis(port=None):
    port, cli = str(port or free_port()), program("redis-cli")
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running(command, lambda: _succeeds(cli, "-p", port, "ping")):
        yield f"redis://127.0.0.1:{port}/0"


def postgresql_tools():
    return Path(program("initdb")).resolve().parent


def unprivileged():
    """PostgreSQL refuses to run as root."""
    return "nobody" if os.geteuid() == 0 else None


@contextlib.contextmanager
def postgresql():
    port, tools, user = str(free_port()), postgresql_tools(), unprivileged()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        make = [tools / "initdb", "-D", "db", "-U", "test", "-A", "trust", "-E", "UTF8", "-N"]
        subprocess.run(make, user=user, cwd=folder, check=True, capture_output=True)
        serve = [tools / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        probe = [tools / "pg_isready", "-h", "127.0.0.1", "-p", port]
        with running(serve, lambda: _succeeds(*probe), user=user, cwd=folder):
            yield f"postgres://test@127.0.0.1:{port}/postgres"
