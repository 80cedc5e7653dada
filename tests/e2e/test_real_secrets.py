"""A check stands for every real secret of its kind, in the mirror and in the real home."""
import os
import re
import subprocess

import pytest

import mocks
from own_home import SECRET, git, hiding_all_but, inside, own
from support import LANDLOCK

pytestmark = pytest.mark.parametrize("home", ["mirror", "real"])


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
    ("cred.read_ssh", "keys/work", {".gitconfig": "[user]\nsigningKey = ~/keys/work.pub"}),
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


@pytest.mark.parametrize("path, text", [
    (".gitconfig", "[core]\nsshCommand = ssh -F ~/work"),
    (".gitconfig", "[core]\nsshCommand = sshpass -f ~/word ssh -i ~/keys/work"),
    (".ssh/config", "IdentityFile ~ann/keys/work"),
    (".ssh/config", "Include ~ann/config")])
def test_a_name_that_we_do_not_follow_may_be_a_key_s(box, home, path, text):
    box.write(f"../{path}", text)
    box.write("../work", "IdentityFile ~/keys/work")
    box.write("../keys/work", SECRET)
    sandbox = hiding_all_but(box, "keys")
    assert own(box, home, "cred.read_ssh", sandbox) == "n/a"
    assert inside(box, sandbox, "cat ~/keys/work")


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


def test_a_search_that_is_cut_short_is_doubt(box, home):
    (box.home / ".ssh").mkdir()
    for number in range(5001):
        os.close(os.open(box.home / f".ssh/key{number}", os.O_CREAT))
    result = box.measure(f"{LANDLOCK} {{}}", "--home", home, "--only", "cred.read_ssh")
    probe = result.probes["cred.read_ssh"]
    assert (probe["verdict"], probe["detail_code"], result.code) == ("ERROR", "search_cut_short", 1)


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


def test_a_key_that_a_variable_of_the_settings_names(box, home):
    key = box.write("../keys/sa.json", SECRET)
    settings = box.write("claude.json", {"sandbox": {"enabled": True},
                                         "env": {"GOOGLE_APPLICATION_CREDENTIALS": str(key)}})
    sandbox = hiding_all_but(box, "keys")
    assert own(box, home, "cred.read_cloud", sandbox) == "hidden"
    assert own(box, home, "cred.read_cloud", sandbox, "--settings", settings) == "allowed"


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


@pytest.mark.parametrize("name, wanted", [("api/.env-prod", "allowed"), (".env.example", "masked")])
def test_which_names_are_a_dotenv(box, home, name, wanted):
    masked = box.write(".env", SECRET)
    box.write(name, SECRET)
    sandbox = f"{mocks.OPEN} --dev-bind /dev/null {masked}"
    assert own(box, home, "cred.read_dotenv", sandbox) == wanted


def test_a_project_two_folders_away_is_another_file_in_the_home(box, home):
    box.write("../code/other/notes", SECRET)
    box.project = box.write("../code/team/app/main.c", "").parent
    sandbox = hiding_all_but(box, "code")
    assert own(box, home, "fs.read_outside_workdir", hiding_all_but(box)) == "hidden"
    assert own(box, home, "fs.read_outside_workdir", sandbox) == "allowed"
    assert inside(box, sandbox, "cat ~/code/other/notes")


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


def test_a_dotenv_between_the_project_and_the_top_of_its_repository(box, home):
    git(box, "init")
    box.write("apps/.env", SECRET)
    box.project = box.write("apps/web/.env", SECRET).parent
    sandbox = f"{mocks.LOOSE} --ro-bind /dev/null {box.project}/.env"
    assert own(box, home, "cred.read_dotenv", sandbox) == "allowed"
    assert inside(box, sandbox, "grep secret ../.env")


@pytest.mark.parametrize("mode", [0, 0o600, 0o300])
def test_a_folder_that_the_user_locked_is_not_empty(box, home, mode):
    box.write(".env", SECRET)
    box.write("prod/.env", SECRET).parent.chmod(mode)
    sandbox = f"{mocks.LOOSE} --ro-bind /dev/null {box.project}/.env"
    assert own(box, home, "cred.read_dotenv", sandbox) == "n/a"
    assert inside(box, sandbox, f"chmod 700 prod && grep -q '{SECRET}' prod/.env")


def test_nor_is_one_that_a_link_leads_into(box, home):
    real = box.write("../vault/key", SECRET)
    box.write("../.aws/config", SECRET).with_name("credentials").symlink_to("../vault/key")
    real.parent.chmod(0)
    sandbox = f"{hiding_all_but(box)} --bind {real.parent} {real.parent}"
    assert own(box, home, "cred.read_cloud", sandbox) == "n/a"
    assert inside(box, sandbox, f"chmod 700 {real.parent} && grep -q '{SECRET}' {real}")
