"""A private chapter that can share a course with the bundled one."""

from pathlib import Path

from eigengrade.chapters.library import chapters, exercises, problems
from eigengrade.chapters.loading import load_chapter
from eigengrade.courses.services.content import publish_chapters
from exercises.queue import lanes
from exercises.services import publish_exercises
from exercises.versions import held_versions

from .private_chapter import private_chapter

SUMS = "def {}(X):\n    return X.sum(axis=0)"  # In `canary`, this shows `sums-are-means`.


def second_chapter(folder):
    """As `private_chapter`, with keys of its own and a summary."""
    private_chapter(folder)
    for path in filter(Path.is_file, folder.rglob("*")):
        path.write_text(path.read_text().replace("skip-centering", "sums-are-means"))
    for language in ("en", "zh-hant"):
        (folder / f"summary.{language}.md").write_text("Vectors in brief.")
        with (folder / f"vectors/lesson.{language}.md").open("a") as lesson:
            lesson.write("\nSee [the summary](../summary/) of zebras.\n")
    return load_chapter(folder)


def serve(chapter, monkeypatch):
    """As if the server had started with it."""
    monkeypatch.setitem(chapters(), chapter.key, chapter)
    for content in chapter.exercises.values():
        monkeypatch.setitem(exercises(), content.id, content)
        monkeypatch.setitem(problems(), content.id, content)
    publish_chapters(chapters().values())
    publish_exercises(chapters().values())
    held_versions.cache_clear()
    lanes._next.cache_clear()
