"""LTI 1.3 with Advantage: launches from an LMS, its roster, and grades sent back to it."""
