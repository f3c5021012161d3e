from .content import KIND, Exercise, published_content
from .jobs import (
    JUDGED,
    MODELS,
    ON_CODE,
    PENDING,
    Evaluation,
    Explanation,
    Job,
    Lane,
    Proof,
    Regrade,
    Run,
    Snippet,
    Status,
)
from .own_mistakes import OwnMistake
from .work import Code, Draft, Immutable, PastDraft, Submission

__all__ = [
    "JUDGED",
    "KIND",
    "MODELS",
    "ON_CODE",
    "PENDING",
    "Code",
    "Draft",
    "Evaluation",
    "Exercise",
    "Explanation",
    "Immutable",
    "Job",
    "Lane",
    "OwnMistake",
    "PastDraft",
    "Proof",
    "Regrade",
    "Run",
    "Snippet",
    "Status",
    "Submission",
    "published_content",
]
