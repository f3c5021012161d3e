"""How a quiz's questions did, over each student's first finished attempt. Essays are left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _

from eigengrade.chapters.markup import excerpt
from eigengrade.chapters.questions import Option, Posed
from eigengrade.courses.models import Course, Item
from eigengrade.courses.selectors import students_of
from eigengrade.web.language import reader_language
from grader import Plot

from . import statistics
from .display import typed_form
from .models import Answer, Attempt
from .selectors import answers_by_attempt
from .services import score_of


@dataclass(frozen=True)
class ItemReport:
    number: int
    key: str
    posed: Posed  # The latest that was asked, which for a generated question is one example.
    is_varied: bool
    asked: int
    facility: float
    discrimination: float | None
    choices: list[tuple[str, bool, int]]  # Text, whether it is right, and how many chose it.


def analysis(course: Course, quiz: str, item: Item | None) -> dict[str, Any]:
    """Of one assignment's item, or else of practice."""
    attempts = _first_attempts(course, quiz, item)
    marks = [[answer.earned for answer in answers] for answers in attempts]
    by_question: dict[str, list[tuple[Answer, Fraction]]] = defaultdict(list)
    totals = [sum(earned, Fraction(0)) for earned in marks]
    for answers, total in zip(attempts, totals, strict=True):
        for answer in answers:
            by_question[answer.question].append((answer, total))
    reports = [_report(n, key, given) for n, (key, given) in enumerate(by_question.items(), 1)]
    # If the quiz was edited midway, places can be compared only among attempts of one length.
    usual = max(lengths := Counter(map(len, marks)), key=lengths.__getitem__, default=0)
    shares = [score_of(answers) for answers in attempts]
    return {
        "count": len(attempts),
        "mean": 100 * statistics.facility(shares) if shares else None,
        "alpha": statistics.alpha([earned for earned in marks if len(earned) == usual]),
        "reports": reports,
        "plot": _plot(reports),
    }


def _first_attempts(course: Course, quiz: str, item: Item | None) -> list[list[Answer]]:
    finished = Attempt.objects.filter(
        enrollment__in=students_of(course), quiz=quiz, item=item, finished_at__isnull=False
    )
    first = dict(finished.order_by("-started_at").values_list("enrollment", "pk"))
    found = answers_by_attempt(Answer.objects.filter(attempt__in=first.values())).values()
    return [
        *filter(
            None, ([a for a in answers if a.posed.options or a.posed.parts] for answers in found)
        )
    ]


def _report(number: int, key: str, given: list[tuple[Answer, Fraction]]) -> ItemReport:
    answers, posed = [answer for answer, _total in given], given[-1][0].posed
    earned = [answer.earned for answer in answers]
    rest = statistics.discrimination(earned, [total for _answer, total in given])
    is_varied = any(answer.posed.prompt != posed.prompt for answer in answers)
    facility = statistics.facility([answer.marked.credit for answer in answers])
    choices = _by_part(answers) if posed.parts else _choices(answers)
    return ItemReport(number, key, posed, is_varied, len(given), facility, rest, choices)


def _by_part(answers: list[Answer]) -> list[tuple[str, bool, int]]:
    """Each part's key, and the other answers that anyone gave to it."""
    found, split = [], [answer.parts for answer in answers]
    for at, part in enumerate(answers[-1].posed.parts):
        alike = [p[at] for p in split if len(p) > at and p[at].posed.prompt == part.prompt]
        name = f"({at + 1}) {excerpt(part.prompt[reader_language()], 40)}".strip()
        found += [
            (f"{name} → {text}", right, n) for text, right, n in _choices(alike) if right or n
        ]
    return found


def _choices(answers: list[Answer]) -> list[tuple[str, bool, int]]:
    marked, posed = [answer.marked for answer in answers], answers[-1].posed
    chosen = Counter(option.key for one in marked for option in one.chosen)
    choices = [(_label(posed, o), o.right, chosen.pop(o.key, 0)) for o in posed.options]
    blank = sum(not answer.response for answer in answers)
    other = chosen.total() + sum(not one.chosen for one in marked) - blank
    choices += [(text, False, n) for text, n in [(_("Other"), other), (_("No answer"), blank)] if n]
    return choices


def _label(posed: Posed, option: Option) -> str:
    """A wrong number says little without the mistake that leads to it."""
    if posed.is_choice:
        return option.text[reader_language()]
    typed = typed_form(posed, option)
    why = "" if option.right else option.why[reader_language()]
    return f"{typed} · {why}" if why else typed


def _plot(reports: list[ItemReport]) -> str:
    known = [report for report in reports if report.discrimination is not None]
    if not known:
        return ""
    plot = Plot(x=_("Facility"), y=_("Discrimination")).line([[0, 0], [1, 0]], 1, dots=False)
    points = [(report.facility, report.discrimination or 0) for report in known]
    return plot.points(points, [report.number for report in known]).address()
