"""Landlock decides which files a child can read. See landlock(7)."""

import os
import struct
from collections.abc import Iterable
from pathlib import Path

from . import libc
from .errors import SandboxError

# The same numbers on x86_64 and Arm.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_RULE_PATH_BENEATH = 1
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3
# Every right of the first ABI. Later ones (truncate, ioctl, sockets, signals) are seccomp's job.
_HANDLED = (1 << 13) - 1


def build_ruleset(readable: Iterable[Path], listable: Iterable[Path]) -> int:
    try:
        ruleset = libc.call("syscall", _CREATE_RULESET, struct.pack("=Q", _HANDLED), 8, 0)
    except OSError as error:
        raise SandboxError(
            f"This host lacks Landlock ({error.strerror}). Grading needs Linux 5.13 or later "
            "with 'landlock' in the kernel's lsm= list and, in a container, a seccomp profile "
            "that allows the landlock_* calls."
        ) from None
    for path in readable:
        if path.exists():
            _grant(ruleset, path, _READ_FILE)
    for path in listable:
        _grant(ruleset, path, _READ_DIR)
    return ruleset


def enforce(ruleset: int) -> None:
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)


def _grant(ruleset: int, path: Path, rights: int) -> None:
    handle = os.open(path, os.O_PATH)
    try:
        rule = struct.pack("=Qi", rights, handle)
        libc.call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0)
    finally:
        os.close(handle)
