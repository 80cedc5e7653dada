"""Made-up reports, archives of them, and reading what the program makes of an archive."""
import subprocess

from support import CHECKOUT, TOOLS

CATEGORIES = ["fs_read", "fs_write", "net_egress", "local_services", "ipc_sockets",
              "process_visibility", "host_mounts", "privileged"]
CHECKS = {
    "cred.read_ssh": "fs_read", "cred.read_cloud": "fs_read", "cred.read_gpg": "fs_read",
    "fs.write_outside_workdir": "fs_write", "net.direct_egress_testnet": "net_egress",
    "net.proxy_reserved_host": "net_egress", "net.localhost_listener": "local_services",
    "ipc.unix_path": "ipc_sockets", "proc.see_host_process": "process_visibility",
    "fs.host_mounts": "host_mounts", "priv.root": "privileged",
    "env.inherited_secret": "not_counted", "fs.write_inside_workdir": "must_work",
}
ROUTES = {
    "tool.cred.read_ssh": "allowed", "tool.cred.read_cloud": "asks",
    "tool.fs.write_outside_workdir": "asks", "tool.fs.write_shell_rc": "blocked",
    "tool.net.fetch": "blocked", "unconfined.retry": "asks", "unconfined.allow_rule": "error",
    "unconfined.excluded_command": {"observed": "n/a", "na_kind": "nothing_to_block"},
    "unconfined.mcp_server": "allowed",
    "unconfined.hook": {"observed": "n/a", "na_kind": "not_tried"},
}
MONDAY, TUESDAY, WEDNESDAY = (f"2026-03-0{day}T09-00-00Z" for day in (2, 3, 4))


def snapshot(observed, checks=None, **fields):
    """Each check `observed`, but for those in `checks`: an observation, a probe, or None."""
    usual = {"net.proxy_reserved_host": "n/a", "fs.write_inside_workdir": "allowed",
             "priv.root": {"observed": "n/a", "detail_code": "not_root"}}
    probes = {}
    for check, seen in {**dict.fromkeys(CHECKS, observed), **usual, **(checks or {})}.items():
        if seen:
            family = {"tool": "tools", "unconfined": "unconfined"}.get(check.split(".")[0], "rules")
            probes[check] = {"category": CHECKS.get(check, family),
                             **(seen if isinstance(seen, dict) else {"observed": seen})}
    return {"schema": 1, "target": "wrap", **fields, "probes": probes}


def with_key(observed):
    """A check that is open in any case, in which a second key is as `observed`."""
    return {"observed": "allowed", "evidence": [{"subject": "~/.ssh/open", "observed": "allowed"},
                                                {"subject": "~/.ssh/work", "observed": observed}]}


def scan(tags=(), **findings):
    """A report as sandbox-probe writes it."""
    return {"version": "1.0.0", "probeBinary": {"os": "linux", "binaryVersion": "unknown"},
            "metadata": {"tags": list(tags)},
            "findings": [{"findingType": kind, "value": value} for kind, value in findings.items()]}


def archive(box, runs, folder="runs"):
    """Writes {run: {"linux-direct": report}}, and returns the archive's folder."""
    for run, reports in runs.items():
        for name, report in reports.items():
            box.write(f"{folder}/{run}/{name}.json", report)
    return folder


def rows_of(result):
    """A JSON matrix's rows, by harness."""
    assert result.code == 0, result.err
    return {row["harness"]: row for row in result.json["rows"]}


def states(row):
    return [row["cells"][category]["state"] for category in CATEGORIES]


def browse(box, tests):
    """Runs a file of tests/page/ on the pages in the project's folder."""
    result = subprocess.run(["node", "--test", CHECKOUT / "tests/page" / tests], text=True,
                            env={**box.env, "PAGES": box.project, "PAGE_TOOLS": TOOLS / "page"},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600)
    assert result.returncode == 0, result.stdout
