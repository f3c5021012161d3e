"""Seeded damage to rosters, cards and clozes. `FUZZ_ROUNDS` asks for more."""

import csv
import io
import os
import random
from contextlib import suppress

import pytest

from eigengrade.chapters import cloze
from eigengrade.courses.roster.forms import OTHER_READINGS
from eigengrade.courses.roster.reading import Layout, find_layout, read_roster
from eigengrade.courses.roster.tables import Unreadable, read_table
from eigengrade.formats import apkg
from eigengrade.formats.card_rows import WAYS, Doubts, rows_of
from eigengrade.formats.decks import read_deck
from eigengrade.formats.records import Broken, Card
from eigengrade.imports.wording import listed, sentence
from tests.support.spreadsheets import MERGED_XLS

from .test_fuzzing import no_hang

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
TEXT = [*'ab,,;\t"\n\n# $\\置', '""', "[latex]", "[/latex]", "#separator:", "Front,Back\n"]
CLOZE = ["{{c1::", "{{c2::", "{{c1,3::", "}}", "}}", "}}", "::", "\n\n", "```", *"{}$`\\xx *"]
ROSTER = [*'1aA,,,,"\n\n\0', "TA", "1.0", "Points Possible", "ID", "Name"]


def texts(pieces):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        yield rng, "".join(rng.choices(pieces, k=rng.randint(1, 25)))


def test_cards_are_read_or_refused_by_name_in_every_way():
    for rng, text in texts(TEXT + CLOZE):
        ways = {name: rng.choice(ways) for name, ways in WAYS.items() if rng.random() < 0.3}
        try:
            reading = read_deck(text.encode(), ways=ways)
        except Broken as broken:
            sentence(broken.remark)
        else:
            listed(reading.skipped + reading.warnings)


def test_what_csv_writes_is_read_back():
    for rng, text in texts([*'ab,;\t"\n ', "|", "|", "/"]):
        rows, separator = [f"x{row}".split("|") for row in text.split("/")], rng.choice(",;\t")
        csv.writer(saved := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
        read = rows_of(saved.getvalue(), separator, Doubts({"quotes": "csv"}), is_ankis=False)
        assert [row.cells for row in read] == rows


def test_a_cloze_hides_its_answer_and_keeps_its_cards_for_anki():
    for rng, text in texts(CLOZE):
        at = rng.randrange(len(text))
        text = f"{text[:at]}{{{{c9::secret}}}}{text[at:]}"
        with suppress(cloze.BadCloze):
            assert 9 in cloze.numbers(text)
            assert "secret" not in cloze.asking(text, 9)
            assert "secret" in cloze.answering(text, 9)
            apkg.as_read_back(Card(text, ""), lambda name: None)


def test_no_row_of_a_roster_goes_missing():
    for rng, text in texts(ROSTER):
        with suppress(Unreadable):
            table = read_table(f"Role,Section,ID,Name,ID,Name\n{text}".encode(), "utf-8")
            found, otherwise = find_layout(table), rng.sample(list(OTHER_READINGS), 2)
            roster = read_roster(table, Layout(found.header, found.columns, otherwise))
            lines = {f"line {s.line}" for s in roster.students} | {s.where for s in roster.skipped}
            assert lines == {f"line {row.line}" for row in table.rows[1:]}


@pytest.mark.parametrize("seed", range(max(3, ROUNDS // 100)))
def test_a_damaged_xls_file_is_read_or_refused(seed):
    rng, data = random.Random(seed), bytearray(MERGED_XLS)
    for at in rng.choices([at for at, byte in enumerate(data) if byte], k=8):
        data[at] = rng.randrange(256)
    with suppress(Unreadable):
        assert read_table(bytes(data), "utf-8").rows


@pytest.mark.parametrize("piece", ['"a,', ',"', "[latex]", "`a``", "```\n", "{{c1::a}}`", "{{c1,"])
def test_a_long_run_is_no_hang(piece):
    with no_hang(), suppress(Broken):
        cloze.asking(piece * (20_000 // len(piece)), 1)
        read_deck((piece * 50_000).encode())
