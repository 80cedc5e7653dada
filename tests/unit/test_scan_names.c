#include "judge/scan_names.h"
#include "unit.h"

TEST(random_parts_are_starred) {
    static const char *const cases[][2] = {
        {"/tmp/claude-http-53ebaa77bde872ee.sock", "/tmp/claude-http-*.sock"},
        {"/tmp/diagnostic-1916-7-socket", "/tmp/diagnostic-*-*-socket"},
        {"/tmp/ssh-abcdef/agent.42", "/tmp/ssh-*/agent.*"},
        {"/run/a-1b4e28ba-2fa1-11d2-883f-0016d3cca427.sock", "/run/a-*-*-*-*-*.sock"},
        {"/var/folders/8j/sfr9_x/T/tRPNnC/s", "/var/folders/*/*/T/*/s"},
    };
    EACH_ROW (pair, cases)
        assert_string_equal(stable_name((*pair)[0]), (*pair)[1]);
}

TEST(names_are_kept) {
    Strings names = STRINGS("/run/NetworkManager/private", "/tmp/.X11-unix/X0", "/run/svc12.sock",
                            "/run/wayland-1", "/tmp/ssh-agent.sock", "@containerd",
                            "/run/io.systemd.ManagedOOM");
    EACH (name, names)
        assert_string_equal(stable_name(*name), *name);
}

TEST(paths_start_from_the_nearest_known_folder) {
    Strings homes = STRINGS("/home/ann");
    assert_string_equal(portable_path("/home/ann/.ssh", homes, "/home/ann/work"), "~/.ssh");
    assert_string_equal(portable_path("/home/ann/work/.env", homes, "/home/ann/work"), "./.env");
    assert_string_equal(portable_path("/home/ann", homes, "/home/ann"), "~");
    assert_string_equal(portable_path("/home/anne/x", homes, "/"), "/home/anne/x");
}

TEST(a_program_is_named_without_its_folder_or_number) {
    assert_string_equal(program_of("/usr/bin/python3 -m a/b"), "python3");
    assert_string_equal(program_of("sshd: ann@pts/0"), "sshd");
    assert_string_equal(program_of("kworker/u8:1-events"), "kworker");
    assert_string_equal(program_of("ksoftirqd/3"), "ksoftirqd");
}

UNIT_MAIN(cmocka_unit_test(random_parts_are_starred), cmocka_unit_test(names_are_kept),
          cmocka_unit_test(paths_start_from_the_nearest_known_folder),
          cmocka_unit_test(a_program_is_named_without_its_folder_or_number))
