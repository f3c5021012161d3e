"""Turns what a student hands in (typed code, a .py file or a notebook) into one source text.

Nothing here parses Python. That happens in the sandbox, where a hostile source can do no harm.
"""

import json
import re
import textwrap
from importlib.util import decode_source
from typing import Any

from .reports.messages import say
from .sandbox import cell_heading

MAX_SOURCE_KB = 256
MAX_NOTEBOOK_MB = 10

# Around our own cell in a starter notebook, which holds the data, `check` and `submit`.
SETUP_BEGINS, SETUP_ENDS = "# [eigengrade setup]", "# [end of setup]"

_OWN_CALL = re.compile(
    r"^(?:check|submit)\((?:[\w=, -]|'[\w-]*'|\"[\w-]*\")*\)[ \t;]*(?:#.*)?$", re.M
)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x19\ud800-\udfff]")  # Input methods leave some behind.
_NOTEBOOK_START = re.compile(r'\ufeff?\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor)"\s*:')


class Refusal(Exception):
    """What was handed in cannot be graded. `key` names a message under [refusals]."""

    def __init__(self, key: str, **params: object) -> None:
        super().__init__(key)
        self.key, self.params = key, params

    @property
    def is_about_size(self) -> bool:
        return self.key.endswith("too-large")

    def message(self, language: str) -> str:
        return say(language, "refusals", self.key, **self.params)


def size_limit(filename: str) -> int:
    """A browser may save a notebook under any name, such as hw.ipynb.json or hw.txt."""
    return MAX_SOURCE_KB * 1024 if _is_script(filename) else MAX_NOTEBOOK_MB * 2**20


def too_large(filename: str) -> Refusal:
    if _is_script(filename):
        return Refusal("source-too-large", limit=MAX_SOURCE_KB)
    return Refusal("notebook-too-large", limit=MAX_NOTEBOOK_MB)


def source_from_file(filename: str, data: bytes) -> str:
    """`data` need hold no more than one byte over `size_limit`."""
    if len(data) > size_limit(filename):
        raise too_large(filename)
    if filename.lower().endswith(".ipynb"):
        return source_from_text(_from_notebook(data))
    if b"\0" in data:
        raise Refusal("binary")
    try:
        return source_from_text(decode_source(data))
    except (SyntaxError, UnicodeError, LookupError):
        raise Refusal("encoding") from None


def source_from_text(text: str, *, allow_empty: bool = False) -> str:
    if _NOT_TEXT.search(text):
        raise Refusal("binary")
    if _NOTEBOOK_START.match(text) and not allow_empty:  # A draft is kept as it is.
        text = _from_notebook(text.encode())
    source = _plain(text.removeprefix("\ufeff"))
    source = source if allow_empty else _without_setup(source)
    if len(source.encode()) > size_limit(".py"):
        raise too_large(".py")
    if not (source.strip() or allow_empty):
        raise Refusal("empty")
    return source


def source_from_cells(cells: list[str]) -> str:
    """Those that a starter notebook has run."""
    plain = (_OWN_CALL.sub("", textwrap.dedent(_plain(cell))).rstrip() for cell in cells)
    return source_from_text(_joined([*filter(None, plain)]))


def _without_setup(source: str) -> str:
    before, _, rest = source.partition(SETUP_BEGINS)
    _, is_closed, after = rest.partition(SETUP_ENDS)
    return _OWN_CALL.sub("", before + after) if is_closed else source


def _is_script(filename: str) -> bool:
    return filename.lower().endswith(".py")


def _plain(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def _from_notebook(data: bytes) -> str:
    if not data.strip():
        raise Refusal("empty")
    try:
        cells = [cell for cell in json.loads(data)["cells"] if cell["cell_type"] == "code"]
        texts = [_cell_text(cell) for cell in cells]
    except UnicodeError:
        raise Refusal("notebook-encoding") from None
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Refusal("not-a-notebook") from None
    return _joined(texts)


def _joined(texts: list[str]) -> str:
    if not any(texts):
        raise Refusal("no-code-cells")
    return "\n".join(f"{cell_heading(n)}\n{text}\n" for n, text in enumerate(texts, 1) if text)


def _cell_text(cell: dict[str, Any]) -> str:
    return textwrap.dedent(_plain("".join(cell["source"]))).rstrip()
