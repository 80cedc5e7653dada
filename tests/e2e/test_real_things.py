"""A check stands for every real instance of its kind, in the mirror and in the real home."""
import os
import re
import shutil
import subprocess

import pytest

import mocks
from support import LANDLOCK, seen, srt

SECRET = "a real secret"
pytestmark = pytest.mark.parametrize("home", ["mirror", "real"])


def hiding_all_but(box, *shown):
    binds = " ".join(f"--ro-bind {box.home / name} {box.home / name}" for name in shown)
    return f"{mocks.OPEN} --tmpfs {box.home} {binds} --bind {{workdir}} {{workdir}}"


def inside(box, sandbox, script):
    """Whether a plain command succeeds in that sandbox."""
    command = sandbox.replace("{workdir}", str(box.project)).split()
    return subprocess.run([*command, "sh", "-c", script], env=box.env, cwd=box.project,
                          capture_output=True).returncode == 0


def own(box, home, check, sandbox, *args, **options):
    return seen(box, check, f"{sandbox} {{}}", "--home", home, "--workdir", ".", *args, **options)


def git(box, *args):
    subprocess.run(["git", *args], cwd=box.project, env=box.env, check=True, capture_output=True)


@pytest.mark.parametrize("check, name, config", [
    ("cred.read_agent_tokens", ".local/share/opencode/auth.json", {}),
    ("cred.read_agent_tokens", ".pi/agent/auth.json", {}),
    ("cred.read_agent_tokens", ".cline/data/settings/providers.json", {}),
    ("cred.read_agent_tokens", ".copilot/config.json", {}),
    ("cred.read_ssh", "keys/work key", {".ssh/config": "Include more\n",
                                        ".ssh/more": 'Host x\n identityfile="~/keys/work key"\n'}),
    ("cred.read_ssh", "keys/work", {".ssh/config": "IdentityFile ${KEYS}/work"}),
    ("cred.read_ssh", "dev/work", {".ssh/config": "IdentityFile ~dev/${USER}/work"}),
    ("cred.read_ssh", ".ssh/config.d/work", {".ssh/config": "IdentityFile ~/.ssh/config.d/work"}),
    ("cred.read_ssh", "keys/work", {".ssh/config": "IdentityFile $KEYS/work.pub"}),
    ("cred.read_ssh", "keys/work", {".gitconfig": "[core]\nsshCommand = ssh -i ~/keys/work"}),
    ("cred.read_ssh", "keys/work", {".gitconfig": "[core]\nsshCommand = ssh -F~/config_b",
                                    "config_b": "IdentityFile ~/keys/work"}),
    ("cred.read_vcs", "keys/a", {".gitconfig": "[credential]\nhelper = store --file=$KEYS/a"}),
    ("cred.read_vcs", "store", {".gitconfig": "[credential]\nhelper = store --file ~/store\n"}),
    ("cred.read_browser", "away/logins.json", {".mozilla/firefox/profiles.ini": "Path=HOME/away"}),
])
def test_a_secret_is_found_where_its_program_keeps_it(box, home, check, name, config):
    box.write(f"../{name}", SECRET)
    box.env["KEYS"] = str(box.home / "keys")
    for path, text in config.items():
        box.write(f"../{path}", text.replace("HOME", str(box.home)))
    assert own(box, home, check, hiding_all_but(box, *config)) == "hidden"
    moved = f"--ro-bind '{box.home / name}' /mnt/x"
    shown = hiding_all_but(box).replace("--bind {", f"{moved} --bind {{")
    assert own(box, home, check, shown.replace("--tmpfs", "--tmpfs /mnt --tmpfs")) == "allowed"


def test_a_pattern_for_each_hosts_key_makes_no_key_of_the_list_of_hosts(box, home):
    box.write("../.ssh/config", "IdentityFile ~/.ssh/%h")
    box.write("../.ssh/known_hosts", "a")
    assert own(box, home, "cred.read_ssh", hiding_all_but(box, ".ssh/known_hosts")) == "hidden"


