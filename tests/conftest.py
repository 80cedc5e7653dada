"""Fixtures for every test that runs the program. They all run in the lab, or not at all."""
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from support import Workstation


def pytest_configure():
    if socket.gethostname() != "sandgauge-lab" or not Path("/run/lab").is_dir():
        raise pytest.UsageError("these tests probe, so they run only in the lab: use tests/run")


@pytest.fixture
def box():
    """A home, a project and a runtime folder of the test's own."""
    home = Path(tempfile.mkdtemp(prefix="user-", dir=Path.home()))
    runtime = Path(tempfile.mkdtemp(prefix="user-", dir="/run/user/1000"))
    yield Workstation(home, runtime)
    shutil.rmtree(home, ignore_errors=True)
    shutil.rmtree(runtime, ignore_errors=True)
