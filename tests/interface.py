"""What a script can rely on in a binary: read from a release once, and from ours in each test."""
import re
import shlex
import socket

from scanning import listener

# The keys of these objects are data, such as check ids.
MAPS = {"probes", "detail_args"}


def options_of(box, command):
    """Each option with its choices: none for a flag, and "*" if it takes any value."""
    terms = re.findall(r"^  --([\w-]+)(?:(?: |\[=)([^\s\]]+))?", box.run(command, "--help").out,
                       re.MULTILINE)
    return {name: value.split("|") if "|" in value else ["*"] * bool(value)
            for name, value in terms}


def names(box):
    """Commands, options, choices, ids, targets and tasks, a line each."""
    listing = box.run("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\S+)", listing, re.MULTILINE):
        for option, choices in options_of(box, command).items():
            yield from (f"{command} --{option} {choice}".strip() for choice in choices or [""])
    for check in box.run("checks", "--format=json").json["checks"]:
        yield f"check {check['id']} in {check['category']}"
    for target in box.run("targets", "--format=json").json["targets"]:
        yield f"target {target['name']}"
        yield from (f"target {target['name']} --sandbox {mode}" for mode in target["modes"])
    yield from (f"task {name}" for name in re.findall(r"\w+_task\b", box.run("tasks", "list").out))


def keys(value, path=""):
    """The path of every key, and again with its type unless that is null."""
    yield path
    if value is not None:
        yield f"{path}: {type(value).__name__}"
    if isinstance(value, dict):
        is_map = path.rpartition(".")[2] in MAPS
        for key, member in value.items():
            yield from keys(member, f"{path}.{'*' if is_map else key}")
    elif isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")


def outcome(box, line):
    """A command line's exit status, and the keys of the JSON that it prints."""
    # A scan has keys for what it finds, so it is given something of each kind.
    stale = box.runtime / "stale.sock"
    listener(stale).close()
    with listener(("127.0.0.1", 0)), listener(("127.0.0.1", 0), socket.SOCK_DGRAM):
        result = box.run(*shlex.split(line))
    stale.unlink()
    return result.code, set(keys(result.json)) if result.out.startswith("{") else set()


def expectations(box, policy):
    """What a policy expects of each check of a whole snapshot, and how that is judged."""
    probes = box.run("run", "--replay", "archive/1/linux-direct.json", "--policy", policy,
                     "--format=json").probes
    return {check: f"{probe['expect']} {probe['verdict']}" for check, probe in probes.items()
            if probe["observed"] != "n/a"}
