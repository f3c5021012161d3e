from argparse import ArgumentTypeError
from collections.abc import Callable
from functools import cache
from pathlib import Path

from django.core.management import CommandError

from eigengrade.chapters import library
from eigengrade.chapters.chapter import Problem
from eigengrade.chapters.files import ContentError, Faults
from eigengrade.chapters.lab_files import is_lab_file, load_lab
from eigengrade.chapters.one_file import load_one_file


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number


def exercise_name(name: str) -> str:
    """`chapter/slug`, or the path of a one-file exercise or lab."""
    try:
        full = name if name.lower().endswith(".py") else library.full_name(name)
        exercise_named(full)
    except (LookupError, ContentError) as error:
        raise CommandError(str(error), returncode=2) from None
    return full


@cache
def exercise_named(name: str) -> Problem:
    if not name.lower().endswith(".py"):
        return library.problems()[name]
    load = load_lab if is_lab_file(Path(name)) else load_one_file
    content = load(Path(name), faults := Faults())
    if faults or not content:
        raise ContentError(faults[:1])
    return content
