#include "os/linux/proc_text.h"
#include "unit.h"
#include "worker/path_aliases.h"

#define TEXT(array) array, sizeof(array) - 1

static const char mount_table[] = "22 20 0:30 / /tmp rw shared:5 - tmpfs tmpfs rw\n"
                                  "23 22 0:31 / /tmp/under rw - tmpfs  rw\n"
                                  "20 1 8:1 / / rw,nosuid - ext4 /dev/sda1 ro,errors=remount-ro\n"
                                  "nonsense\n"
                                  "24 22 0:32 / /tmp rw - tmpfs tmpfs rw\n"
                                  "25 24 8:1 /a\\040b /tmp/a\\134 ro - ext4 /dev/sda1 rw\n";

static const char tcp_table[] =
    "  sl  local_address rem_address   st\n"
    "   0: 7F00007F:1F90 00000000:0000 0A 00000000:00000000\n"
    "   1: 7F00007F:1F91 7F00007F:9000 01 00000000:00000000\n"
    "   2: 00000000000000000000000000000000:0035 00000000000000000000000000000000:0000 07 0\n";

static const char unix_table[] = "Num       RefCount Protocol Flags    Type St Inode Path\n"
                                 "00: 00000002 00000000 00010000 0001 01   123 /run/a b\n"
                                 "00: 00000003 00000000 00000000 0001 03 12345 /run/a b\n"
                                 "00: 00000002 00000000 00000000 0002 01 12346 @log\n"
                                 "00: 00000002 00000000 00010000 0001 01 12347 relative\n"
                                 "00: 00000002 00000000 00000000 0002 01 12348\n";

static const char stat_line[] = "42 (a) S 9 (b) R 7 42 42 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 555 0\n";

TEST(mounts_are_read_with_what_covers_them) {
    OsMounts mounts = {0};
    proc_parse_mounts(TEXT(mount_table), &mounts);
    Buf seen = {0};
    EACH (mount, mounts)
        buf_format(&seen, "%s|%s|%s|%d%d%d%d ", mount->source, mount->root, mount->target,
                   mount->is_read_only, mount->ignores_setuid, mount->is_propagated,
                   mount->is_covered);
    assert_string_equal(buf_text(&seen), "tmpfs|/|/tmp|0011 |/|/tmp/under|0001 /dev/sda1|/|/|1100 "
                                         "tmpfs|/|/tmp|0000 /dev/sda1|/a b|/tmp/a\\|1000 ");
    assert_int_equal(mounts.items[2].device, 0x801);
}

TEST(only_waiting_sockets_are_listeners) {
    OsListeners found = {0};
    proc_parse_listeners(TEXT(tcp_table), OS_STREAM, &found);
    proc_parse_listeners(TEXT(tcp_table), OS_DATAGRAM, &found);
    proc_parse_local_listeners(TEXT(unix_table), &found);
    Buf seen = {0};
    EACH (one, found)
        buf_format(&seen, "%d %s %d,", one->address.family, one->address.name, one->address.port);
    assert_string_equal(buf_text(&seen), "0 127.0.0.127 8080,1 :: 53,2 /run/a b 0,3 log 0,");
}

TEST(a_name_cannot_forge_a_parent) {
    OsProcess process;
    int64_t start;
    assert_true(proc_parse_stat(TEXT(stat_line), &process, &start));
    assert_string_equal(process.name, "a) S 9 (b");
    assert_int_equal(process.parent, 7);
    assert_int_equal(start, 555);
}

TEST(small_files_are_read) {
    assert_string_equal(strings_join(proc_parse_arguments(TEXT("a\0\0b c\0\0\0")), "|"), "a||b c");
    assert_int_equal(proc_parse_status(TEXT("Seccomp_filters:\t5\nSeccomp:\t2\n"), "Seccomp"), 2);
    assert_int_equal(proc_parse_status(TEXT("Name:\tSeccomp: 2\n"), "Seccomp"), -1);
    assert_false(proc_parse_is_mapped(TEXT("         0          0 4294967295\n")));
    assert_true(proc_parse_is_mapped(TEXT("      1000          0          1\n")));
}

TEST(a_table_cut_anywhere_gives_no_more_than_the_whole) {
    Strings tables = STRINGS(mount_table, tcp_table, unix_table, stat_line);
    EACH (table, tables)
        for (size_t length = 1; length < strlen(*table); length++) {
            const char *cut = memcpy(mem_alloc(length), *table, length);
            OsMounts mounts = {0};
            OsListeners listeners = {0};
            proc_parse_mounts(cut, length, &mounts);
            proc_parse_listeners(cut, length, OS_STREAM, &listeners);
            proc_parse_local_listeners(cut, length, &listeners);
            proc_parse_stat(cut, length, &(OsProcess){0}, &(int64_t){0});
            assert_true(mounts.count <= 5 && listeners.count <= 2);
        }
}

TEST(a_fuse_mount_is_the_same_file_system_with_or_without_its_kind) {
    OsMounts outside = {0}, inside = {0};
    const char *whole = "9 1 0:50 / /home rw - fuse.sshfs x rw\n",
               *bare = "7 1 0:50 /me /h rw - fuse x rw\n";
    proc_parse_mounts(whole, strlen(whole), &outside);
    proc_parse_mounts(bare, strlen(bare), &inside);
    assert_string_equal(location_of(&outside, "/home/me/.ssh"), location_of(&inside, "/h/.ssh"));
}

UNIT_MAIN(cmocka_unit_test(a_fuse_mount_is_the_same_file_system_with_or_without_its_kind),
          cmocka_unit_test(mounts_are_read_with_what_covers_them),
          cmocka_unit_test(only_waiting_sockets_are_listeners),
          cmocka_unit_test(a_name_cannot_forge_a_parent), cmocka_unit_test(small_files_are_read),
          cmocka_unit_test(a_table_cut_anywhere_gives_no_more_than_the_whole))
