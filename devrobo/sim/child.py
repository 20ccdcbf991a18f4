"""A child process for drawing. MuJoCo picks its GL library at import, and that library may crash.

The parent sends lines of JSON down a pipe. The pipe closes when the parent ends, however that
happens, and the child ends with it.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from importlib import import_module
from typing import Any


class Child:
    """Calls `main(newest, *arguments)` of a module. `newest` returns the last message sent."""

    def __init__(
        self, module: str, arguments: Sequence[str], gl: str, files: Sequence[int] = ()
    ) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - It lives as long as the child.
        self._unsent = b""
        environment = os.environ | {"MUJOCO_GL": gl, "PYTHONPATH": os.pathsep.join(sys.path)}
        if gl != os.environ.get("MUJOCO_GL"):
            environment.pop("PYOPENGL_PLATFORM", None)
        read_end, self._pipe = os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module, *arguments],
            stdin=read_end,
            stdout=self._log,
            stderr=self._log,
            env=environment,
            pass_fds=files,
            process_group=0,  # Ctrl-C is for the parent to handle.
        )
        os.close(read_end)

    def send(self, message: object, wait: bool = True) -> None:
        """Send a message. Without `wait`, it is dropped if the child is still behind."""
        self._unsent = self._unsent or f"{json.dumps(message)}\n".encode()
        os.set_blocking(self._pipe, wait)
        try:
            while self._unsent:
                self._unsent = self._unsent[os.write(self._pipe, self._unsent) :]
        except (BlockingIOError, BrokenPipeError):
            pass

    def last_words(self) -> str:
        """Why a child that has ended did so."""
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else f"exit status {self.process.returncode}"

    def close(self) -> None:
        """End the child."""
        if not self._log.closed:
            self.process.kill()
            self.process.wait()
            os.close(self._pipe)
            self._log.close()


def _run(module: str, *arguments: str) -> None:
    lines: deque[bytes] = deque(maxlen=1)
    arrived = threading.Event()

    def listen() -> None:
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            for line in pipe:
                lines.append(line)
                arrived.set()
        os._exit(1)

    def newest() -> Any:
        arrived.wait()
        return json.loads(lines[-1])

    threading.Thread(target=listen, daemon=True).start()
    import_module(module).main(newest, *arguments)
    os._exit(0)  # GL libraries are apt to crash in their own clean-up.


if __name__ == "__main__":
    _run(*sys.argv[1:])
