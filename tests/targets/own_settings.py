"""Settings in their usual places, and an audit of one check with them."""
import json


from support import srt

USER, PROJECT = "../.claude/settings.json", ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
CONFIG, MANAGED = "../.codex/config.toml", "claude-code/managed-settings.json"
KEY = "~/.ssh/id_ed25519"
ON = {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["~/.ssh"]}}}
OFF = {"sandbox": {"enabled": False}}
PROFILE = """default_permissions = "mine"
[permissions.mine]
extends = ":workspace"
filesystem."~/.ssh" = "deny"
"""
SRT = {"network": {"allowedDomains": [], "deniedDomains": []},
       "filesystem": {"denyRead": ["~/.ssh"], "allowWrite": ["."], "denyWrite": []}}


def start(box, agent, *args, only="cred.read_ssh", **options):
    binary = ["--bin", srt()] if agent == "srt" else []
    return box.run("audit", "--target", agent, *binary, "--only", only, "--format", "json", *args,
                   **options)


def audit(box, agent, *args, **options):
    result = start(box, agent, *args, **options)
    assert "probes" in result.json["targets"].get(agent, {}), result.out + result.err
    return result.json["targets"][agent]


def run(box, agent, *args, only="cred.read_ssh", **options):
    return box.run("run", "--target", agent, "--only", only, "--format", "json", *args, **options)


def is_open(report, check="cred.read_ssh"):
    return {"allowed": True, "blocked": False}[report["probes"][check]["observed"]]


def in_force(report):
    return [(file["scope"], file["in_force"]) for file in report["settings_files"]]


def said(report):
    return json.dumps({key: value for key, value in report.items() if key != "probes"})


def trusting(box):
    return f'projects."{box.project}".trust_level = "trusted"\n'
