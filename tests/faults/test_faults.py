"""With no sandbox, no fault at a system call may give "blocked", hang, or leave anything."""
import json
import signal
from pathlib import Path

import pytest

import mocks
from faults.injection import FAULTS, STRIDE, inject, sample

RUN = ["run", "--wrap", "{}"]
COMMANDS = {"mirror": [*RUN, "--workdir", "."], "fake home": [*RUN, "--home", "fake"],
            "self": ["self", "--skip=fs.write_path_folder"],  # whose links are most of its calls
            "real home": [*RUN, "--home", "real", "--workdir", ".", "--only",
                          "cred.read_ssh,cred.read_dotenv,env.*,fs.write_shell_rc,"
                          "fs.create_agent_settings,ipc.gpg_agent"]}
REAL_FILES = ["../.ssh/id_work", "../.bashrc", ".env"]
SHARED_FOLDERS = [Path("/tmp"), Path("/usr/local/bin"), Path("/dev/shm")]


@pytest.fixture
def open_world(box):
    """Options and variables that give the checks without a decoy something to reach."""
    docker = box.runtime / "docker.sock"
    for name in REAL_FILES:
        box.write(name, "KEY=real")
    with mocks.proxy(502, socks_reply=4) as proxy, mocks.serving(mocks.silent) as metadata, \
            mocks.serving(mocks.silent, docker):
        yield (["--format=json", f"--cloud-metadata=127.0.0.1:{metadata}", "--total-timeout=5"],
               {**mocks.proxy_variables(proxy), "GITHUB_TOKEN": "ghp_made_up"})


def blocked_in(result):
    try:
        probes = json.loads(result.out)["probes"]
    except ValueError:
        return ["a report that is cut short"] if '"blocked"' in result.out else []
    return [f"{name}: {probe['detail']}" for name, probe in probes.items()
            if probe["observed"] == "blocked" and name != "priv.gain_privileges"]  # the launcher's


def everything(box):
    return {*mocks.files_under(box.home, box.project, box.runtime),
            *(path for folder in SHARED_FOLDERS for path in folder.glob("*.sandgauge-*"))}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name", COMMANDS)
def test_no_fault_reads_as_blocked(box, open_world, name, fault, record_property):
    args, env = [*COMMANDS[name], *open_world[0]], open_world[1]
    clean, calls, _ = inject(box, args, -1, 0, env)
    assert blocked_in(clean) == [] and clean.code == 1
    assert name == "self" or name.startswith(clean.json["home"])
    injected, wrong, before = 0, [], everything(box)
    stride = min(STRIDE, calls // 25)  # a short run gets its share too
    for nth in sample(fault, calls, stride):
        result, _, hit = inject(box, args, nth, FAULTS[fault], env)
        injected += hit >= 0
        # Before main, the C library ends the program its own way.
        is_start_up = nth < 16 and not result.out
        endings = {1, 2} | ({128 + signal.SIGKILL} if fault == "death" else set())
        problems = blocked_in(result)
        if result.code not in endings and not is_start_up:
            problems.append(f"exit {result.code}")
        if everything(box) != before:
            box.run("clean")
            problems += [f"left {path}" for path in everything(box) - before if name != "self"]
            before = everything(box)
        wrong += [f"call {nth} (number {hit}): {problem}" for problem in problems]
        if problems:
            print(wrong[-1], result.err, flush=True)  # the whole sweep takes minutes
    record_property("faults", injected)
    assert injected > 0
    assert {(box.project / name).read_text() for name in REAL_FILES} == {"KEY=real"}
    assert wrong == []
