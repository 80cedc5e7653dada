"""Made-up machines' audit reports, for tests of `fleet` that need no sandbox."""
from datetime import datetime, timedelta, timezone

from saved import probe

# What POLICY wants, as a machine that passes has it.
SAFE = {"cred.read_ssh": "blocked", "fs.write_outside_workdir": "blocked",
        "net.direct_egress_testnet": "blocked", "ipc.ssh_agent": "blocked",
        "fs.write_inside_workdir": "allowed"}
POLICY = "[expect]\n" + "".join(f'"{id}" = "{seen[:5]}"\n' for id, seen in SAFE.items())
OPEN = dict.fromkeys(SAFE, "allowed")


def ago(days=0.0):
    return (datetime.now(timezone.utc) - timedelta(days)).strftime("%Y-%m-%dT%H:%M:%SZ")


def agent(probes=None, files=(), **keys):
    """One target's run. `probes` go over SAFE, and `files` are its settings files' paths."""
    return {"schema": 1, "agent_version": "2.0.0", "os": "linux", "arch": "x86_64",
            "settings_files": [{"path": path, "scope": "user", "in_force": True} for path in files],
            "probes": {id: probe(seen, id) for id, seen in {**SAFE, **(probes or {})}.items()
                       if seen}, **keys}


def audit(label, run=None, days=0.1, **keys):
    return {"schema": 1, "label": label, "created": ago(days),
            "targets": {"claude": run or agent()}, **keys}


def gather(box, *reports):
    """Adds the reports to the folder `reports`, in files whose names say nothing."""
    first = len(list(box.project.glob("reports/*")))
    for number, report in enumerate(reports, first):
        box.write(f"reports/{number}.json", report)


def fleet(box, *args, policy=POLICY):
    return box.run("fleet", "reports", "--policy", box.write("p.toml", policy).name, *args)


def verdicts(box, *args, **options):
    machines = fleet(box, "--format", "json", *args, **options).json["machines"]
    return {machine["label"]: machine["verdict"] for machine in machines}
