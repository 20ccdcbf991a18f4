"""Jobs on real worker processes. `test_crew.py` has play and trials on them."""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.workers import Workers, open_workers
from devrobo.workers.jobs import answer, pack, unpack


@pytest.fixture(scope="module")
def workers():
    with open_workers(2) as workers:
        yield workers


@given(st.integers(1, 4), st.integers(1, 6), st.integers(0, 12))
def test_what_a_job_is_told_does_not_depend_on_the_workers(threads, room, count):
    results = []
    with ThreadPoolExecutor(threads) as executor:
        workers = Workers(partial(executor.submit, answer), Future.result)
        jobs = (partial(tuple, (number, len(results))) for number in range(count))
        for result in workers.run(jobs, lambda begun: begun - len(results) < room):
            results.append(result)
    assert results == [(number, max(0, number - room + 1)) for number in range(count)]


def test_jobs_under_way_are_finished_and_may_make_more_wanted(workers):
    results = []

    def wanted(begun):
        return begun < 2 or (results[-1:] == [1] and begun < 4)

    for result in workers.run((partial(int, number) for number in range(9)), wanted):
        results.append(result)
    assert results == [0, 1, 2, 3]


def test_the_job_of_a_worker_that_dies_goes_to_another(workers, tmp_path):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return "done"

    assert list(workers.run([lambda: 1, die_once, lambda: 3])) == [1, "done", 3]


def test_a_job_that_kills_every_worker_is_given_up(workers):
    with pytest.raises(DevroboError, match="status 7") as raised:
        list(workers.run([partial(os._exit, 7)]))
    assert raised.value.code is ErrorCode.PEER_LOST
    assert list(workers.run([lambda: "still working"])) == ["still working"]


def test_errors_come_back_with_their_code_or_their_traceback(workers):
    def refuse():
        raise BadInputError("No such thing.")

    with pytest.raises(BadInputError, match=r"^No such thing\.$"):
        list(workers.run([refuse]))
    with pytest.raises(DevroboError, match=r"(?s)Traceback.*ZeroDivisionError"):
        list(workers.run([lambda: 1 / 0]))


def test_a_worker_with_other_software_refuses_the_job():
    software, job = pickle.loads(pack(int))
    with pytest.raises(BadInputError, match=r"another mujoco: .*, and not 1\.0"):
        unpack(answer(pickle.dumps((software | {"mujoco": "1.0"}, job))))


def test_local_workers_open_no_network_port(workers):
    for pid in workers.run([os.getpid] * 4):
        assert pid != os.getpid()
        assert psutil.Process(pid).net_connections("inet") == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_busy_worker_ends_with_its_parent_and_leaves_no_file(ending, tmp_path):
    script = """
import os, time
from devrobo.workers import open_workers
with open_workers(1) as workers:
    list(workers.run([lambda: (print(os.getpid(), flush=True), time.sleep(600))]))
"""
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert int(parent.stderr.readline()) != parent.pid
        assert list(tmp_path.iterdir())
        parent.send_signal(ending)
        parent.communicate(timeout=60)  # The pipe closes only when the worker has gone too.
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("choice", [(None, None), (0, None), (10**6, None), (2, "127.0.0.1:1")])
def test_a_bad_choice_of_workers_is_refused(choice):
    with pytest.raises(BadInputError, match="--workers"), open_workers(*choice):
        pass


def test_without_dask_a_scheduler_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "devrobo.workers.cluster", raising=False)
    with pytest.raises(BadInputError, match="pip install"), open_workers(scheduler="127.0.0.1:1"):
        pass


@pytest.mark.long
def test_a_benchmark_prints_the_same_with_workers():
    script = Path(__file__).parents[1] / "benchmarks/players.py"
    command = [sys.executable, script, "finishing", "--robots", "6"]
    alone = subprocess.check_output(command, timeout=300)
    assert b"of 6" in alone
    assert subprocess.check_output([*command, "--workers", "2"], timeout=300) == alone
