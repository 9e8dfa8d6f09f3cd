"""Independent pieces of work on two cores. Only work that lets go of the interpreter gains from it."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

A = TypeVar("A")
T = TypeVar("T")
THREADS = 2


def parallel_map(function: Callable[[A], T], items: Iterable[A]) -> Iterator[T]:
    """Yield the results in the order of the items. Each piece has the caller's checkpoints and `np.errstate`."""
    pool = ThreadPoolExecutor(THREADS)
    try:
        for future in [pool.submit(copy_context().run, function, item) for item in items]:
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
