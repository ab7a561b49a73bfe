"""What every process that the runner starts does first, and how it reads its messages."""

import faulthandler
import fcntl
import os
import pickle
import signal
import socket
import threading
from collections.abc import Iterator
from typing import Any

from opconform.runner import wire


def set_up(connection: int, clock: int, lifeline: int) -> tuple[socket.socket, int]:
    """Returns the channel to the main process, and a descriptor of this process's output."""
    for descriptor in (connection, clock, lifeline):
        os.set_inheritable(descriptor, False)
    _die_with_parent(lifeline)
    output = os.dup(2)  # which stays ours, wherever a kernel points its stderr
    faulthandler.enable(output, all_threads=False)
    faulthandler.register(signal.SIGTERM, output, all_threads=False, chain=True)  # shows where it hung
    return socket.socket(fileno=connection), output


def messages_on(channel: socket.socket) -> Iterator[Any]:
    stream = channel.makefile("rb", buffering=1 << 16)
    while header := stream.read(wire.HEADER.size):
        yield pickle.loads(stream.read(*wire.HEADER.unpack(header)))


def forget_output(output: int) -> None:
    """So that a crash quotes its own check's output, and a talkative backend cannot fill the disk."""
    if os.lseek(output, 0, os.SEEK_CUR):
        os.ftruncate(output, 0)
        os.lseek(output, 0, os.SEEK_SET)


def _die_with_parent(lifeline: int) -> None:
    """The lifeline is a pipe that only the parent holds open.

    On Linux its closing sends the whole group a fatal SIGIO, which works even while a hung kernel holds the
    GIL. The thread serves where SIGIO is ignored.
    """

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, daemon=True).start()
