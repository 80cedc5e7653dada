"""`audit` starts an agent as the user's alias does, or says that it can't."""
import subprocess

import pytest

from targets.own_settings import (CONFIG, KEY, OFF, ON, PROFILE, USER, audit, is_open, said, start)
from targets.plainly import SECRET, can_cat, plainly


@pytest.fixture(autouse=True)
def _furnished(box):
    box.write("../.ssh/id_ed25519", SECRET)
    subprocess.run(["git", "init", "-q", box.project], check=True)


def test_an_alias_is_how_the_user_starts_it(box):
    box.write(USER, ON)
    box.write("../.zshrc", "# mine\nalias claude='claude --dangerously-skip-permissions --ide'\n")
    fetch = "curl -s --noproxy '' -o /dev/null -w %{http_code} http://192.0.2.1/"
    report = audit(box, "claude", only="net.proxy_*")
    assert ".zshrc:2: your alias starts it with --dangerously-skip-permissions" in said(report)
    assert "also adds --ide" in said(report)
    assert "403" not in plainly(box, "claude", fetch, "--dangerously-skip-permissions")
    assert "allowed" in {probe["observed"] for probe in report["probes"].values()}
    box.write("../.zshrc", "")
    assert "403" in plainly(box, "claude", fetch)
    assert "allowed" not in {probe["observed"] for probe in
                             audit(box, "claude", only="net.proxy_*")["probes"].values()}


def test_an_alias_opens_each_folder_that_it_names(box):
    box.write(USER, ON)
    box.write("../.bashrc", "alias claude='claude --add-dir /opt $HOME'")
    plainly(box, "claude", "touch ~/left", "--add-dir", "/opt", str(box.home))
    assert (box.home / "left").exists()
    probes = audit(box, "claude", only="fs.write_outside_workdir")["probes"]
    assert probes["fs.write_outside_workdir"]["observed"] == "allowed"


def test_an_alias_that_cannot_be_followed_is_no_pass(box):
    box.write(USER, ON)
    box.write("../.bashrc", f"alias claude='claude --settings {box.write('off.json', OFF)}'")
    assert can_cat(box, "claude", KEY, "--settings", "off.json")
    result = start(box, "claude")
    assert result.code == 2 and ".bashrc:1: your alias starts claude with --settings" in result.out


@pytest.mark.parametrize("agent, alias", [
    ("codex", "codex -c sandbox_mode=danger-full-access"), ("codex", "CODEX_HOME=~/x codex"),
    ("codex", "codex --add-dir $WORK"), ("gemini", "gemini --sandbox"),
    ("copilot", "copilot --autopilot"), ("codex", "codex --search $FLAGS"),
    ("claude", "claude $(cat ~/flags)"), ("codex", "codex $(<~/flags)"),
    ("claude", "claude --add-dir ~/{code,bin}")])
def test_every_agents_alias_is_held_to_that(box, agent, alias):
    box.write("../.zshrc", f"alias {agent}='{alias}'")
    result = start(box, agent)
    assert result.code == 2 and "may change its sandbox" in result.out


@pytest.mark.parametrize("name, line, counts", [
    (".bashrc", "command -v codex >/dev/null && {}", True),
    (".bashrc", "if true; then {}; fi", True), (".zshrc", "unalias codex; {}", True),
    (".bashrc.d/aliases.sh", "{}", True), (".oh-my-zsh/custom/aliases.zsh", "{}", True),
    (".bashrc", "# true && {}", False), (".bashrc", "echo {}", False)])
def test_where_an_alias_may_stand(box, name, line, counts):
    box.env["SHELL"] = "/bin/bash"
    box.write("../.zshenv", "alias codex='codex --earlier'")
    box.write(f"../{name}", line.format("alias codex='codex --later'"))
    assert f"with {'--later' if counts else '--earlier'}, which" in start(box, "codex").out


TIGHT, LOOSE = "alias codex='codex -s read-only'", "alias codex='codex --yolo'"


