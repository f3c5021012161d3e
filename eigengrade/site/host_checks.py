"""What this machine must offer, and what to tell its operator when it does not."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from grader.sandbox import Limits, Sandbox, SandboxError

from . import datadir
from .connection_pool import FOR_A_WORKER, for_a_server

_LEAST_FREE_BYTES = 32 * 2**20  # More than the largest upload.
_RESERVED_CONNECTIONS = 8  # For the superuser, the sweep, and for commands.
_MOUNTS = Path("/proc/self/mounts")
_WINDOWS_DRIVES = ("9p", "drvfs", "v9fs")
_NETWORK_DRIVES = ("nfs", "nfs4", "cifs", "smb3", "fuse.sshfs", *_WINDOWS_DRIVES)


def prove_sandbox() -> None:
    try:
        with Sandbox() as sandbox:
            sandbox.warm("scratch", Limits())
    except SandboxError as error:
        raise cannot_grade(error) from None


def cannot_grade(error: SandboxError) -> CommandError:
    cause = str(error)
    if _file_system(Path(sys.prefix)) in _WINDOWS_DRIVES:
        cause = (
            f"{sys.prefix} is on a Windows or shared drive, where Landlock does not work. "
            f"Install Eigengrade under your Linux home folder. ({error})"
        )
    return CommandError(f"Cannot grade safely here. {cause}", returncode=2)


def storage_problems() -> list[str]:
    """They name no path, since anyone may ask /healthz."""
    folders = {"temporary folder": Path(tempfile.gettempdir())}
    if database := _sqlite_folder():
        folders["data folder"] = database
    problems = []
    for name, folder in folders.items():
        if not os.access(folder, os.W_OK):
            problems.append(f"The {name} is gone, or cannot be written to.")
        elif shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
            problems.append(f"The disk of the {name} is full.")
    return problems


def storage_risks() -> list[str]:
    risks = []
    if (folder := _sqlite_folder()) and (kind := _file_system(folder)) in _NETWORK_DRIVES:
        risks.append(
            f"The database is on a network or shared drive ({kind}), where SQLite can lose data. "
            "Move the data folder to a local disk, and name it in EIGENGRADE_DATA_DIR."
        )
    if datadir.is_exposed_to_git(settings.DATA_DIR):
        risks.append(
            "The data folder is inside a checkout, where `git clean` would delete it. "
            "Move it out, and name it in EIGENGRADE_DATA_DIR."
        )
    return risks


def connection_risks(web_processes: int, *, has_other_workers: bool) -> list[str]:
    """Each process has a pool. Two workers are assumed, as Compose starts."""
    if connection.vendor != "postgresql":
        return []
    needed = web_processes * for_a_server(web_processes) + _RESERVED_CONNECTIONS
    needed += 2 * FOR_A_WORKER * has_other_workers
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('max_connections')::int")
        [allowed] = cursor.fetchone()
    if needed <= allowed:
        return []
    return [
        f"PostgreSQL allows {allowed} connections, and a rush may need {needed}. "
        "Raise its max_connections, or lower --processes."
    ]


def _sqlite_folder() -> Path | None:
    if connection.vendor != "sqlite":
        return None
    return Path(connection.settings_dict["NAME"]).resolve().parent


def _file_system(path: Path) -> str:
    kinds = {}
    for line in _MOUNTS.read_text(errors="replace").splitlines():
        _, place, kind, *_ = line.split(" ")
        kinds[Path(re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), place))] = kind
    path = path.resolve()
    return next((kinds[place] for place in (path, *path.parents) if place in kinds), "")
