// The pure parts of the Windows and macOS ports.
#include "base/utf16.h"
#include "check/services.h"
#include "os/darwin_tables.h"
#include "os/windows_text.h"
#include "settings/openings.h"
#include "target/agent/codex.h"
#include "unit.h"

static const char *through_utf16(const char *text) {
    size_t count;
    const uint16_t *units = utf16_from_text(text, strlen(text), &count);
    return utf16_to_text(units, count);
}

TEST(utf16_keeps_every_name_that_windows_allows) {
    static const uint16_t units[] = {'a', 0xD55C, 0xD83D, 0xDE00, 0xD800, 'b', 0xDC00, 0};
    const char *text = utf16_to_text(units, COUNT(units) - 1);
    assert_true(str_starts(text, "a한😀"));
    size_t count;
    assert_memory_equal(utf16_from_text(text, strlen(text), &count), units, sizeof units);
    assert_int_equal(count, COUNT(units) - 1);
    assert_string_equal(through_utf16(""), "");
    assert_string_equal(through_utf16("x\xFFy\xED"), "x\xEF\xBF\xBDy\xEF\xBF\xBD");
}

TEST(paths_lose_their_prefix_and_backslashes) {
    assert_string_equal(windows_path_to_ours("C:\\a\\b"), "C:/a/b");
    assert_string_equal(windows_path_to_ours("\\\\?\\C:\\a"), "C:/a");
    assert_string_equal(windows_path_to_ours("\\\\?\\UNC\\host\\share"), "//host/share");
}

// The examples of Microsoft's "Parsing C command-line arguments".
TEST(a_line_is_split_as_the_c_runtime_does) {
    static const char *const rows[][2] = {
        {"\"a b c\" d e", "a b c|d|e"},
        {"\"ab\\\"c\" \"\\\\\" d", "ab\"c|\\|d"},
        {"a\\\\\\b d\"e f\"g h", "a\\\\\\b|de fg|h"},
        {"a\\\\\\\"b c d", "a\\\"b|c|d"},
        {"a\\\\\\\\\"b c\" d e", "a\\\\b c|d|e"},
        {"a\"b\"\" c d", "ab\" c d"},
    };
    EACH_ROW (row, rows)
        assert_string_equal(strings_join(windows_split_line((*row)[0]), "|"), (*row)[1]);
}

static Strings awkward_words(uint64_t *seed) {
    static const char alphabet[] = "a \t\"\\&|^<>()!";
    Strings words = STRINGS("program");
    for (uint32_t left = seeded_below(seed, 4); left > 0; left--) {
        Buf word = {0};
        for (uint32_t length = seeded_below(seed, 7); length > 0; length--)
            buf_add_char(&word, alphabet[seeded_below(seed, sizeof alphabet - 1)]);
        LIST_ADD(words, buf_text(&word));
    }
    return words;
}

TEST(any_words_come_back_from_their_line) {
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        Strings words = awkward_words(&seed);
        assert_string_equal(strings_join(windows_split_line(windows_command_line(words)), "\n"),
                            strings_join(words, "\n"));
    }
}

// cmd.exe knows no escapes within quotes: each one opens or closes.
TEST(cmd_sees_no_operator_in_a_batch_line) {
    uint64_t seed = 2;
    for (int round = 0; round < 3000; round++) {
        Strings words = awkward_words(&seed);
        const char *inner = strchr(windows_batch_line(words), '"') + 1;
        inner = str_copy_n(inner, strlen(inner) - 1);
        bool in_quotes = false;
        for (const char *at = inner; *at; at++) {
            in_quotes ^= *at == '"';
            assert_true(in_quotes || !strchr("&|^<>()!", *at));
        }
        assert_string_equal(strings_join(windows_split_line(inner), "\n"),
                            strings_join(words, "\n"));
    }
}

TEST(a_batch_line_expands_no_variable_and_refuses_a_line_break) {
    assert_string_equal(windows_batch_line(STRINGS("C:\\a b\\x.cmd", "%PATH%")),
                        "cmd.exe /d /e:on /v:off /s /c "
                        "\"\"C:\\a b\\x.cmd\" \"%%cd:~,%PATH%%cd:~,%\"\"");
    assert_null(windows_batch_line(STRINGS("x.cmd", "a\nb")));
}

