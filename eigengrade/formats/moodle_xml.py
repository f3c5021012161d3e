"""Reads Moodle XML."""

import re
from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element, tostring

from eigengrade.chapters.questions import BLANK

from . import answers, embedded, parts
from .containers import line_of
from .entries import Entry, entry_in, from_base64
from .records import Answer, Place, Question, Reading, Skip
from .wildcards import Wildcards, checked

TYPES = {
    "single": "multichoice",
    "multiple": "multichoice",
    "numeric": "numerical",
    "text": "shortanswer",
    "essay": "essay",
    "matching": "matching",
    "ordering": "ordering",
    "blanks": "cloze",
    "description": "description",
}
_KINDS = {type_: kind for kind, type_ in TYPES.items()} | {
    "truefalse": "single",
    "match": "matching",
    "gapselect": "blanks",
    "ddwtos": "blanks",
    "calculated": "numeric",
    "calculatedsimple": "numeric",
    "calculatedmulti": "multiple",
}
_ANSWERED = ("single", "multiple", "numeric", "text")
_GRADINGS = ("", "ABSOLUTE_POSITION", "ALL_OR_NOTHING")
REMARKS = {
    "always": "generalfeedback",
    "right": "correctfeedback",
    "partly": "partiallycorrectfeedback",
    "wrong": "incorrectfeedback",
}
_SYNTAXES = {"html": "html", "plain_text": "plain", "markdown": "markdown"}


def read(root: Element) -> Reading[Question]:
    reading, category = Reading[Question](), ""
    for element in root.iter("question"):
        if element.get("type") == "category":
            category = answers.moodle_category(element.findtext("category/text", ""))
            continue
        with entry_in(reading, Place(line_of(element))) as entry:
            reading.items.append(checked(_Reader(element, entry).question(category)))
    return reading