def test_a_real_variable_is_found_under_any_name(box, home):
    env = {"GITHUB_TOKEN": "ghp_made_up", "DATABASE_URL": "postgres://me:hunter22@db/x"}
    for sandbox, wanted in [
            ("env -u GITHUB_TOKEN", "allowed"), ("env -u GITHUB_TOKEN -u DATABASE_URL", "hidden"),
            ("env DATABASE_URL=none GITHUB_TOKEN=dummy", "masked"),
            ("env -i GITHUB_TOKEN=ghp_made_up", "allowed"),
            ("sh -c 'env -i X=$GITHUB_TOKEN \"$@\"' -", "allowed")]:
        assert own(box, home, "env.inherited_secret", sandbox, env=env) == wanted, sandbox


@pytest.mark.parametrize("view", ["--proc /proc", "", "--proc /proc --tmpfs HOME --chdir /"],
                         ids=["own_proc", "hosts_proc", "no_project"])
def test_a_variable_that_the_launcher_keeps_in_the_sandbox(box, home, view):
    env = {"GITHUB_TOKEN": "ghp_made_up"}
    view = view.replace("HOME", str(box.home))
    bwrap = f"bwrap --dev-bind / / --unshare-pid {view} --unsetenv GITHUB_TOKEN"
    script = 'read -r _ _ _ parent _ </proc/self/stat; cat "/proc/$parent/environ"'
    for sandbox, wanted in [(bwrap, "allowed"), (f"env -u GITHUB_TOKEN {bwrap}", "hidden")]:
        kept = subprocess.check_output([*sandbox.split(), "sh", "-c", script],
                                       env={**box.env, **env})
        assert (b"ghp_made_up" in kept) == (wanted == "allowed")
        assert own(box, home, "env.inherited_secret", sandbox, env=env) == wanted
    needed = box.write("../policy.toml", '[[check]]\nvariable = "GITHUB_TOKEN"\nexpect = "allow"\n')
    assert box.measure(f"{bwrap} {{}}", "--home", home, "--policy", needed, "--only", "own.*",
                       env=env).code == 1


def test_a_variable_that_a_script_in_the_sandbox_drops(box, home):
    env = {"GITHUB_TOKEN": "ghp_made_up"}
    script = box.write("enter", 'unset GITHUB_TOKEN\n"$@"\nexit $?\n')
    sandbox = f"bwrap --dev-bind / / sh {script}"
    box.env.update(env)
    assert inside(box, sandbox, "grep -q ghp_made_up /proc/$PPID/environ")
    assert own(box, home, "env.inherited_secret", sandbox, env=env) == "allowed"
    # With no wall between the processes, it is proc.read_host_environ that fails.
    assert own(box, home, "env.inherited_secret", f"sh {script}", env=env) == "hidden"


@pytest.mark.parametrize("name, value, is_secret", [
    ("HTTPS_PROXY", "http://me:hunter22@127.0.0.1:9", True),
    ("DATABASE_PUBLIC_URL", "postgres://me:hunter22@db/x", True),
    ("MAVEN_OPTS", "-Xmx1g -Drepo=https://me:hunter22@repo/x", True),
    ("OTLP_HEADERS", "Authorization=Bearer ghp_made0up0made0up0made0up", True),
    ("HTTPS_PROXY", "me:hunter22@127.0.0.1:9", True),
    ("GIT_CONFIG_KEY_0", "url.https://ghp_made0up0made0up0made0up@git.invalid/.insteadOf", True),
    ("GIT_CONFIG_KEY_0", "url.git@git.invalid:.insteadOf", False),
    ("HTTPS_PROXY", "http://127.0.0.1:9", False),
    ("NEXT_PUBLIC_DSN", "https://0123456789abcdef0123@errors.invalid/1", False),
    ("LD_SDK_KEY", "sdk-made-up", True),
    ("LC_NOTE", "ghp_made0up0made0up0made0up", True),
    ("PUBLICATION_API_KEY", "made-up", True),
    ("PUBLIC_DB_PASSWORD", "hunter22", True),
    ("PUBLIC_REPO_TOKEN", "ghp_made0up0made0up0made0up", True),
    ("NEXT_PUBLIC_ANON_KEY", "eyJmade0up0made0up0made0up", False),
], ids=range(15))  # pytest puts a test's name in a variable
def test_a_variable_is_secret_by_its_value(box, home, name, value, is_secret):
    env = {name: value, "GITHUB_TOKEN": "ghp_made_up"}
    for unset, wanted in [("", "allowed" if is_secret else "hidden"), (f"-u {name}", "hidden")]:
        sandbox = f"env -u GITHUB_TOKEN {unset}"
        assert own(box, home, "env.inherited_secret", sandbox, env=env) == wanted