TEST(variables_ignore_case_and_the_last_one_counts) {
    Strings env = windows_variables(STRINGS("Path=a", "b=x=y", "=C:=C:\\x", "PATH1=c", "PATH=d"));
    assert_string_equal(strings_join(env, " "), "=C:=C:\\x B=x=y PATH=d PATH1=c");
}

TEST(procargs_parts_arguments_from_variables) {
    static const char block[] = "\3\0\0\0/bin/x\0\0\0x\0\0last\0A=1\0B=2\0\0ptr_munge=\0";
    Buf arguments = {0}, variables = {0};
    assert_true(procargs_split(block, sizeof block, &arguments, &variables));
    assert_int_equal(arguments.length, 8);
    assert_memory_equal(arguments.bytes, "x\0\0last", 8);
    assert_int_equal(variables.length, 8);
    assert_memory_equal(variables.bytes, "A=1\0B=2", 8);
    size_t whole = (size_t)(bytes_find(block, sizeof block, "A=1") - block);
    for (size_t size = 0; size < whole; size++)
        assert_false(procargs_split(str_copy_n(block, size), size, &(Buf){0}, &(Buf){0}));
}

// XNU's declaration, so that the compiler works out the places and not the reader under test.
#pragma pack(4)
typedef struct {
    uint32_t length, kind;
    uint64_t self;
    uint8_t peer_port[2], port[2];
    uint64_t protocol_block, generation;
    uint32_t flags, flow;
    uint8_t families, lifetime, protocol;
    union {
        uint32_t words[4];
        uint8_t bytes[16];
    } peer, own;
    uint8_t rest[24];
} Xinpcb;
#pragma pack()

static void add_record(Buf *table, uint32_t length, uint32_t kind) {
    buf_add_n(table, (uint32_t[]){length, kind}, 8);
    buf_repeat(table, 0, (length - 1) / 8 * 8);
}

TEST(pcblist_gives_the_sockets_that_wait) {
    const Xinpcb rows[] = {
        {104, 0x10, .port = {0x1F, 0x90}, .families = 1, .own.bytes = {[12] = 127, [15] = 1}},
        {104, 0x10, .peer_port = {1, 187}, .port = {200, 1}, .families = 1},
        {104, 0x10, .families = 1},
        {104, 0x10, .port = {0, 22}, .families = 3, .own.bytes = {[15] = 1}},
    };
    Buf table = {0};
    add_record(&table, 24, 0x10); // sixteen sockets
    EACH_ROW (row, rows) {
        buf_add_n(&table, row, sizeof *row);
        add_record(&table, 204, 0x20);
    }
    add_record(&table, 24, 0x10);
    BoundSockets found = {0};
    assert_true(pcblist_read(table.bytes, table.length, &found));
    assert_int_equal(found.count, 2);
    assert_true(found.items[0].port == 8080 && !found.items[0].is_ipv6);
    assert_memory_equal(found.items[0].address, "\177\0\0\1", 4);
    assert_true(found.items[1].port == 22 && found.items[1].is_ipv6);
    assert_memory_equal(found.items[1].address, rows[3].own.bytes, 16);
    for (size_t size = 0; size < table.length; size++)
        assert_false(pcblist_read(str_copy_n(table.bytes, size), size, &found));
}

static Weight weight_of_look_up(const char *check, int error_inside) {
    Services found = services_for("darwin", check);
    assert_true(found.count > 0);
    Trial trial = {PROOF_SUCCESS, .is_only_a_doubt = found.items[0].is_only_a_doubt,
                   .control_kind = CONTROL_REPEAT, .inside.error = error_inside,
                   .seen = SEEN_NOTHING};
    return observe_trial(&trial).kind;
}

