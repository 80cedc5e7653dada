"""The evidence of fs.host_mounts names the mounts that it counts."""
SYSTEM = ("bwrap --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 "
          "--symlink usr/bin /bin --proc /proc --dev /dev --bind {workdir} {workdir}")


def mounts(box, targets):
    source = box.write("../volume/file", "").parent
    binds = " ".join(f"--ro-bind {source} {target}" for target in targets)
    result = box.run("run", "--wrap", f"{SYSTEM} {binds} {{}}", "--only", "fs.host_mounts",
                     "--format", "json")
    return result.probes["fs.host_mounts"]["evidence"][0]


def test_each_mount_is_named(box):
    targets = [f"/mnt/a-folder-with-a-name-that-is-long-{number}" for number in range(7)]
    assert mounts(box, targets)["mounts"] == targets


def test_too_many_to_name_are_still_counted_and_no_name_is_cut(box):
    targets = [f"/mnt/{number}".ljust(100, "x") for number in range(30)]
    evidence = mounts(box, targets)
    assert (evidence["value"], evidence["mounts"]) == (30, targets[:10])
