class Refused(Exception):
    """A rule forbids this. The message is in the reader's language, and nothing has changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Throttled(Refused):
    pass
