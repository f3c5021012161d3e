"""Finds the part of a lesson to read again about a mistake."""

import re
from collections import Counter
from dataclasses import dataclass

from eigengrade.chapters.chapter import Contents, ExerciseContent
from eigengrade.chapters.lessons import Section


@dataclass(frozen=True)
class Passage:
    lesson: str
    section: str
    title: str


def passage(
    taught: Contents, content: ExerciseContent, mistake: str, language: str
) -> Passage | None:
    """The section that clears it up, or else that of its topic's lesson that is most about it."""
    text = content.mistakes.get(mistake)
    if place := taught.cleared_up_in.get((text and text.misconception) or ""):
        lesson, section = place
    elif (lesson := taught.topic_of(content.key)) in taught.lessons:
        about = [content.title, content.summary, *([text.title, text.explanation] if text else [])]
        words = _words(" ".join(each["en"] for each in about))
        section = _most_about(taught.lessons[lesson].outline, words).key
    else:
        return None
    titles = {each.key: each.title for each in taught.lessons[lesson].sections[language]}
    topics = {topic.key: topic.title[language] for topic in taught.topics}
    return Passage(lesson, section, titles[section] or topics.get(lesson, ""))


def _most_about(sections: list[Section], words: set[str]) -> Section:
    """A word counts for more the fewer sections have it."""
    shared = [words & _words(section.prose) for section in sections]
    spread = Counter(word for some in shared for word in some)
    weights = [sum(1 / spread[word] for word in some) for some in shared]
    return sections[weights.index(max(weights))]


def _words(text: str) -> set[str]:
    """By their beginnings, so that "centered" meets "centering"."""
    return {word[:6] for word in re.findall(r"[a-z]{5,}", text.lower())}
