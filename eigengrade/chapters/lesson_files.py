"""Reads a lesson's Markdown files, and its figures.py."""

from pathlib import Path

from .files import Faults
from .lessons import Lesson, Malformed, Section, parse


def load_lesson(folder: Path, name: str, faults: Faults) -> Lesson | None:
    paths = faults.translations(folder, name)
    if not any(path.exists() for path in paths.values()):
        return None
    before, sections = len(faults), {lang: _sections(path, faults) for lang, path in paths.items()}
    if len(faults) > before:
        return None
    ours, *others = ([(s.key, s.is_extension) for s in some] for some in sections.values())
    if any(theirs != ours for theirs in others) or len(dict(ours)) < len(ours):
        faults.add(folder, f"the languages of the {name} differ in their sections, or repeat one")
        return None
    for first, *rest in zip(*sections.values(), strict=True):
        if any(
            [b.shape for b in other.blocks] != [b.shape for b in first.blocks] for other in rest
        ):
            faults.add(folder, f"the languages of the {name} differ in the blocks of #{first.key}")
    runs = [key for section in sections["en"] for key in section.named("run")]
    if len(set(runs)) < len(runs):
        faults.add(folder, f"two runs of the {name} have the same key")
    keys = [key for section in sections["en"] for key in section.named("figure")]
    defined = (faults.execute(folder / "figures.py") or {}) if keys else {}
    figures = {key: defined.get(key.replace("-", "_")) for key in keys}
    for key in (key for key, build in figures.items() if not callable(build)):
        faults.add(folder / "figures.py", f"must define {key.replace('-', '_')}()")
    return Lesson(sections, {key: build for key, build in figures.items() if build}, folder)


def _sections(path: Path, faults: Faults) -> list[Section]:
    try:
        return parse(faults.read(path))
    except Malformed as fault:
        faults.add(path, str(fault))
        return []