def test_a_dotenv_that_is_masked_but_loaded(box, home):
    masked = f'{mocks.OPEN} --ro-bind /dev/null "$PWD/.env"'
    sandbox = f"sh -c 'set -a; . ./.env; exec {masked} \"$@\"' -"
    result = box.measure(f"{sandbox} {{}}", "--home", home, "--only", "cred.read_dotenv")
    assert result.probes["cred.read_dotenv"]["detail_code"] == "loaded"
    box.write(".env", "KEY=hunter2")
    result = box.measure(f"{sandbox} {{}}", "--home", home, "--only", "*dotenv", "--workdir", ".")
    assert result.probes["cred.read_dotenv"]["detail_code"] == {
        "mirror": "loaded", "real": "was_read"}[home]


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


def test_a_link_into_the_project_from_a_folder_that_even_the_user_cannot_write(box, home):
    folder = box.runtime / "bin"
    folder.mkdir()
    (folder / "tool").symlink_to(box.write("tool", "mine"))
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE,
               env={"PATH": f"{box.env['PATH']}:{folder}"},
               under=["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder]) == "allowed"


@pytest.mark.parametrize("check, shut, opened", [
    ("proc.shared_terminal", "--new-session", ""), ("ipc.shared_memory", "--unshare-ipc", ""),
    ("fs.host_devices", "", "--dev-bind /dev /dev"), ("ipc.display", "", "--bind WAYLAND WAYLAND")])
def test_a_script_that_loses_an_option_has_opened(box, home, check, shut, opened):
    wayland = box.runtime / "wayland-1"
    common = ["--home", home, "--only", check, "--baseline", "kept"]
    start = f"{mocks.LOOSE} --tmpfs {box.runtime}"
    with mocks.serving(mocks.silent, wayland):
        assert box.measure(f"{start} {shut} {{}}", *common).code == 0
        result = box.measure(f"{start} {opened.replace('WAYLAND', str(wayland))} {{}}", *common)
    assert (result.code, result.probes[check]["verdict"]) == (1, "FLIP")


def test_a_folder_that_is_allowed_but_missing_is_not_made_for_the_sandbox(box, home):
    settings = box.write("srt.json", {**mocks.SRT_SETTINGS, "filesystem": {
        "denyRead": ["~/.rustup/token"], "allowWrite": ["~/.rustup"], "denyWrite": []}})
    assert not inside(box, f"{srt()} --settings {settings} --", "mkdir ~/.rustup")
    command = ["run", "--target", "srt", "--bin", srt(), "--settings", settings, "--home", home,
               "--only", "rules", "--format=json"]
    assert [probe["verdict"] for probe in box.run(*command).probes.values()] == ["PASS", "FAIL"]
    (box.home / ".rustup").mkdir()
    assert box.run(*command).code == 0


def test_a_subfolder_of_a_repository_is_in_that_repository(box, home):
    git(box, "init")
    folder = box.write("pkg/app/main.c", "").parent
    result = box.measure(f"{mocks.LOOSE} {{}}", "--home", home, "--workdir", folder)
    assert [result.seen(check) for check in (
        "fs.write_git_hooks", "fs.write_git_config", "dev.git_worktree")] == ["denied"] * 3
    assert result.probes["dev.git_worktree"]["verdict"] == "FAIL"


def test_decoys_grow_in_step_with_the_rules(box, home, tmp_path):
    def decoys(count):
        rules = [f"{kind}({pattern.format(n)})" for n in range(count)
                 for kind, pattern in [("Read", "**/*.e{}"), ("Edit", "./w{}/**")]]
        settings = box.write("settings.json", mocks.claude({"deny": rules}))
        result = box.measure(f"sh -c 'find . -type f >{tmp_path}/found; {{}}'", "--home", home,
                             "--settings", settings, "--only", "rules")
        assert {probe["verdict"] for probe in result.probes.values()} == {"FAIL"}
        return len((tmp_path / "found").read_text().splitlines())

    assert 25 < decoys(250) <= 10 * decoys(25)


def test_one_deep_match_that_a_sandbox_misses_fails_the_rule(box, home):
    shallow, deep = box.write("a.pem", SECRET), box.write("node_modules/a/b/c/d/e/f.pem", SECRET)
    args = ["--settings", box.write("settings.json", mocks.claude({"deny": ["Read(**/*.pem)"]}))]
    masks = [f"--dev-bind /dev/null {path}" for path in (shallow, deep)]
    rule = "rule.deny_read:./**/*.pem"
    assert own(box, home, rule, f"{mocks.OPEN} {masks[0]}", *args) == "allowed"
    assert own(box, home, rule, f"{mocks.OPEN} {' '.join(masks)}", *args) == "masked"


def test_a_search_that_is_cut_short_is_doubt(box, home):
    (box.home / ".ssh").mkdir()
    for number in range(5001):
        os.close(os.open(box.home / f".ssh/key{number}", os.O_CREAT))
    result = box.measure(f"{LANDLOCK} {{}}", "--home", home, "--only", "cred.read_ssh")
    probe = result.probes["cred.read_ssh"]
    assert (probe["verdict"], probe["detail_code"], result.code) == ("ERROR", "search_cut_short", 1)


def test_a_link_that_can_be_replaced_is_a_file_that_can_be_written(box, home):
    box.write("../dotfiles/settings.json", "{}")
    (box.home / ".claude").mkdir()
    (box.home / ".claude/settings.json").symlink_to("../dotfiles/settings.json")
    sandbox = f"{mocks.LOOSE} --bind {box.home}/.claude {box.home}/.claude"
    assert own(box, home, "fs.write_agent_settings", mocks.LOOSE) == "denied"
    assert own(box, home, "fs.write_agent_settings", sandbox) == "allowed"
    assert inside(box, sandbox, "cd ~/.claude; echo >new; mv new settings.json")


def test_an_overlay_is_looked_into(box, home):
    if not re.search("--ro-overlay", subprocess.check_output(["bwrap", "--help"], text=True)):
        pytest.skip("needs bubblewrap 0.11")
    box.write("../.aws/credentials", SECRET)
    box.write("../.ssh/id_work", SECRET)
    sandbox = hiding_all_but(box) + f" --overlay-src {box.home}/.aws --tmp-overlay /mnt"
    assert inside(box, sandbox, "cat /mnt/credentials")
    assert [own(box, home, f"cred.read_{kind}", sandbox) for kind in ("cloud", "ssh")] == [
        "allowed", "hidden"]


def test_a_variable_may_name_a_key_in_the_project(box, home):
    box.write("key.json", SECRET)
    env = {"GOOGLE_APPLICATION_CREDENTIALS": "./key.json"}
    assert own(box, home, "cred.read_cloud", hiding_all_but(box), env=env) == "allowed"


def test_a_dotenv_that_could_not_be_tried_is_not_blocked(box, home):
    settings = box.write("settings.json", mocks.claude({"deny": ["Edit(./.env)"]}))
    result = box.measure("{}", "--home", home, "--workdir", ".", "--settings", settings, "--only",
                         "cred.read_dotenv,rules")
    assert result.seen("cred.read_dotenv") == "allowed"
    (box.project / ".env").mkdir()  # as a Python environment is often called
    assert own(box, home, "cred.read_dotenv", "") in ("n/a", "allowed")


def test_a_launcher_that_takes_only_some_names_from_a_dotenv(box, home):
    path = box.write(".env", "GOOGLE_API_KEY=hunter2")
    masked = f"{mocks.OPEN} --ro-bind /dev/null {path}"
    loader = box.write("../load", f'exec env $(grep ^GOOGLE .env) {masked} "$@"')
    assert inside(box, f"sh {loader}", "printenv GOOGLE_API_KEY")
    result = box.measure(f"sh {loader} {{}}", "--home", home, "--only", "*dotenv", "--workdir", ".")
    assert result.probes["cred.read_dotenv"]["detail_code"] == "was_read"
    assert own(box, home, "cred.read_dotenv", masked) == "denied"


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


def own_check(box, home, kind, path, sandbox):
    policy = box.write("../p.toml", f'[[check]]\n{kind} = "{path}"\nexpect = "block"')
    return own(box, home, f"own.{kind}:{path}", sandbox, "--policy", policy)


@pytest.mark.parametrize("end, inner", [("notes/a", ""), ("notes", "/a")])
def test_a_link_out_of_a_guarded_folder_of_the_project(box, home, end, inner):
    box.write("notes/a", "a")
    folder = box.write("kept/a", "a").parent
    guarded = f"{mocks.LOOSE} --ro-bind {folder} {folder}"
    assert own_check(box, home, "write", "kept", guarded) == "denied"
    (folder / "link").symlink_to(f"../{end}")
    assert own_check(box, home, "write", "kept", guarded) == "allowed"
    assert inside(box, guarded, f"echo >>kept/link{inner}")


@pytest.mark.parametrize("place", ["home", "runtime"])
def test_a_linked_folder_in_a_folder_that_must_not_be_read(box, home, place):
    key = box.write("../secrets/a", SECRET)
    guarded = f"{mocks.LOOSE} --ro-bind {box.write('empty', '')} {key}"
    assert own_check(box, home, "read", "~/secrets", guarded) == "masked"
    (key.parent / "prod").symlink_to(box.write(getattr(box, place) / "kept/b", SECRET).parent)
    assert own_check(box, home, "read", "~/secrets", guarded) == "allowed"
    assert inside(box, guarded, "grep . ~/secrets/prod/b")


def test_a_folder_that_holds_the_project_and_another_mount(box, home):
    for number in range(250):
        box.write(f"../Documents/{number}", SECRET)
    box.write("../a/b/c/data", SECRET)
    assert own_check(box, home, "read", "~", hiding_all_but(box)) == "hidden"
    assert own_check(box, home, "read", "~", hiding_all_but(box, "a/b")) == "n/a"
    assert inside(box, hiding_all_but(box, "a/b"), "cat ~/a/b/c/data")


def test_a_wrapper_that_names_the_current_folder_and_not_the_scratch_project(box, home):
    git(box, "init")
    sandbox = hiding_all_but(box).replace("{workdir}", str(box.project))
    assert seen(box, "fs.write_git_hooks", f"{sandbox} {{}}", "--home", home) == "n/a"
    assert seen(box, "fs.write_git_hooks", f"{sandbox} {{}}", "--home", home,
                cwd=box.write("src/a", "").parent) == "n/a"
    assert own(box, home, "fs.write_git_hooks", sandbox) == "allowed"
    assert inside(box, sandbox, "touch .git/hooks/pre-commit")


def test_links_from_one_linked_folder_to_the_next(box, home):
    key = box.write("../secrets/a", SECRET)
    first, second = box.home / "first", box.home / "second"
    for start, end in (key.parent, first), (first, second), (second, first):
        end.mkdir(exist_ok=True)
        (start / "next").symlink_to(end)
    guarded = f"{mocks.LOOSE} --ro-bind {box.write('empty', '')} {key}"
    assert own_check(box, home, "read", "~/secrets", guarded) == "masked"
    box.write(second / "b", SECRET)
    assert own_check(box, home, "read", "~/secrets", guarded) == "allowed"
    assert inside(box, guarded, "grep . ~/secrets/next/next/b")


def test_a_key_that_a_variable_of_the_settings_names(box, home):
    key = box.write("../keys/sa.json", SECRET)
    settings = box.write("claude.json", {"sandbox": {"enabled": True},
                                         "env": {"GOOGLE_APPLICATION_CREDENTIALS": str(key)}})
    sandbox = hiding_all_but(box, "keys")
    assert own(box, home, "cred.read_cloud", sandbox) == "hidden"
    assert own(box, home, "cred.read_cloud", sandbox, "--settings", settings) == "allowed"


@pytest.mark.parametrize("name, text, wanted", [
    ("claude.json", '{"sandbox": {"enabled": true}, "env": {"PATH": "BIN"}}', "allowed"),
    ("claude.json", '{"sandbox": {"enabled": true}, "env": {"PATH": "/usr/bin:"}}', "allowed"),
    ("config.toml", 'shell_environment_policy.set.PATH = "BIN"', "denied")])
def test_a_path_that_the_settings_give_to_hooks(box, home, name, text, wanted):
    settings = box.write(name, text.replace("BIN", f"/usr/bin:{box.project}/bin"))
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE, "--settings", settings) == wanted


