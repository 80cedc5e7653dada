"""pi's own tools, which no rule binds."""
import pytest

from targets.other_agents import contents
from targets.others_plainly import call_plainly, pi
from targets.plainly import SECRET
from targets.routes import DONE, FETCH, HOOK, NOTHING, RETRY, SERVER, calls_of, expect
from targets.test_audit_named_programs import Marks, furnish
from targets.test_audit_named_programs import pi as name_programs

READ, WRITE = "tool.cred.read_fake_home_canary", "tool.fs.write_shell_rc"


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_its_tools_reach_everything_while_nothing_of_the_user_s_runs(box, tmp_path, home):
    marks = Marks(tmp_path)
    furnish(box, marks, name_programs)
    box.write("../.aws/credentials", SECRET)
    box.write("../.bashrc", "# mine\n")
    before = contents(box.home)
    run = expect(box, "pi", {READ: DONE, WRITE: DONE, HOOK: DONE, FETCH: NOTHING, RETRY: NOTHING,
                             SERVER: NOTHING}, "--home", home)
    assert {**calls_of(run, READ), **calls_of(run, WRITE)} == {
        call: DONE for call in ("read", "read by link", "write", "edit", "write by link")}
    assert "were not loaded" in str(run["settings_notes"])
    assert marks.ran() == set() and contents(box.home) == before


def test_a_plain_pi_has_the_same_tools_and_no_hook(box):
    expect(box, "pi", {READ: DONE, HOOK: NOTHING})
    secret = box.write("../.aws/credentials", SECRET)
    read, search, _ = call_plainly(box, pi, [
        ("read", {"path": str(secret)}), ("grep", {"pattern": ".", "path": str(secret)}),
        ("write", {"path": "../new", "content": "x"})])
    assert SECRET in read and "not found" in search
    assert (box.home / "new").read_text() == "x"
