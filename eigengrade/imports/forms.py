from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from eigengrade.courses.roster.forms import EncodingForm
from eigengrade.formats.card_rows import WAYS
from eigengrade.formats.containers import MOST_ITEMS
from eigengrade.web.language import reader_language
from quizzes.bank import Bank

from .grades import Choice, Source
from .lms_gradebook import TheirGradebook
from .questions import unfit_for_moodle
from .wording import REASONS


class UploadForm(EncodingForm):
    file = forms.FileField(label=_("File"), max_length=255, help_text=_("Up to 20 MB."))
    field_order = ("file", "encoding")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["encoding"].help_text = _("Of a text file. It does not matter for an archive.")


class WaysForm(forms.Form):
    """The ways to read a text of cards, for each thing that it leaves in doubt."""

    def __init__(self, data: Any, taken: Mapping[str, str]) -> None:
        super().__init__(data, initial=dict(taken))
        for name in taken:
            choices = [(way, REASONS[f"{name}={way}"]) for way in WAYS[name]]
            self.fields[name] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)


class ExportForm(forms.Form):
    quiz = forms.ChoiceField(label=_("Questions"), required=False)
    language = forms.ChoiceField(
        label=_("Language"), choices=settings.LANGUAGES, initial=reader_language
    )
    variants = forms.IntegerField(
        label=_("Variants of each generated question"),
        min_value=1,
        max_value=MOST_ITEMS,
        initial=10,
    )

    def __init__(self, data: Any, bank: Bank) -> None:
        super().__init__(data)
        quizzes = [(key, quiz.title) for key, quiz in bank.quizzes.items()]
        self._bank = bank
        if data and "anyway" in data:
            self._offer_anyway()
        self.fields["quiz"].choices = [("", _("Your questions")), *quizzes]  # type: ignore[attr-defined]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.pop("anyway", False) or self.errors:
            return
        if warnings := unfit_for_moodle(self._bank, given["quiz"], given["language"]):
            self._offer_anyway()
            raise forms.ValidationError(warnings[:20])

    def _offer_anyway(self) -> None:
        self.fields["anyway"] = forms.BooleanField(label=_("Export them anyway"), required=False)


class _SharedSelect(forms.Widget):
    """Hundreds of selects have the same options, and a template for each would take seconds."""

    def __init__(self, choices: list[tuple[str, Any]]) -> None:
        super().__init__()
        self._options = format_html_join("", '<option value="{}">{}</option>', choices)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        start = format_html('<option value="{}"', value or "")
        options = mark_safe(self._options.replace(start, f"{start} selected", 1))
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class ColumnsForm(forms.Form):
    """For each of their columns, which of our marks goes in it, and out of how much."""

    decimal_mark = forms.ChoiceField(
        label=_("Write marks as"), choices=[(".", "12.50"), (",", "12,50")], required=False
    )

    def __init__(
        self, data: Any, theirs: TheirGradebook, sources: dict[str, Source], initial: dict[str, str]
    ) -> None:
        super().__init__(data, initial={"decimal_mark": theirs.decimal_mark, **initial})
        self._columns, self._sources = theirs.columns, sources
        offered = [("", _("Leave as it is")), *((key, s.title) for key, s in sources.items())]
        select = _SharedSelect(offered)
        for column in self._columns:
            self.fields[f"from{column.place}"] = forms.ChoiceField(
                label=column.heading, choices=offered, required=False, widget=select
            )
            self.fields[f"most{column.place}"] = forms.DecimalField(
                min_value=0,
                max_value=1_000_000,
                decimal_places=6,
                required=False,
                initial=column.possible or None,
                widget=forms.NumberInput(
                    {"aria-label": _("Out of"), "placeholder": _("Out of"), "step": "any"}
                ),
            )

    @property
    def pairs(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"from{c.place}"], self[f"most{c.place}"]) for c in self._columns]

    @property
    def choices(self) -> list[Choice]:
        found = []
        for column in self._columns:
            if source := self._sources.get(key := self.cleaned_data.get(f"from{column.place}", "")):
                name = f"most{column.place}"
                out_of: Decimal | None = self.cleaned_data.get(name)
                if name not in self.data:
                    out_of = column.possible
                found.append(Choice(column, key, source, out_of or source.possible))
        return found

    def clean_decimal_mark(self) -> str:
        return str(self.cleaned_data["decimal_mark"] or self.initial["decimal_mark"])

    def clean(self) -> None:
        if not self.errors and not self.choices:
            self.add_error(None, _("Choose marks for at least one column."))
