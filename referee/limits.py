"""What a bot may use."""

from dataclasses import dataclass

RESERVE_IN_MOVES = 2


@dataclass(frozen=True)
class Limits:
    move_seconds: float = 1.0
    start_seconds: float = 10.0
    memory_mb: int = 512
    processes: int = 128
    """Threads count too, and gRPC alone starts about ten."""
    scratch_mb: int = 32
    log_bytes: int = 8192
    """Kept of one seat's prints in one game."""
    batch: int = 256
    """The most decisions in one message."""

    @property
    def reserve_seconds(self) -> float:
        """What one seat may spend in one game, in all, beyond its time per move."""
        return RESERVE_IN_MOVES * self.move_seconds
