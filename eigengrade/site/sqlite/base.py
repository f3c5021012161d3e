"""Django's SQLite engine, with a queue for the writers of one process.

SQLite has none. A writer that finds it busy sleeps for up to a tenth of a second and tries again,
so in a rush the database stands idle, and the longer one has waited, the less often it tries.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_writing = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    _is_writer = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        if self._is_writer or not sql.startswith(("BEGIN", "INSERT", "UPDATE", "DELETE")):
            return execute(sql, *more)
        if not _writing.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._is_writer = True
        try:
            return execute(sql, *more)
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _end_turn(self) -> None:
        if self._is_writer:
            self._is_writer = False
            _writing.release()

    def commit(self) -> None:
        super().commit()  # If it fails, Django rolls back.
        self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()
