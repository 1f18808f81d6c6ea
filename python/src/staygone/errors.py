"""What a call raises when it has no answer to act on."""


class StaygoneError(Exception):
    """A failure, with its cause and the next step. `status` is the HTTP status, if there is one."""

    def __init__(self, cause: str, next_step: str, status: int | None = None) -> None:
        super().__init__(cause, next_step, status)
        self.cause = cause
        self.next_step = next_step
        self.status = status

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}"


class Unavailable(StaygoneError):
    """The service is down, busy or too slow. The same call may work later."""


class Refused(StaygoneError):
    """The service refused the request, and would refuse it again."""


class BadAnswer(StaygoneError):
    """The answer is not one that Staygone gives, so nothing in it was used."""

    @classmethod
    def that(cls, flaw: str, status: int | None = None) -> "BadAnswer":
        return cls(
            f"The answer {flaw}.",
            "Check that the URL is that of staygone serve, and that the service is up to date.",
            status,
        )
