"""The C unit tests, as shipped and under the sanitizers."""
import subprocess

import pytest

from support import CHECKOUT

NAMES = sorted(source.stem for source in CHECKOUT.glob("tests/unit/test_*.c"))


@pytest.mark.parametrize("build", ["build", "build/sanitized"])
@pytest.mark.parametrize("name", NAMES)
def test_unit_program(build, name):
    done = subprocess.run([CHECKOUT / build / "tests/unit" / name], capture_output=True,
                          errors="replace", cwd=CHECKOUT)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "PASSED" in done.stderr and "SKIPPED" not in done.stderr