class _Reader:
    def __init__(self, element: Element, entry: Entry) -> None:
        self._element, self._entry, self._type = element, entry, element.get("type", "?")
        self._wildcards: Wildcards | None = None

    def question(self, category: str) -> Question:
        element, type_ = self._element, self._type
        if not (kind := _KINDS.get(type_)):
            raise Skip("kind", type_)
        if self._setting("unitgradingtype") not in ("", "0"):
            raise Skip("units")
        for lost in ("units/unit", "hint", "image_base64", "graderinfo", "responsetemplate"):
            if any("".join(found.itertext()).strip() for found in element.findall(lost)):
                self._entry.warn("not-kept", f"<{lost.partition('/')[0]}>")
        if type_.startswith("calculated"):
            self._wildcards = self._datasets()
        prompt, found = self._prompt_and_parts(kind)
        is_choice, points = kind == "multiple", sum(part.points for part in found)
        usual = str(points) if type_ == "cloze" else "1"
        return Question(
            kind="single" if is_choice and self._is_set("single", "true") else kind,
            prompt=prompt,
            answers=[]
            if kind not in _ANSWERED
            else [*map(self._answer, element.findall("answer"))],
            title=element.findtext("name/text", ""),
            category=category,
            points=answers.number(self._setting("defaultgrade") or usual),
            remarks={outcome: self._prose(element.find(tag)) for outcome, tag in REMARKS.items()},
            keeps_order=type_ == "truefalse" or not self._is_set("shuffleanswers", "true"),
            minds_case=type_ == "shortanswer" and self._is_set("usecase", "0"),
            is_all_or_nothing=self._setting("gradingtype") == "ALL_OR_NOTHING",
            parts=found,
            variables=self._wildcards.lines if self._wildcards else [],
        )

    def _prompt_and_parts(self, kind: str) -> tuple[str, list[Question]]:
        stem = self._element.find("questiontext")
        if kind == "blanks" and stem is not None:
            read = embedded.read if self._type == "cloze" else self._gaps
            return read(_text_in(stem), partial(self._prose, stem))
        found = []
        if kind == "matching":
            pairs = self._element.findall("subquestion")
            found = parts.matched([(self._prose(p), self._prose(p.find("answer"))) for p in pairs])
        elif kind == "ordering":
            if (grading := self._setting("gradingtype")) not in _GRADINGS:
                self._entry.warn("by-place", grading)
            if self._setting("selecttype") not in ("", "ALL"):
                self._entry.warn("not-kept", "<selecttype>")
            found = parts.in_order([*map(self._prose, self._element.findall("answer"))])
        return self._prose(stem), found

    def _gaps(self, text: str, prose: Callable[[str], str]) -> tuple[str, list[Question]]:
        """[[2]] takes the second choice, and offers all of that one's group."""
        boxes = [*self._element.findall("dragbox"), *self._element.findall("selectoption")]
        choices = [(self._prose(box), box.findtext("group", "").strip()) for box in boxes]
        keeps_order, found = not self._is_set("shuffleanswers", "true"), []

        def blank(gap: re.Match[str]) -> str:
            if int(gap[1]) > len(choices):
                raise Skip("blanks")
            right, group = choices[int(gap[1]) - 1]
            offered = [choice for choice, its in choices if its == group]
            found.append(parts.choice(offered, right, keeps_order=keeps_order))
            return parts.stand_in(len(found))

        return parts.with_blanks(prose(BLANK.sub(blank, text)), len(found)), found

    def _answer(self, part: Element) -> Answer:
        share, feedback = (
            answers.weight(part.get("fraction", "0")),
            self._prose(part.find("feedback")),
        )
        text, margin = (_text_in(part) or part.text or "").strip(), part.findtext("tolerance", "")
        if _KINDS[self._type] == "multiple":
            return Answer(self._prose(part), share, feedback)
        if self._wildcards and text != answers.ANY:
            size, type_ = (
                abs(answers.number(margin.strip() or "0")),
                part.findtext("tolerancetype", "1"),
            )
            if type_.strip() == "3":
                self._entry.warn("geometric")
            margin = (
                answers.plain(size) if type_.strip() == "2" else f"{answers.plain(100 * size)}%"
            )
            return Answer(self._wildcards.formula(text), share, feedback, margin=margin)
        if _KINDS[self._type] == "numeric":
            return answers.near(text, margin, share, feedback)
        return Answer(text.capitalize() if self._type == "truefalse" else text, share, feedback)

    def _datasets(self) -> Wildcards:
        """The values that Moodle drew, which their author has seen. Failing those, their range."""
        wildcards = Wildcards("{}")
        for dataset in self._element.iter("dataset_definition"):
            name = dataset.findtext("name/text", "").strip()
            if values := [item.findtext("value", "") for item in dataset.iter("dataset_item")]:
                wildcards.define_list(name, values)
            else:
                places = min(9, abs(int(answers.number(dataset.findtext("decimals/text") or "0"))))
                ends = (
                    answers.number(dataset.findtext(f"{end}/text", ""))
                    for end in ("minimum", "maximum")
                )
                wildcards.define(name, "..".join(f"{end:.{places}f}" for end in ends))
        if not wildcards.lines:
            raise Skip("undefined")
        return wildcards

    def _prose(self, part: Element | None, text: str | None = None) -> str:
        """Of the element's own text, unless another is given."""
        if part is None:
            return ""
        files = {f"{f.get('path', '/')}{f.get('name')}": f.text or "" for f in part.findall("file")}
        text = _text_in(part) if text is None else text
        if self._wildcards:
            is_in_places = part.findtext("correctanswerformat", "").strip() == "1"
            places = part.findtext("correctanswerlength", "").strip() if is_in_places else ""
            text = self._wildcards.hidden(text, places)
        markdown = self._entry.prose(
            text,
            _SYNTAXES.get(part.get("format", ""), "moodle"),
            lambda name: from_base64(files.get(name.removeprefix("@@PLUGINFILE@@"), "")),
        )
        return self._wildcards.shown(markdown) if self._wildcards else markdown

    def _setting(self, name: str) -> str:
        return self._element.findtext(name, "").strip()

    def _is_set(self, name: str, default: str) -> bool:
        return (self._setting(name).lower() or default) in ("1", "true")


def _text_in(part: Element) -> str:
    """A file that was typed may have its HTML as elements, and not as text."""
    if (text := part.find("text")) is None:
        return ""
    return (text.text or "") + "".join(tostring(child, "unicode") for child in text)
