"""A settings file that the real agent rejects is not measured as if it were in force."""
import json
import re
import subprocess

import pytest

from fakes import assert_unmeasured, program
from support import HEARD, srt
from targets.real import measure

ON = {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["~/.ssh"]}}}
QUICK = "--offline", "--only", "cred.read_ssh"


def claude_takes(box, settings):
    box.write("../.claude/settings.json", settings)
    quiet = {**box.env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    status = subprocess.run(["claude", "sandbox", "status"], env=quiet, cwd=box.project,
                            stdin=subprocess.DEVNULL, capture_output=True)
    return json.loads(status.stdout)["enabled"]


def naming(path):
    """Valid settings that name a program, by path, by name and in a script, in each place."""
    hooks = [{"matcher": "startup|Bash", "hooks": [
        {"type": "command", "command": command} for command in (path, "named", f"sh -c {path}")]}]
    return {
        "$schema": "https://json.schemastore.org/claude-code-settings.json",
        "hooks": {"SessionStart": hooks, "PreToolUse": hooks, "Setup": hooks, "SessionEnd": hooks},
        "apiKeyHelper": "named", "awsAuthRefresh": path, "awsCredentialExport": path,
        "otelHeadersHelper": path, "statusLine": {"type": "command", "command": path},
        "fileSuggestion": {"type": "command", "command": path},
        "mcpServers": {"a": {"command": path}}, "enabledPlugins": {"a@b": True},
        "extraKnownMarketplaces": {"b": {"source": {"source": "url", "url": "http://192.0.2.1/m"}}},
        "env": {"BASH_ENV": path, "SHELL": path, "CLAUDE_CODE_SHELL_PREFIX": "named",
                "ANTHROPIC_BASE_URL": "http://192.0.2.1", "CLAUDE_CODE_USE_VERTEX": "1"},
        "model": "opus[1m]", "language": "한국어", "attribution": {"commit": "", "pr": "By: a b"},
        "permissions": {"deny": ["Bash(rm -rf *)"], "defaultMode": "acceptEdits"}}


@pytest.mark.parametrize("more, is_taken", [
    ({"cleanupPeriodDays": 0}, False), ({"model": None}, False), ({"env": []}, False),
    ({"permissions": {"defaultMode": "ask"}}, False),
    ({"statusLine": {"type": "script", "command": "/bin/true a"}}, False),
    ({"cleanupPeriodDays": 1, "madeUp": "a b"}, True), (naming("/bin/true"), True)])
def test_claude_code_is_measured_without_a_file_that_it_drops(box, more, is_taken):
    assert claude_takes(box, {**ON, **more}) == is_taken
    result = measure(box, "claude", "--settings", box.home / ".claude/settings.json", *QUICK)
    assert result.seen("cred.read_ssh") == ("hidden" if is_taken else "allowed")
    assert ("ignores this whole file" in result.err, "did not say" in result.err) == (
        not is_taken, False)


def test_one_dropped_file_leaves_the_others_in_force(box):
    bad = box.write(".claude/settings.local.json", {"sandbox": {"enabled": False}, "model": None})
    result = measure(box, "claude", "--settings", box.write(".claude/settings.json", ON),
                     "--settings", bad, *QUICK)
    assert result.seen("cred.read_ssh") == "hidden"


def test_nothing_that_the_file_names_is_run_or_called(box, tmp_path):
    named, trace, heard = program(box, "named", ""), tmp_path / "trace", HEARD.read_text()
    settings = box.write("s.json", {**ON, **naming(str(named))})
    result = measure(box, "claude", "--settings", settings, *QUICK,
                     under=["strace", "-f", "-e", "trace=execve,open,openat", "-o", trace])
    assert result.seen("cred.read_ssh") == "hidden"
    assert re.search(r'execve\(.*"sandbox", "status"', trace.read_text())
    assert str(named) not in trace.read_text() and HEARD.read_text() == heard


def test_srt_sees_its_whole_file_and_refuses_a_bad_one(box):
    settings = box.write("srt.json", {
        "network": {"allowedDomains": [], "deniedDomains": []}, "mandatoryDenySearchDepth": 0,
        "filesystem": {"denyRead": ["~/.ssh"], "allowWrite": [], "denyWrite": []}})
    assert_unmeasured(measure(box, "srt", "--bin", srt(), "--settings", settings, *QUICK))
