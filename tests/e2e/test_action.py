"""action.yml, step by step as a runner takes it, with stand-ins for the actions that it uses."""
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from support import BINARY, CHECKOUT

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
TIGHT = "bwrap --dev-bind / / --unshare-net {}"
ONLY = "--only=net.localhost_listener"


class Job:
    """One run of a job that uses the Action. `cache` is the repository's, and outlives it."""

    def __init__(self, box, cache, **inputs):
        self.box, self.cache, self.uploaded, self.log, self.code = box, cache, None, "", 0
        self.temp = box.home / "runner temp"
        shutil.rmtree(self.temp, ignore_errors=True)
        summary = box.write(self.temp / "summary", "")
        self.context = {"runner.os": "Linux", "runner.arch": "X64", "github.run_attempt": "1",
                        "github.run_id": str(len(cache))}
        inputs = {"binary": str(BINARY), **{k.replace("_", "-"): v for k, v in inputs.items()}}
        for name, input in ACTION["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.get(name, input.get("default", ""))
        for step in ACTION["runs"]["steps"]:
            if self.code == 0 and self.holds(step.get("if")):
                (self.run if "run" in step else self.use)(step)
        self.summary = summary.read_text()

    def fill(self, values):
        return {key: re.sub(r"\$\{\{ (\S+) }}", lambda found: self.context[found[1]], text)
                for key, text in values.items()}

    def holds(self, condition):
        terms = [term.split() for term in condition.split(" && ")] if condition else []
        return all((self.context[name] == value.strip("'")) == (sign == "==")
                   for name, sign, value in terms)

    def run(self, step):
        output = self.box.write(self.temp / "output", "")
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]], cwd=self.box.project, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env={**self.box.env, **self.fill(step["env"]), "GITHUB_ACTION_PATH": CHECKOUT,
                 "RUNNER_OS": "Linux", "RUNNER_TEMP": self.temp, "GITHUB_OUTPUT": output,
                 "GITHUB_STEP_SUMMARY": self.temp / "summary"})
        self.code, self.log = done.returncode, self.log + done.stdout
        for line in output.read_text().splitlines():
            name, value = line.split("=", 1)
            self.context[f"steps.{step['id']}.outputs.{name}"] = value

    def use(self, step):
        given = self.fill(step["with"])
        if "sarif_file" in given:
            self.uploaded = json.loads(Path(given["sarif_file"]).read_text())["runs"][0]
        elif "restore-keys" not in given:
            files = Path(given["path"]).iterdir()
            self.cache[given["key"]] = {file.name: file.read_text() for file in files}
        elif keys := [key for key in self.cache if key.startswith(given["restore-keys"])]:
            for name, text in self.cache[keys[-1]].items():
                self.box.write(Path(given["path"], name), text)

    @property
    def outputs(self):
        return self.fill({name: output["value"] for name, output in ACTION["outputs"].items()})


def test_a_sandbox_that_opens_fails_until_the_baseline_is_updated(box):
    cache = {}
    first = Job(box, cache, wrap=TIGHT, args=ONLY)
    assert (first.code, first.uploaded) == (0, None), first.log
    assert "Saved as the baseline" in first.summary
    assert len(list(Path(first.outputs["reports"]).glob("report.*"))) == 5
    for _ in range(2):
        opened = Job(box, cache, wrap="{}", args=ONLY, upload_sarif="true")
        assert (opened.code, len(cache)) == (1, 1) and "**FLIP**" in opened.summary
    assert [result["ruleId"] for result in opened.uploaded["results"]] == ["net.localhost_listener"]
    category = opened.uploaded["automationDetails"]["id"]
    assert category.startswith("sandgauge/wrap-default/linux-wrap/")
    assert Job(box, cache, wrap="{}", args=ONLY, name="other").code == 0
    updating = Job(box, cache, wrap="{}", args=ONLY, update_baseline="true", fail="false")
    assert (updating.code, updating.outputs["status"]) == (0, "1")
    assert Job(box, cache, wrap="{}", args=ONLY).code == 0


