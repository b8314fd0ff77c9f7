"""Keeps the web server and the workers running until Ctrl-C."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from slassy import lifeline
from slassy.home import home

SOURCE = Path(__file__).resolve().parents[1]  # services start here, so that they import this very code
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")

# Celery warns of root because of pickles, which our workers do not accept.
QUIET = {"PYTHONWARNINGS": "ignore:You're running the worker with superuser"}


@dataclass
class Service:
    module: list[str]
    stop_signal: signal.Signals
    sockets: list[int] = field(default_factory=list)
    niceness: int = 0

    def start(self) -> subprocess.Popen[bytes]:
        own = {lifeline.VARIABLE: str(int(self.stop_signal)), "SLASSY_HOME": str(home())}
        process = subprocess.Popen(
            [sys.executable, "-m", *self.module],
            cwd=SOURCE,
            stdin=subprocess.PIPE,
            pass_fds=self.sockets,
            env=os.environ | ONE_THREAD | QUIET | own,
        )
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + self.niceness)
        return process


def web_server(listener: socket.socket, processes: int) -> Service:
    bind = f"--bind=fd://{listener.fileno()}"
    command = ["gunicorn", "--config=python:slassy.gunicorn", bind, f"--workers={processes}", "slassy.wsgi"]
    return Service(command, signal.SIGTERM, [listener.fileno()])


def workers(count: int) -> list[Service]:
    """One process each, never forked, and behind the web server in the queue for the processor.

    Pieces are idempotent and short, so a worker is simply killed instead of waited for.
    """
    command = ["celery", "--quiet", "--app=slassy.celery", "worker", "--pool=solo"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return [Service([*command, *alone], signal.SIGKILL, niceness=10) for _ in range(count)]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def supervise(services: list[Service]) -> None:
    from django.db import connection

    connection.close()
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respect nohup
            signal.signal(number, lambda *_: stopping.set())
    processes = [service.start() for service in services]
    while not stopping.wait(1):
        for index, process in enumerate(processes):
            if process.poll() is not None:
                print(
                    f"{services[index].module[0]} ended with code {process.returncode}; restarting it.",
                    flush=True,
                )
                _hand_back([process.pid], crashed=True)
                processes[index] = services[index].start()
    for service, process in zip(services, processes, strict=True):
        process.send_signal(service.stop_signal)
    for process in processes:
        process.wait()
    _hand_back([process.pid for process in processes], crashed=False)


def _hand_back(pids: list[int], crashed: bool) -> None:
    from django.db import Error, connection

    from knowledge.pieces import hand_back

    with suppress(Error):  # without the database, the pieces are found by their missing heartbeat
        hand_back(pids, crashed)
    connection.close()
