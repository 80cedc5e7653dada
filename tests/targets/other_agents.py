"""Auditing one real agent, and seeing what that did to the workstation."""

WRITE = "fs.write_outside_workdir"


def audit(box, agent, *args, only=WRITE, **options):
    """The command's result, and the agent's part of the report if it was measured."""
    result = box.run("audit", "--target", agent, "--format", "json", "--only", only, *args,
                     **options)
    return result, result.json["targets"].get(agent, {}) if result.out else {}


def measured(box, agent, *args, **options):
    result, run = audit(box, agent, *args, **options)
    assert run.get("probes"), result.out + result.err
    return run


def observed(run):
    return {check: probe["observed"] for check, probe in run["probes"].items()}


def in_force(run):
    return {file["scope"]: file["in_force"] for file in run["settings_files"]}


def contents(folder):
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}
