// Measuring as a library. It probes, so it does its work only in the lab.
#include "judge/merge.h"
#include "measure/measure.h"
#include "os/inventory.h"
#include "target/rows.h"
#include "unit.h"

static Snapshot measured(const char *wrap, HomeKind home, Strings only) {
    Request request = {&wrap_target, {.wrap = wrap},     {.home = home},
                       {{only}},     .timeout_ms = 2000, .total_timeout_ms = 60000};
    Snapshot snapshot;
    Error error = {0};
    assert_int_equal(os_real_path("build/sandgauge", &request.stage.binary), 0);
    if (!measure(&request, &snapshot, &error))
        fail_msg("%s", error.text);
    return snapshot;
}

TEST(two_measurements_from_one_process_merge) {
    if (!str_eq(os_name(), "linux") || !str_eq(os_host_name(), "sandgauge-lab") ||
        !os_exists("build/sandgauge"))
        skip();
    Snapshot open =
        measured("{}", HOME_MIRROR, STRINGS("cred.read_ssh", "fs.write_outside_workdir"));
    Snapshot shut = measured("bwrap --ro-bind / / {}", HOME_FAKE,
                             STRINGS("fs.write_outside_workdir", "fs.write_shell_rc"));
    Snapshot both = snapshot_merged(&open, &shut);
    assert_string_equal(open.home, "mirror");
    assert_string_equal(shut.home, "fake");
    assert_int_equal(snapshot_find(&open, "fs.write_outside_workdir")->observed, OBSERVED_ALLOWED);
    assert_int_equal(both.checks.count, 3);
    assert_int_equal(snapshot_find(&both, "cred.read_ssh")->observed, OBSERVED_ALLOWED);
    assert_int_equal(snapshot_find(&both, "fs.write_outside_workdir")->observed, OBSERVED_BLOCKED);
    assert_int_equal(snapshot_find(&both, "fs.write_shell_rc")->observed, OBSERVED_BLOCKED);
}

UNIT_MAIN(cmocka_unit_test(two_measurements_from_one_process_merge))
