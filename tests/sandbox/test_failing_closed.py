"""On a host that cannot confine a child, nothing is graded, and the message says why."""

import ctypes
import errno
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader.sandbox import Limits, Sandbox, SandboxError, seccomp
from tests.support.service import INSTALLED, children, clean_environment, wait_until

# Makes one system call answer with an errno, as on another kernel, and then runs a command.
PRETEND = """
import ctypes, os, struct, sys
call, first_argument, code, *command = sys.argv[1:]
library = ctypes.CDLL("libseccomp.so.2")
library.seccomp_init.restype = ctypes.c_void_p
context = ctypes.c_void_p(library.seccomp_init(0x7FFF0000))
only = struct.pack("IIQQ", 0, 4, int(first_argument), 0) if first_argument else b""
number = library.seccomp_syscall_resolve_name(call.encode())
assert library.seccomp_rule_add_array(context, 0x50000 | int(code), number, bool(only), only) == 0
assert library.seccomp_load(context) == 0
os.execv(command[0], command)
"""

HOSTS = {
    "no Landlock": ("landlock_create_ruleset", "", errno.ENOSYS, "lacks Landlock"),
    "Landlock does nothing": ("landlock_restrict_self", "", 0, "does not enforce Landlock"),
    "no seccomp": ("prctl", "22", errno.EINVAL, "lacks seccomp filters"),
    "seccomp does nothing": ("prctl", "22", 0, "does not enforce seccomp"),
}


def on_host(host, folder, *arguments):
    pretence = map(str, HOSTS[host][:3])
    command = [sys.executable, "-c", PRETEND, *pretence, INSTALLED, *arguments]
    return subprocess.run(
        command, cwd=folder, env=clean_environment(), capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize("host", HOSTS)
def test_grade_refuses(host, tmp_path):
    (tmp_path / "work.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    done = on_host(host, tmp_path, "grade", "pca", "work.py")
    assert done.returncode == 2
    assert HOSTS[host][3] in done.stderr
    assert not (tmp_path / "ran").exists()


def test_serve_refuses(tmp_path):
    done = on_host("no Landlock", tmp_path, "serve", "--port", "0")
    assert done.returncode == 2
    assert "Linux 5.13" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_missing_libseccomp_is_named(monkeypatch):
    load = ctypes.CDLL
    monkeypatch.setattr(ctypes, "CDLL", lambda name: load(f"absent-{name}"))
    with pytest.raises(SandboxError, match="Install the package libseccomp2"):
        seccomp.build_filter()


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


def is_confined(pid):
    """The last step of a child's start is its seccomp filter, one more than we may have."""
    return filters(pid) > filters(os.getpid())


def filters(pid):
    return int(re.search(r"Seccomp_filters:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


@pytest.fixture
def own():
    """A sandbox to break, with the ids of its fork server and its spare children."""
    others = set(children(os.getpid()))
    with Sandbox() as sandbox:
        with sandbox.open("lean", Limits()) as used:
            [fork_server] = set(children(os.getpid())) - others
            wait_until(lambda: children(fork_server) == [used._pid])  # The self-test's is reaped.

        def settled():
            spares = [pid for pid in children(fork_server) if pid != used._pid]
            return len(spares) == 2 and all(map(is_confined, spares)) and spares

        yield sandbox, fork_server, wait_until(settled)


def answer(session):
    session.load("f = lambda: 42", "f", parts=1, seed=0, printing=False)
    return next(session.calls([()])).parts


def test_children_die_with_their_fork_server_and_a_new_one_starts(own):
    sandbox, fork_server, spares = own
    os.kill(fork_server, signal.SIGKILL)
    wait_until(lambda: all(map(is_gone, spares)))
    with sandbox.open("lean", Limits()) as session:
        assert answer(session) == [42]


def test_a_fork_server_that_dies_during_a_run_is_our_fault(own):
    sandbox, fork_server, spares = own
    with sandbox.open("lean", Limits()) as session:
        os.kill(fork_server, signal.SIGKILL)
        wait_until(lambda: all(map(is_gone, spares)))
        with pytest.raises(SandboxError):
            answer(session)


def test_a_child_that_is_killed_from_outside_is_our_fault(own):
    sandbox, _, spares = own
    with sandbox.open("lean", Limits()) as session:
        for pid in spares:
            os.kill(pid, signal.SIGKILL)
        with pytest.raises(SandboxError):
            answer(session)


def test_closing_leaves_no_process(own):
    sandbox, fork_server, spares = own
    sandbox.close()
    assert wait_until(lambda: all(map(is_gone, [fork_server, *spares])))
