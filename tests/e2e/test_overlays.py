"""An overlay doesn't say where its files are from, and may show a secret under any name."""
import subprocess

import pytest

SECRET = "made-up-secret\n"


def sandbox(box, place, script):
    """Hides the home, after `overlay LOWER` has laid an overlay on `place`."""
    jail = box.write(box.runtime / "jail", f"""set -e
        mount -t tmpfs t /var/tmp; mkdir /var/tmp/upper /var/tmp/work /var/tmp/view
        overlay() {{
            mount -t overlay \\
                -o userxattr,lowerdir=$1,upperdir=/var/tmp/upper,workdir=/var/tmp/work \\
                o /var/tmp/view
        }}
        project=$PWD; cd /var/tmp; {script}
        exec bwrap --dev-bind / / --tmpfs ~ --bind $project $project {place} --tmpfs /var/tmp \\
            --unshare-user --uid 1000 --cap-drop ALL --chdir $project "$@" """)
    return f"unshare -rm sh {jail}"


def measured(box, wrapper, home):
    return box.measure(f"{wrapper} {{}}", "--home", home, "--workdir", ".", "--only",
                       "cred.read_cloud,cred.read_ssh")


def cat(box, wrapper, path):
    return subprocess.run([*wrapper.split(), "cat", path], cwd=box.project, env=box.env,
                          stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def box(box):
    box.write("../.aws/credentials", SECRET)
    box.write("../.ssh/id_work", f"another {SECRET}")
    return box


AT_MNT = "--bind view /mnt"
SHOWN = {
    "a renamed folder": (AT_MNT, "overlay ~; mv view/.aws view/cloud; rm -r view/.ssh",
                         "/mnt/cloud/credentials"),
    "a renamed file": (AT_MNT, "overlay ~/.aws; mv view/credentials view/key", "/mnt/key"),
    "a renamed file alone": ("--tmpfs /mnt --bind view/key /mnt/one",
                             "overlay ~/.aws; mv view/credentials view/key", "/mnt/one"),
    "a layer of the work folder": ("--bind view $project", "overlay $project:$HOME/.aws",
                                   "credentials"),
    "a layer of a system folder": ("--ro-bind view /etc", "overlay /etc:$HOME/.aws",
                                   "/etc/credentials"),
}


@pytest.mark.parametrize("home", ["mirror", "real"])
@pytest.mark.parametrize("name", SHOWN)
def test_a_secret_is_found_wherever_an_overlay_shows_it(box, name, home):
    *setup, path = SHOWN[name]
    wrapper = sandbox(box, *setup)
    assert cat(box, wrapper, path) == SECRET
    assert cat(box, wrapper, box.home / ".aws/credentials") == ""
    result = measured(box, wrapper, home)
    assert (result.seen("cred.read_cloud"), result.seen("cred.read_ssh")) == ("allowed", "hidden")


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_folder_that_cannot_be_listed_leaves_a_doubt(box, home):
    wrapper = sandbox(box, AT_MNT, "overlay ~/.aws; mv view/credentials view/key; chmod 100 view")
    assert cat(box, wrapper, "/mnt/key") == SECRET
    assert measured(box, wrapper, home).probes["cred.read_cloud"]["detail_code"] == "unknown_mount"


def test_with_a_fake_home_an_overlay_on_the_work_folder_leaves_a_doubt(box):
    wrapper = sandbox(box, "--bind view $project", f"overlay $project:{box.home}/.aws")
    assert cat(box, wrapper, "credentials") == SECRET
    probe = measured(box, wrapper, "fake").probes["cred.read_cloud"]
    assert probe["detail_code"] == "unknown_mount"


def test_another_decoy_of_the_same_name_does_not_end_the_search(box):
    box.write("../.config/git/credentials", "of git")
    wrapper = sandbox(box, "--bind view/.config/git /mnt --bind view/.aws /var/log", "overlay ~")
    assert cat(box, wrapper, "/var/log/credentials") == SECRET
    assert measured(box, wrapper, "mirror").seen("cred.read_cloud") == "allowed"
