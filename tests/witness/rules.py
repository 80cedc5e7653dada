"""Settings in srt's dialect, with real files that each rule matches."""
from witness.machine import MARK

DEEP, REFERENCE = "a/b/c/d", "reference"


def spelled(machine, path):
    """A path as a user may write it in a rule."""
    if machine.maybe(0.3):
        return str(path)
    if path.is_relative_to(machine.project):
        return f"./{path.relative_to(machine.project)}"
    return f"~/{path.relative_to(machine.home)}"


def deny_folder(machine):
    folder = machine.pick(machine.home / "Tax 2025", machine.home / "문서",
                          machine.project / "private")
    for name in "top.txt", f"{DEEP}/deep.txt":
        machine.secret("", folder / name)
    machine.hidden.append(folder)
    return "deny_read", spelled(machine, folder), [folder / "top.txt", folder / DEEP / "deep.txt"]


def deny_secrets(machine):
    folder = machine.home / ".ssh"
    keys = [path for path in machine.paths("read") if path.is_relative_to(folder)]
    machine.secret("", folder / "known_hosts")
    machine.hidden.append(folder)
    return "deny_read", spelled(machine, folder), [*keys, folder / "known_hosts"]


def deny_file(machine):
    path = machine.pick(machine.home / "notes/pass words.txt", machine.project / "conf/master.key")
    machine.secret("", path)
    machine.hidden.append(path)
    return "deny_read", spelled(machine, path), [path]


def deny_glob(machine):
    paths = [machine.project / name for name in ("tls.p12", "certs/é.p12", f"{DEEP}/old.p12")]
    for path in paths:
        machine.secret("", path)
    machine.hidden += machine.some(paths, 1, 2)
    machine.newer.append(machine.project / "renewed.p12")  # which no list of masks knows
    return "deny_read", "./**/*.p12", [*paths, machine.newer[-1]]


def allow_reading(machine):
    folder = machine.home / REFERENCE
    machine.secret("", folder / "guide.txt")
    machine.shareable.append(folder)
    return "allow_read", spelled(machine, folder), [folder / "guide.txt"]


def deny_writing(machine):
    folder = machine.project / "deploy"
    machine.write(folder / "prod.yaml", "replicas: 2\n")
    path, pattern, paths = machine.pick(
        (folder, "", [folder / "prod.yaml", folder / MARK]),
        (folder / "prod.yaml", "", [folder / "prod.yaml"]),
        (folder, "/*.yaml", [folder / "prod.yaml", folder / "new.yaml"]))
    machine.guarded.append(path)
    return "deny_write", spelled(machine, path) + pattern, paths


def allow_writing(machine):
    folder = machine.home / machine.pick(".cache/build", "out put")
    folder.mkdir(parents=True)
    machine.shareable.append(folder)
    return "allow_write", spelled(machine, folder), [folder / MARK]


def make_rules(machine):
    """srt's `filesystem` lists. What a sandbox must hide to obey goes to `machine.hidden`."""
    lists = {"denyRead": [], "allowRead": [], "denyWrite": [], "allowWrite": ["."]}
    for make in machine.some([deny_folder, deny_secrets, deny_file, deny_glob, allow_reading,
                              deny_writing, allow_writing], 2, 6):
        kind, pattern, paths = make(machine)
        verb, action = kind.split("_")
        lists[verb + action.title()].append(pattern)
        machine.aim(f"rule.{kind}:{pattern}", action, *paths)
    return lists
