"""An exercise by example: a statement, a solution, a generator of inputs and some wrong solutions.

Its code runs only in the sandbox (`grader.sandbox.one_file`), and `client` takes data from there.
`answers` builds our own sets around that data, `building` makes an `Exercise` of them, and `proof`
tells the author what is wrong.
"""

from grader.sandbox.one_file.description import Description
from grader.sandbox.one_file.syntax import Malformed

from .building import as_exercise
from .client import OneFile, describe_in_sandbox
from .proof import Finding, prove

__all__ = [
    "Description",
    "Finding",
    "Malformed",
    "OneFile",
    "as_exercise",
    "describe_in_sandbox",
    "prove",
]
