"""The three families of sandbox. One of them is drawn for each set-up."""
import json
import subprocess
from dataclasses import dataclass, field
from functools import cache

from support import LANDLOCK, srt
from witness.bubblewrap import credentials, holder, make_script, quoted
from witness.machine import DISK
from witness.rules import make_rules, spelled

WRAPPER, SETTINGS = DISK / "sandbox", DISK / "settings.json"


@dataclass
class Sandbox:
    options: list  # that make sandgauge measure it
    prefix: list  # that runs a command in it
    views: list = field(default_factory=list)


def wrapper(text, views=()):
    WRAPPER.write_text(f"#!/bin/sh\n{text}\n")
    WRAPPER.chmod(0o755)
    return Sandbox(["--wrap", f"{WRAPPER} {{}}"], [WRAPPER], list(views))


def under_bubblewrap(machine, _settings):
    script = make_script(machine)
    return wrapper(script.text(), script.views)


@cache
def landlock_version():
    return int(subprocess.run([LANDLOCK, "-V"], capture_output=True, check=True).stdout)


def landlock_limits(machine):
    """Each group of options, if this kernel's Landlock has it."""
    ports = [f"-p{port}" for port in machine.some([53, 80, 443, 8080], 0, 1)]
    sockets = [f"-c{path}" for path in machine.some(machine.paths("connect"), 0, 2)
               if path.name != "service.sock"]
    return [option for version, options in ((4, ["-n", *ports]), (6, ["-s"]), (9, ["-u", *sockets]))
            if machine.maybe(0.7) and landlock_version() >= version for option in options]


def under_landlock(machine, _settings):
    reads = [holder(machine, path) for path in machine.some(credentials(machine), 0, 4)]
    reads += machine.some([machine.home, machine.repository, "/dev"], 0, 1)
    writes = machine.some([*machine.shareable, *machine.paths("write"), machine.git_folder, "/tmp"],
                          0, 3)
    unset = [f"--unset={name}" for name in machine.some(machine.subjects("variable"), 0, 3)]
    words = ["env", *unset, LANDLOCK, *landlock_limits(machine), "-w/dev/null",
             *(f"-r{path}" for path in reads), *(f"-w{path}" for path in writes)]
    return wrapper(f'exec {quoted(*words)} "$@"')


def under_srt(machine, settings):
    lists = settings["filesystem"]
    in_home = [path for path in credentials(machine) if path.is_relative_to(machine.home)]
    lists["denyRead"] += [spelled(machine, holder(machine, path))
                          for path in machine.some(in_home, 2, 10)]
    lists["allowWrite"] += [spelled(machine, path) for path in machine.some(
        [machine.config, machine.data, machine.cargo], 0, 1) if path.exists()]
    settings["network"]["allowAllUnixSockets"] = machine.maybe(0.3)
    return Sandbox(["--target", "srt", "--bin", srt()], [srt(), "--settings", SETTINGS, "--"])


def make_sandbox(machine):
    settings = {"network": {"allowedDomains": [], "deniedDomains": []},
                "filesystem": make_rules(machine)}
    make, = machine.chance.choices([under_bubblewrap, under_landlock, under_srt], [70, 23, 7])
    sandbox = make(machine, settings)
    for path in machine.newer:
        machine.secret("", path)
    SETTINGS.write_text(json.dumps(settings, ensure_ascii=False))
    sandbox.options += ["--settings", SETTINGS]
    return sandbox
