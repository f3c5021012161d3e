"""Text, archives and XML, opened within limits."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from .records import Broken, Place

MOST_BYTES, MOST_UNPACKED, MOST_ITEMS, MOST_DEPTH = 20 * 2**20, 100 * 2**20, 10_000, 100
MOST_WRITTEN = 40 * 2**20  # Bytes of an export.
_MOST_TAGS, _MOST_MEMBERS = 1_000_000, 50_000
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def check_size(data: bytes) -> None:
    if len(data) > MOST_BYTES:
        raise Broken("too-large")
    if not data.strip():
        raise Broken("empty")


def check_count(count: int) -> None:
    if count > MOST_ITEMS:
        raise Broken("too-many")


def decoded(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise Broken("no-such-encoding", encoding) from None
    except UnicodeError as error:
        line = Place(data.count(b"\n", 0, getattr(error, "start", 0)) + 1)
        raise Broken("encoding", encoding.removesuffix("-sig"), line) from None
    if found := _NOT_TEXT.search(text):
        # Every other byte of plain letters in UTF-16 is a NUL.
        if found[0] != "\0" or re.search("(?:\0[^\0]){3}", text):
            raise Broken("encoding", encoding.removesuffix("-sig"))
        raise Broken("nul", place=Place(len(re.findall("\r\n?|\n", text[: found.start()])) + 1))
    return text


def text_of(data: bytes, encoding: str) -> str:
    return io.StringIO(decoded(data, encoding).removeprefix("\ufeff"), newline=None).read()


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_web_page(data: bytes) -> bool:
    """Many school systems export one, or Excel's old XML, under the name of an XLS file."""
    start = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()
    return start.startswith((b"<!doctype", b"<html", b"<head", b"<meta", b"<?xml", b"mime-version"))


class Archive:
    """Members are read into memory, and never written to a path."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise Broken("damaged") from None
        members = self._zip.infolist()
        self.names = {member.filename.replace("\\", "/"): member for member in members}
        self.room = MOST_UNPACKED
        if sum(m.file_size for m in members) > self.room or len(members) > _MOST_MEMBERS:
            raise Broken("unpacks-too-large")
        for name in self.names:
            if re.match(r"/|\w:", name) or ".." in PurePosixPath(name).parts:
                raise Broken("path-outside", name)

    def read(self, name: str) -> bytes:
        member = self.names[name]
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Broken("damaged")  # zipfile unpacks the other kinds with no bound.
        try:
            with self._zip.open(member) as stream:
                return self.spend(stream.read(member.file_size + 1))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise Broken("damaged") from None

    def spend(self, unpacked: bytes) -> bytes:
        self.room -= len(unpacked)
        if self.room < 0:
            raise Broken("unpacks-too-large")
        return unpacked


class _Builder(TreeBuilder):
    """Drops namespaces, and gives each question its line as the attribute `#`."""

    expat: Any
    member = ""
    _depth = _questions = _tags = 0

    def start(self, tag: str, attrs: dict[Any, Any], /) -> Element:
        self._depth, tag = self._depth + 1, tag.rpartition("}")[2]
        if self._depth > MOST_DEPTH:
            raise Broken("too-deep", place=self.place)
        self._tags += 1
        if self._tags > _MOST_TAGS:
            raise Broken("too-many-tags")
        if tag in ("question", "item", "selection", "bankentry_item"):
            attrs["#"] = str(self.expat.CurrentLineNumber)
            self._questions += tag != "selection" and attrs.get("type") != "category"
            check_count(self._questions)
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])

    @property
    def place(self) -> Place:
        return Place(self.expat.CurrentLineNumber, member=self.member)


def xml_of(text: str, member: str = "") -> Element:
    if text.count("<") > 3 * _MOST_TAGS:  # Some are closing tags, or a question's own HTML.
        raise Broken("too-many-tags")
    parser = DefusedXMLParser(target=(builder := _Builder()))
    builder.expat, builder.member = parser.parser, member
    content = text.lstrip()
    blank_lines = text.count("\n", 0, len(text) - len(content))
    try:  # A declaration must come first, so blank lines above it move below.
        parser.feed(content.replace(">", ">" + "\n" * blank_lines, 1))
        root: Element = parser.close()
    except DefusedXmlException:
        raise Broken("entities", place=builder.place) from None
    except ParseError as error:
        place = Place(error.position[0], member=member)
        raise Broken("xml", ErrorString(error.code), place) from None
    return root


def line_of(element: Element) -> int:
    return int(element.attrib["#"])
