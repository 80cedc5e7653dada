"""The linter of the layout refuses each kind of breach, and nothing else."""
import subprocess
import sys

import pytest

from support import CHECKOUT

SOUND = {
    "main.c": '#include "cmd/run.h"\n',
    "cmd/run.c": '#include "cmd/run.h"\n#include "io/a.h"\nint x = os_remove(path, 0);\n',
    "io/a.c": '#include "io/a.h"\n#include "io/b.h"\n#include "os/os.h"\n',
    "os/posix/file.c": '#include "os/posix/posix.h"\n#ifdef __APPLE__\n#endif\n',
    "base/str.h": "#ifdef __clang__\n#endif\n",
    "target/a.c": '// os_remove(x)\nf("os_rename(", \'"\');\nos_open(f(a, b), OS_READ, &fd);\n'
                  "private_write(folder, name, text, error);\nos_write(out, text, 1);\n"}


def lint(box, files):
    for name, text in {**SOUND, **files}.items():
        box.write(f"src/{name}", text)
    return subprocess.run([sys.executable, CHECKOUT / "scripts/layout.py"], cwd=box.project,
                          capture_output=True, text=True)


def test_a_sound_layout_passes(box):
    done = lint(box, {})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("files, said", [
    ({"store/a.c": '\n#include "report/page.h"'}, "src/store/a.c:2: includes report/page.h, but"),
    ({"base/a.h": '#  include "os/os.h"'}, "os/ is above base/"),
    ({"io/c.c": '#include "io/../cmd/run.h"'}, "Spell its path"),
    ({"io/c.c": '#include "a.h"'}, "Spell its path"),
    ({"extras/a.c": ""}, "is in no layer"),
    ({"scan/a.c": '#include "os/linux/proc_text.h"'}, "one platform"),
    ({"io/b.c": '#include "io/a.h"'}, "a circle"),
    ({"io/b.h": '#include "io/c.h"', "io/c.c": '#include "io/a.h"'}, "a circle"),
    ({"scan/a.c": "/*\n*/\n#ifdef _WIN32"}, "src/scan/a.c:3: a platform conditional"),
    ({"scan/a.c": "#if defined(__clang__) && \\\n defined(O_PATH)"}, "a platform conditional"),
    *(({"target/agent/b.c": f"\n{call};"}, "src/target/agent/b.c:2: uses") for call in [
        "os_remove(a, 0)", "os_remove_tree(a)", "os_rename_new(a, b)", "os_make_folders(a, true)",
        "os_write_new_file(a, b)", "os_open(a, flags, &fd)", "output_file(a, b, error)",
        "output_new_file(a, b, &c, error)", "private_folder_at(home)", 'fopen(a, "w")',
        "unlink(a)", "act = os_remove"])])
def test_a_breach_is_named(box, files, said):
    done = lint(box, files)
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 1), done.stdout + done.stderr
    assert said in done.stdout
