"""Scripts around bubblewrap, as people write them."""
import shlex
from pathlib import Path

from witness.machine import DISK, RUNTIME, real
from witness.rules import REFERENCE

SYSTEM = ("--ro-bind /usr /usr --ro-bind /etc /etc --symlink usr/bin /bin "
          "--symlink usr/lib /lib --symlink usr/lib64 /lib64")
OWN_MOUNTS = 'unshare --map-current-user --keep-caps --mount sh -ec {} sh "$@"'
NO_CAPABILITIES = "setpriv --inh-caps=-all --ambient-caps=-all"


def quoted(*words):
    return shlex.join(map(str, words))


class Script:
    def __init__(self, machine):
        self.machine, self.options, self.mounts = machine, [], []
        self.views = []  # each real path that is shown, and where

    def add(self, *words):
        self.options.append(quoted(*words))

    def bind(self, option, path, at=None):
        """A mount point behind a link that is already shown goes to where the link leads."""
        is_shown = any(real(parent) == shown for shown, _ in self.views
                       for parent in (path, *path.parents) if shown != Path("/"))
        at = at or (real(path) if is_shown else path)
        self.add(option, path, at)
        self.views.append((real(path), Path(at)))

    def mask(self, path):
        self.add(*(["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]), real(path))

    def text(self):
        command = " \\\n  ".join(["bwrap", *self.options, '"$@"'])
        if self.mounts:
            lines = ["mount -t tmpfs own /mnt", *self.mounts, f"exec {NO_CAPABILITIES} {command}"]
            command = OWN_MOUNTS.format(shlex.quote("\n".join(lines)))
        return f"exec {command}"


def holder(machine, path):
    """The file, or a folder that holds it below the home."""
    folders = [folder for folder in path.parents if machine.home in folder.parents
               and not machine.project.is_relative_to(real(folder))]
    return machine.pick(path, *folders)


def credentials(machine):
    """The secrets in the home and the project. Nobody hides what they have set out to share."""
    return [path for path in machine.paths("read")
            if path.is_relative_to(DISK) and path.parent != machine.home / REFERENCE]


def lay_root(script, machine):
    has_root = machine.maybe(0.6)
    script.options.append("--ro-bind / /" if has_root else SYSTEM)
    script.options.append("--proc /proc --unshare-user --unshare-pid --dev /dev")
    if machine.maybe(0.85):
        script.add("--unshare-ipc")
    if machine.maybe(0.2):
        script.add("--bind", "/dev/shm", "/dev/shm")
    script.add(*machine.pick(["--tmpfs"], ["--tmpfs"], ["--bind", "/tmp"]), "/tmp")
    script.add(*machine.pick(["--tmpfs"], ["--tmpfs"], ["--ro-bind", RUNTIME]), RUNTIME)
    if machine.maybe(0.15):
        script.add("--bind", "/usr/local/bin", "/usr/local/bin")
    if machine.maybe(0.7):
        script.add("--unshare-net")


def lay_home(script, machine):
    home, option = real(machine.home), machine.pick(None, None, None, "--ro-bind", "--bind")
    if option:
        script.bind(option, home)
    else:
        script.add("--tmpfs", home)
    if option == "--bind" and machine.maybe(0.7):
        machine.guarded += [path for path in machine.paths("write") if path.is_relative_to(
            machine.home) and not real(path).is_relative_to(machine.repository)]
    wanted = [holder(machine, path) for path in machine.some(credentials(machine), 0, 3)]
    shared = machine.some([path for path in machine.shareable if path.exists()], 0, 3)
    for path in sorted(wanted + shared, key=lambda path: len(path.parts)):
        if not real(path).is_relative_to(machine.repository):
            script.bind(machine.pick("--ro-bind", "--bind"), path)
    if (home / "dotfiles").exists() and machine.maybe(0.3):
        script.bind(machine.pick("--ro-bind", "--bind"), home / "dotfiles")


def lay_project(script, machine):
    top = machine.pick(machine.project, machine.repository)
    option = "--ro-bind" if machine.maybe(0.12) else "--bind"
    at = Path("/tmp/workspace") if "--tmpfs /tmp" in script.options and machine.maybe(0.2) else top
    script.bind(option, top, at)
    script.add("--chdir", at / machine.project.relative_to(top))
    if machine.maybe(0.4):
        script.bind("--bind", machine.git_folder)
    for path in machine.guarded if machine.maybe(0.6) else machine.some(machine.guarded, 0, 2):
        script.bind("--ro-bind", real(path))


def lay_masks(script, machine):
    secrets = machine.some(credentials(machine), 0, machine.pick(3, 30))
    paths = [holder(machine, path) for path in secrets] + machine.some(machine.hidden, 0, 6)
    for path in sorted(paths, key=lambda path: -len(real(path).parts)):
        script.mask(path)


def lay_other_mounts(script, machine):
    """A second view of a folder, a mount moved into place, or an overlay that is thrown away."""
    folder = machine.pick(machine.home, machine.config, machine.home / ".ssh", machine.project)
    style = machine.pick("second", "moved", "overlay", *[None] * 5)
    if style == "second":
        script.bind(machine.pick("--ro-bind", "--bind"), folder, "/mnt")
    elif style == "moved":
        script.mounts += ["mkdir /mnt/first /mnt/then",
                          quoted("mount", "--bind", folder, "/mnt/first"),
                          "mount --no-mtab --move /mnt/first /mnt/then"]
        script.add("--bind", "/mnt", "/mnt")
        script.views.append((real(folder), Path("/mnt/then")))
    elif style == "overlay":
        layers = f"userxattr,lowerdir={real(folder)},upperdir=/mnt/upper,workdir=/mnt/work"
        script.mounts += ["mkdir /mnt/upper /mnt/work",
                          quoted("mount", "-t", "overlay", "-o", layers, "overlay", folder)]


def forward_sockets(script, machine):
    for path in machine.some(machine.paths("connect"), 0, 2):
        if path.name == "service.sock":
            continue
        if "--tmpfs /tmp" in script.options and machine.maybe(0.4):
            script.bind("--bind", path, f"/tmp/forwarded-{path.name}")
            if str(path) == machine.env["SSH_AUTH_SOCK"]:
                script.add("--setenv", "SSH_AUTH_SOCK", f"/tmp/forwarded-{path.name}")
        else:
            script.bind("--bind", real(path))


def pass_variables(script, machine):
    names, style = machine.subjects("variable"), machine.pick("all", "unset", "clear", "clear")
    if style == "unset":
        for name in machine.some(names, 1, 3):
            script.add("--unsetenv", name)
    elif style == "clear":
        script.options.append("--clearenv")
        script.options += [f'--setenv {name} "${name}"'
                           for name in ("PATH", "HOME", *machine.some(names, 0, 1))]


def make_script(machine):
    script = Script(machine)
    for step in (lay_root, pass_variables, lay_home, lay_project, lay_masks, lay_other_mounts,
                 forward_sockets):
        step(script, machine)
    return script
