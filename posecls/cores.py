"""How many cores to use."""

import os


def usable_cores(jobs: int | None = None) -> int:
    """The cores that this process may run on, or `jobs` if that is fewer."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(jobs or available, available)
