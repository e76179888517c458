"""How many cores to use."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # cgroup versions 2 and 1


def usable_cores(jobs: int | None = None) -> int:
    """The cores that this process may run on and its container pays for, or `jobs` if that is fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join((CGROUP / name).read_text() for name in names).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return min(jobs or cores, cores)


@contextmanager
def one_core_arithmetic() -> Iterator[None]:
    """Our matrices are small: BLAS threads gain nothing on them, and spin on cores that have other work."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401  (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
