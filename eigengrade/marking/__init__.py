"""Rubrics, and the marks that staff give with them. The queue and pages are in the gradebook."""
