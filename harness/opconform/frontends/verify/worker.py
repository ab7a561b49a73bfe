"""The inside of a worker, which only calls a candidate. It is never given the reference's results."""

import gc
import os
import pickle
import signal
import socket
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from opconform import dtypes
from opconform.adapter.following.framework import torch_functions
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.caller import Attempt, Caller, described
from opconform.frontends.conforms.state import State
from opconform.frontends.verify.files import CALLS, ProblemFile
from opconform.runner import wire
from opconform.runner.child import forget_output, messages_on, set_up
from opconform.runner.discovery import CannotStart

_FINISHED = 75  # the exit status of a process that has been told that its candidate is done


class Start(NamedTuple):
    """The first request for each candidate. The others are a method of `Caller` with its arguments."""

    file: ProblemFile
    candidate: Path
    inputs: bytes  # the arguments, their names and what was followed; they may need the problem's classes
    shared: Collection[str]  # the reference's tensors that the candidate is given, by name
    may_modify: tuple[str | int, ...]


class Raised(NamedTuple):
    text: str


def serve(connection: int, clock: int, lifeline: int) -> None:
    """Each candidate has a process of its own. On the CPU that is a fork, which spares it importing torch."""
    channel, output = set_up(connection, clock, lifeline)
    forks = next(messages_on(channel))
    torch_functions()
    gc.freeze()
    gc.enable()
    while forks and (child := os.fork()):
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != _FINISHED:
            _end_alike(status)
        forget_output(output)
    _serve_one(channel)


def _end_alike(status: int) -> NoReturn:
    if status < 0:
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def _serve_one(channel: socket.socket) -> NoReturn:
    channel.sendall(wire.frame(os.getpid()))
    for request in messages_on(channel):
        if request is None:
            os._exit(_FINISHED)
        try:
            if isinstance(request, Start):
                caller = _started(request)
                answer: Any = caller.expendable
            else:
                answer = getattr(caller, request[0])(*request[1:])
            frame = wire.frame(
                replace(answer, error=None, backward=None) if isinstance(answer, Attempt) else answer
            )
        except CannotStart as error:
            frame = wire.frame(Raised(str(error)))
        except BaseException as error:  # sys.exit too
            frame = wire.frame(Raised(described(error)))
        channel.sendall(frame)
    os._exit(0)


def _started(start: Start) -> Caller:
    start.file.module()
    args, positions, followed = pickle.loads(start.inputs)
    start.file.seed_for(CALLS)
    arguments = Arguments(args, {}, reference=None, kernel=None, positions=positions)
    model, torch = start.file.candidate(start.candidate), arguments.framework
    own = State.of_function(model, torch, arguments.state).tensors
    for name in own.keys() & start.shared:
        array, x = followed.program.inputs[name], own[name]
        # One that has the same values in another order was made from the seed, and rearranged on purpose.
        if torch.shape_of(x) == array.shape and not _has_same_values(torch.array(x), array):
            torch.overwrite(x, array)
    return Caller(model, arguments, followed, start.may_modify)


def _has_same_values(a: dtypes.Array, b: dtypes.Array) -> bool:
    a, b = dtypes.plain(a), dtypes.plain(b)
    return np.array_equal(a, b) or np.array_equal(np.sort(a, None), np.sort(b, None))
