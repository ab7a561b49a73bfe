"""The inside of a judge's process: answer tasks one by one, in order."""

import gc
import os

from opconform import ops
from opconform.runner import wire
from opconform.runner.child import messages_on, set_up
from opconform.runner.judge import Judge, Task


def serve(connection: int, clock: int, lifeline: int) -> None:
    """A message that is no task opens a case, or closes it if it brings none."""
    channel, _ = set_up(connection, clock, lifeline)
    messages = messages_on(channel)
    judge = Judge(*next(messages))
    ops.lookup("Add").signature()  # reads the catalogue and imports ONNX, before any check waits for that
    gc.freeze()
    gc.enable()
    channel.sendall(wire.frame(None))
    for message in messages:
        if isinstance(message, Task):
            channel.sendall(wire.frame(judge.do(message)))
        elif message[1]:
            judge.open(*message)
        else:
            judge.close(message[0])
    os._exit(0)
