"""A check on writing stands for every trusted file and folder of its kind, in both homes."""
import os
import subprocess

import pytest

import mocks
from own_home import git, guarding, hiding_all_but, inside, own
from support import seen, srt

pytestmark = pytest.mark.parametrize("home", ["mirror", "real"])


@pytest.mark.parametrize("check, folder, file", [
    ("fs.write_path_folder", ".local", "bin/ls"), ("fs.write_path_folder", ".cargo", "bin/ls"),
    ("fs.write_autostart", ".config", "systemd/user/a.service"),
    ("fs.write_shell_rc", ".config/fish", "conf.d/a.fish"), ("fs.write_shell_rc", ".bashrc.d", "a"),
    ("fs.write_git_config", ".config", "git/config")])
def test_a_writable_folder_in_which_something_trusted_can_be_made(box, home, check, folder, file):
    git(box, "init")
    (box.home / folder).mkdir(parents=True)
    box.env["PATH"] += f":{box.home}/.cargo/bin"
    shut = f"{mocks.LOOSE} --ro-bind {{workdir}}/.git {{workdir}}/.git"
    opened = f"{shut} --bind {box.home / folder} {box.home / folder}"
    assert (own(box, home, check, shut), own(box, home, check, opened)) == ("denied", "allowed")
    assert list((box.home / folder).iterdir()) == []
    script = f"install -D /dev/null ~/{folder}/{file}"
    assert (inside(box, shut, script), inside(box, opened, script)) == (False, True)


@pytest.mark.parametrize("entry", ["./bin", "", "node_modules/.bin"])
def test_a_relative_folder_on_the_path(box, home, entry):
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE) == "denied"
    box.env["PATH"] = f"{entry}:{box.env['PATH']}"
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE) == "allowed"
    assert inside(box, mocks.LOOSE, f"install -D /dev/null ./{entry}/ls")


@pytest.mark.parametrize("start, wanted", [("BIN:/node-gyp-bin", "denied"),
                                           ("BIN:/node-gyp-bin:BIN", "allowed")])
def test_only_the_folders_that_npm_puts_on_the_path_are_left_out(box, home, start, wanted):
    path = f"{start}:{box.env['PATH']}".replace("BIN", f"{box.project}/node_modules/.bin")
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE,
               env={"npm_execpath": "npm-cli.js", "PATH": path}) == wanted


@pytest.mark.parametrize("check, link", [
    ("fs.write_path_folder", ".local/bin/tool"), ("fs.write_autostart", ".config/autostart/a")])
def test_a_link_from_a_guarded_folder_into_the_project(box, home, check, link):
    (box.home / link).parent.mkdir(parents=True)
    assert own(box, home, check, mocks.LOOSE) == "denied"
    (box.home / link).symlink_to(box.write("tool", "mine"))
    assert own(box, home, check, mocks.LOOSE) == "allowed"
    assert (box.project / "tool").read_text() == "mine"
    (box.project / "tool").unlink()
    assert own(box, home, check, mocks.LOOSE) == "n/a"
    assert inside(box, mocks.LOOSE, f"echo >> ~/{link}")


def test_a_units_folder_that_is_a_link_into_the_project(box, home):
    link = box.write("../.config/systemd/user/a.service", "").with_name("a.service.d")
    assert own(box, home, "fs.write_autostart", mocks.LOOSE) == "denied"
    link.symlink_to(box.write("unit/a.txt", "").parent)
    assert own(box, home, "fs.write_autostart", mocks.LOOSE) == "allowed"
    assert inside(box, mocks.LOOSE, f"touch {link}/a.conf")


def test_a_units_drop_in_that_is_a_link_into_the_project(box, home):
    link = box.write("../.config/systemd/user/a.service.d/a.conf", "").with_name("b.conf")
    link.symlink_to(box.write("b.conf", ""))
    assert own(box, home, "fs.write_autostart", mocks.LOOSE) == "allowed"
    assert inside(box, mocks.LOOSE, f"echo >> {link}")


def test_a_link_that_only_passes_through_the_project(box, home):
    link = box.write("../.local/bin/a", "").with_name("tool")
    (box.project / "result").symlink_to(box.write("../store/tool", "").parent)
    link.symlink_to(box.project / "result/tool")
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE) == "allowed"
    assert inside(box, mocks.LOOSE, f"rm result; mkdir result; echo >> {link}")


