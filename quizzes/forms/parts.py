"""The rows of a question that has parts: a pair to match, an item to put in order, or a blank."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters.markup import Text
from eigengrade.chapters.questions import BLANK, MOST_PARTS, Option, Posed, key_by_words, key_fault
from eigengrade.chapters.typed_answers import ANY_NUMBER, gist
from eigengrade.courses.markdown_fields import MarkdownField, by_language, in_both
from eigengrade.formats import answers
from eigengrade.formats.records import Skip

from .tolerance import half_range

_NOTHING = {"en": "", "zh-hant": ""}
_LINE = re.compile(r"([=~]) *(?:%(-?[\d.]+)%)?(.*?)(?: # (.*))?")
_MOST_LINES = 100


class PairForm(forms.Form):
    """In an ordering, the place of its row is what an item is matched with."""

    stem = MarkdownField(_("What is to be matched"))
    text = MarkdownField(_("Right answer"))
    why = MarkdownField(_("Explanation"))
    stem_zh = MarkdownField(_("What is to be matched, in Chinese"))
    text_zh = MarkdownField(_("Right answer in Chinese"))
    why_zh = MarkdownField(_("Explanation in Chinese"))

    def __init__(self, *args: Any, kind: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if kind == "ordering":
            del self.fields["stem"], self.fields["stem_zh"]

    @property
    def is_edited(self) -> bool:
        return any(text != self.initial.get(name, "") for name, text in self.cleaned_data.items())

    def said(self, name: str) -> Text:
        return in_both(self.cleaned_data, name) if name in self.fields else _NOTHING

    def clean(self) -> None:
        if not self.errors and self.said("stem")["en"] and not self.said("text")["en"]:
            self.add_error("text", _("This is marked as right, and is empty."))


class BlankForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("Kind"),
        choices=[
            ("text", _("Short text")),
            ("numeric", _("Numeric")),
            ("single", _("Single choice")),
        ],
        required=False,
    )
    text = MarkdownField(_("Answers, one a line"), 3)
    text_zh = MarkdownField(_("The same lines in Chinese"), 3)
    points = forms.IntegerField(label=_("Weight"), min_value=1, max_value=1000, required=False)

    def __init__(self, data: Any, prefix: str, old: Posed | None) -> None:
        super().__init__(data, prefix=prefix, initial=_blank_row(old) if old else {"kind": "text"})
        self.part = self._old = old

    def clean(self) -> None:
        given = self.cleaned_data
        # One that is not edited stays as it is, since its lines may say less than was imported.
        if self.errors or given == self.initial:
            return
        self.part, kind = None, given["kind"] or "text"
        english, chinese = (_lines(text) for text in in_both(given, "text").values())
        if not english:
            return
        if len(english) != len(chinese) or len(english) > _MOST_LINES:
            raise forms.ValidationError(_("Give up to 100 lines, and as many in each language."))
        old = self._old if self._old and self._old.kind == kind else None
        part = old or Posed(kind=kind, prompt=_NOTHING, options=[])
        options = [_option(part, *pair) for pair in zip(english, chinese, strict=True)]
        if key_fault(kind, options) or (kind == "single" and len(options) < 2):
            raise forms.ValidationError(_("A blank needs a right answer, and a choice needs two."))
        if len({option.key for option in options}) < len(options):
            raise forms.ValidationError(_("Two answers are the same."))
        self.part = replace(part, options=options, points=str(given["points"] or 1))


def rows_for(old: Posed, data: Any) -> list[forms.Form]:
    count = min(MOST_PARTS, max(10, len(_pair_rows(old)) + 3, len(old.parts) + 3))
    if old.kind == "blanks":
        parts = [*old.parts, *[None] * count]
        return [BlankForm(data, prefix=f"o{n}", old=parts[n]) for n in range(count)]
    rows = _pair_rows(old)
    rows += [{}] * (count - len(rows))
    return [PairForm(data, prefix=f"o{n}", initial=r, kind=old.kind) for n, r in enumerate(rows)]


def parts_from(old: Posed, prompt: Text, rows: list[Any]) -> list[Posed]:
    """Of rows that are valid."""
    if old.kind != "blanks":
        if old.parts and not any(row.is_edited for row in rows):
            return old.parts
        return _matched(old.kind, [row for row in rows if row.said("text")["en"]])
    parts = {number: row.part for number, row in enumerate(rows, 1) if row.part}
    wanted = [*range(1, len(parts) + 1)]
    marked = (sorted(map(int, BLANK.findall(text))) for text in prompt.values())
    if not parts or [*parts] != wanted or any(numbers != wanted for numbers in marked):
        message = _("Put [[1]], [[2]] and so on in the question, once for each blank below.")
        raise forms.ValidationError(message)
    return [*parts.values()]


def _matched(kind: str, rows: list[PairForm]) -> list[Posed]:
    choices = {row.said("text")["en"]: row.said("text") for row in rows}
    asked = [row for row in rows if kind == "ordering" or row.said("stem")["en"]]
    if not asked or len(choices) < 2:
        raise forms.ValidationError(
            _("Give at least two different answers, and what they go with.")
        )

    def option(row: PairForm, text: Text) -> Option:
        right = text["en"] == row.said("text")["en"]
        why = row.said("why") if right else _NOTHING
        key, weight = key_by_words(text["en"]), str(int(right))
        return Option(key=key, right=right, text=text, why=why, weight=weight)

    return [
        Posed(
            kind="single",
            prompt=row.said("stem"),
            options=[option(row, t) for t in choices.values()],
        )
        for row in asked
    ]


def _pair_rows(posed: Posed) -> list[dict[str, str]]:
    if posed.kind == "blanks" or not posed.parts:
        return []
    keys = [next(option for option in part.options if option.right) for part in posed.parts]
    rows = [
        by_language(part.prompt, "stem")
        | by_language(key.text, "text")
        | by_language(key.why, "why")
        for part, key in zip(posed.parts, keys, strict=True)
    ]
    spare = (o for o in posed.parts[0].options if all(o.key != key.key for key in keys))
    return rows + [by_language(option.text, "text") for option in spare]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _option(part: Posed, *lines: str) -> Option:
    """From its line in English and in Chinese."""
    english, chinese = (_LINE.fullmatch(line) for line in lines)
    if not (english and chinese and english[3].strip() and chinese[3].strip()):
        raise _unreadable(lines[0])
    text, text_zh = (found[3].strip().replace(r"\#", "#") for found in (english, chinese))
    why = {"en": english[4] or "", "zh-hant": chinese[4] or ""}
    given: dict[str, Any] = {"text": {"en": text, "zh-hant": text_zh}}
    try:
        weight = answers.weight(english[2]) if english[2] else Fraction(english[1] == "=")
        if part.kind == "numeric":
            value, _sign, margin = text.replace("+-", "±").partition("±")
            near = answers.near(value, margin, weight, "")
            given = {"value": near.text, "interval": near.interval}
    except Skip:
        raise _unreadable(lines[0]) from None
    if part.kind == "text":
        if not (part.matching or gist(text)):
            raise _unreadable(lines[0])
        given = {"accepts": [*dict.fromkeys([text, text_zh])]}
    right = english[1] == "=" and weight > 0
    return Option(key=key_by_words(text), right=right, why=why, weight=str(weight), **given)


def _unreadable(line: str) -> forms.ValidationError:
    return forms.ValidationError(_("This line cannot be read: %(line)s"), params={"line": line})


def _blank_row(part: Posed) -> dict[str, Any]:
    lines = {
        language: "\n".join(_line(part, option, language) for option in part.options)
        for language in _NOTHING
    }
    return {"kind": part.kind, "points": int(part.points), **by_language(lines, "text")}


def _line(part: Posed, option: Option, language: str) -> str:
    text = option.text.get(language) or option.value
    if option.accepts:
        text = option.accepts[0 if language == "en" else -1]
    if option.interval != ANY_NUMBER and (half := half_range(option)) not in (None, "0"):
        text += f" ± {half}"
    weight, why = part.weight_of(option), option.why[language]
    share = "" if weight == option.right else f"%{answers.percent(weight)}%"
    text = text.replace("#", r"\#")
    return " ".join(f"{'=' if option.right else '~'}{share}{text}{why and f' # {why}'}".split())
