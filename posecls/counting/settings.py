"""What the user asked to have counted, and how."""

from dataclasses import dataclass

from posecls.core.orders import Order
from posecls.core.results import ANY


@dataclass(frozen=True)
class Settings:
    """With neither `exercises` nor `orders`, all that the library knows is counted.

    Attributes:
        exercises: Names of the library's exercises and holds, or "any" alone.
        orders: Of the library's classes.
        thresholds: The shares of the vote at which a class is entered and left.
        smoothing: The EMA's memory in seconds.
        joint: Whose range is measured, in place of each exercise's own.
        rough: Whether a set gets its `speed_loss` and `left_minus_right_degrees`.
        others_too: Whether the `exercises` are only looked for first, and the rest is still counted.
    """

    exercises: tuple[str, ...] = ()
    orders: tuple[Order, ...] = ()
    thresholds: tuple[float, float] | None = None
    smoothing: float | None = None
    joint: str | None = None
    rough: bool = False
    others_too: bool = False

    @property
    def anything(self) -> bool:
        """Whether whatever repeats is to be counted."""
        return ANY in self.exercises

    @property
    def is_open(self) -> bool:
        return self.others_too or not (self.exercises or self.orders)

    def wants(self, name: str) -> bool:
        return self.is_open or name in self.exercises
