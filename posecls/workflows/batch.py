"""Running one task over many inputs: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from posecls.core.errors import InputError, as_input_error

Result = TypeVar("Result")
Pending = TypeVar("Pending")
QUEUED_PER_WORKER = 64  # results wait their turn in memory, so that one long video does not idle the rest
CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60  # long enough for a cluster to replace a worker that died
POLL_SECONDS = 1


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    """What became of one input. It has both a result and an error if only an output could not be written."""

    input: str
    result: Result | None = None
    error: str | None = None


Task = Callable[[str], Outcome[Result]]


def attempt(task: Task[Result], name: str) -> Outcome[Result]:
    """One bad file must not end a batch."""
    try:
        with as_input_error():
            return task(name)
    except InputError as error:
        return Outcome(name, error=str(error))
    except Exception as error:
        return _failed(name, f"{type(error).__name__}: {error}")


def run_batch(
    task: Task[Result], names: Sequence[str], workers: int, scheduler: str | None = None
) -> Iterator[Outcome[Result]]:
    """An outcome for each name, in order. `task` must be importable by other processes."""
    return _on_cluster(task, names, scheduler) if scheduler else _on_processes(task, names, min(workers, len(names)))


def _in_order(submit: Callable[[str], Pending], names: Sequence[str], workers: int) -> Iterator[Pending]:
    pending: deque[Pending] = deque()
    for name in names:
        pending.append(submit(name))
        if len(pending) >= QUEUED_PER_WORKER * workers:
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def _failed(name: str, cause: str) -> Outcome[Any]:
    return Outcome(name, error=f"{name} could not be processed: {cause}")


def _on_processes(task: Task[Result], names: Sequence[str], workers: int) -> Iterator[Outcome[Result]]:
    from concurrent.futures import ThreadPoolExecutor
    from queue import SimpleQueue

    from posecls.workflows.worker import Worker

    crew = [Worker(partial(attempt, task)) for _ in range(workers)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in crew:
        idle.put(worker)

    def run(name: str) -> Outcome[Result]:
        worker = idle.get()
        try:
            # The first crash may have been the system's doing, and not the file's.
            return worker.run(name) or worker.run(name) or _failed(name, "its worker crashed twice")
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(workers)
    try:
        yield from (pending.result() for pending in _in_order(lambda name: threads.submit(run, name), names, workers))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in crew:
            worker.stop()


def _on_cluster(task: Task[Result], names: Sequence[str], scheduler: str) -> Iterator[Outcome[Result]]:
    """If the cluster fails, the inputs that are left fail with it, and what was done is kept."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "a cluster needs Dask: install posecls with its extra, as in pip install '.[cluster]'"
        ) from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}") from error
    done = 0
    with client:
        try:
            submit = partial(client.submit, attempt, task, pure=False)
            for pending in _in_order(submit, names, max(sum(client.nthreads().values()), 1)):
                yield _awaited(client, pending, names[done])
                done += 1
        except Exception as error:
            cause = f"the cluster at {scheduler} failed ({str(error) or type(error).__name__})"
            yield from (_failed(name, cause) for name in names[done:])


def _awaited(client: Any, pending: Any, name: str) -> Outcome[Any]:
    from distributed import KilledWorker

    last_worker_seen = monotonic()
    while monotonic() - last_worker_seen < NO_WORKER_SECONDS:
        try:
            return pending.result(POLL_SECONDS)
        except KilledWorker:
            return _failed(name, "its workers crashed")
        except TimeoutError:
            if client.nthreads():
                last_worker_seen = monotonic()
    raise TimeoutError(f"it has had no worker for {NO_WORKER_SECONDS} s")