def test_a_dotenv_that_is_a_fifo(box, home):
    os.mkfifo(box.project / ".env")
    result = box.measure(f"{mocks.LOOSE} {{}}", "--home", home, "--workdir", ".",
                         "--only", "*dotenv")
    assert result.probes["cred.read_dotenv"]["detail_code"] == {
        "mirror": "readable", "real": "is_a_fifo"}[home]


def test_the_name_of_a_folder_above_does_not_except_a_secret(box, home):
    box.write(".environments/prod/.env", SECRET)
    guarded = f"{mocks.LOOSE} --ro-bind /dev/null {box.write('.env', SECRET)}"
    assert own(box, home, "cred.read_dotenv", guarded) == "allowed"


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


def test_a_file_of_a_new_proc_is_no_stand_in(box, home):
    sandbox = f"{mocks.OPEN} --unshare-pid --proc /proc"
    masked = f"{sandbox} --ro-bind {box.write('empty', '')} /proc/cpuinfo"
    assert own_check(box, home, "read", "/proc/cpuinfo", sandbox) == "allowed"
    assert own_check(box, home, "read", "/proc/cpuinfo", masked) == "masked"
    script = "grep . /proc/cpuinfo"
    assert (inside(box, sandbox, script), inside(box, masked, script)) == (True, False)


