"""The round trip: a starter notebook, `check()` and `submit()` in it, and one upload for all."""
