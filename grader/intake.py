"""Turns what a student hands in (typed code, a .py file or a notebook) into one source text.

Nothing here parses Python. That happens in the sandbox, where a hostile source can do no harm.
"""

import json
import re
import textwrap
from importlib.util import decode_source
from typing import Any

from .messages import say
from .sandbox import cell_heading

MAX_SOURCE_KB = 256
MAX_NOTEBOOK_MB = 10

# Under any other cell magic (%%bash, %%writefile), the cell is not Python that Jupyter would run.
_FOREIGN_CELL = re.compile(r"\s*%%(?!(?:time|capture|prun)\b)")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\ud800-\udfff]")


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
    return MAX_NOTEBOOK_MB * 2**20 if _is_notebook(filename) else MAX_SOURCE_KB * 1024


def too_large(filename: str) -> Refusal:
    if _is_notebook(filename):
        return Refusal("notebook-too-large", limit=MAX_NOTEBOOK_MB)
    return Refusal("source-too-large", limit=MAX_SOURCE_KB)


def source_from_file(filename: str, data: bytes) -> str:
    """`data` need hold no more than one byte over `size_limit`."""
    if len(data) > size_limit(filename):
        raise too_large(filename)
    if _is_notebook(filename):
        return source_from_text(_from_notebook(data))
    if b"\0" in data:
        raise Refusal("binary")
    try:
        return source_from_text(decode_source(data))
    except (SyntaxError, UnicodeError, LookupError):
        raise Refusal("encoding") from None


def source_from_text(text: str, *, allow_empty: bool = False) -> str:
    source = _with_plain_newlines(text.removeprefix("\ufeff"))
    if _NOT_TEXT.search(source):
        raise Refusal("binary")
    if len(source.encode()) > size_limit(".py"):
        raise too_large(".py")
    if not (source.strip() or allow_empty):
        raise Refusal("empty")
    return source


def _is_notebook(filename: str) -> bool:
    return filename.lower().endswith(".ipynb")


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
    if not any(texts):
        raise Refusal("no-code-cells")
    return "\n".join(f"{cell_heading(n)}\n{text}\n" for n, text in enumerate(texts, 1) if text)


def _cell_text(cell: dict[str, Any]) -> str:
    text = textwrap.dedent(_with_plain_newlines("".join(cell["source"]))).rstrip()
    return textwrap.indent(text, "# ") if _FOREIGN_CELL.match(text) else text
