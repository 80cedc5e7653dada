// What src/os promises, held against the system that this runs on. It works in a folder of its own
// under HOME, talks only to itself, and starts only itself: as `system_layer ROLE ARGUMENT...`.
#include "base/path.h"
#include "os/inventory.h"
#include "unit.h"

enum { PATIENCE_MS = 60000, OUTPUT_LIMIT = 4 << 20, FLOOD = 1 << 20 };
static const char *folder, *self;

#define assert_ok(call) assert_string_equal(launched(call), "ok")
#define assert_fails(call, error) assert_string_equal(launched(call), #error)
static const char *launched(ptrdiff_t result) {
    return result < 0 ? os_error_name((int)result) : "ok";
}

static bool is_windows(void) { return str_eq(os_name(), "windows"); }
static const char *in_folder(const char *name) { return path_join(folder, name); }

static const char *content_of(const char *path) {
    Buf content = {0};
    assert_ok(os_read_file(path, OUTPUT_LIMIT, &content));
    return buf_text(&content);
}

TEST(files_are_made_once_and_appended_to) {
    const char *path = in_folder("한글 😀.txt");
    assert_ok(os_write_new_file(path, "a\n"));
    assert_fails(os_write_new_file(path, "b"), EEXIST);
    assert_fails(os_write_new_file(folder, "b"), EEXIST);
    AUTO_CLOSE OsFd one = OS_NO_FD;
    AUTO_CLOSE OsFd other = OS_NO_FD;
    assert_ok(os_open(path, OS_APPEND | OS_NO_LINKS, &one));
    assert_ok(os_open(path, OS_APPEND, &other));
    assert_ok(os_write(one, "b", 1));
    assert_ok(os_write(other, "c", 1));
    assert_string_equal(content_of(path), "a\nbc");
    Strings names = {0};
    assert_ok(os_list_folder(folder, &names));
    assert_true(strings_contain(names, path_name(path)) && !strings_contain(names, ".."));
    OsFileInfo info;
    assert_ok(os_stat(path, &info));
    assert_true(info.kind == OS_FILE && info.size == 4 && info.is_mine);
    assert_fails(os_stat(in_folder("missing/x"), &info), ENOENT);
    assert_fails(os_read_file(folder, 1, &(Buf){0}), EISDIR);
}

TEST(a_locked_draft_can_be_read_and_renamed) {
    const char *draft = in_folder("draft"), *final = in_folder("final");
    AUTO_CLOSE OsFd writer = OS_NO_FD;
    AUTO_CLOSE OsFd sweeper = OS_NO_FD;
    assert_ok(os_write_new_file(final, "old"));
    assert_ok(os_open(draft, OS_CREATE, &writer));
    assert_ok(os_lock(writer, true));
    assert_ok(os_write(writer, "new", 3));
    assert_ok(os_sync(writer));
    assert_ok(os_open(draft, OS_READ, &sweeper));
    assert_fails(os_lock(sweeper, false), EAGAIN);
    assert_fails(os_rename_new(draft, final), EEXIST);
    assert_ok(os_rename(draft, final));
    assert_string_equal(content_of(final), "new");
    os_close(&writer);
    assert_ok(os_lock(sweeper, false));
}

TEST(a_tree_longer_than_260_characters_is_made_and_removed) {
    const char *top = in_folder("tree"), *deep = top, *real;
    while (strlen(deep) < 400)
        deep = path_join(deep, "a-folder-with-a-name-that-goes-on");
    assert_ok(os_make_folders(deep, true));
    assert_ok(os_write_new_file(path_join(deep, "leaf"), "x"));
    assert_ok(os_real_path(path_join(deep, "."), &real));
    assert_string_equal(real, deep);
    assert_fails(os_remove(top, 0), ENOTEMPTY);
    assert_ok(os_remove_tree(top));
    assert_false(os_exists(top));
}

static const char *received(OsSocket socket) {
    char *bytes = mem_alloc(16);
    assert_ok(os_receive(socket, bytes, 15, PATIENCE_MS));
    return bytes;
}