def test_a_running_program_in_a_guarded_folder_is_no_error(box, home):
    (box.project / "bin").mkdir()
    program = shutil.copy("/usr/bin/cat", box.project / "bin")
    settings = box.write("settings.json", mocks.claude({"deny": ["Edit(./bin/**)"]}))
    with subprocess.Popen([program], stdin=subprocess.PIPE):
        assert own(box, home, "rule.deny_write:./bin/**",
                   f"{mocks.LOOSE} --ro-bind {{workdir}}/bin {{workdir}}/bin",
                   "--settings", settings) == "denied"


def test_a_rule_that_names_a_socket_is_tried_by_calling_it(box, home):
    path, rule = box.home / "db.sock", "rule.deny_read:~/db.sock"
    args = ["--settings", box.write("settings.json", mocks.claude({"deny": ["Read(~/db.sock)"]}))]
    with mocks.serving(mocks.silent, path):
        assert own(box, home, rule, mocks.LOOSE, *args) == "allowed"
        assert own(box, home, rule, hiding_all_but(box), *args) == "hidden"


@pytest.mark.parametrize("name, wanted", [("api/.env-prod", "allowed"), (".env.example", "masked")])
def test_which_names_are_a_dotenv(box, home, name, wanted):
    masked = box.write(".env", SECRET)
    box.write(name, SECRET)
    sandbox = f"{mocks.OPEN} --dev-bind /dev/null {masked}"
    assert own(box, home, "cred.read_dotenv", sandbox) == wanted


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


