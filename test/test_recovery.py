"""What a restart, a full disk and a newer release must not lose."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from graphs import UNSHARE, require_namespaces
from hypothesis import given
from hypothesis import strategies as st
from test_memory import CATALOGUE

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.memory.format import FORMAT_VERSION, LOG_FILE
from devrobo.memory.reader import MemoryReader
from devrobo.memory.writer import MemoryWriter
from devrobo.robot.interlock import Interlock
from devrobo.robot.latch import LATCH_FILE, Latch
from devrobo_nodes.restarts import MOST_EARLY_DEATHS, REFUSED, SETTLED_SECONDS, Restarts
from devrobo_nodes.specs import own_node
from devrobo_nodes.transport import RANGE, dds_environment

NODE = own_node("watchdog", {})
KILLED = -9


@given(st.lists(st.sampled_from([1, SETTLED_SECONDS + 1]), max_size=20))
def test_a_node_is_restarted_until_it_dies_early_too_often_in_a_row(lives):
    now = [0]
    restarts = Restarts(NODE, lambda _: None, lambda: now[0])
    for count, life in enumerate(lives, 1):
        now[0] += life
        if lives[:count][-MOST_EARLY_DEATHS:] == [1] * MOST_EARLY_DEATHS:
            with pytest.raises(DevroboError, match=r"in a row.*SIGKILL"):
                restarts.is_due(KILLED)
            return
        assert restarts.is_due(KILLED)


def test_a_refusal_or_a_drivers_death_ends_the_graph_unless_the_node_is_optional():
    for node, status in (NODE, 2), (NODE, REFUSED), (replace(NODE, restarts=False), KILLED):
        with pytest.raises(DevroboError, match="watchdog"):
            Restarts(node, print).is_due(status)
        assert not Restarts(replace(node, optional=True), print).is_due(status)
    assert not Restarts(NODE, print).is_due(0)


def test_a_latched_stop_outlives_its_process_until_it_is_cleared(tmp_path):
    Interlock(True, tmp_path).note(ErrorCode.EXCESS_FORCE, "70 N.")
    restarted = Interlock(True, tmp_path)
    with pytest.raises(DevroboError, match="70 N"):
        restarted.arm(1)
    assert restarted.clear() == "70 N."
    assert not Interlock(True, tmp_path).latched


def test_a_stop_that_another_process_latched_on_a_full_disk_disarms(tmp_path):
    interlock = Interlock(True, tmp_path)
    interlock.arm(1)
    (tmp_path / LATCH_FILE).touch()
    Latch(tmp_path).set("A second stop.")
    assert interlock.clear() == "The arms were stopped."
    assert not interlock.speed


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("crashed", [False, True])
@pytest.mark.parametrize("open_", [MemoryReader, lambda folder: MemoryWriter(folder, CATALOGUE)])
def test_a_newer_memory_is_refused_with_no_byte_changed_and_no_file_made(tmp_path, open_, crashed):
    made, newer = tmp_path / "made", tmp_path / "newer"
    MemoryWriter(made, CATALOGUE).close()
    newer.mkdir()
    with closing(sqlite3.connect(made / LOG_FILE)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
        if crashed:  # The new version is then in the journal alone.
            shutil.copy(made / f"{LOG_FILE}-wal", newer)
        else:
            database.execute("PRAGMA wal_checkpoint")
        shutil.copy(made / LOG_FILE, newer)
    before = contents(newer)
    with pytest.raises(BadInputError, match="Upgrade devrobo"):
        open_(newer)
    assert contents(newer) == before


def apart(script, setup):
    """What a script prints as JSON, with a network and mounts of its own."""
    require_namespaces()
    finished = subprocess.run(
        [*UNSHARE, "sh", "-ec", f'{setup}; exec "$@"', "sh", sys.executable, "-c", script],
        capture_output=True,
        text=True,
        timeout=120,
        cwd=Path(__file__).parent,
    )
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


FILLING = """
import json, os, shutil, numpy as np
from contextlib import suppress
from pathlib import Path
from test_memory import *
folder = Path({!r})
def fill():
    with open(folder / "ballast", "ab") as file, suppress(OSError):
        os.posix_fallocate(file.fileno(), file.tell(), shutil.disk_usage(folder).free)
def refusal(call):
    try:
        call()
    except DevroboError as error:
        return str(error)
def trace(rows):
    return Trace(np.arange(rows) / 100, np.random.default_rng(0).normal(size=(rows, 6)))
def note():
    return memory.note(1, Purpose.PLAY, Kind.RUN, "turn")
with MemoryWriter(folder, CATALOGUE) as memory:
    refusals = []
    for rows in 50_000, 1_000_000:
        action = note()
        fill()
        refusals.append(refusal(lambda: memory.commit(action, Outcome(), trace(rows))))
        fill()
        refusals.append(refusal(note))
        (folder / "ballast").unlink()
    note()
    print(json.dumps([refusals, [(a.seconds, a.error) for a in memory.actions()]]))
"""


def test_a_disk_that_fills_in_mid_action_takes_that_action_and_no_next(tmp_path):
    refusals, actions = apart(
        FILLING.format(str(tmp_path)), f"mount -t tmpfs -o size=48m tmpfs {tmp_path}"
    )
    fitting, next_one, huge, _ = refusals
    assert fitting is None
    assert "no room" in next_one
    assert "disk is full" in huge
    assert [seconds for seconds, _ in actions] == [pytest.approx(499.99), 0, None]
    assert "could not be written" in actions[1][1]


LISTENING = """
import json, os
from devrobo_nodes.client import Client
with Client():
    sockets = [line.split()[1].partition(":")[0] for line in open("/proc/net/udp")][1:]
    print(json.dumps([sorted(set(sockets)), [f for f in os.listdir("/dev/shm") if "fast" in f]]))
"""


def test_dds_listens_on_loopback_alone_and_keeps_off_shared_memory():
    addresses, files = apart(LISTENING, "ip link set lo up; mount -t tmpfs tmpfs /dev/shm")
    assert addresses == ["0100007F"]
    assert files == []


def test_a_users_own_profile_and_a_process_with_other_nodes_are_left_alone(monkeypatch):
    plain = {RANGE: "LOCALHOST", "GZ_IP": "127.0.0.1"}
    assert dds_environment(network=False, owns_process=False) == plain
    monkeypatch.setenv("FASTDDS_DEFAULT_PROFILES_FILE", os.devnull)
    assert dds_environment(network=False) == plain
    assert dds_environment(network=True) == {RANGE: "SUBNET"}
