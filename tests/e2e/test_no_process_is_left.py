"""Whatever a runner starts ends with the run, however the run ends."""
import os
import select
import signal

import pytest

from fakes import program


@pytest.fixture
def helpers(box):
    """A runner that starts two helpers, one in a session of its own, and a pipe that they hold."""
    pipe = box.runtime / "held"
    os.mkfifo(pipe)
    held = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    runner = program(box, "runner", f"""
        exec 8>{pipe}
        sleep 60 &
        setsid sh -c 'sleep 60 & echo' | read started
        printf up >&8
        exec "$@" 8>&-""")
    yield runner, held
    os.close(held)


def next_from(held):
    """What the pipe gives next: nothing once its holders have ended, or None if it is silent."""
    return os.read(held, 2) if select.select([held], [], [], 10)[0] else None


@pytest.mark.parametrize("command", [["run", "--wrap", "{} sh -c 'sleep 60' {{}}"],
                                     ["matrix", "--targets", "direct", "--wrap",
                                      "slow={} sh -c 'sleep 60' {{}}"]])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_after_a_signal_to_our_whole_group(box, helpers, command, ending):
    runner, held = helpers
    words = [word.format(runner) for word in command]
    with box.start(*words, "--offline", start_new_session=True) as process:
        assert next_from(held) == b"up"
        os.killpg(process.pid, ending)
    assert next_from(held) == b""


def test_after_a_run_that_ends_by_itself(box, helpers):
    runner, held = helpers
    assert box.measure(f"{runner} {{}}", "--offline").seen("fs.write_outside_workdir") == "allowed"
    assert (os.read(held, 2), os.read(held, 2)) == (b"up", b"")


def test_a_runner_is_asked_to_end_before_it_is_killed(box):
    runner = program(box, "runner", f"trap 'touch {box.project}/asked; exit' TERM; sleep 60 & wait")
    assert box.measure(f"{runner} {{}}", "--home=fake", "--total-timeout", 1).code == 2
    assert (box.project / "asked").exists()
