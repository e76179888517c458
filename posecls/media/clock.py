"""Turning a file's timestamps into times that start at 0 and always rise."""

RESTART_SECONDS = 0.5  # a longer step back is the start of another recording; a shorter one is a muxer's rounding
MAX_PAUSE_SECONDS = 600.0  # a longer step forward is a wrong timestamp, and no still picture


class Clock:
    """`step` is the usual time between two frames. `origin` is the timestamp of the first."""

    def __init__(self, step: float) -> None:
        self.step = step
        self.origin = 0.0
        self.time: float | None = None
        self._offset = 0.0

    def tick(self, stamp: float | None) -> float:
        """The time of the next frame, whose timestamp in seconds may be missing."""
        if self.time is None:
            self.origin = self._offset = stamp or 0.0
            self.time = 0.0
        elif stamp is None:
            self.time += self.step
        elif not -RESTART_SECONDS <= self.time_of(stamp) - self.time <= MAX_PAUSE_SECONDS:
            self.time += self.step
            self._offset = stamp - self.time
        elif self.time_of(stamp) <= self.time:
            self.time += self.step / 2  # it fits in before the next frame, which keeps its own time
        else:
            self.time = self.time_of(stamp)
        return self.time

    def time_of(self, stamp: float) -> float:
        """Where a timestamp near the latest falls."""
        return stamp - self._offset
