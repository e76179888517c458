"""How many cores to use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


def usable_cores(jobs: int | None = None) -> int:
    """The cores that this process may run on, or `jobs` if that is fewer."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(jobs or available, available)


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
