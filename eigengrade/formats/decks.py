"""Tells the card formats apart, and reads whichever it is."""

from collections.abc import Mapping

from . import apkg, cards, workbooks
from .containers import Archive, check_size, is_archive, is_web_page, text_of
from .records import Broken, Card, Reading


def read_deck(
    data: bytes, encoding: str = "utf-8-sig", ways: Mapping[str, str] | None = None
) -> Reading[Card]:
    """`ways` settles what a text leaves in doubt. See `card_rows.WAYS`."""
    check_size(data)
    if workbooks.kind_of(data):
        reading = cards.read_sheets(_sheets(data))
    elif is_archive(data):
        reading = apkg.read(Archive(data))
    elif is_web_page(data):
        raise Broken("web-page")
    else:
        reading = cards.read_text(text_of(data, encoding), ways or {})
    # Any text at all reads as a column of fronts.
    is_sure = is_archive(data) or ways
    has_cards = any(is_sure or card.back or "{{" in card.front for card in reading.items)
    if not (has_cards or reading.skipped):
        raise Broken("no-cards")
    return reading


def _sheets(data: bytes) -> workbooks.Sheets:
    try:
        return workbooks.read_sheets(data)
    except Broken as broken:
        is_large = broken.remark.key in ("too-many-cells", "unpacks-too-large")
        raise Broken("too-large-sheet" if is_large else broken.remark.key) from None
