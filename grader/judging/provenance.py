"""What a verdict depended on, so that a later regrade can tell what has changed."""

import hashlib
import platform
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

from grader.diagnosis.matching import diagnose
from grader.grading import grade
from grader.labs import LabFile, grade_lab
from grader.one_file import OneFile, as_exercise
from grader.one_file.client import sent_modules
from grader.reports.report import in_full
from grader.sandbox.causes import Context
from grader.sandbox.child import Child, warm_up
from grader.sandbox.confine import Confinement
from grader.sandbox.environment import prepare_environment, refuse_other_imports
from grader.sandbox.experiments.serving import Experimenter
from grader.sandbox.labs.serving import serve_lab
from grader.sandbox.limits import Limits
from grader.sandbox.one_file.serving import answer as answer_author
from grader.sandbox.replies import read_reply
from grader.sandbox.tracebacks import describe

from .code_digest import Module, definition_of, digests, reach
from .judge import judge
from .verdict_cache import judge_once

# A score depends on the code that these reach,
_SCORING = (
    grade,
    judge,
    Child,
    Confinement,
    Limits,
    prepare_environment,
    refuse_other_imports,
    read_reply,
)
# but not by way of these, which name a mistake, tell of it, or only save time.
_NOT_SCORING = (diagnose, in_full, Experimenter, Context, describe, judge_once, warm_up)
_NOT_DATA = (".md", ".toml", ".py", ".pyc")


def grading_digest(source: str, data_folders: list[Path]) -> str:
    """Of what can change a score: an exercise's code, the grader's that it needs, and its data."""
    module = Module(source, skipped_keywords=["picture"])
    # A decorator may register its function without anyone naming it.
    roots = [name for name, tokens in module.tokens.items() if "decorator_list" in tokens]
    reached = reach((module, name) for name in ["exercise", *roots])
    used = {token for owner, name in reached if owner is module for token in module.tokens[name]}
    files = _data_files(used, data_folders)
    data = sorted(f"{f.name} {hashlib.sha256(f.read_bytes()).hexdigest()}" for f in files)
    return hashlib.sha256(repr([_scoring_code(), digests(reached), data]).encode()).hexdigest()


def one_file_digest(file: OneFile) -> str:
    """The same, for a file that is never parsed outside the sandbox."""
    uses_more = re.search(r"grader.{0,80}\b(data|reference)\b", file.source)
    code = _scoring_code(as_exercise, answer_author), sent_modules() if uses_more else None
    return hashlib.sha256(repr([file.description["digest"], code]).encode()).hexdigest()


def lab_digest(file: LabFile) -> str:
    data = [hashlib.sha256(path.read_bytes()).hexdigest() for path in file.files]
    code = _scoring_code(grade_lab, serve_lab)
    return hashlib.sha256(repr([file.description["digest"], code, data]).encode()).hexdigest()


@cache
def _scoring_code(*more: object) -> list[str]:
    left_out = {*map(definition_of, {*_NOT_SCORING, answer_author, serve_lab} - {*more})}
    return digests(reach(map(definition_of, (*_SCORING, *more)), but=left_out))


def _data_files(tokens: set[str | tuple[str, ...]], folders: list[Path]) -> list[Path]:
    """Those whose names the code holds, whole or as the end of a name that it puts together.

    Code that looks beside its own file, and names none, may read any of them.
    """
    texts = [token[2:-1] for token in tokens if isinstance(token, str) and token.startswith("='")]
    endings = tuple(text.rpartition("/")[2] for text in texts if "." in text.rpartition("/")[2])
    found = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    files = [path for path in found if not path.name.startswith(".")]
    named = [path for path in files if path.name.endswith(endings)]
    if named or ("__file__",) not in tokens:
        return named
    return [path for path in files if path.suffix not in _NOT_DATA]


@cache
def library_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn")}
    return {"python": platform.python_version(), **libraries}
