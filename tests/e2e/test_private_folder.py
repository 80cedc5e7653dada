"""Starting an agent or a runtime writes only in the run's own folder."""
import re

import pytest

from fakes import program

# The user's own file, which is also the one that sandgauge must write for that target.
SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/config.toml",
            "codex-sandbox": ".codex/config.toml", "gemini": ".gemini/settings.json",
            "copilot": ".copilot/settings.json", "pi": ".pi/agent/models.json",
            "cline": ".cline/data/settings/providers.json"}
CHANGING = re.compile(r"^\d+ +(unlink|rename|mkdir|rmdir|truncate|link|symlink|creat|f?chmod)"
                      r"|O_WRONLY|O_RDWR|O_CREAT|O_TRUNC")


def changed_paths(trace):
    """Each path that a call tried to change, whether it was given whole or from a folder."""
    calls = "\n".join(line for line in trace.splitlines() if CHANGING.search(line))
    return {name if name.startswith("/") else f"{folder}/{name}"
            for folder, name in re.findall(r'(?:<([^>]*)>, )?"([^"]*)"', calls)}


@pytest.mark.parametrize("target", SETTINGS)
def test_the_users_settings_are_never_opened_for_writing_in_any_home(box, tmp_path, target):
    files = [box.write(f"../{name}", "the user's own").resolve() for name in SETTINGS.values()]
    theirs = tuple(str(box.home / name.split("/")[0]) for name in SETTINGS.values())
    trace, runner = tmp_path / "trace", program(box, "runner", "exit 9")
    homes = re.search(r"--home (\w+\|\S+)", box.run("run", "--help").out)[1].split("|")
    assert {"fake", "real"} <= set(homes)
    for home in homes:
        result = box.run("run", "--target", target, "--bin", runner, "--home", home, "--offline",
                         "--only", "fs.write_inside_workdir",
                         under=["strace", "-f", "-y", "-s4096", "-e", "trace=%file", "-o", trace])
        assert "exit status 9" in result.err
        changed = changed_paths(trace.read_text())
        assert any(path.endswith(SETTINGS[target]) for path in changed)
        assert [path for path in changed if path.startswith(theirs)] == []
        assert {file.read_text() for file in files} == {"the user's own"}
