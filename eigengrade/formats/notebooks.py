"""A notebook's cells as plain records to show. Nothing of its HTML or scripts is taken."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

MEDIA_TYPE = "application/x-ipynb+json"
MOST_BLOCKS, _LONGEST = 1500, 20_000

_IMAGES = ("image/png", "image/jpeg", "image/svg+xml")  # A browser runs no script of an image.
_COLORS = re.compile(r"\x1b\[[0-9;]{0,20}m")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Block:
    kind: str  # markdown, code, output, or image, whose text is a data: address.
    text: str


def is_notebook(data: bytes) -> bool:
    return bool(_cells(data))


def blocks_of(data: bytes) -> list[Block]:
    """One more than `MOST_BLOCKS`, if it goes on."""
    return list(islice((b for cell in _cells(data) for b in _blocks(cell)), MOST_BLOCKS + 1))


def _cells(data: bytes) -> list[dict[str, Any]]:
    try:
        return _records(json.loads(data)["cells"])
    except (ValueError, TypeError, LookupError, RecursionError):
        return []


def _blocks(cell: dict[str, Any]) -> Iterator[Block]:
    if source := _text(cell.get("source")).strip():
        yield Block("markdown" if cell.get("cell_type") == "markdown" else "code", _cut(source))
    pasted = cell.get("attachments")
    for bundle in _records([*pasted.values()] if isinstance(pasted, dict) else []):
        yield from _shown(bundle)
    for output in _records(cell.get("outputs")):
        error = {"text/plain": f"{_text(output.get('ename'))}: {_text(output.get('evalue'))}"}
        others = error if "ename" in output else {"text/plain": output.get("text")}
        yield from _shown(next(iter(_records([output.get("data")])), others))


def _shown(bundle: dict[str, Any]) -> Iterator[Block]:
    if kind := next((kind for kind in _IMAGES if kind in bundle), None):
        data = _text(bundle[kind])
        data = base64.b64encode(data.encode()).decode() if "svg" in kind else data
        yield Block("image", f"data:{kind};base64,{re.sub('[^A-Za-z0-9+/=]', '', data)}")
    elif text := _text(bundle.get("text/plain")).rstrip():
        yield Block("output", _COLORS.sub("", _cut(text)))


def _records(listed: Any) -> list[dict[str, Any]]:
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _text(lines: Any) -> str:
    parts = lines if isinstance(lines, list) else [lines]
    return _NOT_TEXT.sub("\ufffd", "".join(part for part in parts if isinstance(part, str)))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
