"""What the pytest plugin does once there are cases to run."""

import pytest

from opconform.frontends.pytest_session.collection import Collection
from opconform.frontends.pytest_session.options import Options
from opconform.frontends.pytest_session.reporting import Reporting
from opconform.frontends.pytest_session.running import Running


def register(config: pytest.Config) -> None:
    options = Options(config)
    running = Running(options)
    config.add_cleanup(running.close)
    config.pluginmanager.register(running, "opconform-running")
    config.pluginmanager.register(Collection(options, running), "opconform-collection")
    if not options.in_xdist_worker:
        config.pluginmanager.register(Reporting(options), "opconform-reporting")
