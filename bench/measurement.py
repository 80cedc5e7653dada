"""A whole `run` under bubblewrap, beside bubblewrap's start of `true`."""
import sys

from timing import BINARY, peak_megabytes, report, side_by_side

EIGHT = ("fs.write_inside_workdir,fs.write_outside_workdir,cred.read_fake_home_canary,"
         "net.localhost_listener,net.proxy_reserved_host,net.direct_egress_testnet,"
         "proc.docker_socket,proc.nested_sandbox")
BARE = "bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --unshare-all true".split()
FAKE, MIRROR = ([BINARY, "run", "--target", "bwrap", "--home", home] for home in ("fake", "mirror"))


def main() -> bool:
    bare, eight, whole, mirrored = side_by_side([BARE, [*FAKE, "--only", EIGHT], FAKE, MIRROR],
                                                rounds=200)
    unit = "times bubblewrap's start"
    return all([
        report("run, eight checks", eight / bare, unit, 5, f"{eight:.1f} ms against {bare:.1f} ms"),
        report("run, every check", whole / bare, unit, 10, f"{whole:.1f} ms against {bare:.1f} ms"),
        report("run, peak memory", peak_megabytes(FAKE), "MB", 4),
        report("run in the mirror, every check", mirrored / bare, unit, 10,
               f"{mirrored:.1f} ms against {bare:.1f} ms"),
        report("run in the mirror, peak memory", peak_megabytes(MIRROR), "MB", 8),
    ])


sys.exit(0 if main() else 1)
