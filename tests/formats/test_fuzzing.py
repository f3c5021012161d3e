"""Damaged copies of good files give a reading or a refusal, and nothing else.

FUZZ_ROUNDS sets how many copies of each are tried.
"""

import os
import random
import signal
from contextlib import contextmanager, suppress

import pytest

from eigengrade.chapters.cards import faces, numbers_of
from eigengrade.chapters.markup import render
from eigengrade.chapters.variants import Question
from eigengrade.formats import apkg, moodle_writer
from eigengrade.formats.banks import read_bank
from eigengrade.formats.convert import posed_from, question_from
from eigengrade.formats.decks import read_deck
from eigengrade.formats.records import Broken, Card
from eigengrade.imports.lms_gradebook import TheirGradebook, outline_of
from eigengrade.imports.wording import listed, sentence
from tests.support import material

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "400"))
PIECES = [
    *"{}=~#%:\\$<>&\"'\n\t,;*_`[]|\0-.",
    *(r"\(", r"\)", r"\[", r"\]", "$$", "::", "..", "->", "####", "{{c1::", "}}"),
    *("[html]", "[markdown]", "<b>", "</p>", "<li>", "<td>", "&#0;"),
    *("[[1]]", "{1:SA:", "{=", "{lambda}", "```"),
    *("1e999", "NaN", "9" * 40, "ANSWER:", "\n\n", "#separator:", "#tags column:", "置", "²"),
]
PACKAGE = apkg.write("Deck", [Card("{{c1::a}}", "b", "1"), Card("c", "d", "2")], 0)


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        at, length = rng.randrange(len(data) + 1), rng.choice([0, 0, 1, 3, 20])
        other = rng.randrange(len(data) + 1)
        piece = rng.choice([rng.choice(PIECES).encode()] * 3 + [b"", data[other : other + 30]])
        data = data[:at] + piece + data[at + length :]
    return data


def overwritten(data, rng):
    """Of the same length, so that a binary file's offsets still lead somewhere."""
    changed, used = bytearray(data), [at for at in range(0, len(data), 3) if data[at]]
    for at in rng.choices(used, k=rng.randint(1, 8)):
        changed[at] = rng.randrange(256)
    return bytes(changed)


def inside(package, name, damage):
    members = material.unzipped(package)
    return lambda rng: material.zipped(members | {name: damage(members[name], rng)})


def use_bank(data):
    reading = read_bank(data)
    for template in map(posed_from, reading.items):
        posed = Question("", template).pose(1)
        for part in posed.parts or [posed]:
            assert part.is_essay or part.is_description or any(o.right for o in part.options)
        render(posed.prompt["en"])
        moodle_writer.write([question_from(posed, "en", "", "")], lambda name: b"")
    listed(reading.skipped + reading.warnings)


def use_deck(data):
    reading = read_deck(data)
    for card in reading.items:
        assert all(map(render, faces(card.front, card.back, numbers_of(card.front)[0])[:1]))
    listed(reading.skipped + reading.warnings)


def use_gradebook(data):
    theirs = TheirGradebook(data, "utf-8", outline_of(data, "utf-8"))
    assert theirs.filled([]) == data
    cells = {column.place: "1.5" for column in theirs.columns}
    theirs.filled([(theirs.row(match.row), cells) for match in theirs.matches([])])


TEXTS = {
    "GIFT": use_bank,
    "AIKEN": use_bank,
    "MOODLE": use_bank,
    "CANVAS": use_bank,
    "MOODLE_KINDS": use_bank,
    "CANVAS_KINDS": use_bank,
    "ANKI_TEXT": use_deck,
    "CARDS_CSV": use_deck,
    "CANVAS_GRADES": use_gradebook,
    "MOODLE_GRADES": use_gradebook,
}
SOURCES = {
    name: (use, lambda rng, name=name: damaged(getattr(material, name).encode(), rng))
    for name, use in TEXTS.items()
} | {
    "zip": (use_bank, lambda rng: overwritten(material.CANVAS_ZIP, rng)),
    "collection": (use_deck, inside(PACKAGE, "collection.anki2", overwritten)),
    "media": (use_deck, inside(PACKAGE, "media", damaged)),
}


@contextmanager
def no_hang():
    """By CPU time, so that a busy machine is no hang."""
    previous = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("It hangs."))
    signal.setitimer(signal.ITIMER_VIRTUAL, 30)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize("name", SOURCES)
def test_damage(name):
    (use, make), were_read = SOURCES[name], 0
    for seed in range(ROUNDS):
        try:
            with no_hang():
                use(make(random.Random(seed)))
            were_read += 1
        except Broken as broken:
            assert sentence(broken.remark)  # noqa: PT017 (either outcome is right)
    assert were_read  # Or the damage is too heavy to reach the parser.


@pytest.mark.parametrize("piece", [*PIECES, " ", "a", "$a ", "\\(a", "<a ", "[$]"], ids=repr)
def test_a_long_run_of_one_mark_is_no_hang(piece):
    run = piece * (60_000 // len(piece))
    files = [f"{run} {{T}}", f"Q {{=a ~{run}}}", f"{run}\nA. a\nB. b\nANSWER: A", f"id,a\n{run},b"]
    for text in files:
        for use in (use_bank, use_deck, use_gradebook):
            with no_hang(), suppress(Broken):
                use(text.encode())
