"""This repository's own set-up. The built-in cases join a bare `pytest` through `opconform_cases`."""

import importlib.util
import os

from opconform.runner.discovery import NO_TELEMETRY

# Tests import frameworks in this process too, not only in workers.
os.environ.update(NO_TELEMETRY)
# The threads of torch and of BLAS spin while they wait, which is very slow beside other tests' processes.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")

if importlib.util.find_spec("hypothesis"):
    from hypothesis import settings

    settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
    settings.load_profile("repeatable")