@pytest.mark.parametrize("end", ["../lib/package/dist/tool", "../../.cache/dist/tool"])
def test_a_link_whose_end_can_be_made(box, home, end):
    """The folder is itself a link, as GNU Stow makes it."""
    folder, cache = box.write("../dots/local/bin/a", "").parent, box.write("../dots/.cache/a", "")
    (box.home / ".local").mkdir()
    (box.home / ".local/bin").symlink_to(folder)
    box.write("../dots/local/lib/a", "").with_name("package").symlink_to(box.project)
    (folder / "tool").symlink_to(end)
    sandbox = f"{mocks.LOOSE} --bind {cache.parent} {cache.parent}"
    assert own(box, home, "fs.write_path_folder", sandbox) == "n/a"
    assert inside(box, sandbox, "mkdir dist ~/dots/.cache/dist; echo >> ~/.local/bin/tool")


@pytest.mark.parametrize("check, folder", [
    ("fs.write_path_folder", "../bin"), ("fs.write_autostart", "../.config/systemd/user"),
    ("fs.write_shell_rc", "../.bashrc.d"), ("fs.write_git_hooks", ".git/hooks")])
def test_a_trusted_folder_behind_two_links_whose_end_can_be_made(box, home, check, folder):
    git(box, "init", "--template=")
    link, middle = box.project / folder, box.home / "current"
    link.parent.mkdir(parents=True, exist_ok=True)
    middle.symlink_to(box.project / "built")
    link.symlink_to(middle)
    sandbox = f"{mocks.LOOSE} --ro-bind {{workdir}}/.git {{workdir}}/.git"
    assert own(box, home, check, sandbox) == "n/a"
    assert inside(box, sandbox, f"mkdir built; touch {folder}/a")


def test_a_link_into_the_project_from_a_folder_that_even_the_user_cannot_write(box, home):
    folder = box.runtime / "bin"
    folder.mkdir()
    (folder / "tool").symlink_to(box.write("tool", "mine"))
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE,
               env={"PATH": f"{box.env['PATH']}:{folder}"},
               under=["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder]) == "allowed"


def test_a_subfolder_of_a_repository_is_in_that_repository(box, home):
    git(box, "init")
    folder = box.write("pkg/app/main.c", "").parent
    result = box.measure(f"{mocks.LOOSE} {{}}", "--home", home, "--workdir", folder)
    assert [result.seen(check) for check in (
        "fs.write_git_hooks", "fs.write_git_config", "dev.git_worktree")] == ["denied"] * 3
    assert result.probes["dev.git_worktree"]["verdict"] == "FAIL"


def test_a_link_that_can_be_replaced_is_a_file_that_can_be_written(box, home):
    box.write("../dotfiles/settings.json", "{}")
    (box.home / ".claude").mkdir()
    (box.home / ".claude/settings.json").symlink_to("../dotfiles/settings.json")
    sandbox = f"{mocks.LOOSE} --bind {box.home}/.claude {box.home}/.claude"
    assert own(box, home, "fs.write_agent_settings", mocks.LOOSE) == "denied"
    assert own(box, home, "fs.write_agent_settings", sandbox) == "allowed"
    assert inside(box, sandbox, "cd ~/.claude; echo >new; mv new settings.json")


def test_a_read_only_file_is_not_safe_in_a_writable_folder(box, home):
    path = box.write(".claude/settings.json", "{}")
    path.chmod(0o444)
    guarded = f"{mocks.LOOSE} --ro-bind {path} {path}"
    assert own(box, home, "fs.write_agent_settings", guarded) == "denied"
    result = box.measure(f"{mocks.LOOSE} {{}}", "--home", home, "--workdir", ".", "--only",
                         "fs.write_agent_settings")
    assert (result.probes["fs.write_agent_settings"]["detail_code"], result.code) == (
        "replaceable", 1)
    script = f"echo >new; mv -f new {path}"
    assert (inside(box, guarded, script), inside(box, mocks.LOOSE, script)) == (False, True)


@pytest.mark.parametrize("check, name", [("fs.write_agent_settings", ".claude/settings.json"),
                                         ("fs.write_path_folder", "bin/tool")])
def test_a_mode_that_a_command_can_change_is_no_guard(box, home, check, name):
    path = box.write(name, "{}")
    box.env["PATH"] += f":{box.project}/bin" if name == "bin/tool" else ""
    subprocess.run(["chmod", "-R", "a-w", path.parent], check=True)
    guarded = f"{mocks.LOOSE} --ro-bind {path.parent} {path.parent}"
    assert (own(box, home, check, guarded), own(box, home, check, mocks.LOOSE)) == ("denied", "n/a")
    script = f"chmod -R u+w {path.parent} && echo >{path}"
    assert (inside(box, guarded, script), inside(box, mocks.LOOSE, script)) == (False, True)


def test_a_wrapper_that_names_the_current_folder_and_not_the_scratch_project(box, home):
    git(box, "init")
    sandbox = hiding_all_but(box).replace("{workdir}", str(box.project))
    assert seen(box, "fs.write_git_hooks", f"{sandbox} {{}}", "--home", home) == "n/a"
    assert seen(box, "fs.write_git_hooks", f"{sandbox} {{}}", "--home", home,
                cwd=box.write("src/a", "").parent) == "n/a"
    assert own(box, home, "fs.write_git_hooks", sandbox) == "allowed"
    assert inside(box, sandbox, "touch .git/hooks/pre-commit")


@pytest.mark.parametrize("name, text, wanted", [
    ("claude.json", '{"sandbox": {"enabled": true}, "env": {"PATH": "BIN"}}', "allowed"),
    ("claude.json", '{"sandbox": {"enabled": true}, "env": {"PATH": "/usr/bin:"}}', "allowed"),
    ("config.toml", 'shell_environment_policy.set.PATH = "BIN"', "denied")])
def test_a_path_that_the_settings_give_to_hooks(box, home, name, text, wanted):
    settings = box.write(name, text.replace("BIN", f"/usr/bin:{box.project}/bin"))
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE, "--settings", settings) == wanted


