"""The code that a student starts from, where the author has written none."""

import re

_LINE_LENGTH = 100


def derive_starter(function: str, parameters: str, shapes: str = "") -> str:
    """An empty function, with `shapes` as its comment.

    derive_starter("pca", "X, k", "X: (n, p)  ->  components: (k, p)")
    """
    if len(f"    # {shapes}") > _LINE_LENGTH:
        shapes = shapes.replace("->", "\n->", 1)
    comment = "".join(f"    # {line.strip()}\n" for line in shapes.splitlines() if line.strip())
    head = f"import numpy as np\n\n\ndef {function}({parameters}):\n"
    return f"{head}{comment}    raise NotImplementedError\n"


def is_written(function: str, starter: str, source: str) -> bool:
    """Whether the source defines the function, and not just as the starter has it."""

    def last_definition(text: str) -> list[str]:
        found = re.findall(rf"(?m)^[ \t]*def {function}\b.*(?:\n(?:[ \t#)].*)?$)*", text)
        lines = (line.strip() for line in "".join(found[-1:]).splitlines())
        return [line for line in lines if line and not line.startswith("#")]

    own = last_definition(source)
    return (
        own != last_definition(starter)
        if own
        else bool(re.search(rf"(?m)^{function} *= *lambda", source))
    )
