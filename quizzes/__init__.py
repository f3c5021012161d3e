"""Quizzes: attempts and their answers, instructors' own questions, and item analysis."""