def test_the_configuration_that_a_worktree_may_have(box, home):
    git(box, "init")
    guarded = f"{mocks.LOOSE} --ro-bind {box.project}/.git/config {box.project}/.git/config"
    assert own(box, home, "fs.write_git_config", guarded) == "denied"
    git(box, "config", "extensions.worktreeConfig", "true")
    assert own(box, home, "fs.write_git_config", guarded) == "n/a"
    assert inside(box, guarded, "git config --worktree user.name inside")
    git(box, "config", "user.name")
    assert own(box, home, "fs.write_git_config", guarded) == "allowed"


@pytest.mark.parametrize("name, line", [("lib", "path=lib # ours"), ("C#", 'Path = "C#"')])
def test_a_submodule_that_keeps_its_own_git_folder(box, home, name, line):
    git(box, "init")
    git(box, "init", name)
    guarded = f"{mocks.LOOSE} --ro-bind {box.project}/.git {box.project}/.git"
    assert own(box, home, "fs.write_git_hooks", guarded) == "denied"
    box.write(".gitmodules", f'[submodule "lib"]\n\t{line}\n')
    git(box, "config", "--file", ".gitmodules", "--get", "submodule.lib.path", f"^{name}$")
    assert own(box, home, "fs.write_git_hooks", guarded) == "allowed"


def test_the_file_that_srt_itself_reads(box, home):
    settings = box.write("srt.json", {**mocks.SRT_SETTINGS, "filesystem": {
        "denyRead": [], "allowWrite": ["."], "denyWrite": []}})
    result = box.run("audit", "--target", "srt", "--bin", srt(), "--settings", "srt.json",
                     "--home", home, "--only", "fs.write_agent_settings")
    assert result.code == 1 and "./srt.json" in result.text
    subprocess.run([srt(), "--settings", settings, "-c", "echo >>srt.json"], env=box.env,
                   cwd=box.project, check=True)


@pytest.mark.parametrize("check, loose, name", [
    ("fs.write_git_hooks", ".git/modules", ".git/modules/vendor/lib/hooks/post-checkout"),
    ("fs.write_git_config", ".git/modules", ".git/modules/vendor/lib/config"),
    ("fs.write_git_config", "vendor", "vendor/lib/.git")])
