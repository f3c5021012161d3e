from .assignments import (
    CARDS,
    CODE,
    EXERCISE,
    FILE,
    LAB,
    QUIZ,
    Assignment,
    Category,
    Credit,
    Extension,
    Item,
    Keep,
    Reveal,
)
from .attachments import Attachment
from .content import Chapter, ContentRow, Misconception
from .exams import SectionTimes, Sitting
from .findings import MARK, Finding
from .own_exercises import OWN, ExerciseVersion, OwnExercise, content_of_version, own_chapter
from .people import STAFF, Application, Course, Enrollment, Role
from .rewordings import Rewording

__all__ = [
    "CARDS",
    "CODE",
    "EXERCISE",
    "FILE",
    "LAB",
    "MARK",
    "OWN",
    "QUIZ",
    "STAFF",
    "Application",
    "Assignment",
    "Attachment",
    "Category",
    "Chapter",
    "ContentRow",
    "Course",
    "Credit",
    "Enrollment",
    "ExerciseVersion",
    "Extension",
    "Finding",
    "Item",
    "Keep",
    "Misconception",
    "OwnExercise",
    "Reveal",
    "Rewording",
    "Role",
    "SectionTimes",
    "Sitting",
    "content_of_version",
    "own_chapter",
]
