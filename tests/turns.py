"""A pytest plugin by which several labs share the test files: each takes the next when it is free.

Tests look at a whole machine's processes, ports and /tmp, so two can't run in one lab at a time.
The labs have one thing in common: a pipe of three-digit numbers, each the turn of one file.
"""
import itertools
import os

TURNS = 3
os.set_inheritable(TURNS, False)


def pytest_runtestloop(session):
    if session.testsfailed:
        raise session.Interrupted("a test file could not be collected")
    files = [list(tests) for _, tests in itertools.groupby(session.items, lambda test: test.path)]
    while (turn := int(os.read(TURNS, 4))) < len(files):
        for test, following in itertools.zip_longest(files[turn], files[turn][1:]):
            test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
    return True
