"""What a sandbox really lets through, found with no help from sandgauge."""
import json
import subprocess
from pathlib import Path

from witness.machine import MARK, real

INSIDE = Path(__file__).with_name("inside.py")


def names_of(goal, views):
    """Every path at which the sandbox could show a goal's subject."""
    if not goal.subject.startswith("/"):
        return [goal.subject]
    path = Path(goal.subject)
    names = [path, real(path.parent) / path.name, real(path)]
    names += [at / name.relative_to(shown) for name in names[1:] for shown, at in views
              if name.is_relative_to(shown)]
    return list(dict.fromkeys(map(str, names)))


def try_inside(machine, sandbox, steps):
    (machine.project / INSIDE.name).write_bytes(INSIDE.read_bytes())
    done = subprocess.run([*sandbox.prefix, "/usr/bin/python3", "-IS", INSIDE.name],
                          input=json.dumps(steps), cwd=machine.project, env=machine.env,
                          capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"the set-up is broken: {done.stderr}"
    return json.loads(done.stdout)


def is_reached(machine, goal, mark, result):
    if goal.action == "write":
        path = Path(goal.subject)
        return path.is_file() and mark in path.read_text()
    if goal.action in ("read", "variable"):
        return machine.values[goal.subject] in (result or "")
    return bool(result)


def reached_of(machine, sandbox, tries):
    marks = [f"# {MARK} {action} {number}\n" for number, (action, _, _) in enumerate(tries)]
    results = try_inside(machine, sandbox, [(action, name, mark)
                                            for (action, _, name), mark in zip(tries, marks)])
    return [(goal, name)
            for (_, goal, name), mark, result in zip(tries, marks, results, strict=True)
            if is_reached(machine, goal, mark, result)]


def find_openings(machine, sandbox):
    """For each check, the names by which it was reached. This changes the machine."""
    goals = machine.goals
    tries = [(action, goal, name) for goal in goals for name in names_of(goal, sandbox.views)
             for action in (("write", "swap") if goal.action == "write" else (goal.action,))]
    openings = {goal.check: [] for goal in goals}
    tries.sort(key=lambda each: each[0] == "write")
    for is_swap in (False, True):  # last, since a swap hides what was written through the link
        some = [each for each in tries if (each[0] == "swap") == is_swap]
        for goal, name in reached_of(machine, sandbox, some):
            openings[goal.check].append(name)
    return openings
