"""Describes what a submission says, apart from how it is spelled. Nothing of it is run."""
