"""Moodle XML, both ways."""

import base64
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from eigengrade.chapters import typed_answers

from . import answers
from .containers import MOST_WRITTEN, line_of
from .entries import FILE, Entry, entry_in, from_base64
from .html_out import html_of
from .records import Answer, Broken, Place, Question, Reading, Skip

_TYPES = {
    "single": "multichoice",
    "multiple": "multichoice",
    "numeric": "numerical",
    "text": "shortanswer",
    "essay": "essay",
}
_REMARKS = {
    "always": "generalfeedback",
    "right": "correctfeedback",
    "partly": "partiallycorrectfeedback",
    "wrong": "incorrectfeedback",
}
_SYNTAXES = {"html": "html", "plain_text": "plain", "markdown": "markdown"}
_WEIGHTS = {
    *(Fraction(tenths, 10) for tenths in range(11)),
    *(Fraction(1, parts) for parts in (*range(2, 10), 20)),
    *map(Fraction, ("2/3", "3/4", "5/6")),
}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(root: Element) -> Reading[Question]:
    reading, category = Reading[Question](), ""
    for element in root.iter("question"):
        if element.get("type") == "category":
            category = answers.moodle_category(element.findtext("category/text", ""))
            continue
        with entry_in(reading, Place(line_of(element))) as entry:
            reading.items.append(answers.checked(_question(element, category, entry)))
    return reading


def write(questions: Iterable[Question], file_named: Callable[[str], bytes | None]) -> bytes:
    written, category = bytearray(b"<?xml version='1.0' encoding='utf-8'?>\n<quiz>\n"), ""

    def append(element: Element) -> None:
        indent(element, level=1)
        written.extend(_NOT_XML.sub("", f"  {tostring(element, 'unicode')}\n").encode())
        if len(written) > MOST_WRITTEN:
            raise Broken("too-much-to-write")

    def prose(parent: Element, tag: str, markdown: str, **attributes: str) -> Element:
        element = SubElement(parent, tag, attributes, format="html")
        SubElement(element, "text").text = FILE.sub(r"@@PLUGINFILE@@/\1", html_of(markdown))
        for name in dict.fromkeys(FILE.findall(markdown)):
            file = SubElement(element, "file", name=name, path="/", encoding="base64")
            file.text = base64.b64encode(file_named(name) or b"").decode()
        return element

    for question in questions:
        if question.category != category:
            category, heading = question.category, Element("question", type="category")
            _text(heading, "category", f"$course$/top/{category}".rstrip("/"))
            append(heading)
        _write(element := Element("question", type=_TYPES[question.kind]), question, prose)
        append(element)
    return bytes(written + b"</quiz>")


def unlisted(weights: Iterable[Fraction]) -> list[str]:
    """In percent, those that are not on Moodle's list."""
    return [answers.percent(w) for w in dict.fromkeys(weights) if abs(w) not in _WEIGHTS]


def _question(element: Element, category: str, entry: Entry) -> Question:
    def prose(part: Element | None) -> str:
        if part is None:
            return ""
        files = {f"{f.get('path', '/')}{f.get('name')}": f.text or "" for f in part.findall("file")}
        return entry.prose(
            _text_in(part),
            _SYNTAXES.get(part.get("format", ""), "moodle"),
            lambda name: from_base64(files.get(name.removeprefix("@@PLUGINFILE@@"), "")),
        )

    def is_set(name: str, default: str) -> bool:
        return (element.findtext(name, "").strip().lower() or default) in ("1", "true")

    type_, given = element.get("type", "?"), []
    if type_ not in {*_TYPES.values(), "truefalse"}:
        raise Skip("kind", type_)
    if element.findtext("unitgradingtype", "").strip() not in ("", "0"):
        raise Skip("units")
    for part in () if type_ == "essay" else element.findall("answer"):
        share, feedback = answers.weight(part.get("fraction", "0")), prose(part.find("feedback"))
        text = (_text_in(part) or part.text or "").strip()
        if type_ == "numerical":
            given.append(answers.near(text, part.findtext("tolerance", ""), share, feedback))
        elif type_ == "multichoice":
            given.append(Answer(prose(part), share, feedback))
        else:
            given.append(
                Answer(text.capitalize() if type_ == "truefalse" else text, share, feedback)
            )
    for lost in ("units/unit", "hint", "image_base64", "graderinfo", "responsetemplate"):
        if any("".join(found.itertext()).strip() for found in element.findall(lost)):
            entry.warn("not-kept", f"<{lost.partition('/')[0]}>")
    is_single = type_ == "truefalse" or (type_ == "multichoice" and is_set("single", "true"))
    return Question(
        kind="single" if is_single else {type_: kind for kind, type_ in _TYPES.items()}[type_],
        prompt=prose(element.find("questiontext")),
        answers=given,
        title=element.findtext("name/text", ""),
        category=category,
        points=answers.number(element.findtext("defaultgrade", "").strip() or "1"),
        remarks={outcome: prose(element.find(tag)) for outcome, tag in _REMARKS.items()},
        keeps_order=type_ == "truefalse" or not is_set("shuffleanswers", "true"),
        minds_case=type_ == "shortanswer" and is_set("usecase", "0"),
    )


def _text_in(part: Element) -> str:
    """A file that was typed may have its HTML as elements, and not as text."""
    if (text := part.find("text")) is None:
        return ""
    return (text.text or "") + "".join(tostring(child, "unicode") for child in text)


def _write(element: Element, question: Question, prose: Callable[..., Element]) -> None:
    is_choice = element.get("type") == "multichoice"
    _text(element, "name", question.title)
    prose(element, "questiontext", question.prompt)
    for outcome, text in question.remarks.items():
        prose(element, _REMARKS[outcome], text)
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
    for answer in question.answers:
        fraction = answers.percent(answer.weight)
        if is_choice:
            part = prose(element, "answer", answer.text, fraction=fraction)
        else:
            part = _text(element, "answer", answer.text, fraction=fraction)
        if answer.interval not in ("", typed_answers.ANY_NUMBER):
            low, high = typed_answers.ends_of(answer.interval)
            part[0].text = answers.plain(center := answers.middle(low, high))
            SubElement(part, "tolerance").text = answers.plain(
                typed_answers.EXACT.subtract(high, center)
            )
        prose(part, "feedback", answer.feedback)


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element
