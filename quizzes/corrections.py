"""Applies a question's present key and points to past attempts. What they showed stays."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from eigengrade.accounts.models import Action
from eigengrade.chapters.questions import Option, Posed, key_fault
from eigengrade.chapters.variants import Question
from eigengrade.courses.models import Course, Enrollment
from eigengrade.courses.services.courses import lock, log
from eigengrade.courses.services.findings import forget_findings

from .findings import note_findings
from .models import Answer, Attempt, Version
from .selectors import answers_by_attempt, answers_of
from .services import score_of, scored, sum_up

_OTHER_NUMBERS = _("Answers that keep their old key, since the question now draws other numbers")
_NOT_OFFERED = _("Answers that keep their old key, since the new right option was not offered")
_OTHER_PARTS = _("Answers that keep their old key, since the question now has other parts")
_NO_POINTS = _(
    "Answers that keep their points, since the attempt would have none. Excuse it instead"
)


@dataclass(frozen=True)
class Correction:
    answer: Answer  # With the corrected version.
    before: Fraction  # The score of its whole attempt, which the question's points move too.
    after: Fraction


@dataclass
class Corrections:
    found: list[Correction] = field(default_factory=list)
    obstacles: Counter[str] = field(default_factory=Counter)  # How many answers each holds back.


def corrections(course: Course, question: Question) -> Corrections:
    """For every answer whose key, points or explanations differ from the question's present ones.

    A typed answer is also here if an earlier version's rules of reading gave it another score.
    """
    answers = Answer.objects.filter(attempt__enrollment__course=course, question=question.key)
    attempts = answers_by_attempt(Answer.objects.filter(attempt__in=answers.values("attempt")))
    result = Corrections()
    for answer in answers.select_related(
        "version", "attempt__enrollment", "attempt__item__assignment"
    ):
        old, whole = answer.posed, scored(answer.attempt, attempts.get(answer.attempt_id, []))
        others = [other for other in whole if other != answer]
        before = (
            answer.attempt.score_without_essays if answer.attempt.finished_at else score_of(whole)
        )
        new, obstacles = _corrected(question, answer, others)
        result.obstacles.update(obstacles)
        answer.version = Version.of(new)
        after = score_of(scored(answer.attempt, [answer, *others]))
        if new != old or (after != before and not old.is_choice):
            result.found.append(Correction(answer, before or Fraction(0), after))
    return result


@transaction.atomic
def apply_corrections(me: Enrollment, question: Question, subject: str) -> None:
    lock(me.course)
    found = corrections(me.course, question).found
    Version.objects.bulk_create((c.answer.version for c in found), ignore_conflicts=True)
    for correction in found:
        answer = correction.answer
        attempt = Attempt.objects.select_for_update(no_key=True).get(pk=answer.attempt_id)
        answer.save(update_fields=["version"])
        answer.refresh_from_db(fields=["response", "answered_at"])
        if attempt.finished_at:
            sum_up(attempt, answers_of(attempt))
        if attempt.finished_at or not attempt.item_id:
            forget_findings(answer.id)
            note_findings(attempt, [answer])
    changed = sum(correction.before != correction.after for correction in found)
    log(me, Action.KEY_CORRECTED, subject, [(_("Marks changed"), "", changed)])


def _corrected(question: Question, answer: Answer, others: list[Answer]) -> tuple[Posed, list[str]]:
    """The version to mark it by, and the reasons for whatever could not be carried over."""
    old, new, obstacles = answer.posed, question.pose(answer.seed), []
    if old.kind != new.kind or (question.is_generated and _given(old) != _given(new)):
        posed, obstacles = old, [str(_OTHER_NUMBERS)]
    elif old.parts:
        parts = _rekeyed_parts(old, new)
        posed = old if parts is None else replace(_rekeyed(old, new), parts=parts)
        obstacles = [str(_OTHER_PARTS)] if parts is None else []
    elif key_fault(old.kind, (posed := _rekeyed(old, new)).options) == "no-key":
        posed, obstacles = replace(old, remarks=new.remarks), [str(_NOT_OFFERED)]
    if new.points == old.points or any(
        Fraction(p.points) for p in [new, *(a.posed for a in others)]
    ):
        return replace(posed, points=new.points), obstacles
    return posed, [*obstacles, str(_NO_POINTS)] if answer.attempt.item_id else obstacles


def _given(posed: Posed) -> object:
    return posed.prompt, posed.figure


def _rekeyed(old: Posed, new: Posed) -> Posed:
    old = replace(old, remarks=new.remarks, is_all_or_nothing=new.is_all_or_nothing)
    if not old.is_choice:  # Its options were never shown.
        return replace(old, options=new.options, tolerance=new.tolerance, matching=new.matching)
    now = _counterparts(old.options, new.options)
    options = [
        replace(now.get(o.key) or _withdrawn(o), key=o.key, text=o.text) for o in old.options
    ]
    return replace(old, options=options)


def _rekeyed_parts(old: Posed, new: Posed) -> list[Posed] | None:
    """What is to be matched is followed by its words, and any other part by its place."""
    by_words = {part.prompt["en"]: part for part in new.parts}
    if len(by_words) == len(new.parts) > 1 and all(p.prompt["en"] in by_words for p in old.parts):
        now = [by_words[part.prompt["en"]] for part in old.parts]
    else:
        now = new.parts
    if [part.kind for part in old.parts] != [part.kind for part in now]:
        return None
    parts = [replace(_rekeyed(a, b), points=b.points) for a, b in zip(old.parts, now, strict=True)]
    return None if any(key_fault(part.kind, part.options) for part in parts) else parts


def _counterparts(old: list[Option], new: list[Option]) -> dict[str, Option]:
    """By old key. A student chose words, so the same words come first, whichever row has them."""
    found, left = {}, list(new)
    for same in (lambda o: (o.key, o.text["en"]), lambda o: o.text["en"], lambda o: o.key):
        for option in (option for option in old if option.key not in found):
            if match := next((other for other in left if same(other) == same(option)), None):
                found[option.key] = match
                left.remove(match)
    return found


def _withdrawn(option: Option) -> Option:
    """An option that the question no longer has earns nothing."""
    if not (option.right or Fraction(option.weight or 0) > 0):
        return option
    why = dict.fromkeys(option.why, "")  # It said why the option was right.
    return replace(option, right=False, weight=option.weight and "0", why=why)
