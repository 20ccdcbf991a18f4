"""The workers of a Dask cluster that someone else has started."""

import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.workers.jobs import SAME_SOFTWARE, answer, require_same, software

try:
    from distributed import Client, KilledWorker
    from distributed.versions import VersionMismatchWarning
except ModuleNotFoundError:
    raise BadInputError(
        "--scheduler needs Dask: `pip install distributed`. --workers does not.",
        ErrorCode.UNSUPPORTED,
    ) from None

CONNECT_SECONDS = 10
WORKER_SECONDS = 30  # For a cluster that has none: they may be starting, or starting again.
CHECK_SECONDS = 2


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    """Join a cluster whose scheduler and workers all run this software."""
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise BadInputError(
            f"{address!r} is no scheduler's address, such as tcp://127.0.0.1:8786: {error}."
        ) from None
    except OSError:
        raise DevroboError(
            ErrorCode.PEER_LOST,
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} s. "
            "Check the address, and that `dask scheduler` is running there.",
        ) from None
    try:
        cluster = Cluster(client, address)
        cluster.check()
        yield cluster
    finally:
        client.close()


class Cluster:
    """Dask itself gives the job of a worker that dies to another."""

    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address
        self._executor = client.get_executor(pure=False)

    def check(self) -> None:
        """Refuse a cluster that has no workers, or other software."""
        with self._translating_errors():
            self._await_a_worker()
            found = self._client.run(software, on_error="return")
            try:
                found[self._address] = self._client.run_on_scheduler(software)
            except Exception as error:  # Dask gives a failed import no narrower type.
                found[self._address] = error
        for address, theirs in found.items():
            who = f"The {'scheduler' if address == self._address else 'worker'} {address}"
            if isinstance(theirs, dict):
                require_same(who, theirs, software(), SAME_SOFTWARE)
            elif not isinstance(theirs, OSError):  # One that has just died is no matter.
                raise BadInputError(f"{who} cannot import devrobo: {theirs}. {SAME_SOFTWARE}")

    def submit(self, job: bytes) -> Future[bytes]:
        """Have a worker answer a job."""
        with self._translating_errors():
            future: Future[bytes] = self._executor.submit(answer, job)
        return future

    def result(self, future: Future[bytes]) -> bytes:
        """Wait for a reply, as long as there is a worker who might give it."""
        with self._translating_errors():
            while not wait([future], CHECK_SECONDS).done:
                self._await_a_worker()
            return future.result()

    def _await_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError:
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"The scheduler at {self._address} has had no worker for {WORKER_SECONDS} s. "
                f"Start some with `dask worker {self._address}`.",
            ) from None

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"{error.allowed_failures + 1} workers in turn died on one job. See their logs.",
            ) from None
        except (CancelledError, OSError, RuntimeError) as error:
            raise DevroboError(
                ErrorCode.PEER_LOST,
                f"The scheduler at {self._address} was lost. Start it, and run this again.",
            ) from error
