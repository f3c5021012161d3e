"""QTI 1.2 as Canvas writes it: one XML file, or a package of them with their images."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from eigengrade.chapters.questions import MOST_PARTS, PART_KINDS

from . import answers, parts
from .containers import Archive, line_of, text_of, xml_of
from .entries import Entry, Fetch, entry_in
from .records import Answer, Broken, Group, Place, Question, Reading, Remark, Skip
from .wildcards import Wildcards, checked

_KINDS = {
    "multiple_choice_question": "single",
    "true_false_question": "single",
    "multiple_answers_question": "multiple",
    "numerical_question": "numeric",
    "short_answer_question": "text",
    "cc.multiple_choice.v0p1": "single",
    "cc.true_false.v0p1": "single",
    "cc.multiple_response.v0p1": "multiple",
    "cc.fib.v0p1": "text",
    "essay_question": "essay",
    "cc.essay.v0p1": "essay",
    "text_only_question": "description",
    "matching_question": "matching",
    "ordering_question": "ordering",
    "fill_in_multiple_blanks_question": "blanks",
    "multiple_dropdowns_question": "blanks",
    "calculated_question": "numeric",
}
_REMARKS = {"always": "general_fb", "right": "correct_fb", "wrong": "general_incorrect_fb"}
_ELSEWHERE = {"selection": "bank-elsewhere", "bankentry_item": "entry-elsewhere"}
_PASSAGE, _TEXT = "parent_stimulus_item_ident", "text_only_question"
_EXACT = ("TextInChoices", "TextEquivalence", "Equivalence")
_FILE_BASE = re.compile(r"^\$IMS[-_]CC[-_]FILEBASE\$/")


def read(root: Element) -> Reading[Question]:
    reading = Reading[Question]()
    _read_into(reading, root, "", lambda name: None)
    return reading


def read_package(archive: Archive) -> Reading[Question]:
    @cache
    def fetch(name: str) -> bytes | None:
        tail = "/" + _FILE_BASE.sub("", name).removeprefix("../")
        found = (
            path for path in by_name.get(tail.rpartition("/")[2], ()) if f"/{path}".endswith(tail)
        )
        return next(map(archive.read, found), None)

    reading, seen = Reading[Question](), set()
    by_name: dict[str, list[str]] = {}
    for path in archive.names:
        by_name.setdefault(path.rpartition("/")[2], []).append(path)
    # A course's export has each quiz twice, and only the .qti has every kind of question.
    for path in sorted(archive.names, key=lambda path: not path.endswith(".qti")):
        if path.lower().endswith((".xml", ".qti")) and b"<questestinterop" in (
            data := archive.read(path)
        ):
            root = xml_of(text_of(data, "utf-8"), path)
            if (ident := next((part.get("ident") for part in root), None) or path) not in seen:
                seen.add(ident)
                _read_into(reading, root, path, fetch)
    if not seen:
        raise Broken("no-questions")
    return reading


class _Found(NamedTuple):
    element: Element
    category: str
    group: Group | None = None
    points: str = ""  # That its group gives each question.


def _read_into(reading: Reading[Question], root: Element, member: str, fetch: Fetch) -> None:
    items = {item.get("ident"): item for item in root.iter("item") if item.get("ident")}
    passages = {item: items.get(_facts(item).get(_PASSAGE)) for item in root.iter("item")}
    shared = set(passages.values())
    for found in _walk(root, ()):
        place = Place(line_of(found.element), member=member)
        if elsewhere := _ELSEWHERE.get(found.element.tag):
            reading.warnings.append(Remark(place, elsewhere))
        elif found.element not in shared or _facts(found.element).get("question_type") != _TEXT:
            with entry_in(reading, place) as entry:
                item = _Item(found.element, entry, fetch)
                question = item.question(found.category, passages[found.element])
                points = answers.number(found.points) if found.points else question.points
                question = replace(question, group=found.group, points=points)
                reading.items.append(checked(question))


def _walk(parent: Element, titles: tuple[str, ...]) -> Iterator[_Found]:
    """Items, and draws from a bank in place of items, each with the titles above it."""
    group, points = None, ""
    if (selection := parent.find("selection_ordering/selection")) is not None:
        points = selection.findtext(".//points_per_item", "").strip()
        if draw := re.fullmatch(
            r"\s*([1-9][0-9]{0,3})\s*", selection.findtext("selection_number", "")
        ):
            quiz = "/".join(titles[:-1] if parent.get("title") else titles)
            name = f"{parent.get('ident')} {line_of(selection)}"
            group = Group(" ".join(quiz.split())[-200:], name, int(draw[1]))
    for child in parent:
        if child.tag in ("item", "bankentry_item"):
            yield _Found(child, "/".join(titles), group, points)
        elif child.tag in ("assessment", "objectbank", "section"):
            title = child.get("title") or _fields(child, "qtimetadata").get("bank_title")
            if child.tag == "section" and child.find(".//item") is None:
                yield from (
                    _Found(draw, "") for draw in child.findall("selection_ordering/selection")
                )
            yield from _walk(child, (*titles, title) if title else titles)


def _facts(item: Element) -> dict[str, str]:
    return _fields(item, "itemmetadata/qtimetadata")


def _stem(item: Element) -> list[Element]:
    return [*item.findall("presentation/material"), *item.findall("presentation/flow/material")]


def _fields(element: Element, path: str) -> dict[str, str]:
    fields = element.findall(f"{path}/qtimetadatafield")
    return {
        f.findtext("fieldlabel", "").strip(): f.findtext("fieldentry", "").strip() for f in fields
    }


def _score(rule: Element) -> Decimal:
    return answers.number(rule.findtext("setvar") or "0")


class _Item:
    def __init__(self, item: Element, entry: Entry, fetch: Fetch) -> None:
        self._item, self._entry, self._fetch = item, entry, fetch
        self._feedback = {part.get("ident"): part for part in item.findall("itemfeedback")}
        self._rules = item.findall("resprocessing/respcondition")

    def question(self, category: str, passage: Element | None) -> Question:
        """A passage goes with each of its questions, since a pool may draw any of them."""
        fields = _facts(self._item)
        type_ = fields.get("question_type") or fields.get("cc_profile") or "?"
        if not (kind := _KINDS.get(type_)):
            raise Skip("kind", type_.removesuffix("_question"))
        if len(self._rules) > 300:
            raise Skip("too-long")
        stem = [*([] if passage is None else _stem(passage)), *_stem(self._item)]
        readers: dict[str, Callable[[], list[Answer]]] = {
            "numeric": self._numbers,
            "text": self._texts,
            "single": partial(self._choices, is_multiple=False),
            "multiple": partial(self._choices, is_multiple=True),
        }
        prompt, found, variables = self._prose(*stem), list[Question](), list[str]()
        if type_ == "calculated_question":
            prompt, given, variables = self._calculated(prompt)
        else:
            given = readers.get(kind, list)()
        if kind == "blanks":
            prompt, found = self._blanks(prompt, is_typed=type_.startswith("fill"))
        elif kind == "matching":
            asked = ((self._prose(*lid.findall("material")), lid) for lid in self._lids())
            found = [replace(self._menu(lid), prompt=left) for left, lid in asked if left]
        elif kind == "ordering":
            found = self._order()
        is_whole = kind == "ordering" or fields.get("scoring_algorithm") == "AllOrNothing"
        return Question(
            kind=kind,
            prompt=prompt,
            parts=found,
            variables=variables,
            answers=given,
            title=self._item.get("title", ""),
            category=category,
            points=answers.number(fields.get("points_possible") or "1"),
            remarks={outcome: self._told(ident) for outcome, ident in _REMARKS.items()},
            keeps_order="true_false" in type_,
            is_all_or_nothing=is_whole and kind in ("multiple", *PART_KINDS),
        )

    def _lids(self) -> list[Element]:
        if len(lids := self._item.findall("presentation//response_lid")) > MOST_PARTS:
            raise Skip("many-parts")
        return lids

    def _menu(self, lid: Element) -> Question:
        tests = (test for rule in self._rules if _score(rule) > 0 for test in rule.iter("varequal"))
        right = {(t.text or "").strip() for t in tests if t.get("respident") == lid.get("ident")}
        of_pair, given = self._told(lid.get("ident", "").removeprefix("response_") + "_fb"), []
        for label in lid.iter("response_label"):
            is_right = (ident := label.get("ident")) in right
            why = self._told(f"{ident}_fb") or of_pair * is_right
            given.append(Answer(self._prose(label), Fraction(is_right), why))
        return Question("single", "", given)

    def _typed(self, lid: Element) -> Question:
        given = []
        for label in lid.iter("response_label"):
            if (rule := label.get("scoring_algorithm", "TextInChoices")) not in _EXACT:
                raise Skip("kind", rule)
            text = label.findtext(".//mattext", "").strip().replace("*", r"\*")
            given.append(Answer(text, Fraction(1), self._told(f"{label.get('ident')}_fb")))
        return Question("text", "", given)

    def _blanks(self, prompt: str, *, is_typed: bool) -> tuple[str, list[Question]]:
        """New Quizzes mixes typed blanks with menus, and says which on each label."""
        found = []
        for number, lid in enumerate(self._lids(), 1):
            name = lid.get("ident", "").removeprefix("response_")
            marks = re.compile(r"\[" + r"\\?".join(map(re.escape, name)) + r"\\?\]")
            prompt = marks.sub(parts.stand_in(number), prompt, 1)
            types = {label.get("answer_type") for label in lid.iter("response_label")}
            is_menu = not is_typed or types & {"dropdown", "wordbank"}
            found.append(self._menu(lid) if is_menu else self._typed(lid))
        return parts.with_blanks(prompt, len(found)), found

    def _order(self) -> list[Question]:
        items = {label.get("ident"): label for label in self._item.iter("response_label")}
        order = [ident for ident in self._by_value()[0] if ident in items]
        return parts.in_order([self._prose(items[ident]) for ident in order])

    def _calculated(self, prompt: str) -> tuple[str, list[Answer], list[str]]:
        """Canvas marks by the answers that it stored with each set of values, and so do we."""
        wildcards, sets = Wildcards("[]"), [*self._item.iter("var_set")]
        rows = [{var.get("name", ""): var.text or "" for var in s.findall("var")} for s in sets]
        if not rows:
            raise Skip("undefined")
        for name in rows[0]:
            wildcards.define_list(name, (row.get(name, "") for row in rows))
        key = wildcards.define_list("answer", (s.findtext("answer", "") for s in sets))
        size, percent, _ = (self._item.findtext(".//answer_tolerance") or "0").partition("%")
        margin = answers.plain(abs(answers.number(size))) + percent
        prompt = wildcards.shown(wildcards.hidden(prompt.replace("\\]", "]")))
        return prompt, [Answer(key, Fraction(1), margin=margin)], wildcards.lines

    def _choices(self, *, is_multiple: bool) -> list[Answer]:
        shares, whys = self._by_value()
        choices = []
        for label in self._item.iter("response_label"):
            share = shares.get(ident := label.get("ident", ""), Fraction(0))
            if is_multiple and shares:  # In Canvas, a wrong choice cancels a right one.
                share = Fraction(1 if share else -1, len(shares))
            choices.append(Answer(self._prose(label), share, whys.get(ident, "")))
        return choices

    def _texts(self) -> list[Answer]:
        shares, whys = self._by_value()
        return [
            Answer(text.replace("*", r"\*"), s, whys.get(text, "")) for text, s in shares.items()
        ]

    def _by_value(self) -> tuple[dict[str, Fraction], dict[str, str]]:
        """The credit and the feedback of each response that a rule names."""
        shares, whys = dict[str, Fraction](), dict[str, str]()
        for rule in self._rules:
            denied = {test for negation in rule.iter("not") for test in negation.iter("varequal")}
            values = [
                (test.text or "").strip() for test in rule.iter("varequal") if test not in denied
            ]
            if (share := self._share(rule)) > 0:
                shares |= dict.fromkeys(values, share)
            if why := self._why(rule):
                whys |= dict.fromkeys(values, why)
        return shares, whys

    def _numbers(self) -> list[Answer]:
        found = []
        for rule in self._rules:
            tests = {t.tag: t for t in rule.iter() if t.tag.startswith("var")}
            given = {tag: answers.number(test.text or "") for tag, test in tests.items()}
            low, high = (
                given.get("vargte", given.get("vargt")),
                given.get("varlte", given.get("varlt")),
            )
            if low is not None and high is not None:
                value, (low, high) = (
                    given.get("varequal", answers.middle(low, high)),
                    sorted([low, high]),
                )
                opening, closing = (
                    "(" if "vargt" in given else "[",
                    ")" if "varlt" in given else "]",
                )
                interval = f"{opening}{answers.plain(low)}, {answers.plain(high)}{closing}"
            elif "varequal" in given:
                value, test = given["varequal"], tests["varequal"]
                margin = answers.number(test.get("margin", "0"))
                is_share = test.get("margintype") == "percent"
                interval = answers.around(value, margin * value / 100 if is_share else margin)
            elif given:
                raise Skip("open-range")
            else:
                continue
            found.append(Answer(answers.plain(value), self._share(rule), self._why(rule), interval))
        return found

    @cached_property
    def _full_score(self) -> Decimal:
        """Where points vary by answer, New Quizzes gives points, though it declares percent."""
        outcome = self._item.find("resprocessing/outcomes/decvar")
        most = answers.number("100" if outcome is None else outcome.get("maxvalue", "100"))
        facts, best = _facts(self._item), max(map(_score, self._rules), default=0)
        points = answers.number(facts.get("points_possible") or "0")
        is_single = _KINDS.get(facts.get("question_type", "")) == "single"
        return points if is_single and 0 < best <= points and best != most else most or Decimal(100)

    def _share(self, rule: Element) -> Fraction:
        return answers.weight(f"{100 * _score(rule) / self._full_score:f}")

    def _why(self, rule: Element) -> str:
        links = (link.get("linkrefid") for link in rule.findall("displayfeedback"))
        return self._told(next((link for link in links if link not in _REMARKS.values()), ""))

    def _told(self, ident: str | None) -> str:
        return self._prose(self._feedback[ident]) if ident in self._feedback else ""

    def _prose(self, *parts: Element) -> str:
        pieces = []
        for piece in (piece for part in parts for piece in part.iter()):
            if piece.tag == "mattext":
                syntax = "html" if piece.get("texttype") == "text/html" else "plain"
                pieces.append(self._entry.prose(piece.text or "", syntax, self._fetch))
            elif piece.tag in ("matimage", "mataudio", "matvideo"):
                self._entry.warn("no-file", piece.get("uri", f"<{piece.tag}>"))
        return "\n\n".join(filter(None, pieces))
