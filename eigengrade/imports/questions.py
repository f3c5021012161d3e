"""Question banks, in and out."""

import base64
import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from eigengrade.accounts import audit
from eigengrade.accounts.models import Action, User
from eigengrade.chapters.markup import excerpt
from eigengrade.chapters.questions import Posed
from eigengrade.chapters.variants import Question as Asked
from eigengrade.courses.models import Course, Enrollment
from eigengrade.formats import moodle_writer
from eigengrade.formats.containers import MOST_ITEMS
from eigengrade.formats.convert import posed_from, question_from
from eigengrade.formats.records import Group, Question, Reading
from eigengrade.web.refusals import Invalid
from quizzes.bank import Bank
from quizzes.forms.quizzes import MOST_ASKED
from quizzes.models import OWN, OwnQuestion

from .batches import Report, in_batches
from .files import files_for, keep_files

_MOST_POOLED, _MOST_QUIZZES = 500, 100
_MOST_SECONDS = 120  # Of CPU time, to draw an export's variants.

Pools = dict[Group | None, list[str]]


def new_questions(course: Course, reading: Reading[Question]) -> list[OwnQuestion]:
    return _unknown(course, _keyed(course, reading))


def import_questions(
    actor: User | None,
    course: Course,
    reading: Reading[Question],
    name: str,
    *,
    as_quizzes: bool,
    report: Report | None = None,
) -> int:
    """Says how many were new. Whatever can refuse them comes before the first is stored."""
    new = _unknown(course, whole := _keyed(course, reading))
    pools = _pools(reading.items, whole) if as_quizzes else {}
    keep_files(course, None, reading.files)
    for batch in in_batches(new, report):
        OwnQuestion.objects.bulk_create(batch, ignore_conflicts=True)
    _make_quizzes(course, pools, name)
    audit.record(
        actor, course.pk, Action.QUESTIONS_IMPORTED, name, [(gettext_lazy("New"), "", len(new))]
    )
    return len(new)


def export_questions(me: Enrollment, quiz: str, language: str, variants: int) -> bytes:
    """One quiz's questions or, with no quiz, all the course's own."""
    bank, figures = Bank(me.course), dict[str, bytes]()
    own = {q.key: q for q in me.course.own_questions.filter(is_retired=False).defer("body")}
    asked = _exported(bank, quiz)
    if sum(variants if question.is_generated else 1 for question in asked) > MOST_ITEMS:
        raise Invalid("too_many", _("A file may have up to 10,000 questions or cards. Split it."))

    deadline = time.thread_time() + _MOST_SECONDS

    def records(question: Asked) -> Iterator[Question]:
        mine = own.get(question.key)
        title = question.key
        if mine:
            title = mine.title or excerpt(question.template.prompt[language], 60) or title
        category = mine.category if mine else bank.quizzes[quiz].title.replace("/", "//")
        # Moodle draws a random question from a category, so variants get one of their own.
        if question.is_generated:
            category = "/".join(filter(None, [category, title.replace("/", "//")]))
        seeds = range(3 * variants if question.is_generated else 1)
        for number, posed in enumerate(_distinct(question, seeds, variants, deadline), 1):
            record = question_from(
                posed, language, f"{title} ({number})" if question.is_generated else title, category
            )
            yield replace(record, prompt=record.prompt + _figure(posed.figure, figures))

    stored = files_for(me)
    written = (record for question in asked for record in records(question))
    return moodle_writer.write(written, lambda name: figures.get(name) or stored(name))


def unfit_for_moodle(bank: Bank, quiz: str, language: str) -> list[str]:
    """A warning for each question that Moodle would refuse, or mark in another way."""
    found = []
    for posed in (question.template for question in _exported(bank, quiz)):
        reasons = []
        if odd := moodle_writer.unlisted(map(posed.weight_of, posed.options)):
            message = _(
                "“%(name)s” has weights of %(weights)s percent. Moodle takes a fixed list, and "
                "stops at any other unless you set “Match grades” to the nearest."
            )
            reasons.append(message)
        if posed.is_all_or_nothing and posed.kind != "ordering":
            reasons.append(_("“%(name)s” is all or nothing here. Moodle will give partial credit."))
        for reason in reasons:
            name = excerpt(posed.prompt[language], 40)
            found.append(reason % {"name": name, "weights": ", ".join(odd)})
    return found


