"""A one-file exercise as content, whether it lies in a chapter or was pasted into a page."""

import re
from collections.abc import Mapping
from pathlib import Path

from grader.authoring.starter import derive_starter
from grader.one_file import Description, Malformed, OneFile, as_exercise
from grader.one_file.building import case_generators
from grader.one_file.proof import fault_of, sentence
from grader.reports.messages import LANGUAGES, say
from grader.sandbox.one_file.description import describe

from .chapter import ExerciseContent
from .files import Faults
from .markup import Text
from .wordings import Wording, Wordings, read_translations

_MARKED = re.compile(r"^@(grader\.)?solution\b", re.M)
_AFTER_NUMBERED = 1_000_000


def is_one_file(path: Path) -> bool:
    return bool(_MARKED.search(Faults().read(path)))


def load_one_file(path: Path, faults: Faults) -> ExerciseContent | None:
    """Only its text is read here."""
    source = faults.read(path)
    try:
        file = OneFile(source, describe(source))
    except Malformed as error:
        faults.add(path, sentence(fault_of(error), "en"))
        return None
    return content_of(file, read_translations(path, file.description, faults), path)


def content_of(
    file: OneFile, translations: Mapping[str, Wording] = {}, path: Path = Path()
) -> ExerciseContent:
    about = file.description
    return ExerciseContent(
        key=about["key"],
        order=_AFTER_NUMBERED,
        difficulty=about["difficulty"],
        is_extension=about["extension"],
        exercise=as_exercise(file),
        **Wordings(about, translations).of_problem(),
        caption=None,
        starter=derive_starter(about["function"], about["signature"]),
        case_titles=_case_titles(about),
        flaws={},
        path=path,
        source=file.source,
        one_file=file,
    )


def _case_titles(about: Description) -> dict[str, Text]:
    titles: dict[str, Text] = {}
    for number, (key, generator) in enumerate(case_generators(about).items(), 1):
        own = (
            about["generators"][generator]
            if generator is not None and about["generators"][1:]
            else ""
        )
        titles[key] = {
            lang: own or say(lang, "one-file", "case", number=number) for lang in LANGUAGES
        }
    return titles
