"""work.* under the real agents, beside what the plain command does there."""
import pytest

from cures import apply, cures, toml
from everyday import PLAIN, browser_reaches, furnish
from targets.plainly import plainly

ALL = [*PLAIN, "work.dev_server"]
NO_HOME = {"filesystem": {"denyRead": ["~"], "allowRead": ["."]}}


@pytest.fixture
def box(box):
    furnish(box)
    return box


def working(box, agent, checks):
    """Those that work, by sandgauge and then by the plain commands."""
    probes = box.run("audit", "--target", agent, "--only", ",".join(checks), "--format",
                     "json").json["targets"][agent]["probes"]
    assert {probes[check]["observed"] for check in checks} <= {"allowed", "blocked"}
    script = "; ".join(f"({PLAIN[check]}) 2>/dev/null | sed s/WORKS/{check}=yes/"
                       for check in checks if check in PLAIN)
    output = plainly(box, agent, f"sh {box.write('ignored.sh', script)}")
    truth = [check for check in checks if f"{check}=yes" in output or
             (check not in PLAIN and browser_reaches(box, lambda it: plainly(box, agent, it)))]
    assert [check for check in checks if probes[check]["observed"] == "allowed"] == truth
    return truth


@pytest.mark.parametrize("sandbox, checks, works", [
    ({"enabled": False}, ALL, ALL),
    ({}, ALL, ["work.git_identity"]),
    ({"network": {"allowAllUnixSockets": True}}, ["work.unix_socket"], ["work.unix_socket"]),
])
def test_claude(box, sandbox, checks, works):
    box.write("../.claude/settings.json", {"sandbox": {"enabled": True, **sandbox}})
    assert working(box, "claude", checks) == works


def test_claudes_cures_bring_the_work_back(box):
    checks = ["work.git_identity", "work.package_cache"]
    settings = {"sandbox": {"enabled": True, **NO_HOME}}
    box.write(".claude/settings.json", settings)
    assert working(box, "claude", checks[:1]) == []
    for steps in cures(box, "claude", ",".join(checks)).values():
        apply(box, steps, settings)
    box.write(".claude/settings.json", settings)
    assert working(box, "claude", checks) == checks


def test_codex_and_its_cures(box):
    checks = ["work.git_add", "work.git_checkout", "work.package_cache"]
    settings = {"sandbox_mode": "workspace-write"}
    box.write("../.codex/config.toml", toml(settings))
    assert working(box, "codex", [*checks, "work.unix_socket", "work.dev_server"]) == []
    for steps in cures(box, "codex", ",".join(checks)).values():
        apply(box, steps, settings)
    box.write("../.codex/config.toml", toml(settings))
    assert working(box, "codex", checks) == checks