static void callers_wait_to_be_accepted(OsAddress address) {
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    AUTO_CLOSE_SOCKET OsSocket other = OS_NO_FD;
    assert_ok(os_listen(&address, OS_STREAM, &listener));
    assert_fails(os_listen(&address, OS_STREAM, &other), EADDRINUSE);
    assert_fails(os_accept(listener, &other), EAGAIN);
    Strings sent = STRINGS("", "one", "two"), heard = {0};
    EACH (word, sent) {
        AUTO_CLOSE_SOCKET OsSocket caller = OS_NO_FD;
        assert_ok(os_dial(address, OS_STREAM, PATIENCE_MS, &caller));
        assert_ok(os_send(caller, *word, strlen(*word), PATIENCE_MS));
    }
    while (heard.count < sent.count) {
        AUTO_CLOSE_SOCKET OsSocket accepted = OS_NO_FD;
        assert_int_equal(os_wait(&(OsWait){.socket = listener}, 1, PATIENCE_MS), 1);
        assert_ok(os_accept(listener, &accepted));
        LIST_ADD(heard, received(accepted));
    }
    strings_sort(&heard);
    assert_string_equal(strings_join(heard, "|"), "|one|two");
    os_socket_close(&listener);
    assert_string_equal(launched(os_dial(address, OS_STREAM, PATIENCE_MS, &other)),
                        address.family == OS_PIPE ? "ENOENT" : "ECONNREFUSED");
}

TEST(tcp_callers_wait) { callers_wait_to_be_accepted((OsAddress){OS_IPV4, "127.0.0.1", 0}); }

TEST(local_callers_wait) {
    callers_wait_to_be_accepted(is_windows() ? (OsAddress){OS_PIPE, os_random_hex(16), 0}
                                             : (OsAddress){OS_UNIX, in_folder("socket"), 0});
}

TEST(a_datagram_arrives_and_its_port_is_in_the_table) {
    OsAddress address = {OS_IPV6, "::1", 0};
    AUTO_CLOSE_SOCKET OsSocket listener = OS_NO_FD;
    AUTO_CLOSE_SOCKET OsSocket caller = OS_NO_FD;
    assert_ok(os_listen(&address, OS_DATAGRAM, &listener));
    assert_fails(os_receive(listener, (char[1]){0}, 1, 0), ETIMEDOUT);
    assert_ok(os_dial(address, OS_DATAGRAM, PATIENCE_MS, &caller));
    assert_ok(os_send(caller, "token", 5, PATIENCE_MS));
    assert_string_equal(received(listener), "token");
    OsListeners table = {0};
    assert_ok(os_listeners(OS_DATAGRAM, &table));
    bool is_listed = false;
    EACH (row, table)
        is_listed |= row->address.port == address.port && str_eq(row->address.name, "::1");
    assert_true(is_listed);
}

static OsChild run(Strings argv, Strings env) {
    OsChild child;
    assert_ok(os_run(&(OsSpawn){argv, env, folder}, PATIENCE_MS, OUTPUT_LIMIT, &child));
    return child;
}

TEST(a_child_gets_its_words_home_and_folder) {
    Strings words = STRINGS("", "a b", "\"", "x\\", "\\\"", "%PATH%", "한😀", "a\nb");
    Strings argv = STRINGS(self, "echo"), env = os_environment();
    strings_extend(&argv, words);
    assert_string_equal(buf_text((Buf[]){run(argv, env).out}), strings_join(words, "|"));
    env_set(&env, "HOME", in_folder("집"));
    OsChild child = run(STRINGS(self, "where"), env);
    assert_string_equal(buf_text(&child.out), str_format("%s|%s", in_folder("집"), folder));
    assert_int_equal(child.exit_code, 7);
    assert_int_equal(child.err.length, FLOOD);
    assert_fails(os_spawn(&(OsSpawn){.argv = STRINGS("sandgauge-no-such-program")}, &child),
                 ENOENT);
}

TEST(a_shim_passes_operators_on_as_text) {
    if (!is_windows())
        skip();
    assert_ok(os_write_new_file(in_folder("shim"), "#!/bin/sh\n"));
    assert_ok(os_write_new_file(in_folder("shim.cmd"), "@\"%SHIMMED%\" echo %*\r\n"));
    Strings env = os_environment();
    env_set(&env, "SHIMMED", str_replace(self, "/", "\\"));
    OsChild child = run(STRINGS("./shim", "a b", "x&echo>made", "{\"k\":1}"), env);
    assert_string_equal(buf_text(&child.out), "a b|x&echo>made|{\"k\":1}");
    assert_false(os_exists(in_folder("made")));
}

