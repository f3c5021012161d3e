"""A student and their staff write to each other about a piece of work."""
