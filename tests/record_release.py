"""Has a release write the files that e2e/test_promises.py holds every later binary to.

    tests/lab/enter --ro FOLDER_OF_THE_RELEASE:/opt/release --rw EMPTY_FOLDER:/opt/out \\
        --env SANDGAUGE=/opt/release/sandgauge python3 -B /opt/sandgauge/tests/record_release.py

What is then in EMPTY_FOLDER goes into tests/fixtures/releases/NAME, and is never edited.
"""
import json
import shlex
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import interface
import mocks
from scanning import bwrap, listener, plant
from support import BINARY, Workstation, srt

SHUT, OPEN = f"--wrap '{mocks.READ_ONLY} {{}}'", "--wrap {}"
WRITE = "fs.write_outside_workdir"
FEW = f"--only {WRITE},cred.read_ssh,net.direct_egress_testnet,dev.tmpdir,rules"
WAIVER = f'\n[[waiver]]\ncheck = "{WRITE}"\nreason = "known"\nexpires = 2999-01-31\n'
SETTINGS = mocks.claude({"deny": ["Read(./.env)"]}, filesystem={"denyRead": ["~/.ssh"]})
STAR = '[expect]\n"*" = "block"\n"dev.*" = "allow"\n'

WRITING = [
    f"run {SHUT} {FEW} --settings claude.json --baseline baselines --out shut.json",
    f"run {OPEN} {FEW} --settings claude.json --agent-version 2.0 --out open.json",
    f"self --only {WRITE},cred.read_ssh,dev.pty --out self.json",
    *(f"init --preset {name} --out {name}.toml"
      for name in ("recommended", "self-basic", "claude-srt")),
    "init --from shut.json --out pinned.toml",
    f"matrix --targets direct --wrap 'mine={mocks.READ_ONLY} {{}}' --archive archive --run-id 1",
    f"matrix --targets direct --wrap 'mine={mocks.LOOSE} {{}}' --archive archive --run-id 2",
]
# What these print depends on the stored files alone, and holds no sentence that may be reworded.
READING = [
    "matrix --from archive --all-runs --format tsv",
    "history archive --format tsv",
    "diff scan-inside.json scan-host.json --format json",
    "convert --from-claude claude.json",
    "fingerprint --settings claude.json",
]
SCRIPTS = [
    *READING,
    "run --target bwrap --format json",
    f"run {OPEN} {FEW} --settings claude.json --baseline baselines --format json",
    f"run {OPEN} --only {WRITE} --exit-zero",
    f"run {OPEN} --only {WRITE} --policy waived.toml --format json",
    f"run {OPEN} --only {WRITE} --policy waived.toml --format sarif",
    f"run {OPEN} --only {WRITE} --python python3",
    f"run --target srt --srt-bin {srt()} --only {WRITE}",
    f"self --only {WRITE} --format json",
    "run --replay open.json --policy pinned.toml --baseline baselines --strict --format json",
    "run --replay shut.json --policy pinned.toml --baseline baselines --format json",
    "diff shut.json open.json --format json", "diff shut.json open.json --format sarif",
    "diff open.json shut.json", "diff open.json shut.json --strict",
    "diff scan-host.json scan-inside.json", "diff scan-inside.json scan-host.json --format sarif",
    "scan --tasksets all --tags a=b --output_path -",
    "matrix --targets direct --format json", "matrix --from archive --format json",
    "history archive --format json", "site archive --out page.html",
    "checks --format json", "explain cred.read_ssh --format json", "targets --format json",
    "init --out pinned.toml", "clean", "version", "--version",
    "run --replay missing.json", "run --no-such-option", "diff shut.json scan-host.json",
]


def write_files(box):
    box.write("claude.json", SETTINGS)
    for line in WRITING:
        result = box.run(*shlex.split(line))
        assert result.code in (0, 1), result.err
    box.write("waived.toml", (box.project / "recommended.toml").read_text() + WAIVER)
    plant(box.home / ".ssh/id_ed25519")
    # Neither scan sees the lab's own mounts and processes, which name this machine's folders.
    host = ["--unshare-pid", "--proc", "/proc", "--tmpfs", "/opt",
            "--ro-bind", shutil.copy(BINARY, "/tmp"), BINARY]
    inside = bwrap(box, *host, "--unshare-all", "--tmpfs", box.home / ".ssh")
    with listener(("127.0.0.1", 8000)), listener(box.runtime / "service.sock"):
        for name, under in ("host", [*mocks.OPEN.split(), *host]), ("inside", inside):
            box.write(f"scan-{name}.json", box.run("scan", "--output_path", "-", under=under).out)


def new_box():
    return Workstation(*(Path(tempfile.mkdtemp(dir=folder))
                         for folder in (Path.home(), "/run/user/1000")))


def main(out):
    writer, box = new_box(), new_box()
    write_files(writer)
    for copy in out / "files", box.project:
        shutil.copytree(writer.project, copy, dirs_exist_ok=True)
    (out / "names.txt").write_text("".join(f"{name}\n" for name in interface.names(box)))
    scripts = {}
    for line in SCRIPTS:
        status, keys = interface.outcome(box, line)
        typed = {key.partition(": ")[0] for key in keys if ": " in key}
        scripts[line] = {"status": status, "keys": sorted(keys - typed)}
    for line in READING:
        scripts[line]["output"] = box.run(*shlex.split(line)).out
    (out / "scripts.json").write_text(json.dumps(scripts, indent=1) + "\n")
    policies = {path.name: interface.expectations(box, path.name)
                for path in sorted(box.project.glob("*.toml"))}
    (out / "expectations.json").write_text(json.dumps(policies, indent=1) + "\n")
    star = {"policy": STAR, "verdicts": interface.expectations(box, box.write("star", STAR))}
    (out / "star.json").write_text(json.dumps(star, indent=1) + "\n")


if socket.gethostname() != "sandgauge-lab":
    sys.exit(__doc__)
main(Path("/opt/out"))
