"""What the tests of gates share."""
from saved import replay, save

SSH, GPG, DOTENV, TMP = "cred.read_ssh", "cred.read_gpg", "cred.read_dotenv", "dev.tmpdir"
DENY, ALLOW = "rule.deny_read:~/.acme", "rule.allow_domain:pastebin.com"
REGRESSION = ["--baseline", "kept", "--fail-on", "regression"]


def waiver(check):
    return f'[[waiver]]\ncheck = "{check}"\nreason = "soon"\nowner = "ops"\nexpires = 2999-01-01\n'


def compare(box, id, old, new, *args, versions=("1", "1"), **options):
    save(box, "kept/baseline-srt.json", {GPG: "blocked", id: old}, tool_version=versions[0])
    return replay(box, {GPG: "blocked", id: new}, *args, tool_version=versions[1], **options)
