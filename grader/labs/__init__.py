"""A lab is an analysis in steps, on a sample that differs a little for each student.

The student's cells run in one child (`cells`), and the author's functions in another (`author`).
Both only yield values. `judging` compares them out here, and `grading` makes the report.
"""

from .author import LabFile, sample_of
from .grading import grade_lab
from .proof import prove_lab

__all__ = ["LabFile", "grade_lab", "prove_lab", "sample_of"]