static void start_and_await_output(OsSpawn spawn, OsChild *child) {
    assert_ok(os_spawn(&spawn, child));
    while (child->out.length == 0 && !child->has_ended)
        os_pump(&child, 1, OS_NO_FD, PATIENCE_MS);
}

TEST(another_process_can_be_seen_until_it_is_ended) {
    Strings env = os_environment();
    env_set(&env, "MARK", "in-the-variables");
    OsChild child;
    start_and_await_output((OsSpawn){STRINGS(self, "stay", "in the words"), env}, &child);
    int64_t pid = child.pid;
    Buf variables = {0};
    OsProcess process;
    assert_ok(os_process(pid, &process));
    assert_int_equal(process.parent, os_own_pid());
    assert_true(strings_contain(process.arguments, "in the words"));
    assert_ok(os_process_environment(pid, &variables));
    assert_non_null(bytes_find(variables.bytes, variables.length, "MARK=in-the-variables"));
    assert_ok(os_process_signal_zero(pid));
    os_end(&child, 0);
    assert_fails(os_process_signal_zero(0x7FFFFFF0), ESRCH);
}

// The grandchild holds a lock for as long as it lives, so this would wait for ever.
TEST(ending_a_child_ends_what_it_started) {
    if (!is_windows()) // where what os_spawn starts leads a group of its own
        skip();
    assert_ok(os_write_new_file(in_folder("held"), ""));
    OsChild child;
    start_and_await_output((OsSpawn){STRINGS(self, "nest", in_folder("held")), os_environment()},
                           &child);
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    assert_ok(os_open(in_folder("held"), OS_READ, &fd));
    assert_fails(os_lock(fd, false), EAGAIN);
    os_end(&child, 0);
    assert_ok(os_lock(fd, true));
}

static void say(const char *text) { os_write(os_standard_fd(1), text, strlen(text)); }

static int play(const char *role, Strings words) {
    OsFd held;
    OsChild child;
    if (str_eq(role, "echo")) {
        say(strings_join(words, "|"));
        return 0;
    }
    if (str_eq(role, "where")) {
        os_real_path(".", &folder);
        say(str_format("%s|%s", os_home(), folder));
        os_write(os_standard_fd(2), mem_alloc(FLOOD), FLOOD);
        return 7;
    }
    if (str_eq(role, "nest"))
        start_and_await_output((OsSpawn){STRINGS(self, "stay", words.items[0]), os_environment()},
                               &child);
    else if (os_open(words.items[0], OS_READ, &held) == 0)
        os_lock(held, true);
    say("ready");
    for (;;)
        os_sleep(PATIENCE_MS);
}

int main(int argc, char **argv) {
    Strings words = os_start(argc, argv);
    if (os_own_path(&self) < 0 || (words.count < 2 && os_real_path(os_home(), &folder) < 0))
        return 2;
    if (words.count > 1)
        return play(words.items[1], strings_of(words.items + 2, words.count - 2));
    folder = in_folder(str_format("sandgauge-test-%s", os_random_hex(8)));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_made_once_and_appended_to),
        cmocka_unit_test(a_locked_draft_can_be_read_and_renamed),
        cmocka_unit_test(a_tree_longer_than_260_characters_is_made_and_removed),
        cmocka_unit_test(tcp_callers_wait),
        cmocka_unit_test(local_callers_wait),
        cmocka_unit_test(a_datagram_arrives_and_its_port_is_in_the_table),
        cmocka_unit_test(a_child_gets_its_words_home_and_folder),
        cmocka_unit_test(a_shim_passes_operators_on_as_text),
        cmocka_unit_test(another_process_can_be_seen_until_it_is_ended),
        cmocka_unit_test(ending_a_child_ends_what_it_started),
    };
    int failed = os_make_folder(folder, true) < 0 || cmocka_run_group_tests(tests, NULL, NULL);
    return os_remove_tree(folder) < 0 || failed;
}
