"""One question or card as it is being read: its prose, its files and its remarks."""

import base64
import binascii
import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any
from urllib.parse import unquote

from eigengrade.chapters.limits import LONGEST, OverLimit, check_text

from .containers import check_count
from .doubts import OTHER_WAYS, is_asked
from .formulas import dollars_escaped, tidied, with_formulas
from .html_in import lenient, markdown_of
from .records import Broken, Place, Reading, Remark, Skip

# A file is named by its content, so an address stays good in a copy of the course.
FILE = re.compile(r"/files/([0-9a-f]{32}\.[a-z0-9]{1,5})")
_INLINE = re.compile(r"data:image/(\w+)(?:\+xml)?;base64,(.*)", re.S)
_DATA = re.compile(r"data:image/[\w+]+;base64,[\w+/=\s]*+")
_MOST_HTML = 10 * LONGEST
_LONGEST_ENTRY, _LONGEST_READING = 10 * LONGEST, 20_000_000

Fetch = Callable[[str], bytes | None]  # By its name in the file that is being read.


class Entry:
    def __init__(self) -> None:
        self.warnings: dict[tuple[str, str], None] = {}
        self.files: dict[str, bytes] = {}
        self.length = 0

    def warn(self, key: str, detail: str = "") -> None:
        if key not in OTHER_WAYS or all(key != told for told, _ in self.warnings):
            self.warnings[key, detail[:120]] = None

    def takes(self, way: str, detail: str) -> bool:
        """Notes a doubt, and says whether the less likely way was asked for."""
        self.warn(way, detail)
        return is_asked(way)

    def prose(self, text: str, syntax: str, fetch: Fetch = lambda name: None) -> str:
        """Markdown, from "html", "plain", "markdown", or anything else for text with some tags."""

        def locate(source: str) -> str | None:
            if inline := _INLINE.fullmatch(source):
                return self._keep(f".{inline[1]}", from_base64(inline[2]))
            name = unquote(source.partition("?")[0])
            return self._keep(name, fetch(name))

        if not (text := text.strip()):
            return ""
        if len(_DATA.sub("", text)) > _MOST_HTML:
            raise Skip("too-long")
        if syntax == "markdown":
            text = re.sub(r"@@PLUGINFILE@@[^\s)]+", lambda m: locate(m[0]) or m[0], text)
            markdown = tidied(with_formulas(text, self.warn, dollars_escaped))
        else:
            html = escape(text, quote=False) if syntax == "plain" else text
            markdown = markdown_of(html if syntax == "html" else lenient(html), locate, self.warn)
        self.length += len(markdown)
        if len(markdown) > LONGEST or self.length > _LONGEST_ENTRY:
            raise Skip("too-long")
        check_text(markdown)
        return markdown

    def _keep(self, name: str, data: bytes | None) -> str | None:
        if not data:
            return None
        suffix = re.search(r"\.[a-z0-9]{1,5}\Z", name.lower())
        kept = hashlib.sha256(data).hexdigest()[:32] + (suffix[0] if suffix else ".bin")
        self.files[kept] = data
        return f"/files/{kept}"


@contextmanager
def entry_in(reading: Reading[Any], place: Place) -> Iterator[Entry]:
    """The body appends an item, or raises `Skip`."""
    check_count(len(reading.items) + len(reading.skipped) + 1)
    try:
        yield (entry := Entry())
    except (Skip, OverLimit) as skip:
        reading.skipped.append(Remark(place, *(str(part)[:120] for part in skip.args)))
    except Broken as broken:
        raise Broken(broken.remark.key, broken.remark.detail, place) from None
    else:
        for key, detail in entry.warnings:
            reading.warnings.append(Remark(place, f"{key}-taken" if is_asked(key) else key, detail))
        reading.files |= entry.files
        reading.length += entry.length
        if reading.length > _LONGEST_READING:
            raise Broken("too-much")


def from_base64(text: str) -> bytes | None:
    try:
        return base64.b64decode(text)
    except (binascii.Error, ValueError):
        return None
