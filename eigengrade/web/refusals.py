class Refused(Exception):
    """A rule forbids this. The message is in the reader's language, and nothing has changed."""

    status = 409

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Invalid(Refused):
    status = 400


class Forbidden(Refused):
    status = 403


class Undecided(Refused):
    """The caller has to say which of `choices` is meant."""

    def __init__(self, code: str, message: str, choices: dict[str, list[str]]) -> None:
        super().__init__(code, message)
        self.choices = choices  # By field.


class Throttled(Refused):
    status = 429

    def __init__(self, code: str, message: str, retry_after: int) -> None:
        super().__init__(code, message)
        self.retry_after = retry_after
