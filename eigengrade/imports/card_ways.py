"""Reads a file of cards for its preview, and keeps one that could be read in another way."""

import io
import zipfile
from collections.abc import Mapping
from functools import partial

from eigengrade.formats.decks import read_deck
from eigengrade.formats.isolation import isolated
from eigengrade.formats.preview_file import Packed, pack

from .models import Upload

_SOURCE = "source"


def packed_cards(upload: Upload) -> bytes:
    data, ways = bytes(upload.data), upload.options.get("ways")
    if ways:
        data = zipfile.ZipFile(io.BytesIO(data)).read(_SOURCE)
    packed = isolated(pack, partial(read_deck, ways=ways), data, upload.encoding)
    if not ways_taken(Packed(packed)):
        return packed
    with zipfile.ZipFile(both := io.BytesIO(packed), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_SOURCE, data)
    return both.getvalue()


def ways_taken(packed: Packed) -> Mapping[str, str]:
    keys = (remark.key.partition("=") for remark in packed.remarks("warnings"))
    return {name: way for name, _sign, way in keys if way}
