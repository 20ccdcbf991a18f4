"""The program in which Fast Downward runs. It is started as a script, and imports no devrobo.

Loading the translator takes longer than solving a small problem, so it is loaded once, and each
request forks. Requests and replies are lines of JSON. When standard input closes, however that
comes about, any work is killed and this ends. Its files have no names, so none can be left behind.
"""

import ctypes
import gc
import json
import os
import resource
import runpy
import select
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from tempfile import TemporaryFile
from typing import IO, Any, NoReturn

TRANSLATOR = "fast_downward.translate"
TRANSLATE_OUT_OF_MEMORY = 20
SEARCH_UNSUPPORTED = 34
LOG_BYTES = 600
PR_SET_PDEATHSIG = 1

_prctl = ctypes.CDLL(None).prctl


def _answer(binary: str, request: dict[str, Any]) -> dict[str, Any]:
    """Translate, and run the first of the searches that supports the task."""
    with ExitStack() as stack:
        domain, problem, task, plan = (stack.enter_context(TemporaryFile("w+")) for _ in range(4))
        for file, text in (domain, request["domain"]), (problem, request["problem"]):
            file.write(text)
            file.flush()
        status, log = _run(partial(_translate, domain, problem, task), request["memory"])
        for search in request["searches"] if status == 0 else ():
            status, log = _run(partial(_search, binary, search, task, plan), request["memory"])
            if status != SEARCH_UNSUPPORTED:
                break
        return {"status": status, "log": log, "plan": plan.read()}


def _path(file: IO[str]) -> str:
    os.set_inheritable(file.fileno(), True)
    return f"/proc/self/fd/{file.fileno()}"


def _translate(domain: IO[str], problem: IO[str], task: IO[str]) -> None:
    gc.disable()  # It frees little, and takes much of the time on larger problems.
    sys.argv[1:] = _path(domain), _path(problem), "--sas-file", _path(task)
    runpy.run_module(TRANSLATOR, run_name="__main__")


def _search(binary: str, search: str, task: IO[str], plan: IO[str]) -> None:
    os.dup2(os.open(_path(task), os.O_RDONLY), 0)
    os.execv(binary, [binary, "--search", search, "--internal-plan-file", _path(plan)])


def _run(work: Callable[[], None], memory: int) -> tuple[int, str]:
    """The exit status of some work in a process of its own, and the end of what it printed."""
    (output, write_end), host = os.pipe(), os.getpid()
    if not (worker := os.fork()):
        _work(work, memory, write_end, host)
    os.close(write_end)
    log = b""
    while sys.stdin not in select.select([sys.stdin, output], [], [])[0]:
        if not (more := os.read(output, 65536)):
            os.close(output)
            return os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]), log.decode(errors="replace")
        log = (log + more)[-LOG_BYTES:]
    os.kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)
    sys.exit()


def _work(work: Callable[[], None], memory: int, output: int, host: int) -> NoReturn:
    status = 1
    try:
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.dup2(output, 1)
        os.dup2(output, 2)
        with suppress(ValueError):  # The user's own limit is lower.
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if os.getppid() == host:
            work()
            status = 0
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else 1
        print(leaving.code)
    except MemoryError:
        status = TRANSLATE_OUT_OF_MEMORY
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(status)


def _serve(binary: str) -> None:
    import_module(f"{TRANSLATOR}.main")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for line in sys.stdin:
        if line.endswith("\n"):
            print(json.dumps(_answer(binary, json.loads(line))), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
