"""Starts the Gazebo server apart from everything else, asks it things, and ends it."""

import os
import re
import signal
import socket
import subprocess
import sys
import weakref
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from uuid import uuid4

from devrobo.errors import BadInputError, DevroboError, ErrorCode
from devrobo.sim.gazebo.channel import Channel, Request

BINDINGS = ("gz.sim9", "gz.math8", "gz.msgs11", "gz.transport14")
ANSWER_SECONDS = 180  # Loading a world or compiling shaders in software can take a minute.
LOG_LINES = 6
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


class ServerProcess:
    """A child process, because Gazebo takes over signals and standard output and may abort.

    Attributes:
        folder: For the simulation's files. Whichever process outlives the other removes it.
        partition: The `GZ_PARTITION` in which Gazebo's own tools find this simulation.
    """

    def __init__(self, resources: Path) -> None:
        if find_spec("gz") is None or not all(map(find_spec, BINDINGS)):
            raise BadInputError(
                f"Gazebo Ionic's Python bindings are not installed for {sys.executable}. "
                "Run `make gazebo` in the checkout, and then use .gazebo/bin/devrobo."
            )
        self.folder = Path(mkdtemp(prefix="devrobo-gazebo-"))
        self.partition = f"devrobo-{uuid4().hex}"
        self._log = self.folder / "server.log"
        ours, theirs = socket.socketpair()
        arguments = [str(theirs.fileno()), str(self.folder)]
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "devrobo.sim.gazebo.main", *arguments],
                env=_environment(self.partition, resources),
                stdin=subprocess.PIPE,  # Its end tells the server that this process has gone.
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # After Ctrl-C the arms still need physics to stop in.
            )
        ours.settimeout(ANSWER_SECONDS)
        self._channel = Channel(ours)
        self._asked = 0
        self._end = weakref.finalize(self, _end, self._process, ours, self.folder)

    @property
    def pid(self) -> int:
        """The server's process id, which is also its process group's."""
        return self._process.pid

    def ask(self, request: Request, payload: bytes = b"") -> bytes:
        """Have the server do one thing, and wait for its answer."""
        if not self._end.alive:
            raise DevroboError(ErrorCode.PEER_LOST, "Gazebo has ended. Start the simulator again.")
        self._asked += 1
        try:
            self._channel.send(request, self._asked, payload)
            while True:
                _, number, answer = self._channel.receive()
                if number == self._asked:  # An interrupted call leaves its answer behind.
                    return answer
        except (ConnectionError, TimeoutError) as error:
            fault = "stopped answering" if isinstance(error, TimeoutError) else "ended"
            message = f"Gazebo {fault}. {self._last_words()}"
            self.close()
            raise DevroboError(ErrorCode.PEER_LOST, message) from None

    def close(self) -> None:
        """End the server and its GUI, and remove the folder."""
        self._end()

    def _last_words(self) -> str:
        with suppress(OSError):
            text = COLOUR_CODE.sub("", self._log.read_text(errors="replace"))
            if lines := [line for line in text.splitlines() if line.strip()]:
                return "\n  ".join(["Its last words:", *lines[-LOG_LINES:]])
        return "Start the simulator again."


def _end(process: subprocess.Popen[bytes], connection: socket.socket, folder: Path) -> None:
    # Gazebo has nothing to save. Until it is waited for, the group's id cannot be reused.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    connection.close()
    rmtree(folder, ignore_errors=True)


def _environment(partition: str, resources: Path) -> dict[str, str]:
    def joined(name: str, path: Path) -> str:
        return os.pathsep.join(filter(None, [str(path), os.environ.get(name)]))

    prefix = Path(sys.prefix)
    # What `conda activate` would set.
    activation = {
        "OGRE2_RESOURCE_PATH": prefix / "lib/OGRE-Next",
        "GZ_CONFIG_PATH": prefix / "share/gz",
    }
    return {
        **{name: str(path) for name, path in activation.items() if path.is_dir()},
        **{name: value for name, value in os.environ.items() if name != "GZ_RELAY"},
        "GZ_PARTITION": partition,
        "GZ_IP": "127.0.0.1",
        "GZ_SIM_RESOURCE_PATH": joined("GZ_SIM_RESOURCE_PATH", resources),
        "PATH": joined("PATH", prefix / "bin"),
        "OPENBLAS_NUM_THREADS": "1",
    }
