"""The data folder: the SQLite file, and a secret key that is made on first use."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def prepare(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / "secret_key").exists():
            _write_once(folder / "secret_key", secrets.token_urlsafe(50))
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} for data: {error.strerror}. Set EIGENGRADE_DATA_DIR."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    return (folder / "secret_key").read_text().strip()


def _write_once(path: Path, text: str) -> None:
    """Of two processes that start together one wins, and neither reads half a file."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)
