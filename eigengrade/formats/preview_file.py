"""A reading as a zip file, so that a preview opens one page of it and parses nothing again."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import asdict, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .doubts import OTHER_WAYS
from .records import Answer, Broken, Card, Group, Place, Question, Reading, Remark

PAGE = 20
_MOST_REMARKS, _MOST_BYTES = 500, 30 * 2**20

Reader = Callable[[bytes, str], Reading[Any]]


def pack(read: Reader, data: bytes, encoding: str) -> bytes:
    reading = read(data, encoding)
    remarks = {"skipped": reading.skipped, "warnings": reading.warnings}
    counts = {name: len(found) for name, found in remarks.items()} | {"items": len(reading.items)}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("counts", json.dumps(counts))
        for name, found in remarks.items():
            archive.writestr(name, json.dumps(found[:_MOST_REMARKS]))
        for number, start in enumerate(range(0, len(reading.items) or 1, PAGE), 1):
            page = [asdict(item) for item in reading.items[start : start + PAGE]]
            archive.writestr(f"pages/{number}", json.dumps(page, default=str))
        doubts = {remark.key.removesuffix("-taken") for remark in reading.warnings}
        archive.writestr("ways", json.dumps([way for way in OTHER_WAYS if way in doubts]))
        choices = dict(key.split("=") for key in sorted(doubts) if "=" in key)
        archive.writestr("choices", json.dumps(choices))
        for name, content in reading.files.items():
            archive.writestr(f"files/{name}", content)
    if packed.tell() > _MOST_BYTES:
        raise Broken("too-much")
    if choices or doubts.intersection(OTHER_WAYS):
        with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("source", data)
    return packed.getvalue()


class Packed:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.counts: dict[str, int] = json.loads(self._zip.read("counts"))
        self.file_sizes = {
            member.filename.removeprefix("files/"): member.file_size
            for member in self._zip.infolist()
            if member.filename.startswith("files/")
        }

    @property
    def ways(self) -> list[str]:
        """The other ways in which its file could be read."""
        return json.loads(self._zip.read("ways")) if "ways" in self._zip.namelist() else []

    @property
    def choices(self) -> dict[str, str]:
        """What was taken where there are several, such as for the separator."""
        return json.loads(self._zip.read("choices")) if "choices" in self._zip.namelist() else {}

    @property
    def is_in_doubt(self) -> bool:
        return "source" in self._zip.namelist()

    def source(self) -> bytes:
        """It is kept only if it is in doubt."""
        return self._zip.read("source")

    def remarks(self, name: str) -> list[Remark]:
        """The first of those that are "skipped", or of the "warnings"."""
        return [Remark(Place(*place), *rest) for place, *rest in json.loads(self._zip.read(name))]

    def page(self, number: int) -> list[Any]:
        items = json.loads(self._zip.read(f"pages/{number}"))
        return [_card(item) if "front" in item else _question(item) for item in items]

    def items(self) -> list[Any]:
        starts = range(0, self.counts["items"], PAGE)
        return [item for start in starts for item in self.page(start // PAGE + 1)]

    def file(self, name: str) -> bytes:
        return self._zip.read(f"files/{name}")

    def reading(self) -> Reading[Any]:
        """What is to be imported, without the remarks."""
        return Reading(self.items(), files={name: self.file(name) for name in self.file_sizes})


def _card(fields: dict[str, Any]) -> Card:
    return replace(Card(**fields), tags=tuple(fields["tags"]))


def _question(fields: dict[str, Any]) -> Question:
    answers = [Answer(**a | {"weight": Fraction(a["weight"])}) for a in fields["answers"]]
    group = Group(*fields["group"]) if fields.get("group") else None
    parts = [*map(_question, fields.get("parts", ()))]
    points = Decimal(fields["points"])
    return replace(Question(**fields), answers=answers, points=points, group=group, parts=parts)
