"""The C unit tests, of the build that is under test."""
import subprocess

import pytest

from support import BINARY, CHECKOUT

NAMES = sorted(source.stem for source in CHECKOUT.glob("tests/unit/test_*.c"))


@pytest.mark.parametrize("name", NAMES)
def test_unit_program(name):
    done = subprocess.run([BINARY.parent / "tests/unit" / name], capture_output=True,
                          errors="replace", cwd=CHECKOUT)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "PASSED" in done.stderr and "SKIPPED" not in done.stderr
