"""What a course teaches: its chapters as one, with keys that are unique across them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

from eigengrade.chapters.chapter import SUMMARY, Chapter, Contents, Topic, keys_in
from eigengrade.chapters.files import ContentError
from eigengrade.chapters.lessons import Lesson
from eigengrade.chapters.library import chapters
from eigengrade.chapters.markup import Text
from grader.reports.messages import LANGUAGES

MOST_CACHED = 256  # Combinations of chapters and hidden topics.


@dataclass(frozen=True, eq=False)
class CourseContent(Contents):
    """Shared by all courses with the same chapters, so nothing in it is one course's own."""

    chapters: list[Chapter]
    topics: list[Topic]
    first: str  # The key of the course's first chapter, which the server may no longer have.

    @cached_property
    def title(self) -> Text:
        return {lang: " · ".join(c.title[lang] for c in self.chapters) for lang in LANGUAGES}

    def in_our_words(self, query: str) -> str:
        return reduce(lambda text, each: each.vocabulary.applied(text), self.chapters, query)

    def summary_key(self, chapter: str) -> str:
        """No topic has an underscore in its key."""
        return SUMMARY if chapter == self.first else f"{SUMMARY}_{chapter}"

    @cached_property
    def summarized(self) -> dict[str, Chapter]:
        """The chapters that have a summary, by its key among the lessons."""
        return {self.summary_key(each.key): each for each in self.chapters if each.summary}

    @property
    def summaries(self) -> dict[str, Lesson]:
        return {key: each.summary for key, each in self.summarized.items() if each.summary}


def content_of(keys: list[str], without: Collection[str] = ()) -> CourseContent:
    """Of those of these chapters that the server has, leaving out some topics.

    Raises ContentError if their keys clash.
    """
    present = tuple(chapters()[key] for key in keys if key in chapters())
    return _merged(present, keys[0], frozenset(without))


@lru_cache(MOST_CACHED)
def _merged(present: tuple[Chapter, ...], first: str, without: frozenset[str]) -> CourseContent:
    if faults := clashes(present):
        raise ContentError(faults)
    topics = [topic for each in present for topic in each.topics if topic.key not in without]
    kept = {topic.chapter for topic in topics}
    return CourseContent([c for c in present if c.key in kept or not c.topics], topics, first)


def clashes(together: Iterable[Chapter]) -> list[str]:
    owners = defaultdict(list)
    for chapter in together:
        for kind_and_key in keys_in(chapter.topics):
            owners[kind_and_key].append(chapter.key)
    return [
        f"the {kind} {key} is in {' and in '.join(names)}"
        for (kind, key), names in owners.items()
        if len(names) > 1
    ]
