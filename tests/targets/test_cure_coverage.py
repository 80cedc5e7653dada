"""Every row of every table of cures is applied to the real sandbox by some test."""
import pytest

from cures import cures
from e2e import test_cures as bwrap
from fixing import Case, cures_without_a_case
from targets import test_advice as advice
from targets import test_agent_cures as agents
from targets import test_other_cures as others

# On Linux these are closed, stay open, or work, whatever the settings say.
ONLY_ON_MACOS = {"claude": ["net.localhost_*", "proc.read_host_environ", "dev.loopback_bind"],
                 "srt": ["net.localhost_*", "proc.read_host_environ", "dev.loopback_bind",
                         "dev.pty"],
                 "copilot": ["env.inherited_secret"]}
CASES = {
    "claude": [*agents.CLAUDE.values(), Case(block=advice.MOUNTS, allow=advice.WORKTREE),
               Case(cause="worktrees"),  # in test_claude_worktrees.py
               Case(cause="plan")],  # in test_fix_furnished.py
    "codex": [*agents.CODEX.values(), Case(block=advice.MOUNTS),
              Case(allow="dev.loopback_bind", is_off=True)],  # in test_fix_furnished.py
    "srt": [*agents.SRT.values(), Case(block=f"{advice.EGRESS} {advice.PROXY} {advice.MOUNTS}"),
            Case(allow="dev.git_worktree dev.tmpdir")],  # in e2e/test_cures.py
    "gemini": [others.GEMINI, Case(block="unconfined.retry")],  # in test_routes_gemini.py
    "copilot": [*others.COPILOT.values(), Case(cause="extensions")],  # in test_routes_copilot.py
    "opencode": [others.OPENCODE],
    "firejail": [others.FIREJAIL],
    "docker": [others.PODMAN, Case(block=" ".join(others.PODMAN_ADVICE))],
}


@pytest.mark.parametrize("dialect", CASES)
def test_every_cure_has_a_case(dialect):
    assert cures_without_a_case(dialect, CASES[dialect]) == ONLY_ON_MACOS.get(dialect, [])


def test_every_cure_of_bubblewraps_has_a_case(box):
    closed = ",".join([*bwrap.CLOSED_BY_OPTIONS, *bwrap.CLOSED_BY_ADVICE, bwrap.PRIVILEGES])
    opened = bwrap.OPENED_BY_OPTIONS.replace(",", " ")
    assert cures_without_a_case("bwrap", [
        Case(block=" ".join(cures(box, "bwrap", closed)), allow=f"{opened} {advice.WORKTREE}"),
        Case(allow="work.git_identity work.package_cache")]) == []  # in e2e/test_work.py