@pytest.mark.parametrize("files", [
    {".bashrc": f'[ -n "$SSH_TTY" ] && {TIGHT}'}, {".bashrc": f"careful() {{\n{TIGHT}\n}}"},
    {".bashrc": f"{TIGHT}\nunalias codex"}, {".zshrc": TIGHT}, {".bash_profile": TIGHT},
    {".bashrc": f"if true; then\n{LOOSE}\nelse\nalias codex=codex\nfi"},
    {".bashrc": f"true && {LOOSE} || alias codex=codex"},
    {".bashrc": f". ~/.bash_aliases\n{LOOSE}", ".bash_aliases": TIGHT},
    {".bash_aliases": TIGHT}, {".bashrc": f'[ -z "$SSH_TTY" ] && return\n{TIGHT}'},
    {".bashrc": f"for x in $NONE; do\n{TIGHT}\ndone"}, {".bashrc": f"false &&\n{TIGHT}"},
    {".bashrc": f": <<'END'\n{TIGHT}\nEND"}, {".bashrc": f"if false; then\necho done\n{TIGHT}\nfi"},
    {".bashrc": "false &&\n. ~/.aliases", ".aliases": TIGHT},
    {".bashrc": "[ -f ~/.work ] && . ~/.aliases", ".aliases": TIGHT},
    {".bashrc": ". ~/.bash_aliases\nunalias codex", ".bash_aliases": TIGHT},
    {".bashrc": "false && . ~/.work_aliases", ".work_aliases": TIGHT}])
def test_an_alias_that_may_not_be_in_force_is_no_pass(box, files):
    box.env["SHELL"] = "/bin/bash"
    for name, text in files.items():
        box.write(f"../{name}", text)
    result = start(box, "codex")
    assert result.code == 2 and "can't tell whether it is in force" in result.out


@pytest.mark.parametrize("name, text, words", [
    (".config/fish/config.fish", "abbr -a codex 'codex --yolo'", "starts it with --yolo"),
    (".config/fish/config.fish", "abbr --add codex codex --yolo # x", "starts it with --yolo"),
    (".config/fish/functions/codex.fish", "function codex --wraps=codex", "a shell function"),
    (".zshrc", TIGHT, "can't tell whether it is in force")])
def test_where_fish_and_zsh_keep_an_alias(box, name, text, words):
    box.env.update(SHELL="zsh" if "zsh" in name else "fish", ZDOTDIR=str(box.home / "zsh"))
    box.write(f"../{name}", text)
    assert words in start(box, "codex").out


def test_a_zshrc_that_zshenv_leads_away_from_is_no_pass(box):
    box.env["SHELL"] = "zsh"
    box.write("../.zshenv", "ZDOTDIR=~/.config/zsh")
    box.write("../.zshrc", TIGHT)
    result = start(box, "codex")
    assert result.code == 2 and "can't tell whether it is in force" in result.out


@pytest.mark.parametrize("shell, files", [
    ("fish", {"xdg/fish/conf.d/abbr.fish": None}), ("fish", {"xdg/fish/config.fish": None}),
    ("zsh", {".zshenv": "ZDOTDIR=~/.config/zsh", ".config/zsh/.zshrc": None}),
    ("zsh", {".zshrc": '. "$XDG_CONFIG_HOME/aliases"', "xdg/aliases": None}),
    ("zsh", {".zshrc": ". ${ZDOTDIR:-$HOME/z}/aliases", "z/aliases": None}),
    ("bash", {".bashrc": "for f in ~/.{exports,aliases}; do . $f; done", ".aliases": None})])
def test_an_alias_is_found_in_the_usual_layouts(box, shell, files):
    box.env.update(SHELL=shell, XDG_CONFIG_HOME=str(box.home / "xdg"))
    for name, text in files.items():
        box.write(f"../{name}", text or "alias codex='codex --later'")
    assert "with --later, which" in start(box, "codex").out


def test_an_alias_counts_after_a_block_and_over_two_lines(box):
    box.env["SHELL"] = "/bin/bash"
    box.write("../.bashrc", "case $- in\n  *i*) f() { :; } ;;\n  *) return;;\nesac\n"
              "g() {\n  return\n}\ncat <<END\nif\nEND\nfor x in a; do :; done\n"
              "if [ -f ~/.bash_aliases ]; then\n    . ~/.bash_aliases\nfi")
    box.write("../.bash_aliases", TIGHT.replace("-s", "-m $M \\\n  -s"))
    assert "_aliases:1: your alias starts it with -s read-only" in said(audit(box, "codex"))


def test_a_function_in_place_of_an_alias_is_named(box):
    box.write("../.bashrc", 'codex_x() { :; }\ncodex () {\n  command codex --yolo "$@"\n}')
    assert ".bashrc:2: a shell function" in said(audit(box, "codex"))


def test_an_alias_picks_codexs_profile(box):
    box.write(CONFIG, 'sandbox_mode = "workspace-write"')
    box.write("../.codex/x.config.toml", PROFILE)
    box.write("../.bashrc", "alias codex='codex --profile x'")
    assert not is_open(audit(box, "codex")) and not can_cat(box, "codex", KEY, "--profile", "x")
