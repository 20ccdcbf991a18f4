"""The one way in which jobs are handed out and their results taken in."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from devrobo.errors import BadInputError
from devrobo.workers.jobs import pack, unpack
from devrobo.workers.local import local_processes

T = TypeVar("T")

MOST_AT_ONCE = 128


@dataclass(frozen=True)
class Workers:
    """Jobs must give the same result if run twice: that of a worker who dies goes to another.

    Attributes:
        submit: Has an executor call `jobs.answer`.
        result: Waits for a future of that executor, and raises if the workers are lost.
    """

    submit: Callable[[bytes], Future[bytes]]
    result: Callable[[Future[bytes]], bytes]

    def run(
        self, jobs: Iterable[Callable[[], T]], wanted: Callable[[int], bool] = lambda begun: True
    ) -> Iterator[T]:
        """The jobs' results, in the jobs' order.

        Jobs are taken at the start, and each time the caller has dealt with a result. So what a
        job is told never depends on the number of workers, or on their speed.

        Args:
            wanted: Given how many jobs have begun, whether to begin another now.
        """
        waiting, under_way, begun = iter(jobs), deque[Future[bytes]](), 0
        try:
            while True:
                while len(under_way) < MOST_AT_ONCE and wanted(begun):
                    if (job := next(waiting, None)) is None:
                        break
                    under_way.append(self.submit(pack(job)))
                    begun += 1
                if not under_way:
                    return
                yield unpack(self.result(under_way.popleft()))
        finally:
            for future in under_way:
                future.cancel()


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """So many processes of this machine, or else the workers of the Dask scheduler at an address.

    Leaving the block abandons any job that is under way.
    """
    if (count is None) == (scheduler is None):
        raise BadInputError("Give either --workers or --scheduler. A cluster has its own workers.")
    if scheduler is not None:
        from devrobo.workers.cluster import connect

        with connect(scheduler) as cluster:
            yield Workers(cluster.submit, cluster.result)
    elif count and 0 < count <= MOST_AT_ONCE:
        with local_processes(count) as submit:
            yield Workers(submit, Future.result)
    else:
        raise BadInputError(f"--workers must be from 1 to {MOST_AT_ONCE}, and not {count}.")
