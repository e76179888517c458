"""Running one job over many inputs: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol

from posecls.errors import InputError, as_input_error

Result = dict[str, Any]
Job = Callable[[str], Result]
QUEUED_PER_WORKER = 64  # results wait their turn in memory, so that one long video does not idle the rest
CONNECT_SECONDS = 10


class _Pending(Protocol):
    def result(self) -> Result: ...


def attempt(job: Job, name: str) -> Result:
    """The job's result, or an error that names the input. One bad file must not end a batch."""
    try:
        with as_input_error():
            return job(name)
    except InputError as error:
        return {"input": name, "error": str(error)}
    except Exception as error:
        return {"input": name, "error": f"{name} could not be processed ({type(error).__name__}: {error})"}


def run_batch(job: Job, names: Sequence[str], workers: int, scheduler: str | None = None) -> Iterator[Result]:
    """A result for each name, in order. `job` must be importable by other processes."""
    return _on_cluster(job, names, scheduler) if scheduler else _on_processes(job, names, min(workers, len(names)))


def _in_order(submit: Callable[[str], _Pending], names: Sequence[str], workers: int) -> Iterator[tuple[str, _Pending]]:
    pending: deque[tuple[str, _Pending]] = deque()
    for name in names:
        pending.append((name, submit(name)))
        if len(pending) >= QUEUED_PER_WORKER * workers:
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def _crashed(name: str) -> Result:
    return {"input": name, "error": f"{name} could not be processed: its worker crashed twice"}


def _on_processes(job: Job, names: Sequence[str], workers: int) -> Iterator[Result]:
    from concurrent.futures import ThreadPoolExecutor
    from queue import SimpleQueue

    from posecls.worker import Worker

    crew = [Worker(partial(attempt, job)) for _ in range(workers)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in crew:
        idle.put(worker)

    def run(name: str) -> Result:
        worker = idle.get()
        try:
            # The first crash may have been the system's doing, and not the file's.
            return worker.run(name) or worker.run(name) or _crashed(name)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(workers)
    try:
        yield from (
            pending.result() for _, pending in _in_order(lambda name: threads.submit(run, name), names, workers)
        )
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in crew:
            worker.stop()


def _on_cluster(job: Job, names: Sequence[str], scheduler: str) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask: install posecls with its extra, as in pip install '.[cluster]'"
        ) from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}") from error
    with client:
        submit = partial(client.submit, attempt, job, pure=False)
        for name, pending in _in_order(submit, names, max(sum(client.nthreads().values()), 1)):
            try:
                yield pending.result()
            except KilledWorker:
                yield _crashed(name)
            except Exception as error:
                raise InputError(f"the cluster at {scheduler} failed on {name}: {error}") from error
