"""A chapter's ready plans for a term, from its plans.toml. See docs/authors.md."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .files import Faults
from .markup import Text


@dataclass(frozen=True)
class Week:
    title: Text
    topics: list[str]  # Each is read, quizzed, and gives out its cards.
    problems: list[str]  # The homework.


def load_plans(
    folder: Path, topics: Collection[str], problems: Collection[str], faults: Faults
) -> dict[str, list[Week]]:
    if not (folder / "plans.toml").exists():
        return {}
    table, plans = faults.table(folder / "plans.toml"), dict[str, list[Week]]()
    for key in table.names():
        plan = table.section(key)
        for entry in (
            plan.section(name).allow("title", "topics", "problems") for name in plan.names()
        ):
            week = Week(entry.text("title"), entry.words("topics"), entry.words("problems"))
            for unknown in {*week.topics} - {*topics} | {*week.problems} - {*problems}:
                table.fault(f"{entry.prefix[:-1]} names {unknown}, which the chapter lacks")
            plans.setdefault(key, []).append(week)
    return plans
