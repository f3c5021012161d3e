"""The grader's own sentences, from messages.toml, in either language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh-hant")


def say(language: str, section: str, key: str, /, **params: object) -> str:
    return str(catalog()[section][key][language].format(**params))


@cache
def catalog() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
