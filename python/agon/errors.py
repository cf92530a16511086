"""What Agon raises for input that it cannot use. A failure of the host is a RuntimeError."""


class Error(ValueError):
    """Says where the problem is, what it is, and what to do."""


class SeatError(Error):
    """One of the trainer's seats would play a fallback in the arena. The batch is still usable."""

    def __init__(self, message: str, env: int, seat: int, label: str) -> None:
        super().__init__(message, env, seat, label)
        self.env = env
        self.seat = seat
        self.label = label

    def __str__(self) -> str:
        return str(self.args[0])
