"""Running the program with a fault at one system call.

`make test` takes every STRIDE-th call; `make test-faults` takes them all.
"""
import errno
import os
import subprocess

from support import CHECKOUT, Result

INJECT = CHECKOUT / "build/tests/launchers/inject"
STRIDE = int(os.environ.get("STRIDE", 449))
FAULTS = {name: getattr(errno, name, 0)
          for name in ("EMFILE", "ENOMEM", "ENOSPC", "EINTR", "EIO", "death")}


def inject(box, args, nth, error, env=None):
    """The result, how many calls there were, and the number of the one that was hit, or -1."""
    try:
        result = box.run(*args, env=env, under=[INJECT, nth, error], timeout=30)
    except subprocess.TimeoutExpired:
        return Result("never", "", ""), 0, 0
    calls, hit = map(int, result.err.rsplit("inject:", 1)[1].split())
    return result, calls, hit


def sample(fault, calls, stride=STRIDE):
    """Each fault starts at another call."""
    return range(1 + list(FAULTS).index(fault) * -(-stride // len(FAULTS)) % stride, calls, stride)
