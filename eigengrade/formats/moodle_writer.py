"""Writes Moodle XML."""

import base64
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from eigengrade.chapters import typed_answers

from . import answers, embedded
from .containers import MOST_WRITTEN
from .entries import FILE
from .html_out import html_of
from .moodle_xml import REMARKS, TYPES
from .parts import key_of
from .records import Broken, Question

_WEIGHTS = {
    *(Fraction(tenths, 10) for tenths in range(11)),
    *(Fraction(1, parts) for parts in (*range(2, 10), 20)),
    *map(Fraction, ("2/3", "3/4", "5/6")),
}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(questions: Iterable[Question], file_named: Callable[[str], bytes | None]) -> bytes:
    written, category = bytearray(b"<?xml version='1.0' encoding='utf-8'?>\n<quiz>\n"), ""

    def append(element: Element) -> None:
        indent(element, level=1)
        written.extend(_NOT_XML.sub("", f"  {tostring(element, 'unicode')}\n").encode())
        if len(written) > MOST_WRITTEN:
            raise Broken("too-much-to-write")

    def prose(
        parent: Element, tag: str, markdown: str, html: str = "", **attributes: str
    ) -> Element:
        html = html or html_of(markdown)
        element = SubElement(parent, tag, attributes, format="html")
        SubElement(element, "text").text = FILE.sub(r"@@PLUGINFILE@@/\1", html)
        for name in dict.fromkeys(FILE.findall(html)):
            file = SubElement(element, "file", name=name, path="/", encoding="base64")
            file.text = base64.b64encode(file_named(name) or b"").decode()
        return element

    for question in questions:
        if question.category != category:
            category, heading = question.category, Element("question", type="category")
            _text(heading, "category", f"$course$/top/{category}".rstrip("/"))
            append(heading)
        _write(element := Element("question", type=TYPES[question.kind]), question, prose)
        append(element)
    return bytes(written + b"</quiz>")


def unlisted(weights: Iterable[Fraction]) -> list[str]:
    """In percent, those that are not on Moodle's list."""
    return [answers.percent(w) for w in dict.fromkeys(weights) if abs(w) not in _WEIGHTS]


def _write(element: Element, question: Question, prose: Callable[..., Element]) -> None:
    is_choice = element.get("type") == "multichoice"
    _text(element, "name", question.title)
    html = html_of(question.prompt)
    html = embedded.write(html, question) if question.kind == "blanks" else html
    prose(element, "questiontext", "", html)
    for outcome, text in _remarks(question).items():
        prose(element, REMARKS[outcome], text)
    settings: dict[str, object] = {"defaultgrade": answers.plain(question.points)}
    if is_choice:
        settings |= {
            "single": question.kind == "single",
            "shuffleanswers": not question.keeps_order,
        }
    elif question.kind == "text":
        settings["usecase"] = int(question.minds_case)
    for tag, value in settings.items():
        SubElement(element, tag).text = str(value).lower()
    if question.kind == "matching":
        _pairs(element, question, prose)
    elif question.kind == "ordering":
        grading = "ALL_OR_NOTHING" if question.is_all_or_nothing else "ABSOLUTE_POSITION"
        SubElement(element, "selecttype").text = "ALL"
        SubElement(element, "gradingtype").text = grading
        for place, item in enumerate(question.parts, 1):
            prose(element, "answer", key_of(item).text, fraction=str(place))
    for answer in question.answers:
        fraction = answers.percent(answer.weight)
        if is_choice:
            part = prose(element, "answer", answer.text, fraction=fraction)
        else:
            part = _text(element, "answer", answer.text, fraction=fraction)
        if answer.interval not in ("", typed_answers.ANY_NUMBER):
            part[0].text, margin = answers.center_and_margin(answer.interval)
            SubElement(part, "tolerance").text = margin
        prose(part, "feedback", answer.feedback)


def _pairs(element: Element, question: Question, prose: Callable[..., Element]) -> None:
    pairs = [(part.prompt, key_of(part).text) for part in question.parts]
    used = {answer for _, answer in pairs}
    pairs += [("", spare.text) for spare in question.parts[0].answers if spare.text not in used]
    for stem, answer in pairs:
        _text(prose(element, "subquestion", stem), "answer", html_of(answer))


def _remarks(question: Question) -> dict[str, str]:
    """Moodle explains no single pair or place, so those explanations join the general one."""
    keys = [] if question.kind == "blanks" else map(key_of, question.parts)
    told = [f"{key.text}: {key.feedback}" for key in keys if key.feedback]
    always = "\n\n".join(filter(None, [question.remarks.get("always"), *told]))
    return question.remarks | ({"always": always} if always else {})


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
