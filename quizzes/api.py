from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from eigengrade.accounts.authentication import caller
from eigengrade.chapters.questions import KINDS, MOST_PARTS
from eigengrade.courses.selectors import enrollment_or_404
from eigengrade.web.arrival import arrived_at

from . import selectors, services
from .bank import Bank, Quiz
from .display import Json, shown
from .key_visibility import key_visibility_of
from .models import Attempt

_MARKDOWN = "Markdown, with math between dollar signs."


class QuizSerializer(s.Serializer[Quiz]):
    slug = s.SlugField(source="key")
    title = s.CharField()


class StartSerializer(s.Serializer[Any]):
    assignment = s.UUIDField(
        default=None, allow_null=True, help_text="What it counts for. Leave it out to practice."
    )


class PartResponseSerializer(s.Serializer[Any]):
    options = s.ListField(child=s.CharField(), required=False, max_length=100)
    value = s.CharField(required=False, allow_blank=True)


class ResponseSerializer(PartResponseSerializer):
    parts = s.ListField(
        child=PartResponseSerializer(),
        required=False,
        max_length=MOST_PARTS,
        help_text="One for each of the question's parts, in order. An empty one is no answer.",
    )


class OptionSerializer(s.Serializer[Any]):
    id = s.CharField()
    text = s.CharField(help_text=_MARKDOWN)


class ExplainedSerializer(OptionSerializer):
    id = s.CharField(allow_null=True, help_text="Null for a numeric or text question.")
    right = s.BooleanField()
    credit = s.FloatField(allow_null=True, help_text="Null unless options have their own weights.")
    chosen = s.BooleanField()
    explanation = s.CharField(help_text=_MARKDOWN)


class FeedbackSerializer(s.Serializer[Any]):
    credit = s.FloatField(
        allow_null=True, help_text="From 0 to 1. Null for an essay or a description."
    )
    explanation = s.CharField(help_text=_MARKDOWN)
    misconceptions = s.ListField(child=s.SlugField())
    options = ExplainedSerializer(many=True)


class QuestionPartSerializer(s.Serializer[Any]):
    kind = s.CharField(help_text="single, numeric or text.")
    prompt = s.CharField(help_text="What is to be matched, as Markdown. Otherwise it is empty.")
    points = s.FloatField(help_text="Its weight in the question's credit.")
    options = OptionSerializer(many=True)
    feedback = FeedbackSerializer(allow_null=True)


class QuestionSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    kind = s.ChoiceField(KINDS)
    prompt = s.CharField(help_text=_MARKDOWN)
    points = s.FloatField(help_text="Its weight in the attempt's score.")
    figure = s.CharField(allow_null=True, help_text="An image, as a data: address.")
    options = OptionSerializer(many=True)
    parts = QuestionPartSerializer(many=True, help_text="Of matching, ordering and blanks.")
    is_all_or_nothing = s.BooleanField()
    answer = ResponseSerializer(allow_null=True)
    feedback = FeedbackSerializer(allow_null=True, help_text="Null until it is revealed.")


class AttemptSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    quiz = s.SlugField()
    assignment = s.UUIDField(allow_null=True)
    started_at = s.DateTimeField()
    ends_at = s.DateTimeField(allow_null=True)
    finished_at = s.DateTimeField(allow_null=True)
    score = s.FloatField(
        allow_null=True,
        help_text="From 0 to 1. Null until it is finished, and any essays are marked.",
    )
    questions = QuestionSerializer(many=True)


# Shared, since building their nested fields costs more than using them.
_QUESTION, _ATTEMPT = QuestionSerializer(), AttemptSerializer()
_START, _RESPONSE = StartSerializer(), ResponseSerializer()


class Quizzes(generics.ListAPIView[Any]):
    """The course's quizzes, in teaching order."""

    serializer_class = QuizSerializer

    def get_queryset(self) -> Any:
        me = enrollment_or_404(caller(self.request), self.kwargs["course"])
        return list(selectors.offered(Bank(me.course), me, arrived_at()).values())


class Attempts(generics.GenericAPIView[Attempt]):
    @extend_schema(request=StartSerializer, responses={201: _ATTEMPT, 200: _ATTEMPT})
    def post(self, request: Request, course: UUID, slug: str) -> Response:
        """Start an attempt. A graded one that is under way comes back with status 200."""
        me, now = enrollment_or_404(caller(request), course), arrived_at()
        quiz = selectors.quiz_to_start_or_404(bank := Bank(me.course), me, slug, now)
        assignment = _START.run_validation(request.data)["assignment"]
        attempt, is_new = services.start(bank, me, quiz, assignment, now)
        return Response(_described(request, attempt), 201 if is_new else 200)


class OneAttempt(generics.GenericAPIView[Attempt]):
    @extend_schema(responses=_ATTEMPT)
    def get(self, request: Request, id: UUID) -> Response:
        """An attempt with its saved answers, for its student or the staff of its course."""
        attempt = selectors.attempt_or_404(caller(request), id)
        services.keep_time(attempt, arrived_at())
        return Response(_described(request, attempt))


class OneAnswer(generics.GenericAPIView[Attempt]):
    @extend_schema(request=ResponseSerializer, responses=_QUESTION)
    def put(self, request: Request, id: UUID, question: UUID) -> Response:
        """Save an answer. In practice, the feedback comes back with it."""
        now = arrived_at()
        answer = selectors.own_answer_or_404(caller(request), id, question)
        given = _RESPONSE.run_validation(request.data)
        options, value, parts = map(given.get, ("options", "value", "parts"))
        services.save_answer(answer, options, value, now, parts=parts)
        is_practice = not answer.attempt.item_id
        return Response(_QUESTION.to_representation(shown(answer, is_revealed=is_practice)))


class Finish(generics.GenericAPIView[Attempt]):
    @extend_schema(request=None, responses=_ATTEMPT)
    def post(self, request: Request, id: UUID) -> Response:
        """Mark the attempt as it stands. Finishing again gives the same result."""
        attempt = selectors.attempt_or_404(caller(request), id, to_change=True)
        services.finish(attempt, arrived_at())
        return Response(_described(request, attempt))


def _described(request: Request, attempt: Attempt) -> Json:
    reveals = key_visibility_of(attempt, caller(request), arrived_at()).reveals
    copied = ("id", "quiz", "started_at", "ends_at", "finished_at", "score")
    facts = {name: getattr(attempt, name) for name in copied}
    questions = [shown(a, is_revealed=reveals(a)) for a in selectors.answers_of(attempt)]
    assignment = attempt.item.assignment_id if attempt.item else None
    return _ATTEMPT.to_representation(facts | {"assignment": assignment, "questions": questions})
