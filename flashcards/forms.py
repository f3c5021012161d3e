from collections.abc import Collection
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eigengrade.chapters.cards import faces, numbers_of
from eigengrade.chapters.cloze import BadCloze
from eigengrade.courses.forms import zones
from eigengrade.courses.markdown_fields import MarkdownField, by_language, check_renders, in_both
from eigengrade.courses.models import Course
from eigengrade.courses.visibility import hidden_topics
from eigengrade.web.language import reader_language

from .fsrs_adapter import Rating
from .models import Learner, OwnNote

_MOST_DELETIONS = 20
_CLOZE_FAULTS = {
    "unclosed": _("A deletion has no closing braces."),
    "nested": _("A deletion cannot be in a hint, or nested over 8 deep."),
    "empty": _("A deletion is empty."),
}


class FrontField(MarkdownField):
    def check(self, prose: str) -> None:
        try:
            numbers = numbers_of(prose)
        except BadCloze as fault:
            raise forms.ValidationError(_CLOZE_FAULTS[str(fault)]) from None
        if len(numbers) > _MOST_DELETIONS:
            message = _("A note can make up to %(count)d cards.")
            raise forms.ValidationError(message, params={"count": _MOST_DELETIONS})
        for number in numbers:
            for side in faces(prose, "", number):
                check_renders(side)


class NoteForm(forms.Form):
    """A course's note may be in both languages, and may answer a misconception."""

    front = FrontField(
        _("Front"),
        rows=3,
        help_text=_(
            "Put math between dollar signs. For a cloze, mark what to hide as {{c1::this}}. "
            "Each number makes a card."
        ),
    )
    back = MarkdownField(_("Back"), rows=3, help_text=_("A cloze needs none."))
    front_zh = FrontField(
        _("Front, in Chinese"), rows=3, help_text=_("If blank, everyone reads the one text.")
    )
    back_zh = MarkdownField(_("Back, in Chinese"), rows=3)

    def __init__(self, data: Any, note: OwnNote) -> None:
        initial = {"topic": note.topic, "misconception": note.misconception}
        initial |= by_language(note.front, "front") | by_language(note.back, "back")
        super().__init__(data, initial=initial)
        self.note, course, language = note, note.course, reader_language()
        hidden = hidden_topics(note.owner) - {note.topic} if note.owner else ()
        self.fields["topic"] = _choice(_("Topic"), topic_titles(course, hidden))
        if note.owner:
            del self.fields["front_zh"], self.fields["back_zh"]
        else:
            beliefs = {key: entry.belief[language] for key, entry in course.misconceptions.items()}
            self.fields["misconception"] = _choice(_("Bring it forward after"), beliefs)

    def clean(self) -> None:
        if self.errors:
            return
        given, note = {"front_zh": "", "back_zh": "", **self.cleaned_data}, self.note
        note.front, note.back = in_both(given, "front"), in_both(given, "back")
        note.topic, note.misconception = given["topic"], given.get("misconception", "")
        numbers, *others = map(numbers_of, note.front.values())
        if not any(note.front.values()):
            self.add_error("front", _("Write the front."))
        elif any(other != numbers for other in others):
            self.add_error("front_zh", _("Both languages need the same deletions."))
        elif numbers == [0] and not any(note.back.values()):
            self.add_error("back", _("Write the back, or mark a deletion on the front."))


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Your time zone"),
        required=False,
        choices=lambda: [("", _("The course's")), *zones()],
        help_text=_("Your study day starts at 04:00 there."),
    )

    class Meta:
        model = Learner
        fields = ("time_zone", "new_per_day", "reviews_per_day")
        help_texts = {"new_per_day": _("More come if you need them to finish before the exam.")}


class TopicsForm(forms.Form):
    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        for key, title in topic_titles(course).items():
            is_open = key not in course.topics_locked_today
            self.fields[key] = forms.BooleanField(label=title, required=False, initial=is_open)


class ActionForm(forms.Form):
    """What a button of the review screen posts."""

    action = forms.ChoiceField(
        choices=[(name, name) for name in (*map(str, Rating), "suspend", "resume", "undo")]
    )
    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)


def topic_titles(course: Course, without: Collection[str] = ()) -> dict[str, str]:
    topics = (topic for topic in course.topics.values() if topic.key not in without)
    return {topic.key: topic.title[reader_language()] for topic in topics}


def _choice(label: Any, titles: dict[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", "—"), *titles.items()])
