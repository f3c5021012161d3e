"""Starts a chapter or an exercise from the templates in skeleton/.

Everything is checked before anything is written, and a refusal is a ContentError.
"""

import keyword
import re
import tomllib
from pathlib import Path
from typing import Any

from .chapter import SUMMARY
from .files import BUNDLED, ContentError, Faults

_SKELETON = Path(__file__).with_name("skeleton")
# The skeleton needs these names, so its function may not take one.
_TAKEN = ("np", "solution", "mistake", "draw_inputs", "divided_by_n", "not_centered")


def start_chapter(folder: Path, language: str | None = None) -> list[Path]:
    """Gives the files that it wrote. The folder may be there already, as a new repository is."""
    manifest, key = folder / "chapter.toml", folder.resolve().name
    _check_key(folder, key)
    if manifest.exists():
        raise _refusal(manifest, "exists already")
    if key in _keys(BUNDLED, "*/chapter.toml"):
        raise _refusal(folder, f"a bundled chapter has the key {key}")
    name = "chapter-in-one-language.toml.in" if language else "chapter.toml.in"
    return _create({manifest: _filled(_SKELETON / name, key, language=language or "")})


def start_exercise(folder: Path) -> list[Path]:
    """Gives the files that it wrote or added to. `folder` is CHAPTER/TOPIC/SLUG."""
    topic, manifest = folder.parent, folder.parent.parent / "chapter.toml"
    if not manifest.is_file():
        advice = "give CHAPTER/TOPIC/SLUG, or start one with `eigengrade new chapter FOLDER`"
        raise _refusal(manifest.parent, f"there is no chapter here; {advice}")
    _check_exercise(folder)
    files = _topic_files(topic) | {folder / "exercise.py": template(folder.name)}
    listing = _with_topic(manifest, topic.name)
    written = _create(files)
    if listing is None:
        return written
    manifest.write_bytes(listing.encode())
    return [*written, manifest]


def start_file(path: Path) -> list[Path]:
    """An exercise that belongs to no chapter, to paste or upload into a course."""
    slug = path.stem.replace("_", "-")
    _check_slug(path, slug)
    return _create({path: template(slug)})


def template(slug: str) -> str:
    return _filled(_SKELETON / "exercise.py.in", slug)


def key_in(path: Path) -> str:
    """The key of the folder that this TOML file describes."""
    return str(_fields(path).get("key", path.parent.resolve().name))


def _check_exercise(folder: Path) -> None:
    _check_key(folder.parent, folder.parent.name)
    _check_slug(folder, folder.name)
    paths = folder.parent.parent.glob("*/*/exercise.py")
    if other := next((p for p in paths if key_in(p.with_suffix(".toml")) == folder.name), None):
        raise _refusal(folder, f"an exercise with this key exists already, in {other}")


def _check_slug(path: Path, slug: str) -> None:
    _check_key(path, slug)
    function = _function(slug)
    if not function.isidentifier() or keyword.iskeyword(function) or function in _TAKEN:
        raise _refusal(path, f"{function!r} cannot name a Python function; choose another slug")
    if path.exists():
        raise _refusal(path, "exists already")


def _topic_files(topic: Path) -> dict[Path, str]:
    if (topic / "topic.toml").exists():
        return {}
    if topic.name == SUMMARY:
        raise _refusal(topic, f"the key {SUMMARY} is kept for the chapter's summary")
    if other := _keys(topic.parent, "*/topic.toml").get(topic.name):
        raise _refusal(topic, f"a topic with this key exists already, in {other}")
    return {topic / "topic.toml": _filled(_SKELETON / "topic.toml.in", topic.name)}


def _with_topic(manifest: Path, name: str) -> str | None:
    """The manifest's text with this topic last, or None if it is listed. Comments are kept."""
    try:
        text = manifest.read_bytes().decode()
    except UnicodeError:
        raise _refusal(manifest, "not UTF-8 text; save it as UTF-8") from None
    fields = _parsed(text)
    if not isinstance(topics := fields.get("topics"), list):
        raise _refusal(manifest, "must be valid TOML, with a list of topics")
    if name in topics:
        return None
    # The standard library cannot write TOML. So try each closing bracket, and let its parser
    # say which edit changes the topics and nothing else.
    wanted = fields | {"topics": [*topics, name]}
    edits = (
        text[: end.start()] + entry + text[end.start() :]
        for end in re.finditer(r"(\r?\n)?[ \t]*\]", text)
        for entry in _entries(name, end[1])
    )
    if edited := next((edit for edit in edits if _parsed(edit) == wanted), None):
        return edited
    raise _refusal(manifest, f"add {name} to its topics, and try again")


def _entries(name: str, newline: str | None) -> list[str]:
    """Ways to end a list with this name: after a comma or not, and on its own line or not."""
    if newline:
        return [
            f'{before}"{name}",' for before in (f"{newline}  ", f",{newline}  ", f"{newline}, ")
        ]
    return [f'"{name}"', f', "{name}"']


def _create(files: dict[Path, str]) -> list[Path]:
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return list(files)


def _filled(template: Path, key: str, **more: str) -> str:
    title = key.replace("-", " ").capitalize()
    values = {"title": title, "function": _function(key), **more}
    return re.sub(r"\{\{(\w+)\}\}", lambda found: values[found[1]], template.read_text("utf-8"))


def _function(slug: str) -> str:
    return slug.replace("-", "_")


def _keys(root: Path, pattern: str) -> dict[str, Path]:
    return {key_in(path): path.parent for path in root.glob(pattern)}


def _fields(path: Path) -> dict[str, Any]:
    """Nothing, for a broken file: a neighbor that is half written is no reason to refuse."""
    return _parsed(Faults().read(path))


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:
        return {}


def _check_key(path: Path, key: str) -> None:
    faults = Faults()
    faults.check_key(path, key)
    if faults:
        raise ContentError(faults)


def _refusal(path: Path, message: str) -> ContentError:
    return ContentError([f"{path}: {message}"])


def lab_template() -> str:
    return (_SKELETON / "lab.py.in").read_text(encoding="utf-8")
