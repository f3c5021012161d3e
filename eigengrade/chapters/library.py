"""The chapters that this process knows: the bundled one, and those that the operator names."""

import os
from functools import cache
from pathlib import Path

from .chapter import Chapter, ExerciseContent, Problem
from .files import BUNDLED, ContentError
from .loading import load_chapter

# By key, so that a private chapter which is put in that folder stays private.
PUBLIC_CHAPTERS = frozenset({"unsupervised"})


def roots() -> list[Path]:
    """Each is a chapter's folder, or a folder of them."""
    listed = os.environ.get("EIGENGRADE_CONTENT_DIRS", "")
    if file := os.environ.get("EIGENGRADE_CONTENT_DIRS_FILE"):  # As for any setting.
        try:
            listed = Path(file).read_text().strip()
        except OSError as error:
            fault = f"Cannot read EIGENGRADE_CONTENT_DIRS_FILE: {error.strerror}."
            raise ContentError([fault]) from None
    named = filter(None, listed.split(os.pathsep))
    return list(dict.fromkeys([BUNDLED, *(Path(name).resolve() for name in named)]))


@cache
def chapters() -> dict[str, Chapter]:
    """Read once per process. Raises ContentError with the faults of all of them."""
    found: dict[str, Chapter] = {}
    faults: list[str] = []
    for root in roots():
        manifests = [*root.glob("chapter.toml"), *sorted(root.glob("*/chapter.toml"))]
        if not manifests:
            faults.append(f"{root}: no chapter.toml here or one folder down")
        for manifest in manifests:
            try:
                chapter = load_chapter(manifest.parent)
            except ContentError as error:
                faults += error.faults
                continue
            if found.setdefault(chapter.key, chapter) is not chapter:
                faults.append(f"{manifest}: another chapter has the key {chapter.key}")
    if faults:
        raise ContentError(faults)
    return found


@cache
def exercises() -> dict[str, ExerciseContent]:
    """Every exercise, as `chapter/slug`."""
    return {each.id: each for chapter in chapters().values() for each in chapter.exercises.values()}


@cache
def problems() -> dict[str, Problem]:
    """Every exercise and lab, likewise."""
    return {each.id: each for chapter in chapters().values() for each in chapter.problems.values()}


def full_name(name: str) -> str:
    """`chapter/slug`, from that or from a slug that only one chapter has. Else LookupError."""
    matches = [full for full in problems() if name in (full, full.partition("/")[2])]
    if len(matches) > 1:
        raise LookupError(f"Several chapters have {name}. Name one: {', '.join(matches)}")
    if not matches:
        slugs = ", ".join(content.key for content in problems().values())
        raise LookupError(f"There is no exercise named {name}. Choose from: {slugs}")
    return matches[0]
