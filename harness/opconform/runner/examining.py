"""The inside of an examiner's process: answer errands one by one, in order."""

import gc
import os

from opconform import ops
from opconform.runner import wire
from opconform.runner.child import messages_on, settle_in
from opconform.runner.examiner import Errand, Examiner


def serve(connection: int, clock: int, lifeline: int) -> None:
    """A message that is no errand opens a paper, or closes it if it brings none."""
    channel, _ = settle_in(connection, clock, lifeline)
    messages = messages_on(channel)
    examiner = Examiner(*next(messages))
    ops.lookup("Add").signature()  # reads the catalogue and imports ONNX, before any check waits for that
    gc.freeze()
    gc.enable()
    channel.sendall(wire.frame(None))
    for message in messages:
        if isinstance(message, Errand):
            channel.sendall(wire.frame(examiner.do(message)))
        elif message[1]:
            examiner.open(*message)
        else:
            examiner.close(message[0])
    os._exit(0)
