"""Failures that a user can act on. Each door shows them as a cause and a next step, never as a traceback."""


class ProbantError(Exception):
    """A failure with its cause, its place where there is one, and what to do next."""

    exit_status = 2
    http_status = 500

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(f"{cause} {next_step}".strip())
        self.cause = cause
        self.next_step = next_step


class InputError(ProbantError):
    """A file, option, policy or request that cannot be used as given."""

    http_status = 400


class NotFoundError(InputError):
    """An id that names nothing."""

    http_status = 404


class ConflictError(InputError):
    """What was asked for rests on a state that has changed since."""

    http_status = 409


class ForbiddenError(InputError):
    """What rests on the whole book, asked for by a person who is limited to some rows."""

    http_status = 403

    def __init__(self) -> None:
        super().__init__(
            "This rests on the whole book, and your access is limited to some of its rows.",
            "Ask about your own rows, or ask somebody who sees them all.",
        )


class CheckFailedError(ProbantError):
    """A test failed, or stored data is not what was written."""

    exit_status = 1
