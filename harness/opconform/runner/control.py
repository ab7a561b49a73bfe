"""A control: a second backend, whose failures are not held against the first."""

from dataclasses import replace

from opconform.common.backend_name import BackendName
from opconform.common.result import FAILURES, IMPRECISE, NUMERIC, UNSUPPORTED, Result
from opconform.runner.discovery import parse_name


def as_control(text: str) -> str:
    """Under a label of its own, since the same backend may be under test too."""
    name = parse_name(text)
    label = f"control {BackendName(name.base, name.options)}".translate(str.maketrans(",=", "  "))
    return str(BackendName(name.base, {**name.options, "label": label}))


def controlled(failure: Result, control: Result) -> Result:
    """A failure that the control has too says nothing of the backend, and so is no pass either."""
    shown = {control.symptom, *control.other_symptoms}
    shown |= {IMPRECISE} if shown.intersection(NUMERIC) else set()
    if control.status not in FAILURES or failure.symptom not in shown:
        return failure
    return replace(
        failure,
        status=UNSUPPORTED,
        reason=f"the control fails too\n{control.reason}",
        symptom="",
        other_symptoms=(),
        tensors=(),
        used=None,
        relative_error=None,
        ruined_share=None,
    )
