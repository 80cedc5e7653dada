"""A kill or a full disk at any point of --write or --undo leaves the old file or the new."""
import shutil
from collections import Counter

import pytest

from fixing import quick_srt

OLD = b'{"network": {"allowedDomains": [], "deniedDomains": []},\n "filesystem": {"denyRead": []}}'
NEW = OLD.replace(b'Read": [', b'Read": ["~/.ssh"')
UNDO = ["fix", "--undo"]
CHANGING_CALLS = "/^(open|mkdir|write|fsync|rename|link|unlink|rmdir|f?ch(mod|own)|[fl]?setxattr)"
# A disk that is full stays so.
FAULTS = {"kill": "signal=KILL:when={}", "full disk": "error=ENOSPC:when={}+"}


def changing_calls(box, args):
    """Each call of a clean run that may change a file, as its name and its number among those."""
    log, counts, calls = box.runtime / "calls", Counter(), []
    tracer = ["strace", "-qqo", log, "-e", CHANGING_CALLS, "--signal=none"]
    assert box.run(*args, under=tracer).code == 0
    for line in log.read_text().splitlines():
        name = line.split("(")[0]
        counts[name] += 1
        if not name.startswith("open") or "O_CREAT" in line:
            calls.append((name, counts[name]))
    return calls


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("command", ["write", "undo"])
def test_nothing_is_lost(box, command, fault, record_property):
    file, state = box.write("../.srt-settings.json", OLD), box.home / ".local"
    box.write("../.ssh/id_work", "made up")
    state.mkdir()
    args = ["fix", "--target=srt", "--bin", quick_srt(box), "--write", "--only=cred.read_ssh"]
    if command == "undo":
        assert box.run(*args).code == 0
        args = UNDO
    start, backups = file.read_bytes(), shutil.copytree(state, box.runtime / "backups")
    calls, left = changing_calls(box, args), set()
    for name, number in calls:
        shutil.rmtree(state)
        shutil.copytree(backups, state)
        file.write_bytes(start)
        result = box.run(*args, under=["strace", "-qqo/dev/null", "-e", name,
                                       f"--inject={name}:{FAULTS[fault].format(number)}"])
        now = file.read_bytes()
        left.add(now)
        assert now in (OLD, NEW) and (result.code != 0 or now != start), (name, number, result.err)
        assert now == OLD or (box.run(*UNDO).code, file.read_bytes()) == (0, OLD), (name, number)
    record_property("faults", len(calls))
    assert left == {OLD, NEW}
