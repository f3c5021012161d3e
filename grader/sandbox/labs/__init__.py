"""What a child does for a lab: run a student's cells, or the functions of its author."""
