"""The chapter of the authors' guides is written out from them, then broken in many ways."""

import re
from pathlib import Path

import pytest

from coursepack.bank_checks import check_chapter, check_generated
from coursepack.files import ContentError
from coursepack.loading import load_chapter
from tests.support.service import eigengrade

GUIDES = [Path(__file__).parents[2] / "docs" / name for name in ("authors.md", "questions.md")]
LISTING = re.compile(r"^`(my-chapter/\S+)`\n\n```\w+\n(.*?)^```", re.M | re.S)


@pytest.fixture
def chapter(tmp_path):
    for name, text in LISTING.findall("".join(guide.read_text() for guide in GUIDES)):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path / "my-chapter"


def change(chapter, name, old, new):
    [path] = chapter.rglob(name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def verify(chapter):
    return eigengrade("verify", "first-axis", "--seeds", 2, EIGENGRADE_CONTENT_DIRS=chapter)


def test_the_guides_exercise_proves_itself(chapter):
    done = verify(chapter)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "my-chapter/first-axis: ok")


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("exercise.py", "Vt[:1]", "Vt[1:2]", "the solution fails case"),
        ("exercise.py", "np.cov(X.T), [-1]", "np.cov(X.T), [0]", "smallest-first"),
        ("exercise.py", "X.T @ X", "1 / 0", "ZeroDivisionError"),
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
    ("name", "old", "new", "fault"),
    [
        ("chapter.toml", "format = 1", "format = 2", "chapter.toml: this version reads format = 1"),
        ("chapter.toml", '["axes"]', "[]", "topics does not list axes"),
        ("chapter.toml", "format = 1", "format = ", "chapter.toml: Invalid value"),
        ("topic.toml", "title.zh-hant", "# ", "topic.toml: title.zh-hant is missing"),
        ("exercise.toml", "summary =", "sumary =", "sumary is not a known field"),
        ("exercise.toml", '"skip-centering"', '"other"', "links to other"),
        ("exercise.toml", "tall =", "# ", "cases.tall is missing"),
        ("exercise.py", "exercise = ", "other = ", "must define `exercise"),
        ("quiz.toml", "right = true", "", "far-cloud: no option is right"),
        ("quiz.toml", 'misconception = "skip-centering"', "right = true", "every option is right"),
        ("quiz.toml", "有 <<n>> 列", "有 n 列", "differ in their placeholders"),
        ("quiz.toml", '"0.01"', "0.01", "variance-from-d.tolerance must be text"),
        ("quiz.toml", '"skip-centering"', '"other"', "question far-cloud links to other"),
        ("questions.py", "def variance", "def other", "must define variance_from_d(rng)"),
        ("statement.en.md", r"\times", r"\tims", "a formula that does not render"),
        ("statement.zh-hant.md", r"1 \times p", r"p \times 1", "differ in their formulas"),
    ],
)
def test_a_fault_in_the_content_names_its_file_and_cause(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    with pytest.raises(ContentError, match=re.escape(fault)):
        load_chapter(chapter)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("quiz.toml", 'misconception = "skip-centering"', "", "no wrong option uses"),
        ("quiz.toml", "Toward the cloud", "None of the above", "points at the others"),
        ("questions.py", "d / (n - 1)}", "d**2 / (n - 1) + 0.02}", "no variant with one clear"),
        ("questions.py", "rng.integers(5, 30), rng.integers(3, 20)", "5, 3", "only 1 different"),
        ("questions.py", '"d": d}', '"d": d / 3}', "give d as text"),
    ],
)
def test_the_questions_are_checked(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    loaded = load_chapter(chapter)
    faults = [*check_generated(loaded.questions["variance-from-d"], 200)] or [
        *check_chapter(loaded)
    ]
    assert fault in faults[0]


def test_the_guides_questions_and_the_bundled_ones_are_sound(chapter):
    done = eigengrade("verify", "--questions", EIGENGRADE_CONTENT_DIRS=chapter)
    assert done.returncode == 0, done.stdout
    assert "my-chapter: 2 questions, 1 of them generated on 200 seeds each" in done.stdout


def test_a_bank_whose_longest_options_are_right_fails(chapter):
    [quiz] = chapter.rglob("quiz.toml")
    single = quiz.read_text().partition("[variance-from-d]")[0].replace("Toward", "Straight toward")
    quiz.write_text("".join(single.replace("far-cloud", f"copy-{n}") for n in range(20)))
    assert [*check_chapter(load_chapter(chapter))] == [
        "in en, the right option is the longest in 100% of single choices"
    ]


def test_faulty_content_publishes_nothing(chapter, tmp_path):
    change(chapter, "topic.toml", "title.en", "# ")
    done = eigengrade("demo", cwd=tmp_path, EIGENGRADE_CONTENT_DIRS=chapter)
    assert done.returncode == 1
    assert "nothing was published" in done.stderr