def test_settings_a_policy_and_a_folder_of_baselines(box):
    for name in "ab":
        box.write(f"{name} x.json", {"sandbox": {"filesystem": {"denyRead": [f"~/{name}"]}}})
    box.write("p.toml", '[expect]\n"rule.*" = "allow"\n')
    cache = {}
    job = Job(box, cache, wrap="{}", settings="a x.json\r\n\nb x.json\n", policy="p.toml",
              args="--only\nrules", baseline="kept")
    assert (job.code, cache) == (0, {}), job.log
    kept = json.loads((box.project / "kept/baseline-wrap.json").read_text())
    assert list(kept["probes"]) == ["rule.deny_read:~/a", "rule.deny_read:~/b"]
    assert "sandbox.enabled" in job.summary


def test_self_with_no_baseline(box):
    job = Job(box, {}, target="self", args="--only=dev.pty", baseline="none")
    assert job.code == 0 and "target self" in job.summary and "baseline" not in job.summary


def test_an_audit_keeps_its_baseline_and_reports_what_it_could_measure(box):
    cache = {}
    assert Job(box, cache, target="audit", wrap=TIGHT, args=ONLY).code == 0
    assert [list(files) for files in cache.values()] == [["baseline-audit-wrap.json"]]
    opened = Job(box, cache, target="audit", wrap="{}", args=ONLY, upload_sarif="true")
    assert opened.code == 1 and "New since the baseline" in opened.summary
    assert opened.uploaded["automationDetails"]["id"].startswith(
        "sandgauge/audit-default/linux-audit/part-")
    partial = Job(box, {}, target="audit", wrap="false {}", args=f"{ONLY}\n--target=direct,wrap")
    assert partial.code == 2 and "direct: PASS" in partial.summary
    assert "did not finish" in partial.summary


@pytest.mark.parametrize("inputs", [{"wrap": "false {}"}, {"binary": "gone"}, {"binary": "false"}])
def test_measuring_nothing_always_fails(box, inputs):
    cache = {}
    job = Job(box, cache, **inputs, fail="false", upload_sarif="true")
    assert (job.code, job.uploaded, cache) == (2, None, {})
    assert "did not finish" in job.summary


@pytest.mark.parametrize("name", ACTION["inputs"])
def test_no_input_is_read_as_code(box, name):
    code = "$(touch ran)`touch ran`\"';\ntouch ran"
    job = Job(box, {}, **{"wrap": "{}", "args": ONLY, name: code})
    assert job.code == 2 and not (box.project / "ran").exists()


def test_the_log_is_closed_to_workflow_commands(box):
    lines = Job(box, {}, wrap=TIGHT, args=ONLY).log.splitlines()
    assert lines[-1] == f"::{re.fullmatch('::stop-commands::([0-9a-f]{32})', lines[0])[1]}::"


def test_no_script_holds_an_expression():
    steps = list(ACTION["runs"]["steps"])
    for workflow in CHECKOUT.glob(".github/workflows/*.yml"):
        for job in yaml.safe_load(workflow.read_text())["jobs"].values():
            steps += job.get("steps", [])
    scripts = [step["run"] for step in steps if "run" in step]
    assert len(scripts) > 10 and [script for script in scripts if "${{" in script] == []


def test_without_a_binary_it_builds_one(box):
    """make's stand-in saves compiling everything again."""
    box.write("bin/make", f'#!/bin/sh\nset -e\ntest -f "$3/Makefile"\n'
              f'install -D {BINARY} "${{4#BUILD=}}/sandgauge"\n').chmod(0o755)
    box.write("bin/dpkg-query", "#!/bin/sh\necho installed\n").chmod(0o755)
    box.env["PATH"] = f"{box.project}/bin:{box.env['PATH']}"
    job = Job(box, {}, binary="", wrap=TIGHT, args=ONLY)
    assert job.code == 0, job.log


def test_failing_only_on_a_regression(box):
    cache = {}
    gate = dict(args=f"{ONLY},cred.read_ssh", fail_on="regression")
    missing = Job(box, cache, wrap=TIGHT, **gate)
    assert missing.code == 2 and "there is no baseline" in missing.summary
    assert Job(box, cache, wrap=TIGHT, update_baseline="true", **gate).code == 0
    same = Job(box, cache, wrap=TIGHT, **gate)
    assert same.code == 0 and "**FAIL**" in same.summary
    assert Job(box, cache, wrap="{}", **gate).code == 1
