from collections.abc import Collection
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from .columns import spaced
from .reading import Layout

_FIELDS = {
    "student_id": _("Student ID"),
    "name": _("Name"),
    "last_name": _("Family name"),
    "first_name": _("Given name"),
    "email": _("Email"),
    "section": _("Section"),
}
MAPPABLE = tuple(_FIELDS)
OTHER_READINGS = {
    "first-list": _("Read only the first of the lists that are side by side"),
    "with-staff": _("Import staff as students too"),
    "fill-sections": _("Give a row with no section the one above it"),
    "exact-sections": _("Make a section of each spelling"),
}


class EncodingForm(forms.Form):
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        help_text=_("It does not matter for XLSX, XLS or ODS."),
        choices=[
            ("utf-8-sig", "UTF-8"),
            ("cp950", _("Big5 (cp950): Excel in Taiwan")),
            ("utf-16", _("UTF-16: Excel's Unicode Text")),
            ("gb18030", "GB18030"),
            ("cp1252", "Windows-1252"),
        ],
    )


class UploadForm(EncodingForm):
    file = forms.FileField(
        label=_("Roster file"),
        help_text=_(
            "CSV, TSV, XLSX, XLS or ODS with a name, and a student ID or an email. A Canvas or "
            "Moodle export works as it is. You will see a preview first."
        ),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"}),
    )
    field_order = ("file", "encoding")


class ColumnsForm(forms.Form):
    """Lets the instructor say what each column holds."""

    def __init__(self, data: Any, found: Layout, offered: Collection[str] = ()) -> None:
        super().__init__(data, initial={**found.columns, "has_header": True})
        self._found = found
        cells = found.header.cells if found.header else []
        choices = [(n, f"{n + 1}: {spaced(cell)[:40]}") for n, cell in enumerate(cells)]
        for name, label in _FIELDS.items():
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=[("", "—"), *choices], coerce=int, required=False
            )
        self.fields["has_header"] = forms.BooleanField(
            label=_("The file has a header row"), required=False
        )
        for name, label in OTHER_READINGS.items():
            if name in offered or name in self.data:
                self.fields[name] = forms.BooleanField(label=label, required=False)

    def layout(self) -> Layout:
        if not self.is_valid():
            return self._found
        columns = {name: n for name, n in self._found.columns.items() if name not in _FIELDS}
        columns |= {name: n for name in _FIELDS if (n := self.cleaned_data[name]) != ""}
        header = self._found.header if self.cleaned_data["has_header"] else None
        return Layout(header, columns, [n for n in OTHER_READINGS if self.cleaned_data.get(n)])
