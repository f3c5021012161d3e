"""Sitting an exam: one start and one clock for code and questions, with all else closed."""
