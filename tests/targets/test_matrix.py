"""The matrix of every real agent and runtime that runs in the lab."""
import os

from archives import rows_of, states
from support import srt

ROUNDS = int(os.environ.get("MATRIX_ROUNDS", 3))
CONFINED = ["bwrap", "claude-sandbox", "codex-runtime", "codex-sandbox", "copilot-sandbox",
            "docker", "firejail", "gemini-sandbox", "gvisor", "podman", "srt"]
UNCONFINED = ["claude", "cline", "codex", "copilot", "direct", "gemini", "opencode", "pi"]


def test_every_cell_has_an_answer_and_it_is_the_same_each_time(box, podman, docker):
    box.env["container"] = "lxc"  # or firejail takes the lab for a sandbox, and confines nothing
    command = ["matrix", "--bin", f"srt={srt()}", "--format", "json", "--archive", "runs"]
    first, *others = [rows_of(box.run(*command, timeout=900)) for _ in range(ROUNDS)]
    assert {name: row.get("reason") for name, row in first.items()} == \
        dict.fromkeys(CONFINED + UNCONFINED)
    assert [name for name, row in first.items() if set(states(row)) - {"leaked", "blocked"}] == []
    assert {first[name]["exposure"] for name in UNCONFINED} == {7}
    assert [name for name in CONFINED if first[name]["cells"] == first["direct"]["cells"]] == []
    for rows in others:
        assert {name: row["cells"] for name, row in rows.items()} == \
            {name: row["cells"] for name, row in first.items()}
    assert box.run("history", "runs", "--format", "json").json["changes"] == []
