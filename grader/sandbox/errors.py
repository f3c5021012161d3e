class SandboxError(Exception):
    """The sandbox could not do its job. This is our fault or the host's, never the student's."""


class Garbled(Exception):
    """A child sent something that the protocol does not allow."""
