"""The chapter of the authors' guides is written out from them, then broken in many ways."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from eigengrade.chapters.bank_checks import check_chapter, check_generated
from eigengrade.chapters.files import ContentError
from eigengrade.chapters.lesson_checks import check_lessons
from eigengrade.chapters.loading import load_chapter
from eigengrade.site.management.commands import verify as verify_command
from tests.support.labs import HEIGHTS
from tests.support.service import Service, eigengrade

DOCS = Path(__file__).parents[2] / "docs"
GUIDES = [DOCS / f"{name}.md" for name in ("authors", "questions", "cards", "lessons")]
LISTING = re.compile(r"^`(my-chapter/\S+)`\n\n```\w+\n(.*?)^```", re.M | re.S)


@pytest.fixture
def chapter(tmp_path):
    for name, text in LISTING.findall("".join(guide.read_text() for guide in GUIDES)):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        if name.endswith("lesson.en.md"):  # Its guide says to copy it.
            (tmp_path / name).with_name("lesson.zh-hant.md").write_text(text)
    return tmp_path / "my-chapter"


def change(chapter, name, old, new):
    [path] = chapter.rglob(name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def verify(chapter):
    return eigengrade("verify", "any-solution", "--seeds", 2, EIGENGRADE_CONTENT_DIRS=chapter)


def test_the_guides_exercise_proves_itself(chapter):
    done = verify(chapter)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "my-chapter/any-solution: ok")


def test_labs_are_counted_apart_from_exercises(tmp_path):
    (lab := tmp_path / "heights.py").write_text(HEIGHTS)
    done = eigengrade("verify", "pca", "pve", lab, "--seeds", 1)
    assert done.stdout.splitlines()[-1] == "2 exercises and 1 lab, 1 seeds each: 0 faults"


def test_the_guides_commands_make_an_exercise_that_proves_itself(tmp_path):
    guide = GUIDES[0].read_text()
    for arguments in re.findall(r"^eigengrade (new [^#\n]*)", guide, re.M):
        assert eigengrade(*arguments.split(), cwd=tmp_path).returncode == 0
    assert (tmp_path / "column_variances.py").is_file()
    assert "my-chapter/any-solution: ok" in verify(tmp_path / "my-chapter").stdout


def test_the_guides_exercise_takes_another_solution_and_words_its_flaw(chapter, tmp_path):
    sources = {
        "right.py": "list(np.linalg.solve(A[:, : len(b)], b)) + [0] * (A.shape[1] - len(b))",
        "wrong.py": "np.zeros(A.shape[1])",
    }
    for name, result in sources.items():
        source = f"import numpy as np\ndef any_solution(A, b):\n    return {result}"
        (tmp_path / name).write_text(source)
    arguments = "grade", "any-solution", *sources
    done = eigengrade(*arguments, cwd=tmp_path, EIGENGRADE_CONTENT_DIRS=chapter)
    assert "right.py: 2 of 2 cases passed" in done.stdout
    assert "Equation 0 gives 0, and should give" in done.stdout


def test_the_guides_lesson_and_cards_are_sound(chapter):
    loaded = load_chapter(chapter)
    assert list(loaded.lessons["systems"].figures) == ["sliding-solution"]
    assert list(check_lessons(loaded)) == []
    assert len(loaded.notes) == 3


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("lesson.en.md", "(#proof)", "(#prof)", "the link #prof leads nowhere"),
        ("figures.py", "(4 - x) / 2", "(4 - x) / 0", "ZeroDivisionError"),
    ],
)
def test_the_lesson_is_checked(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    assert fault in "".join(check_lessons(load_chapter(chapter)))


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("exercise.py", "A @ A.T, b)", "A @ A.T, 2 * b)", "the solution fails case"),
        ("exercise.py", "solutions(A, -b)", "solutions(A, b)", "sign-flipped passes every case"),
        ("starter.py", "raise NotImplementedError", "return (", "starter does not load"),
        ("exercise.toml", "order = 1", "", "exercise.toml: order is missing"),
    ],
)
def test_a_broken_exercise_fails(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    done = verify(chapter)
    assert done.returncode == 1
    assert fault in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("exercise.py", "A.T @ b", "1 / 0", r", line \d+: ZeroDivisionError"),
        ("exercise.toml", "difficulty = 1", "difficulty = 4", ": difficulty must be 1, 2 or 3"),
        ("exercise.toml", "difficulty = 1", 'difficulty = "easy"', ": difficulty must be a whole"),
        ("exercise.toml", "unsolved.zh-hant", "# ", ": flaws.unsolved.zh-hant is missing"),
    ],
)
def test_verify_names_the_file_by_its_path(name, old, new, cause, chapter):
    change(chapter, name, old, new)
    done = verify(chapter)
    assert done.returncode == 1
    path = chapter / "systems/any-solution" / name
    assert re.search(re.escape(str(path)) + cause, done.stdout + done.stderr)
    assert "Traceback" not in done.stderr


def test_verify_names_a_flaw_that_has_no_text(chapter):
    [path] = chapter.rglob("exercise.toml")
    path.write_text(re.sub(r"\[flaws\]\n(.+\n)+", "", path.read_text()))
    done = verify(chapter)
    assert done.returncode == 1
    assert f"{path}: flaws.unsolved is missing" in done.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("chapter.toml", "format = 1", "format = 2", "chapter.toml: this version reads format = 1"),
        ("chapter.toml", '["systems"]', "[]", "topics does not list systems"),
        ("chapter.toml", "format = 1", "format = ", "chapter.toml: Invalid value"),
        ("topic.toml", "title.zh-hant", "# ", "topic.toml: title.zh-hant is missing"),
        ("exercise.toml", "summary =", "sumary =", "sumary is not a known field"),
        ("exercise.toml", '"transpose-inverts"', '"other"', "links to other"),
        ("exercise.toml", "several =", "# ", "cases.several is missing"),
        ("exercise.py", "exercise = ", "other = ", "must define `exercise"),
        ("quiz.toml", "right = true", "", "undo-a-matrix: no option is right"),
        (
            "quiz.toml",
            'misconception = "transpose-inverts"',
            "right = true",
            "every option is right",
        ),
        ("quiz.toml", "求至", "<<answer>> 求至", "differ in their placeholders"),
        ("quiz.toml", '"0.01"', "0.01", "one-unknown.tolerance must be text"),
        ("quiz.toml", '"transpose-inverts"', '"other"', "question undo-a-matrix links to other"),
        ("questions.py", "def one_unknown", "def other", "must define one_unknown(rng)"),
        ("statement.en.md", r"\times", r"\tims", "a formula that does not render"),
        ("statement.zh-hant.md", r"m \times n", r"n \times m", "differ in their formulas"),
    ],
)
def test_a_fault_in_the_content_names_its_file_and_cause(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    with pytest.raises(ContentError, match=re.escape(fault)):
        load_chapter(chapter)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("quiz.toml", 'misconception = "transpose-inverts"', "", "no wrong option uses"),
        ("quiz.toml", "With orthonormal rows", "None of the above", "points at the others"),
        ("questions.py", "a / b}", "b / a + 0.02}", "no variant with one clear"),
        ("questions.py", "rng.integers(2, 10), rng.integers(11, 40)", "5, 3", "only 1 different"),
        ("questions.py", '"b": b}', '"b": b / 3}', "give b as text"),
    ],
)
def test_the_questions_are_checked(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    loaded = load_chapter(chapter)
    faults = [*check_generated(loaded.questions["one-unknown"], 200)] or [*check_chapter(loaded)]
    assert fault in faults[0]


def test_the_guides_questions_are_sound(chapter, monkeypatch, capsys):
    """`make verify` does the same for the bundled ones."""
    loaded = load_chapter(chapter)
    monkeypatch.setattr(verify_command, "chapters", lambda: {loaded.key: loaded})
    with pytest.raises(SystemExit, match="0"):
        call_command("verify", "--questions")
    told = "my-chapter: 2 questions, 1 of them generated on 200 seeds each: 0 faults\n"
    assert capsys.readouterr().out == told


def test_a_stray_word_and_a_mistake_with_no_card_are_found(chapter):
    (chapter / "vocabulary.toml").write_text('terms = ["演算法 算法"]')
    (chapter / "notes.md").write_text("演算法\n算法")
    settings = chapter / "chapter.toml"
    settings.write_text(f"card_for_each_mistake = true\n{settings.read_text()}")
    told = "\n".join(check_lessons(load_chapter(chapter)))
    assert told.count("write 演算法") == told.count("notes.md, line 2") == 1
    assert "sign-flipped links to no misconception that has a card" in told


def test_a_bank_whose_longest_options_are_right_fails(chapter):
    [quiz] = chapter.rglob("quiz.toml")
    single = quiz.read_text().partition("[one-unknown]")[0].replace("With ortho", "Only with ortho")
    quiz.write_text("".join(single.replace("undo-a-matrix", f"copy-{n}") for n in range(20)))
    told = "\n".join(check_chapter(load_chapter(chapter)))
    assert "in en, the key is number 1 by length in 20 of 20" in told
    assert "in en, 20 of 20 single-choice options with an absolute are right" in told


def test_faulty_content_publishes_nothing(chapter, tmp_path):
    change(chapter, "topic.toml", "title.en", "# ")
    done = eigengrade("demo", cwd=tmp_path, EIGENGRADE_CONTENT_DIRS=chapter)
    assert done.returncode == 1
    assert "nothing was published" in done.stderr


def test_breaking_a_published_chapter_stops_the_start_and_changes_no_row(chapter, tmp_path):
    settings = {"EIGENGRADE_CONTENT_DIRS": chapter, "EIGENGRADE_DATA_DIR": tmp_path / "data"}
    with Service(tmp_path, DATABASE_URL=f"sqlite:///{tmp_path}/site.db", **settings) as service:
        service.start()
    published = dump(tmp_path / "site.db")
    assert any("my-chapter/any-solution" in row for row in published)

    # The new key is sound, and alone would retire the old row and add another.
    change(chapter, "exercise.toml", "order = 1", 'order = 1\nkey = "renamed"')
    change(chapter, "topic.toml", "title.en", "# ")
    done = eigengrade("serve", "--port", 0, cwd=tmp_path, **service.settings)
    assert done.returncode == 1
    assert "nothing was published" in done.stderr
    assert f"{chapter}/systems/topic.toml: title.en is missing" in done.stderr
    assert dump(tmp_path / "site.db") == published


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return list(connection.iterdump())