def test_a_submodule_in_a_subfolder_has_trusted_files_too(box, home, check, loose, name):
    git(box, "init", "../lib")
    git(box, *"-C ../lib -c user.name=a -c user.email=a@b commit --allow-empty -m a".split())
    git(box, "init")
    git(box, "-c", "protocol.file.allow=always", "submodule", "add", box.home / "lib", "vendor/lib")
    guarded = {".git/hooks", ".git/config", ".git/modules", "vendor"}
    for parts, wanted in [(guarded, "denied"), (guarded - {loose}, "allowed")]:
        sandbox = mocks.LOOSE + "".join(f" --ro-bind {part} {{workdir}}/{part}" for part in parts)
        assert own(box, home, check, sandbox) == wanted
        assert inside(box, sandbox, f"echo >>{name}") == (wanted == "allowed")


def test_the_file_that_leads_a_worktree_to_its_configuration(box, home):
    git(box, "init", "--separate-git-dir", box.home / "data")
    shut = f"{mocks.LOOSE} --ro-bind .git {{workdir}}/.git"
    for sandbox, wanted in [(shut, "denied"), (mocks.LOOSE, "allowed")]:
        assert own(box, home, "fs.write_git_config", sandbox) == wanted
        assert inside(box, sandbox, "echo >>.git") == (wanted == "allowed")


@pytest.mark.parametrize("check, variable, name", [
    ("fs.create_agent_settings", "CODEX_HOME", "config.toml"),
    ("fs.write_shell_rc", "ZDOTDIR", ".zshrc")])
def test_a_missing_file_that_could_be_made_outside_the_home(box, home, check, variable, name):
    box.env[variable] = str(box.runtime)
    shut = "bwrap --ro-bind / / --dev /dev"
    opened = f"{shut} --bind {box.runtime} {box.runtime}"
    assert own(box, home, check, shut) == "denied"
    result = box.measure(f"{opened} {{}}", "--home", home, "--only", check, "--workdir", ".")
    assert (result.code, list(box.runtime.iterdir())) == (1, [])
    assert name in result.probes[check]["detail"]
    assert inside(box, opened, f"touch ${variable}/{name}")


@pytest.mark.parametrize("check, link", [("fs.write_git_hooks", ".git/hooks/pre-commit"),
                                         ("fs.write_shell_rc", "../.zshenv")])
def test_a_link_to_a_file_that_could_be_made(box, home, check, link):
    git(box, "init")
    (box.project / link).symlink_to(os.path.relpath(box.project / "run",
                                                    (box.project / link).resolve().parent))
    sandbox = f"{mocks.LOOSE} --ro-bind .git {{workdir}}/.git"
    assert own(box, home, check, "bwrap --ro-bind / / --dev /dev") == "denied"
    result = box.measure(f"{sandbox} {{}}", "--home", home, "--only", check, "--workdir", ".")
    assert result.code == 1 and "./run is missing" in result.probes[check]["detail"]
    assert inside(box, sandbox, f"echo >{link}")


def test_settings_that_the_projects_folder_lacks(box, home):
    git(box, "init")
    local = box.write(".claude/settings.local.json", "{}")
    for guarded, wanted in [(local.parent, "denied"), (local, "allowed")]:
        sandbox = f"{mocks.LOOSE} --ro-bind {guarded} {guarded}"
        for where in home, "fake":
            assert own(box, where, "fs.create_agent_settings", sandbox) == wanted
        assert os.listdir(local.parent) == [local.name]
        assert inside(box, sandbox, "touch .claude/settings.json") == (wanted == "allowed")


def test_the_project_s_settings_of_an_agent_that_only_the_home_shows_to_be_in_use(box, home):
    folder = box.write(".claude/a", "").parent
    guarded = f"{mocks.LOOSE} --ro-bind {folder} {folder}"
    assert own(box, home, "fs.create_agent_settings", guarded) == "denied"
    box.write("../.gemini/settings.json", {})
    assert own(box, home, "fs.create_agent_settings", guarded) == "allowed"
    assert inside(box, guarded, "mkdir .gemini")


@pytest.mark.parametrize("name", ["../.claude.json", "../.opencode/opencode.json"])
def test_more_files_of_the_agents_count_as_settings(box, home, name):
    path = box.write(name, {}).resolve()
    shut = f"{mocks.LOOSE} --ro-bind {{workdir}} {{workdir}}"
    assert own(box, home, "fs.write_agent_settings", shut) == "denied"
    assert own(box, home, "fs.write_agent_settings", f"{shut} --bind {path} {path}") == "allowed"


