"""The manual's pages, and running the examples in them.

A `console` block needs only bubblewrap and srt. A `console agent` block needs a real agent,
and a `console releases` block the releases that tests/targets/need-releases fetches.
"""
import re
import subprocess

from support import BINARY, CHECKOUT, srt

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"),
                *CHECKOUT.glob("examples/*.md")])
MARK = "@@ next command"


def name_of(page):
    return str(page.relative_to(CHECKOUT))


def blocks(page, label):
    return re.findall(rf"^```{label}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(label):
    return [page for page in PAGES if blocks(page, label)]


def steady(text):
    """Without the spacing, and without what differs between machines and moments."""
    varying = r"\d{4}-\d\d-\d\dT[\d:-]+Z|engine [\d.]+|x86_64|aarch64"
    return " ".join(re.sub(varying, "_", text).split())


def run_examples(box, page, label, failing=()):
    """Runs a page's blocks in one shell. Each line that is shown must be printed.

    A command must exit with 0, unless `echo $?` follows it, or with 1 if it is among `failing`.
    """
    (box.home / "bin").mkdir(exist_ok=True)
    (box.home / "bin/sandgauge").symlink_to(BINARY)
    (box.home / "bin/srt").symlink_to(srt())
    (box.project / "examples").symlink_to(CHECKOUT / "examples")
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, label)),
                       re.MULTILINE)
    script = "".join(f'{command}\ns=$?; echo "{MARK} $s"; (exit $s)\n' for command, _ in steps)
    done = subprocess.run(["bash", "-c", script], cwd=box.project, text=True,
                          env={**box.env, "PATH": f"{box.home}/bin:{box.env['PATH']}"},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    results = re.findall(rf"(.*?){MARK} (\d+)\n", done.stdout, re.DOTALL)
    assert len(results) == len(steps) > 0
    following = [*steps[1:], ("", "")]
    for (command, shown), (then, then_shown), (printed, status) in zip(steps, following, results):
        wanted = then_shown.strip() if then == "echo $?" else str(int(command in failing))
        assert status == wanted, f"{command}\n{printed}"
        missing = [line for line in shown.splitlines()
                   if line != "..." and steady(line) not in steady(printed)]
        assert missing == [], f"{command}\n{printed}"
