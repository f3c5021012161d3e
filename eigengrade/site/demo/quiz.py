"""Sample data: a graded quiz that the demo's classmates took last week."""

from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

from eigengrade.courses.models import QUIZ, Assignment, Enrollment, Item
from eigengrade.courses.services.assignments import save_assignment
from quizzes import services
from quizzes.bank import Bank
from quizzes.display import typed_form
from quizzes.models import Answer
from quizzes.selectors import answers_of

_TOPIC = "kmeans"


def hold_quiz(
    instructor: Enrollment, skills: dict[Enrollment, float], today: datetime, rng: Random
) -> None:
    """It has closed, so its questions are open for practice again."""
    course, bank = instructor.course, Bank(instructor.course)
    due_at = today - timedelta(days=7, microseconds=1)
    assignment = Assignment(
        course=course,
        category=course.categories.create(name="Quizzes 測驗", weight=30),
        title="Quiz 1 · K-means",
        opens_at=today - timedelta(days=8),
        due_at=due_at,
        closes_at=due_at,
        max_attempts=1,
        minutes=20,
    )
    save_assignment(instructor, assignment, [Item(kind=QUIZ, key=_TOPIC, points=Decimal(10))], [])
    for classmate, skill in skills.items():
        at = assignment.opens_at + timedelta(hours=rng.uniform(9, 22))
        attempt, _is_new = services.start(bank, classmate, bank.quizzes[_TOPIC], assignment.id, at)
        for answer in answers_of(attempt):
            knows = rng.random() < 1.3 * skill - 0.03 * answer.position
            services.save_answer(
                answer, *_response(answer, knows, rng), at := at + timedelta(0, 70)
            )
        services.finish(attempt, at)


def _response(answer: Answer, knows: bool, rng: Random) -> tuple[list[str] | None, str | None]:
    posed = answer.posed
    picked = [option for option in posed.options if option.right]
    if not knows:
        picked = [rng.choice(posed.options)]
    if posed.is_choice:
        return [id for id, option in answer.choices.items() if option in picked], None
    return None, typed_form(posed, picked[0])
