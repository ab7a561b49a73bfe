"""What the pytest plugin does once there are cases to run, or results to collect."""

import pytest

from opconform.frontends.pytest_session.assertions import Assertions
from opconform.frontends.pytest_session.collection import Collection
from opconform.frontends.pytest_session.options import Options
from opconform.frontends.pytest_session.reporting import Reporting
from opconform.frontends.pytest_session.running import Running


def register(config: pytest.Config) -> None:
    options = Options(config)
    if options.suites:
        running = Running(options)
        config.add_cleanup(running.close)
        config.pluginmanager.register(running, "opconform-running")
        config.pluginmanager.register(Collection(options, running), "opconform-collection")
    config.pluginmanager.register(Assertions(options), "opconform-assertions")
    if not options.in_xdist_worker:
        config.pluginmanager.register(Reporting(options), "opconform-reporting")
