"""Workers on this machine: child processes, each at the end of a socket pair.

`ProcessPoolExecutor` would lose every job with one worker, hang if that one dies in mid-reply, and
leave them all running if this process were killed.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from shutil import rmtree
from tempfile import mkdtemp

from devrobo.errors import DevroboError, ErrorCode
from devrobo.workers.jobs import answer

MOST_DEATHS = 3  # By then the job itself is the likely cause.


@contextmanager
def local_processes(count: int) -> Iterator[Callable[[bytes], Future[bytes]]]:
    """Yields what submits a job. Processes start as they are needed, and none outlives this."""
    children = _Children()
    with ThreadPoolExecutor(count, "worker") as threads:
        try:
            yield lambda job: threads.submit(children.ask, job)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            children.end()


class _Child:
    def __init__(self) -> None:
        self.line, theirs = Pipe()
        self._scratch = mkdtemp(prefix="devrobo-worker-")
        settings = {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "TMPDIR": self._scratch,
            "OMP_NUM_THREADS": "1",
            "TERM": "dumb",  # Several progress bars would overwrite each other.
        }
        arguments = str(theirs.fileno()), self._scratch
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "devrobo.workers", *arguments],
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=2,  # Standard output is for the command's result.
                pass_fds=[theirs.fileno()],
                process_group=0,  # Ctrl-C is for the parent to handle.
            )

    def end(self) -> int:
        self._process.kill()
        status = self._process.wait()
        rmtree(self._scratch, ignore_errors=True)
        return status


class _Children:
    """One for each thread that asks."""

    def __init__(self) -> None:
        self._by_thread: dict[int, _Child] = {}
        self._lock, self._ended = threading.Lock(), False

    def ask(self, job: bytes) -> bytes:
        for _ in range(MOST_DEATHS):
            child = self._own()
            try:
                child.line.send_bytes(job)
                return child.line.recv_bytes()
            except (EOFError, OSError):
                with self._lock:
                    status = self._by_thread.pop(threading.get_ident()).end()
        raise DevroboError(
            ErrorCode.PEER_LOST,
            f"{MOST_DEATHS} workers in turn died on one job, the last with status {status}. "
            "Check the free RAM, or run without --workers to see the cause.",
        )

    def end(self) -> None:
        with self._lock:
            self._ended = True
            for child in self._by_thread.values():
                child.end()

    def _own(self) -> _Child:
        with self._lock:
            if self._ended:
                raise DevroboError(ErrorCode.CANCELLED, "The workers have been ended.")
            if (thread := threading.get_ident()) not in self._by_thread:
                self._by_thread[thread] = _Child()
            return self._by_thread[thread]


def serve(descriptor: str, scratch: str) -> None:
    """Be a child: answer jobs until the line closes, as it does however the parent ends."""
    line, jobs = Connection(int(descriptor)), SimpleQueue[bytes]()

    def listen() -> None:
        try:
            while True:
                jobs.put(line.recv_bytes())
        finally:
            rmtree(scratch, ignore_errors=True)
            os._exit(0)

    threading.Thread(target=listen).start()
    with suppress(BrokenPipeError):
        while True:
            line.send_bytes(answer(jobs.get()))
