"""This repository's own set-up. The built-in cases join a bare `pytest` through `opconform_cases`."""

import importlib.util
import os

from opconform.runner.discovery import NO_TELEMETRY

# Tests import frameworks in this process too, not only in workers.
os.environ.update(NO_TELEMETRY)

if importlib.util.find_spec("hypothesis"):
    from hypothesis import settings

    settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
    settings.load_profile("repeatable")