def _exported(bank: Bank, quiz: str) -> list[Asked]:
    own = bank.course.own_questions.filter(is_retired=False).values_list("key", flat=True)
    return [bank.questions[key] for key in (bank.quizzes[quiz].questions if quiz else own)]


def _keyed(course: Course, reading: Reading[Question]) -> list[OwnQuestion]:
    """A key follows from what the file says, so one that was imported is known, even if edited."""
    seen, found = Counter[str](), []
    for item in reading.items:
        body = posed_from(item).to_json()
        seen[digest := _digest([item.category, body])] += 1
        labels = {"title": item.title, "category": item.category}
        found.append(
            OwnQuestion(course=course, key=f"{OWN}{digest}-{seen[digest]}", body=body, **labels)
        )
    return found


def _unknown(course: Course, questions: list[OwnQuestion]) -> list[OwnQuestion]:
    known = set(course.own_questions.values_list("key", flat=True))
    return [question for question in questions if question.key not in known]


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]


def _distinct(question: Asked, seeds: range, most: int, deadline: float) -> list[Posed]:
    """Fewer, if the question has not so many."""
    found: dict[str, Posed] = {}
    for posed in map(question.pose, seeds):
        if time.thread_time() > deadline:
            raise Invalid(
                "too_many", _("This export takes over two minutes. Ask for fewer variants.")
            )
        found.setdefault(repr(posed), posed)
        if len(found) == most:
            break
    return list(found.values())


def _figure(address: str, files: dict[str, bytes]) -> str:
    if not address:
        return ""
    kind, _comma, text = address.partition(",")
    suffix = kind.removeprefix("data:image/").removesuffix(";base64").removesuffix("+xml")
    name = f"{hashlib.sha256(text.encode()).hexdigest()[:32]}.{suffix}"
    files[name] = base64.b64decode(text)
    return f"\n\n![](/files/{name})"


def _pools(items: list[Question], questions: list[OwnQuestion]) -> dict[str, Pools]:
    """By quiz: a pool for each group, and one for all its other questions."""
    by_quiz: dict[str, Pools] = defaultdict(lambda: defaultdict(list))
    for item, question in zip(items, questions, strict=True):
        by_quiz[item.group.quiz if item.group else item.category][item.group].append(question.key)
    sizes = (sum(map(len, pools.values())) for pools in by_quiz.values())
    if len(by_quiz) > _MOST_QUIZZES or any(size > _MOST_POOLED for size in sizes):
        message = _("Quizzes can be made of up to 100 categories, with up to 500 questions each.")
        raise Invalid("too_many", message)
    for pools in by_quiz.values():
        if sum(_asked(*pool) for pool in pools.items()) > MOST_ASKED:
            raise Invalid(
                "too_many", _("A quiz with groups would ask over 100 questions. Split it.")
            )
    return by_quiz


def _asked(group: Group | None, keys: list[str]) -> int:
    return min(len(keys), MOST_ASKED, group.draw if group else MOST_ASKED)


@transaction.atomic
def _make_quizzes(course: Course, by_quiz: dict[str, Pools], name: str) -> None:
    """A quiz's key follows from its questions, so none is made twice."""
    for category, pools in by_quiz.items():
        whole = [key for keys in pools.values() for key in keys]
        quiz, is_new = course.own_quizzes.get_or_create(
            key=f"{OWN}{_digest(whole)}", defaults={"title": category or name[:200]}
        )
        for group, keys in pools.items() if is_new else ():
            asked = _asked(group, keys)
            quiz.pools.create(questions=keys, draw=asked if asked < len(keys) else None)
