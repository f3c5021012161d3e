from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from eigengrade.web.language import reader_language
from grader.intake import source_from_text
from grader.reports.messages import catalog

from .models import Status
from .queue.waiting import MAX_WAIT_SECONDS
from .selectors import Progress
from .uploads import source_from_upload

OUTCOMES = list(catalog()["outcomes"])


class ProblemSerializer(s.Serializer[Progress]):
    slug = s.SlugField(source="content.key")
    title = s.SerializerMethodField()
    statement = s.SerializerMethodField(help_text="Markdown, with math between dollar signs.")
    difficulty = s.IntegerField(source="content.difficulty", help_text="From 1 to 3.")
    is_extension = s.BooleanField(source="content.is_extension")
    attempts = s.IntegerField()
    best_score = s.FloatField(allow_null=True)
    passed = s.BooleanField()

    def get_title(self, progress: Progress) -> str:
        return progress.content.title[reader_language()]

    def get_statement(self, progress: Progress) -> str:
        return progress.content.statement[reader_language()]


class ExerciseSerializer(ProblemSerializer):
    function = s.CharField(source="content.exercise.function")


class LabSerializer(ProblemSerializer):
    pass


class WaitSerializer(s.Serializer[Any]):
    wait = s.FloatField(
        default=0,
        min_value=0,
        help_text=f"Seconds to wait for the verdict. At most {MAX_WAIT_SECONDS} are waited.",
    )


@extend_schema_field(str)
class SourceField(s.Field[str, str, str, Any]):
    """Text, exactly as sent. `grader.intake` decides what is too long, empty or not text."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise s.ValidationError(_("This must be text."))
        return data


class AssignmentField(s.UUIDField):
    def validate_empty_values(self, data: Any) -> tuple[bool, Any]:
        """A multipart form can only spell null out."""
        return super().validate_empty_values(None if data == "null" else data)


class HandInSerializer(s.Serializer[Any]):
    code = SourceField(required=False, help_text="Python source.")
    file = s.FileField(required=False, allow_empty_file=True, help_text="A .py file or a notebook.")
    assignment = AssignmentField(
        required=False,
        allow_null=True,
        help_text="What it counts for, or null to practice. If absent, it counts for the one open "
        "assignment where that can neither lower a mark nor spend an attempt. With none open it "
        "is practice, and otherwise it is refused with the choices.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("code" in attrs) == ("file" in attrs):
            raise s.ValidationError(_("Send either code or a file."))
        if "file" in attrs:
            return attrs | {"code": source_from_upload(attrs["file"])}
        return attrs | {"code": source_from_text(attrs["code"])}


class CaseSerializer(s.Serializer[Any]):
    key = s.CharField()
    title = s.CharField()
    outcome = s.ChoiceField(OUTCOMES)


class GradedCaseSerializer(CaseSerializer):
    mistakes = s.ListField(child=s.SlugField())


class MistakeSerializer(s.Serializer[Any]):
    mistake = s.SlugField()
    misconception = s.SlugField(allow_null=True)
    title = s.CharField(help_text="Markdown, with math between dollar signs.")
    explanation = s.CharField(help_text="Markdown, with math between dollar signs.")
    hint = s.CharField(help_text="Markdown, with math between dollar signs.")
    is_plain_text = s.BooleanField(
        required=False,
        help_text="If the instructor named it. Its texts are then not Markdown.",
    )


class FixSerializer(s.Serializer[Any]):
    before = s.CharField()
    after = s.CharField(help_text="Empty if the line is to be deleted.")


class SuspectSerializer(s.Serializer[Any]):
    line = s.IntegerField(help_text="Of `code`, from 1.")
    message = s.CharField()
    fix = FixSerializer(required=False, help_text="For staff, and once the assignment has closed.")


class FrameSerializer(s.Serializer[Any]):
    line = s.IntegerField()
    place = s.CharField()
    code = s.CharField()


class NoteSerializer(s.Serializer[Any]):
    message = s.CharField()
    exception = s.CharField()
    advice = s.CharField()
    traceback = FrameSerializer(many=True)


class EndingSerializer(NoteSerializer):
    outcome = s.ChoiceField(OUTCOMES)
    title = s.CharField()


class ValueSerializer(s.Serializer[Any]):
    name = s.CharField()
    type = s.CharField()
    shape = s.ListField(child=s.IntegerField(), required=False)
    value = s.JSONField(required=False, help_text='NaN is "nan". Absent if too large to show.')
    differs = s.ListField(
        child=s.IntegerField(),
        required=False,
        help_text="Where the output and the valid answer differ, as flat indices, row by row.",
    )


class FlawSerializer(s.Serializer[Any]):
    part = s.CharField()
    message = s.CharField()


class ShownCaseSerializer(CaseSerializer):
    is_smallest = s.BooleanField(help_text="Whether the twin was shrunk while it still failed.")
    inputs = ValueSerializer(many=True)
    output = ValueSerializer(many=True)
    valid = ValueSerializer(many=True)
    flaws = FlawSerializer(many=True)
    error = EndingSerializer(allow_null=True)
    printed = s.CharField()


class OutputSerializer(s.Serializer[Any]):
    printed = s.CharField()
    errors = NoteSerializer(many=True)  # type: ignore[assignment]
    figures = s.ListField(child=s.CharField(), help_text="Images, as data: addresses.")


class StepSerializer(OutputSerializer):
    key = s.CharField()
    kind = s.CharField(help_text="checked, claim, drawn or written.")
    title = s.CharField()
    points = s.IntegerField()
    outcome = s.CharField(help_text=f"One of {', '.join(catalog()['step-outcomes'])}.")
    message = s.CharField()
    mistake = MistakeSerializer(allow_null=True)
    value = s.JSONField(allow_null=True, help_text="The shape and corner of the student's own.")
    text = s.CharField(help_text="Of a written step.")


class SubmissionSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    exercise = s.SlugField()
    assignment = s.UUIDField(allow_null=True)
    counts_for = s.CharField(help_text="The assignment's title, or that it is practice, in words.")
    received_at = s.DateTimeField()
    code = s.CharField()
    status = s.ChoiceField(Status.values)
    place = s.IntegerField(allow_null=True, help_text="In the queue, from 1, while it waits.")
    score = s.FloatField(allow_null=True, help_text="From 0 to 1. Null without a verdict.")
    mistakes = s.ListField(child=s.SlugField())
    cases = GradedCaseSerializer(many=True)
    feedback = MistakeSerializer(many=True)
    suspects = SuspectSerializer(
        many=True, allow_null=True, help_text="Up to three, best first. Null until worked out."
    )
    observations = FlawSerializer(many=True, help_text="How the output relates to a valid one.")
    error = EndingSerializer(allow_null=True, help_text="What kept cases from being run.")
    notes = NoteSerializer(many=True)
    printed = s.CharField(help_text="By the top level, in the twin's run.")
    shown = ShownCaseSerializer(many=True, help_text="The twin of a failed case.")
    opening = OutputSerializer(required=False, help_text="Of a lab, before its first step.")
    steps = StepSerializer(many=True, required=False, help_text="Of a lab, once it has a verdict.")
