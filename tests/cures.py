"""Applies the program's own cures, from their data."""
import json
import shlex
from pathlib import Path


def cures(box, sandbox, only):
    """The steps of each check that `only` selects, with what they need first, by id."""
    rows = box.run("checks", "--format", "json", "--only", only).json["checks"]
    found = {row["id"]: row["cure_steps"][sandbox] for row in rows}
    return {id: cure["needs"] + cure["steps"] for id, cure in found.items()}


def real_path(box, name):
    for start, folder in [("~", box.home), ("$PWD", box.project), ("./", f"{box.project}/")]:
        if name.startswith(start):
            return f"{folder}{name.removeprefix(start)}"
    return name


def make_paths(box, step):
    for name in step["names"]:
        path = Path(real_path(box, name))
        if step["action"] == "make_folder":
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()


def edit(settings, step):
    *tables, key = step["key"]
    for table in tables:
        settings = settings.setdefault(table, {})
    names, value = step.get("names", []), step.get("value")
    old = settings.get(key)
    new = {
        "set": lambda: value,
        "default": lambda: value if old is None else old,
        "unset": lambda: None,
        "add": lambda: (old or []) + [{"name": name, **value} if value else name for name in names],
        "remove": lambda: [item for item in old or [] if item not in names],
        "put": lambda: {**(old or {}), **dict.fromkeys(names, value)},
    }[step["action"]]()
    settings[key] = new
    if new is None:
        del settings[key]


def apply(box, steps, settings=None, project_settings=None):
    """Edits the settings in place, and returns a wrapper's new options. Advice is left out."""
    options = []
    for step in steps:
        if step["action"] == "options":
            options += [real_path(box, word) for word in step["options"]]
        elif step["action"].startswith("make_"):
            make_paths(box, step)
        elif step["action"] != "advice":
            edit(project_settings if step.get("scope") == "project" else settings, step)
    return shlex.join(options)


def toml(table, keys=()):
    return "".join(toml(value, (*keys, key)) if isinstance(value, dict) else
                   f"{'.'.join(map(json.dumps, (*keys, key)))} = {json.dumps(value)}\n"
                   for key, value in table.items())
