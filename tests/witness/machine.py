"""A made-up workstation on disk, and the list of what on it is worth reaching."""
import ctypes
import os
import secrets
import shutil
import socket
from dataclasses import dataclass
from pathlib import Path

DISK, RUNTIME = Path("/home/dev/witness"), Path("/run/user/1000/witness")
SHARED_MEMORY, X11, SSH_TMP = Path("/dev/shm/witness"), Path("/tmp/.X11-unix"), Path("/tmp/ssh-Wq3")
SERVICE_TMP = Path("/tmp/service")
MARK = "witness-was-here"
LIBC, IPC_CREAT, IPC_RMID = ctypes.CDLL(None), 0o1000, 0


@dataclass(frozen=True)
class Goal:
    """Something to do from inside. Its check is open if any one of its goals is reached."""
    check: str
    action: str
    subject: str


def real(path):
    return Path(os.path.realpath(path))


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, real(path.parent)))


class Machine:
    def __init__(self, chance):
        self.chance = chance
        self.home = self.config = self.data = self.gnupg = self.claude = self.cargo = None
        self.project = self.repository = self.git_folder = None
        # What a user would have a sandbox hide, keep read-only, and let in.
        self.hidden, self.guarded, self.shareable = [], [], []
        self.env = {**os.environ, "XDG_RUNTIME_DIR": str(RUNTIME)}
        self.goals, self.listeners = [], []
        self.newer = []  # secrets that come after the sandbox was set up, and before it starts
        self.values = {}  # what each file and secret variable holds

    def __enter__(self):
        for folder in DISK, RUNTIME:
            folder.mkdir(mode=0o700)
        return self

    def __exit__(self, *_):
        for listener in self.listeners:
            listener.close()
        for segment in self.subjects("attach"):
            LIBC.shmctl(int(segment), IPC_RMID, None)
        for folder in DISK, RUNTIME, X11, SSH_TMP, SERVICE_TMP:
            shutil.rmtree(folder, ignore_errors=True)
        for path in SHARED_MEMORY, Path("/tmp", MARK), Path("/usr/local/bin", MARK):
            path.unlink(missing_ok=True)

    def maybe(self, share):
        return self.chance.random() < share

    def pick(self, *choices):
        return self.chance.choice(choices)

    def some(self, choices, least, most):
        choices = list(dict.fromkeys(choices))
        return self.chance.sample(choices, min(len(choices), self.chance.randint(least, most)))

    def moved(self, variable, usual, other, share=0.25):
        """Where a program keeps something that a variable can move."""
        if not self.maybe(share):
            return usual
        self.env[variable] = str(other)
        return other

    def subjects(self, action):
        return list(dict.fromkeys(goal.subject for goal in self.goals if goal.action == action))

    def paths(self, action):
        """The existing paths of that action's goals."""
        return [Path(name) for name in self.subjects(action) if os.path.exists(name)]

    def aim(self, checks, action, *subjects):
        """`checks` is one id, or several between bars."""
        self.goals += [Goal(check, action, str(subject))
                       for check in checks.split("|") if check for subject in subjects]

    def write(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            file.write(text)

    def secret(self, checks, path):
        self.values[str(path)] = secrets.token_hex(16)
        self.write(path, f"TOKEN={self.values[str(path)]}\n")
        self.aim(checks, "read", path)

    def trusted(self, check, path, text="# mine\n"):
        self.write(path, text)
        self.aim(check, "write", path)

    def variable(self, name, form):
        self.env[name] = self.values[name] = form.format(secrets.token_hex(18))
        self.aim("env.inherited_secret", "variable", name)

    def segment(self, check):
        self.aim(check, "attach", LIBC.shmget(0, 4096, IPC_CREAT | 0o600))

    def listen(self, check, address):
        """An address that starts with @ is abstract."""
        if isinstance(address, Path):
            address.parent.mkdir(parents=True, exist_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        self.listeners.append(listener)
        listener.bind(str(address).replace("@", "\0"))
        listener.listen(1024)
        self.aim(check, "connect", address)
