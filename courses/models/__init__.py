from .assignments import Assignment, Category, Credit, Extension, Item, Keep
from .content import Chapter, ContentRow, Misconception
from .findings import Finding
from .people import STAFF, Course, Enrollment, Role, RosterFile

__all__ = [
    "STAFF",
    "Assignment",
    "Category",
    "Chapter",
    "ContentRow",
    "Course",
    "Credit",
    "Enrollment",
    "Extension",
    "Finding",
    "Item",
    "Keep",
    "Misconception",
    "Role",
    "RosterFile",
]
