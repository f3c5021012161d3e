"""The `eigengrade` command, which is also manage.py."""

import os
import sys
import tempfile
from importlib import import_module

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from . import memory

# These skip Django's set-up, and so leave no data folder.
_NEED_NO_SITE = ("grade", "new", "verify")


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "help"
    if name != "new" and not hasattr(os, "sched_getaffinity"):
        sys.exit(
            "Eigengrade needs Linux 5.13 or later, to confine students' code. "
            "On macOS or Windows, run it in a Linux virtual machine."
        )
    if name in _NEED_NO_SITE:
        settings.configure()
        import_module(f"eigengrade.site.management.commands.{name}").Command().run_from_argv(
            sys.argv
        )
    elif name in ("help", "version", "--version") or {"-h", "--help"} & set(sys.argv):
        with tempfile.TemporaryDirectory() as folder:  # A question leaves nothing behind.
            os.environ["EIGENGRADE_DATA_DIR"] = folder
            _run_with_site()
    else:
        _run_with_site()


def _run_with_site() -> None:
    memory.share_one_heap()
    try:
        import_module("eigengrade.site.settings")
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
