"""Builds a chapter from its folder. The layout is described in docs/authors.md."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from grader.reports.messages import LANGUAGES

from .card_files import load_notes
from .chapter import SUMMARY, Chapter, Misconception, Topic, keys_in
from .exercise_files import load_exercise
from .files import ContentError, Faults, Table
from .lab_files import is_lab_file, load_lab
from .lesson_files import load_lesson
from .markup import Text
from .one_file import is_one_file, load_one_file
from .plans import load_plans
from .quiz_files import load_questions
from .vocabulary import load_vocabulary

FORMAT = 1
_CARDS = "card_for_each_mistake"


def load_chapter(folder: Path) -> Chapter:
    """Raises ContentError, with every fault, unless all of the chapter is sound."""
    faults = Faults()
    table = faults.table(folder / "chapter.toml")
    table.allow("format", "key", "language", "title", "topics", "cases", _CARDS)
    faults.language = _language(table)
    if table.value("format", int) != FORMAT:
        table.fault(f"this version reads format = {FORMAT}")
    names = [str(name) for name in table.value("topics", list)]
    for path in folder.glob("*/topic.toml"):
        if path.parent.name not in names:
            table.fault(f"topics does not list {path.parent.name}")
    shared_titles = table.section("cases").texts()
    key = table.key(folder.name)
    topics = [_in_chapter(_topic(folder / name, shared_titles, faults), key) for name in names]
    summary = load_lesson(folder, SUMMARY, faults)
    chapter = Chapter(key, table.text("title"), topics, summary and replace(summary, chapter=key))
    chapter.plans.update(load_plans(folder, [t.key for t in topics], chapter.problems, faults))
    has_cards = _CARDS in table and table.value(_CARDS, bool)
    vocabulary = load_vocabulary(folder, faults)
    chapter = replace(chapter, vocabulary=vocabulary, has_a_card_for_each_mistake=has_cards)
    _check_links(chapter, table)
    if faults:
        raise ContentError(list(dict.fromkeys(faults)))  # One text may stand for two languages.
    return chapter


def _language(table: Table) -> str | None:
    if "language" not in table:
        return None
    if (language := table.value("language", str)) in LANGUAGES:
        return language
    table.fault(f"language must be {' or '.join(LANGUAGES)}")
    return LANGUAGES[0]  # So that each plain text is not one more fault.


def _topic(folder: Path, shared_titles: Mapping[str, Text], faults: Faults) -> Topic:
    table = faults.table(folder / "topic.toml").allow("key", "title", "misconceptions")
    entries = table.section("misconceptions")
    misconceptions = []
    for key in entries.names():
        entry = entries.section(key).allow("belief", "truth")
        misconceptions.append(Misconception(key, entry.text("belief"), entry.text("truth")))
    files = sorted(filter(is_one_file, [*folder.glob("*.py"), *folder.glob("*/exercise.py")]))
    folders = {path.parent for path in folder.glob("*/exercise.*")} - {f.parent for f in files}
    exercises = [load_exercise(path, shared_titles, faults) for path in sorted(folders)]
    exercises += [load_one_file(path, faults) for path in files]
    ordered = sorted(filter(None, exercises), key=lambda content: content.order)
    key, title = table.key(folder.name), table.text("title")
    questions, notes = load_questions(folder, faults), load_notes(folder, faults)
    lesson = load_lesson(folder, "lesson", faults)
    labs = [load_lab(path, faults) for path in sorted(filter(is_lab_file, folder.glob("*.py")))]
    return Topic(
        key, title, ordered, misconceptions, questions, notes, lesson, [*filter(None, labs)]
    )


def _in_chapter(topic: Topic, key: str) -> Topic:
    """A course mixes chapters, so each item says which one it is from."""
    return replace(
        topic,
        chapter=key,
        exercises=[replace(content, chapter=key) for content in topic.exercises],
        labs=[replace(content, chapter=key) for content in topic.labs],
        misconceptions=[replace(entry, chapter=key) for entry in topic.misconceptions],
        questions=[replace(question, chapter=key) for question in topic.questions],
        notes=[replace(note, chapter=key) for note in topic.notes],
        lesson=topic.lesson and replace(topic.lesson, chapter=key),
    )


def _check_links(chapter: Chapter, table: Table) -> None:
    for (kind, key), count in Counter([("topic", SUMMARY), *keys_in(chapter.topics)]).items():
        if count > 1:
            table.fault(f"more than one {kind} has the key {key}")
    links = {f"exercise {key}": p.misconceptions for key, p in chapter.problems.items()}
    links |= {f"question {key}": q.template.misconceptions for key, q in chapter.questions.items()}
    links |= {f"card {key}": set(note.misconceptions) for key, note in chapter.notes.items()}
    links["a lesson"] = set(chapter.cleared_up_in)
    for name, linked in links.items():
        for key in linked - chapter.misconceptions.keys():
            table.fault(f"{name} links to {key}, which no topic.toml describes")
