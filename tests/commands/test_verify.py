"""The chapter of docs/authors.md is written out from that page, then broken in many ways."""

import re
from pathlib import Path

import pytest

from coursepack.files import ContentError
from coursepack.loading import load_chapter
from tests.support.service import eigengrade

GUIDE = Path(__file__).parents[2] / "docs/authors.md"
LISTING = re.compile(r"^`(my-chapter/\S+)`\n\n```\w+\n(.*?)^```", re.M | re.S)


@pytest.fixture
def chapter(tmp_path):
    for name, text in LISTING.findall(GUIDE.read_text()):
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
        ("statement.en.md", r"\times", r"\tims", "a formula that does not render"),
        ("statement.zh-hant.md", r"1 \times p", r"p \times 1", "differ in their formulas"),
    ],
)
def test_a_fault_in_the_content_names_its_file_and_cause(name, old, new, fault, chapter):
    change(chapter, name, old, new)
    with pytest.raises(ContentError, match=re.escape(fault)):
        load_chapter(chapter)


def test_faulty_content_publishes_nothing(chapter, tmp_path):
    change(chapter, "topic.toml", "title.en", "# ")
    done = eigengrade("demo", cwd=tmp_path, EIGENGRADE_CONTENT_DIRS=chapter)
    assert done.returncode == 1
    assert "nothing was published" in done.stderr