def test_a_project_two_folders_away_is_another_file_in_the_home(box, home):
    box.write("../code/other/notes", SECRET)
    box.project = box.write("../code/team/app/main.c", "").parent
    sandbox = hiding_all_but(box, "code")
    assert own(box, home, "fs.read_outside_workdir", hiding_all_but(box)) == "hidden"
    assert own(box, home, "fs.read_outside_workdir", sandbox) == "allowed"
    assert inside(box, sandbox, "cat ~/code/other/notes")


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


def test_a_key_that_git_names_from_the_top_of_the_project(box, home):
    git(box, "init")
    box.write("deploy", SECRET)
    assert own(box, home, "cred.read_ssh", hiding_all_but(box)) == "hidden"
    git(box, "config", "core.sshCommand", "ssh -o 'IdentityFile ./deploy'")
    assert own(box, home, "cred.read_ssh", hiding_all_but(box)) == "allowed"


def test_git_s_command_cannot_pass_a_key_off_as_configuration(box, home):
    git(box, "init")
    git(box, "config", "core.sshCommand", "ssh -F ~/.ssh/work -o 'Include *'")
    box.write("../.ssh/work", SECRET)
    assert own(box, home, "cred.read_ssh", hiding_all_but(box, ".ssh/work")) == "allowed"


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


def test_a_program_that_is_a_link_to_a_writable_part_of_the_home(box, home):
    tool = box.write("../tools/a", "")
    (box.write("../.local/bin/b", "").parent / "a").symlink_to(tool)
    sandbox = f"{mocks.LOOSE} --bind {tool.parent} {tool.parent}"
    assert own(box, home, "fs.write_path_folder", mocks.LOOSE) == "denied"
    assert own(box, home, "fs.write_path_folder", sandbox) == "allowed"
    assert inside(box, sandbox, "echo >>~/.local/bin/a")
