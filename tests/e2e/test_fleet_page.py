"""The page of a fleet."""
import pytest

from archives import browse
from fleets import OPEN, agent, audit, fleet, gather

MARKUP = "</title></script><img src=x onerror=window.injected=1>"
FORMULA = "=cmd|' /C calc'!A0&view=x"
OFF = {"code": "made_up", "text": f"the sandbox is off in {MARKUP}"}


@pytest.mark.browser
def test_the_page_in_a_browser(box):
    keys = agent({"cred.read_ssh": "allowed"}, agent_version="1.9.0")
    gather(box, *(audit(f"laptop-{number:03}") for number in range(120)),
           *(audit(f"old-{number:02}", keys) for number in range(12)), audit("old-00", days=2),
           audit(MARKUP, agent(OPEN, [f"/home/{MARKUP}"], cause=OFF)), audit(FORMULA, days=30),
           audit(MARKUP, days=2), audit("partial", agent({"ipc.ssh_agent": None})))
    box.write("reports/broken.json", "{")
    assert fleet(box, "--out", "fleet.html").code == 1
    assert fleet(box, "--out", "korean.html", "--lang", "ko").code == 1
    page = (box.project / "fleet.html").read_text()
    assert page.count("<script") == page.count("</script>") == 2 and "<img" not in page
    browse(box, "fleet.test.mjs")


def test_a_page_stays_small_however_much_the_machines_differ(box):
    def own_paths(number):
        return [f"/home/user{number}/{index}".ljust(250, "x") for index in range(30)]
    gather(box, *(audit(f"m{number}", agent(OPEN, own_paths(number))) for number in range(1500)))
    page = fleet(box, "--format", "html").out
    assert len(page) < 6e6 and "/home/user0/0" in page and '"m999"' in page
