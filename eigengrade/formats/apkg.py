"""Anki's packages, both ways. Only notes and their media are read, and no schedule."""

import io
import itertools
import json
import re
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from zlib import crc32

import genanki
import zstandard

from eigengrade.chapters import cloze
from eigengrade.chapters.limits import OverLimit

from .cards import card_of
from .containers import MOST_BYTES, MOST_ITEMS, MOST_WRITTEN, Archive, check_count
from .entries import FILE, Entry, Fetch, entry_in
from .html_out import html_of
from .records import Broken, Card, Place, Reading, Skip

# Newest first. A newer package has an older collection too, which only says to update Anki.
_COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
_ZSTD = b"\x28\xb5\x2f\xfd"
_SOUND = re.compile(
    r'<a href="/files/(\w+\.(?:mp3|ogg|oga|opus|wav|flac|m4a|aac|spx|mp4|mov|mkv|mpg|ogv|webm))">'
    r"(?:[^<]*\.\w{3,4}|([^<]*))</a>"  # A label stays, unless it is a file's name.
)
_MOST_STEPS = 20_000_000  # Of SQLite's machine. The file decides what a query does.


def read(archive: Archive) -> Reading[Card]:
    if not (name := next((name for name in _COLLECTIONS if name in archive.names), None)):
        raise Broken("no-cards")
    notes, fetch = _notes(_member(archive, name)), _media(archive)
    reading = Reading[Card]()
    for number, (guid, fields, tags, cards) in enumerate(notes, 1):
        with entry_in(reading, Place(number, "note")) as entry:
            front, back = card_of(entry, fields.split("\x1f"), "html", fetch)
            if cards > 1 and not cloze.numbers(front):
                entry.warn("one-direction")
            reading.items.append(Card(front, back, guid, tuple(tags.split())))
    return reading


def write(deck: str, cards: Iterable[Card], at: float) -> bytes:
    """Anki knows a note by its guid, so a second import updates and adds nothing twice.

    The package lists its files, and `with_files` puts them in.
    """
    written = genanki.Deck(2**30 + crc32(deck.encode()) % 2**30, deck)
    files: dict[str, None] = {}
    size = 0
    for card in cards:
        numbers = cloze.numbers(card.front)
        model = genanki.CLOZE_MODEL if numbers else genanki.BASIC_MODEL
        fields = _fields(card)
        if (size := size + len("".join(fields).encode())) > MOST_WRITTEN:
            raise Broken("too-much-to-write")
        written.add_note(note := genanki.Note(model, fields, tags=card.tags, guid=card.guid))
        if numbers:  # genanki misses those that are nested or shared.
            note.cards = [genanki.Card(number - 1) for number in numbers]
        files |= dict.fromkeys(FILE.findall(card.front + card.back))
    # Not `write_to_file`, which leaves a copy of the cards in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as database:
        genanki.Package(written).write_to_db(database.cursor(), at, itertools.count(int(at * 1000)))
        database.commit()
        collection = database.serialize()
    with zipfile.ZipFile(package := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("collection.anki2", collection)
        archive.writestr("media", json.dumps(dict(enumerate(files))))
    return package.getvalue()


def listed_files(package: bytes) -> dict[str, str]:
    """The names of the files that a package of ours links to, by member."""
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        return dict(json.loads(archive.read("media")))


def with_files(package: bytes, fetch: Fetch) -> Iterator[tuple[str, bytes]]:
    """The members of the whole package, one at a time."""
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        yield from ((name, archive.read(name)) for name in archive.namelist())
    yield from ((member, fetch(name) or b"") for member, name in listed_files(package).items())


def as_read_back(card: Card, fetch: Fetch) -> tuple[str, str]:
    """The front and back that an import finds, if this card comes back from Anki untouched."""
    try:
        return card_of(Entry(), _fields(card), "html", fetch)
    except (Skip, OverLimit, Broken):
        return card.front, card.back


def _fields(card: Card) -> list[str]:
    sides = (html_of(side) for side in (_for_anki(card.front), card.back))
    return [FILE.sub(r"\1", _SOUND.sub(r"\2[sound:\1]", side)) for side in sides]


def _for_anki(front: str) -> str:
    """Anki ends a deletion at the first }}, and we count braces."""

    def write(deletion: cloze.Deletion, answer: str) -> str:
        parts = filter(None, [re.sub(r"\}(?=\}|$)", "} ", answer), deletion.hint])
        # A NUL stands for the closing braces, so that an outer deletion does not part them.
        written = f"{{{{c{','.join(map(str, deletion.numbers))}::{'::'.join(parts)}\0"
        # As one group, so that it can be an exponent.
        return f"{{ {written} }}" if deletion.within == "math" else written

    return cloze.rewritten(front, write).replace("\0", "}}")


def _member(archive: Archive, name: str) -> bytes:
    if not (data := archive.read(name)).startswith(_ZSTD):
        return data
    try:
        stream = zstandard.ZstdDecompressor().stream_reader(data)
        return b"".join(map(archive.spend, iter(lambda: stream.read(2**20), b"")))
    except zstandard.ZstdError:
        raise Broken("damaged") from None


def _notes(collection: bytes) -> list[tuple[str, str, str, int]]:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            # Bytes 18 and 19 may ask for a write-ahead log, which memory cannot have.
            database.deserialize(collection[:18] + b"\1\1" + collection[20:])
            database.set_progress_handler(lambda: 1, _MOST_STEPS)
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_BYTES)
            tables = (
                "SELECT count(*) FROM sqlite_schema WHERE name IN ('notes', 'cards') AND rootpage"
            )
            if database.execute(tables).fetchone() != (2,):  # Views could be endless.
                raise Broken("damaged")
            cards = dict(database.execute("SELECT nid, count(*) FROM cards GROUP BY nid"))
            query = "SELECT id, guid, flds, tags FROM notes ORDER BY id LIMIT ?"
            notes, room = [], len(collection)
            for id, *texts in database.execute(query, [MOST_ITEMS + 1]):
                guid, fields, tags = (str(text).replace("\0", "") for text in texts)
                notes.append((guid, fields, tags, cards.get(id, 1)))
                room -= len(guid + fields + tags)
                if room < 0:  # Computed columns could be vast.
                    raise Broken("damaged")
        except (sqlite3.Error, UnicodeError, MemoryError):
            raise Broken("damaged") from None
    check_count(len(notes))
    return notes


def _media(archive: Archive) -> Fetch:
    listing = _member(archive, "media") if "media" in archive.names else b""
    try:
        if listing.startswith(b"{"):
            members = {name: number for number, name in json.loads(listing).items()}
        else:  # Protocol buffers: a list of entries, each with its name first.
            entries = itertools.islice(_first_fields(listing), len(archive.names))
            members = {next(_first_fields(e), b"").decode(): str(n) for n, e in enumerate(entries)}
    except (ValueError, TypeError, RecursionError):
        raise Broken("damaged") from None

    @cache
    def fetch(name: str) -> bytes | None:
        return _member(archive, members[name]) if members.get(name) in archive.names else None

    return fetch


def _first_fields(message: bytes) -> Iterator[bytes]:
    """The run of fields numbered 1, each of a stated length, that a message starts with."""
    at = 0
    while header := re.compile(rb"\n([\x80-\xff]{0,4}[\0-\x7f])").match(message, at):
        at = header.end() + sum((byte & 0x7F) << 7 * n for n, byte in enumerate(header[1]))
        yield message[header.end() : at]
