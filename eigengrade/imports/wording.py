"""A reader's remarks, in the reader's language."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from eigengrade.courses.markdown_fields import LIMITS
from eigengrade.formats.records import Place, Remark

REASONS = {
    # The whole file.
    "too-large": _("A file may have up to 20 MB."),
    "unpacks-too-large": _("An archive may unpack to 100 MB, in up to 50,000 files."),
    "too-many": _("A file may have up to 10,000 questions or cards. Split it."),
    "too-many-cells": _("A gradebook may have up to 20,000 rows, 1,000 columns and 400,000 cells."),
    "too-large-sheet": _("A spreadsheet may have about 100,000 cells. Save the cards as CSV."),
    "too-many-tags": _("An XML file may have up to 1,000,000 elements. Split it."),
    "too-many-separators": _("A file of cards may have up to 2,000,000 separators. Split it."),
    "too-much": _(
        "A file may hold up to 20,000,000 characters of text, and 30 MB with its images. Split it."
    ),
    "too-much-to-write": _("An export may hold up to 40 MB. Export fewer questions or cards."),
    "too-costly": _("Reading it takes over %(detail)s seconds or 500 MB of memory. Split it."),
    "too-deep": _("Its tags are nested more than 100 deep."),
    "empty": _("The file is empty."),
    "encoding": _(
        "The file's encoding is not %(detail)s. Choose the one that it was saved in: Windows in "
        "Taiwan uses cp950, and its Unicode Text is utf-16."
    ),
    "nul": _("It has a NUL character, which no text has. Delete it, or save the file again."),
    "web-page": _("This is a web page. Open it in a spreadsheet, and save it as XLSX."),
    "no-such-encoding": _("There is no encoding named %(detail)s."),
    "damaged": _("The archive is damaged, locked, or packed in an unusual way."),
    "path-outside": _("The archive has a path that leads out of it: %(detail)s"),
    "entities": _("XML that declares entities is not accepted."),
    "xml": _("The XML is broken: %(detail)s."),
    "unclosed-brace": _("This question has a { that is never closed."),
    "unclosed-quote": _("A quote is never closed, or a cell is far too long."),
    "no-questions": _("No questions were found. Use GIFT, Aiken, Moodle XML or Canvas QTI 1.2."),
    "no-cards": _(
        "No cards were found. Use an Anki package, or text with a front and a back column."
    ),
    "not-csv": _("Export the gradebook as CSV. Moodle calls that a plain text file."),
    "no-students": _("No header names a column of student IDs, logins or email addresses."),
    # One item, which is left out.
    "kind": _("This kind is not supported: %(detail)s."),
    "several-braces": _(
        "It has more than one pair of braces. Add blank lines between questions, and put a "
        "backslash before any other brace."
    ),
    "no-prompt": _("It has no question text."),
    "no-key": _("No answer earns credit."),
    "blank-key": _("An answer that earns credit is blank."),
    "one-option": _("It has fewer than two options."),
    "no-answer-line": _("It has no ANSWER line."),
    "no-such-option": _("Its answer, %(detail)s, is not the letter of one option."),
    "letters": _("Its options are lettered %(detail)s, and not in order from A."),
    "not-a-number": _("This is not a number: %(detail)s"),
    "ambiguous-number": _("The comma in %(detail)s could mean two things. Use a point, or none."),
    "weight": _("A weight of %(detail)s percent is beyond 100."),
    "open-range": _("Its range of numbers has only one end."),
    "units": _("It marks the unit of a number, which is not supported."),
    "too-long": _(
        "It is past a limit: 20,000 characters or 5,000 tags a text, 200,000 characters in all, "
        "100 answers or fields, or 20 cards a note."
    ),
    "many-parts": _("It has more than 50 parts, or more than 100 choices."),
    "blanks": _("The blanks in its text do not agree with its answers."),
    "no-match": _("Some of its answers are pairs with ->, and some are not."),
    "bad-formula": _("This is not a formula of the variables: %(detail)s"),
    "undefined": _("No values were found for which its answers are defined and distinct."),
    "no-front": _("Its front is blank."),
    "cloze": _("A cloze deletion is empty, not closed, in a hint, or nested over 8 deep."),
    "comment": _("It starts with #, and is taken for a comment."),
    "other-sheet": _("Only one sheet is read."),
    "above-header": _("It is above the header."),
    **LIMITS,
    # One item, which is imported.
    "formula": _("A formula does not render, and is shown as code: %(detail)s"),
    "no-file": _("An image or file did not come with it, and is not shown: %(detail)s"),
    "not-kept": _("This is not kept: %(detail)s"),
    "bank-elsewhere": _("A group draws from a question bank. Its questions are not in the group."),
    "entry-elsewhere": _(
        "A question is kept in an item bank. It comes in only with that bank, and not in this quiz."
    ),
    "description": _("It has no answers in braces, and was read as a description."),
    "by-place": _("Each item in its right place earns credit here, in place of %(detail)s."),
    "geometric": _("Its geometric tolerance was read as a relative one."),
    "several-keys": _("It is a single choice, and more than one option earns full credit."),
    "dollars-as-math": _("Single dollar signs were read as text, and not as math: %(detail)s"),
    "dollars-as-math-taken": _("Single dollar signs were read as math: %(detail)s"),
    "marks-as-answers": _("An = or ~ was read as text, and not as a new answer: %(detail)s"),
    "marks-as-answers-taken": _("An = or ~ was read as a new answer: %(detail)s"),
    "indents-as-prose": _("Indented lines were read as code: %(detail)s"),
    "indents-as-prose-taken": _("Indented lines were read as prose: %(detail)s"),
    "no-back": _("Its back is blank."),
    "one-direction": _("It makes several cards in Anki, and here only the one from front to back."),
    "stray-quote": _("A cell starts with a quote and does not end with one. The quote is kept."),
    "latex-command": _("LaTeX outside a formula is shown as it was typed: %(detail)s"),
    # The way in which a text of cards is read, where there is another.
    "separator=tab": _("Tabs separate the columns."),
    "separator=comma": _("Commas separate the columns."),
    "separator=semicolon": _("Semicolons separate the columns."),
    "separator=pipe": _("Vertical bars separate the columns."),
    "quotes=csv": _("Quotes enclose a cell, which may have several lines, as in a spreadsheet."),
    "quotes=text": _("Quotes are part of the text, and each line is a card, as in Quizlet."),
    "extra=back": _("Further commas or other separators are part of the back."),
    "extra=columns": _("Each further column is a paragraph of the back."),
    "hash=card": _("A line at the top that starts with # is a card."),
    "hash=comment": _("A line at the top that starts with # is a comment."),
}
WAYS = {
    "dollars-as-math": _("Read what is between single dollar signs as math"),
    "marks-as-answers": _("Start a new answer at every = and ~, as Moodle does"),
    "indents-as-prose": _("Read indented lines as prose"),
}


def listed(remarks: Iterable[Remark]) -> list[dict[str, str]]:
    return [{"where": where(remark.place), "reason": _reason(remark)} for remark in remarks]


def sentence(remark: Remark) -> str:
    return str(_(": ")).join(filter(None, [where(remark.place), _reason(remark)]))


def where(place: Place) -> str:
    unit = _("note %(number)d") if place.unit == "note" else _("line %(number)d")
    number = unit % {"number": place.number} if place.number else ""
    return ", ".join(filter(None, [place.member, number]))


def _reason(remark: Remark) -> str:
    return REASONS[remark.key] % {"detail": remark.detail}
