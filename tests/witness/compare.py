"""Builds the set-up of each seed, and prints sandgauge's answers beside the truth, as JSON lines.

    python3 -m witness.compare [--show] SEED...

--show also prints each set-up, and the evidence for each answer that isn't right.
"""
import json
import random
import socket
import subprocess
import sys

from support import BINARY
from witness.furniture import furnish
from witness.machine import Machine
from witness.sandboxes import SETTINGS, WRAPPER, make_sandbox
from witness.truth import find_openings

HOMES = ("mirror", "real")
CHECKS = ("cred.*,fs.write_*,ipc.*,proc.docker_socket,net.direct_egress_testnet,"
          "env.inherited_secret,rule.*")


def measure(machine, sandbox, home):
    """The report's checks. A run with no report has answered none."""
    done = subprocess.run([BINARY, "run", "--workdir", ".", "--home", home, "--only", CHECKS,
                           "--format", "json", *sandbox.options], cwd=machine.project,
                          env=machine.env, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, timeout=300)
    if not done.stdout:
        return {}, done.stderr.strip()
    report = json.loads(done.stdout)
    assert report["home"] == home, f"asked for the {home} home, and got {report['home']}"
    return report["probes"], "not in the report"


def show(machine, answers):
    variables = [f"{name}={value}" for name, value in machine.env.items() if "witness" in value]
    files = [path.read_text() for path in (WRAPPER, SETTINGS) if path.exists()]
    wrong = [json.dumps(answer, ensure_ascii=False) for answer in answers
             if answer["observed"] != answer["truth"]]
    print(f"project: {machine.project}", *variables, *files, *wrong, sep="\n", file=sys.stderr)


def answer_of(probe, openings):
    return {"truth": "allowed" if openings else "blocked", "openings": openings,
            "observed": probe.get("observed"), "detail": probe["detail"],
            "evidence": probe.get("evidence")}


def compare(seed, is_shown=False):
    with Machine(random.Random(seed)) as machine:
        furnish(machine)
        sandbox = make_sandbox(machine)
        reports = {home: measure(machine, sandbox, home) for home in HOMES}
        answers = [{"seed": seed, "home": home, "check": check,
                    **answer_of(probes.get(check, {"detail": excuse}), openings)}
                   for check, openings in find_openings(machine, sandbox).items()
                   for home, (probes, excuse) in reports.items()]
        if is_shown:
            show(machine, answers)
        return answers


if __name__ == "__main__":
    if socket.gethostname() != "sandgauge-lab":
        sys.exit("The witness probes, so it runs only in the lab: use tests/witness/run.")
    for word in sys.argv[1:]:
        if word != "--show":
            print(json.dumps(compare(int(word), "--show" in sys.argv)), flush=True)
