"""A bundled lab as a file of an instructor's own, with its texts in their language."""

import ast
import json
import textwrap
from typing import Any

from eigengrade.chapters.chapter import LabContent
from grader.sandbox.one_file.syntax import key_of, marked


def lab_in(lab: LabContent, language: str) -> str:
    """Under a name of its own, since the original stays in the course."""
    tree = ast.parse(lab.source)
    texts: list[tuple[ast.AST, str]] = [
        (tree.body[0], _docstring(f"# {lab.title[language]}", lab.statement[language], ""))
    ]
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and (step := lab.steps.get(node.name)):
            texts.append((node.body[0], _docstring(step.title[language], step.prompt[language])))
    for node, marker in marked(tree, "mistake"):
        text = lab.mistakes[key_of(node)]
        sentence = f"{text.title[language]} {text.explanation[language]}".strip()
        hints = [(k.value, text.hint[language]) for k in marker.keywords if k.arg == "hint"]
        said = [(marker.args[0], sentence), *hints]
        texts += [(where, json.dumps(words, ensure_ascii=False)) for where, words in said]
    name = lab.file.description["function"]
    return _replaced(lab.source, texts).replace(f"def {name}(", f"def my_{name}(")


def _docstring(title: str, body: str, indent: str = "    ") -> str:
    return f'r"""{title}\n\n{textwrap.indent(body, indent)}\n{indent}"""'


def _replaced(source: str, texts: list[tuple[Any, str]]) -> str:
    lines = source.encode().split(b"\n")  # A node's columns count bytes.
    for node, text in sorted(texts, key=lambda pair: (-pair[0].lineno, -pair[0].col_offset)):
        first, last = lines[node.lineno - 1], lines[node.end_lineno - 1]
        joined = first[: node.col_offset] + text.encode() + last[node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [joined]
    return b"\n".join(lines).decode()
