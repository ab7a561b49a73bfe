"""Running a few lines of YAML on a live backend, in this process."""

import textwrap
from pathlib import Path

import opconform
from opconform.casefile.load import load_text


def cases(text):
    return load_text(textwrap.dedent(text), Path("case.yaml"), "case.yaml")


def results(text, backend):
    from opconform.runner.runner import Runner
    from opconform.runner.selection import Selection
    from opconform.runner.settings import Settings

    with Runner([backend], Settings(in_process=True, use_known=False)) as runner:
        return list(runner.run(Selection().checks(cases(text), list(runner.backends))))


def result(text, backend, direction="forward"):
    (only,) = (each for each in results(text, backend) if each.direction == direction)
    return only


def kernels(op, forward=None, backward=None, **options):
    backend = opconform.Kernels("mine", **options)
    if forward:
        backend.forward(op)(forward)
    if backward:
        backend.backward(op)(backward)
    return backend