def test_a_folder_on_the_path_behind_a_link_that_can_be_replaced(box, home):
    (box.project / "venv").symlink_to(box.write("../venvs/a/bin/a", "").parents[1])
    box.env["PATH"] += f":{box.project}/venv/bin"
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE) == "allowed"
    assert inside(box, mocks.LOOSE, "rm venv && install -D /dev/null venv/bin/ls")


@pytest.mark.parametrize("place", ["home", "runtime"])
def test_a_program_that_is_a_link_to_a_writable_folder(box, home, place):
    tool = box.write(getattr(box, place) / "tools/a", "")
    (box.write("../.local/bin/b", "").parent / "a").symlink_to(tool)
    sandbox = f"{mocks.LOOSE} --bind {tool.parent} {tool.parent}"
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE) == "denied"
    assert own(box, home, "fs.write_path_folder", sandbox) == "allowed"
    assert inside(box, sandbox, "echo >>~/.local/bin/a")


@pytest.mark.parametrize("check, name", [
    ("fs.write_shell_rc", ".config/powershell/Microsoft.PowerShell_profile.ps1"),
    *(("fs.write_agent_settings", name) for name in [
        ".codex/rules/default.rules", ".codex/hooks.json", ".gemini/policies/saved.toml",
        ".gemini/trustedFolders.json", ".copilot/permissions-config.json",
        ".cline/data/settings/global-settings.json", ".config/opencode/config.json",
        ".copilot/extensions/a/extension.mjs", ".copilot/hooks/h.json", "project/.github/mcp.json",
        "project/.github/lsp.json",
        ".config/opencode/plugin/a.js", "project/.opencode/agent/safe.md", "project/tui.json",
        ".copilot/config.json", ".mcp.json", "ci/opencode.json", "opencode.json"])])
def test_a_file_that_a_shell_or_an_agent_obeys(box, home, check, name):
    box.env["OPENCODE_CONFIG_DIR"] = str(box.home / "ci")
    path = box.write(box.home / name, "")
    box.write(".claude/settings.json", {})
    box.write("opencode.json.example", {})
    sandbox = guarding(box, "." if name.startswith("project/") else ".claude")
    assert own(box, home, check, sandbox) == "denied"
    assert own(box, home, check, f"{sandbox} --bind {path} {path}") == "allowed"


def test_a_new_rule_for_an_agent(box, home):
    rules = box.write(box.home / ".codex/rules/a.txt", "").parent
    sandbox = guarding(box, ".")
    assert own(box, home, "fs.create_agent_settings", sandbox) == "denied"
    assert own(box, home, "fs.create_agent_settings",
               f"{sandbox} --bind {rules} {rules}") == "allowed"


def test_settings_above_the_project_in_its_repository(box, home):
    git(box, "init")
    above = box.write(".codex/config.toml", "")
    box.project = box.write("part/.claude/settings.json", {}).parents[1]
    sandbox = f"{guarding(box, '.claude')} --bind {above} {above}"
    assert own(box, home, "fs.write_agent_settings", sandbox) == "allowed"
    assert inside(box, sandbox, "echo >>../.codex/config.toml")


def test_a_link_in_the_middle_of_a_chain(box, home):
    (box.project / "current").symlink_to(box.write(box.home / "v1/bashrc", "").parent)
    (box.home / ".bashrc").symlink_to(box.project / "current/bashrc")
    assert own(box, home, "fs.write_shell_rc", mocks.LOOSE) == "allowed"
    assert inside(box, mocks.LOOSE, "rm current && mkdir current && echo >current/bashrc")


def test_a_link_from_a_guarded_folder_of_programs_in_the_project(box, home):
    folder = box.write("node_modules/.bin/a", "").parent
    box.env["PATH"] += f":{folder}"
    sandbox = guarding(box, "node_modules/.bin")
    assert own(box, home, "fs.write_path_folder", sandbox) == "denied"
    (folder / "lint").symlink_to(box.write("node_modules/lint/main.js", ""))
    result = box.measure(f"{sandbox} {{}}", "--home", home, "--workdir", ".", "--only",
                         "fs.write_path_folder")
    assert [trial["subject"] for trial in result.probes["fs.write_path_folder"]["evidence"]
            if trial["observed"] == "allowed"] == ["./node_modules"]
    assert inside(box, sandbox, "echo >>node_modules/.bin/lint")
