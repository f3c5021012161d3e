"""Coding exercises in a course: drafts, runs, submissions and their evaluations."""
