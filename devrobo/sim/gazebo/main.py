"""The Gazebo server's process. It lasts exactly as long as its parent."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from shutil import rmtree
from socket import socket
from threading import Thread
from traceback import print_exc

from devrobo.sim.gazebo.channel import Channel, Setup


def main(descriptor: int, folder: Path) -> None:
    """Serve the parent at the other end of this socket."""
    connection = socket(fileno=descriptor)
    connection.set_inheritable(False)
    Thread(target=_follow_parent, args=(folder,), daemon=True).start()
    try:
        channel = Channel(connection)
        _, number, payload = channel.receive()
        setup = Setup(**json.loads(payload))
        if setup.gui:
            subprocess.Popen(["gz", "sim", "-g"], stdin=subprocess.DEVNULL)
        _keep_files_in(folder)
        os.environ.pop("DISPLAY", None)  # Without one, cameras render through EGL.

        from devrobo.sim.gazebo.server import Server  # Gazebo reads the environment as it loads.

        Server(setup, channel, number).run()
    except ConnectionError:
        _follow_parent(folder)
    except Exception:
        print_exc()
    os._exit(1)  # Gazebo's destructors would wait for its threads.


def _keep_files_in(folder: Path) -> None:
    """Have Gazebo write its logs and settings there. It still finds downloaded models."""
    if (downloads := Path.home() / ".gz/fuel").is_dir():
        os.environ.setdefault("GZ_FUEL_CACHE_PATH", str(downloads))
    os.environ["HOME"] = str(folder)


def _follow_parent(folder: Path) -> None:
    """Once the parent has gone, however it went, clear up and end the GUI with this process."""
    os.read(sys.stdin.fileno(), 1)
    rmtree(folder, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