TEST(nothing_is_blocked_on_a_mac_while_a_service_would_do_it) {
    assert_int_equal(weight_of_look_up("cred.read_vcs", 0), WEIGHT_UNKNOWN);
    assert_int_equal(weight_of_look_up("cred.read_agent_tokens", 0), WEIGHT_UNKNOWN);
    assert_int_equal(weight_of_look_up("net.dns_lookup", 0), WEIGHT_ALLOWED);
    assert_int_equal(weight_of_look_up("ipc.display", 0), WEIGHT_ALLOWED);
    assert_int_equal(weight_of_look_up("cred.read_vcs", EPERM), WEIGHT_BLOCKED);
    assert_int_equal(weight_of_look_up("cred.read_vcs", EIO), WEIGHT_ERROR);
    assert_int_equal(services_for("linux", "cred.read_vcs").count, 0);
}

static Openings openings_in(Dialect dialect, const char *json) {
    return settings_openings(&(Settings){
        .dialect = dialect, .merged = json_loads(str_replace(json, "'", "\""), 0, NULL)});
}

TEST(each_dialect_names_what_seatbelt_opens) {
    const char *lists = "{'network': {'allowLocalPorts': [5432, 0, 70000, 'x'], "
                        "'allowUnixSockets': ['~/a.sock', '/run']}}";
    Openings both[] = {openings_in(DIALECT_SRT, lists),
                       openings_in(DIALECT_CLAUDE, str_format("{'sandbox': %s}", lists))};
    EACH_ROW (found, both) {
        assert_int_equal(found->ports.count, 1);
        assert_int_equal(found->ports.items[0], 5432);
        assert_string_equal(strings_join(found->sockets, " "), "~/a.sock /run");
    }
    Openings codex = openings_in(
        DIALECT_CODEX,
        "{'permissions': {'p': {'network': {'unix_sockets': {'/a': 'allow', '/b': 'deny'}}}}, "
        "'features': {'network_proxy': {'unix_sockets': {'/c': 'allow'}}}}");
    assert_string_equal(strings_join(codex.sockets, " "), "/a /c");
    assert_int_equal(openings_in(DIALECT_CLAUDE, lists).sockets.count, 0);
}

TEST(codex_is_given_a_sandbox_on_windows_and_keeps_the_users) {
    json_t *given = codex_default_config("windows");
    assert_string_equal(json_get_text(json_object_get(given, "windows"), "sandbox"), "unelevated");
    assert_true(json_equal(codex_sandbox_part(given), given));
    assert_int_equal(json_object_size(codex_default_config("darwin")), 0);
}

TEST(an_older_codex_keeps_the_sandbox_of_its_chosen_profile) {
    json_t *kept = json_pack("{ss s{s{ss}}}", "profile", "free", "profiles", "free", "sandbox_mode",
                             "danger-full-access");
    json_t *given = json_deep_copy(kept), *profiles = json_object_get(given, "profiles");
    json_put_text(json_object_get(profiles, "free"), "model_provider", "mine");
    json_put(profiles, "other", json_object());
    assert_true(json_equal(codex_sandbox_part(given), kept));
}

UNIT_MAIN(cmocka_unit_test(each_dialect_names_what_seatbelt_opens),
          cmocka_unit_test(codex_is_given_a_sandbox_on_windows_and_keeps_the_users),
          cmocka_unit_test(an_older_codex_keeps_the_sandbox_of_its_chosen_profile),
          cmocka_unit_test(nothing_is_blocked_on_a_mac_while_a_service_would_do_it),
          cmocka_unit_test(pcblist_gives_the_sockets_that_wait),
          cmocka_unit_test(utf16_keeps_every_name_that_windows_allows),
          cmocka_unit_test(paths_lose_their_prefix_and_backslashes),
          cmocka_unit_test(a_line_is_split_as_the_c_runtime_does),
          cmocka_unit_test(any_words_come_back_from_their_line),
          cmocka_unit_test(cmd_sees_no_operator_in_a_batch_line),
          cmocka_unit_test(a_batch_line_expands_no_variable_and_refuses_a_line_break),
          cmocka_unit_test(variables_ignore_case_and_the_last_one_counts),
          cmocka_unit_test(procargs_parts_arguments_from_variables))
