"""The chapter's algorithms, written once and plainly. Rows are observations."""
