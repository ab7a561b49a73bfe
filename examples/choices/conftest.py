import pytest
import torch


def pytest_addoption(parser):
    parser.addoption("--seeds", default="0:1", help="START:STOP, for the kernels that are right")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(*map(int, metafunc.config.getoption("seeds").split(":"))))


@pytest.fixture(autouse=True)
def seeded(request):
    torch.manual_seed(request.getfixturevalue("seed") if "seed" in request.fixturenames else 0)
