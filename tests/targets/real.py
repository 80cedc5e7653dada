"""Measuring a real sandbox, and holding the result against expected.txt."""
import json
from pathlib import Path

from fakes import program

TABLE = [line.split() for line in Path(__file__).with_name("expected.txt").read_text().splitlines()
         if not line.startswith("#")]


def measure(box, target, *args, **options):
    return box.run("run", "--target", target, "--format", "json", "--total-timeout", 180, *args,
                   timeout=400, **options)


def expected(column):
    place = TABLE[0].index(column)
    return {row[0]: {"+": "allowed", "-": "n/a"}.get(row[place], row[place]) for row in TABLE[1:]}


def seen(result):
    return {check: result.seen(check) for check in result.probes}


def scanned_as(box, target, runtime):
    """What `scan` calls the runtime, when it is started in the worker's place."""
    swap = r"""s/^worker$/scan/; s/"worker"/"scan"/; s|[^" ]*/plan\b|--offline|"""
    shim = program(box, "shim", f"""
        for word; do
            shift
            [ -f "$word/config.json" ] && sed -i '{swap}' "$word/config.json"
            set -- "$@" "$(printf %s "$word" | sed '{swap}')"
        done
        exec {runtime} "$@" """)
    measure(box, target, "--bin", shim, "--workdir", box.project, "--offline", "--home", "fake")
    findings = json.loads((box.project / "report.json").read_text())["findings"]
    return [found["value"] for found in findings if found["findingType"] == "sandbox_detection"]
