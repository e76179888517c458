"""Producing items on another thread while the caller works on earlier ones."""

from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, Queue
from threading import Event
from typing import TypeVar

Item = TypeVar("Item")


def prefetch(items: Iterable[Item], depth: int) -> Generator[Item]:
    """The same items, none of which may be None, made up to `depth` ahead. Close it before their source."""
    queue: Queue[Item | None] = Queue(max(depth, 2))
    stopped = Event()

    def produce() -> None:
        try:
            for item in items:
                queue.put(item)
                if stopped.is_set():
                    break
        finally:
            queue.put(None)

    with ThreadPoolExecutor(1) as thread:
        producer = thread.submit(produce)
        try:
            while (item := queue.get()) is not None:
                yield item
            producer.result()
        finally:
            stopped.set()
            while not producer.done():
                with suppress(Empty):
                    queue.get(timeout=0.01)
