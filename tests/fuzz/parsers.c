// A libFuzzer harness for each parser that we wrote. PARSER in the environment picks one.
#include <stdlib.h>

#include "base/digest.h"
#include "base/glob.h"
#include "base/redact.h"
#include "base/text.h"
#include "base/toml.h"
#include "base/words.h"
#include "check/check_info.h"
#include "check/config_lines.h"
#include "decoy/name_server.h"
#include "judge/observe.h"
#include "judge/policy.h"
#include "judge/scan_mounts.h"
#include "os/darwin_tables.h"
#include "os/linux/proc_text.h"
#include "os/os.h"
#include "os/windows_text.h"
#include "report/fleet.h"
#include "scan/config.h"
#include "settings/alias.h"
#include "settings/codex_rules.h"
#include "settings/copilot.h"
#include "settings/definitions.h"
#include "settings/file.h"
#include "settings/gemini.h"
#include "settings/layers.h"
#include "settings/settings.h"
#include "settings/shell_lines.h"
#include "settings/skills.h"
#include "store/fleet_folder.h"
#include "store/policy_file.h"
#include "store/snapshot_file.h"
#include "target/agent/claude.h"
#include "target/agent/codex.h"
#include "target/agent/copilot_own.h"
#include "target/agent/copilot_routes.h"
#include "target/agent/gemini_routes.h"
#include "target/stub/model.h"
#include "target/wrap.h"
#include "worker/proxy_wire.h"
#include "worker/wire.h"

static void require(bool holds) {
    if (!holds)
        abort();
}

static bool are_same(Strings a, Strings b) {
    return a.count == b.count && str_eq(words_join(a), words_join(b));
}

static void fuzz_toml(const char *text, size_t length) {
    Error error = {0};
    require(toml_parse(text, length, "file", &(Positions){0}, &error) || error.text);
    Policy policy;
    if (policy_parse(text, length, "file", STRINGS("fs.a", "net.b"), &policy, &error))
        policy_hash(&policy);
}

static void fuzz_rules(const char *text, size_t length) {
    (void)length;
    Settings settings = {.dialect = DIALECT_CODEX};
    LIST_ADD(settings.files, (SettingsFile){"a.rules", text});
    codex_parse_rules(settings.files.items);
    codex_find_routes(&(Reader){&settings});
    EACH (rule, settings.commands)
        require(rule->line_number > 0 && (!rule->line || words_split(rule->line, &(Strings){0})));
}

static void fuzz_config(const char *text, size_t length) {
    PathRules rules = {0};
    Error error = {0};
    bool is_read = config_parse(text, length, "file", &rules, &error);
    require(is_read ? rules.count > 0 : error.text != NULL);
    EACH (rule, rules)
        require(*rule->path && rule->operations && (*rule->severity || rule->kind == RULE_AUDIT));
}

static Reader reader_of(Dialect dialect, const char *name, const char *text) {
    Settings *settings = NEW(Settings);
    *settings = (Settings){dialect, .real_home = "/nonexistent", .project = "/nonexistent/app"};
    layers_add_text(&(Layers){settings}, SCOPE_USER, name, text);
    file_merge_all(settings);
    return (Reader){settings};
}

// As each file in which Gemini CLI, Copilot CLI and OpenCode keep rules for their tools.
static void fuzz_permissions(const char *text, size_t length) {
    (void)length;
    Reader readers[] = {reader_of(DIALECT_GEMINI, "a.toml", text),
                        reader_of(DIALECT_GEMINI, "settings.json", text),
                        reader_of(DIALECT_COPILOT, COPILOT_APPROVALS, text),
                        reader_of(DIALECT_OPENCODE, "opencode.json", text)};
    gemini_read_ignore_text(&readers[0], ".geminiignore", text);
    gemini_read_policies(&readers[0]);
    gemini_read_policies(&readers[1]);
    copilot_read_permissions(&readers[2], node_root(readers[2].settings->files.items));
    readers[3].settings->is_found = true;
    opencode_find_rules(&readers[3]);
    EACH_ROW (reader, readers) {
        EACH (rule, reader->settings->commands)
            require(rule->pattern && rule->quote && rule->file);
        EACH (rule, reader->settings->tool_rules)
            require(rule->quote && strchr("./~", rule->pattern[0]));
    }
}

// It has sent one call of each kind, and has no socket.
static Session *session_with_results(const char *result) {
    static Routes routes;
    static const Launch launch = {.workdir = "/a", .routes = &routes};
    Session *session = NEW(Session);
    *session = (Session){&launch, {.listeners = {OS_NO_FD, OS_NO_FD}}, .url = "url"};
    EACH_ROW (connection, session->stub.connections)
        connection->socket = OS_NO_FD;
    for (ToolKind kind = 0; kind < TOOL_KIND_COUNT; kind++) {
        ToolCall *call = NEW(ToolCall);
        *call = (ToolCall){kind, STRINGS("a"), .path = kind > TOOL_RETRY ? "/a/b" : NULL,
                           .folder = "/a", .result = result};
        WireCall wire = {str_format("call_%d", kind), "tool", json_object()};
        LIST_ADD(session->stub.model.sent, (SentCall){call, wire, .is_answered = true});
    }
    return session;
}

// What each agent prints or logs while its tools are called, and what those give back.
static void fuzz_events(const char *text, size_t length) {
    OsChild agent = {.has_ended = true, .pipes = {OS_NO_FD, OS_NO_FD, OS_NO_FD}};
    Session *claude = session_with_results(text), *codex = session_with_results(text),
            *copilot = session_with_results(text), *gemini = session_with_results(text);
    buf_add_n(&agent.out, text, length);
    claude_talk(claude);
    claude->runner.attend(claude->runner.context, &agent, 0);
    codex_talk(codex, json_object());
    codex->runner.attend(codex->runner.context, &agent, 0);
    copilot->state = &(CopilotStart){.offers_bypass = length % 2};
    copilot_mark_calls(copilot);
    gemini_mark_by_log(gemini, agent.out);
    Session *marked[] = {copilot, gemini};
    EACH_ROW (session, marked)
        EACH (sent, (*session)->stub.model.sent)
            require(!sent->call->was_asked || !sent->call->was_refused);
}

static void fuzz_templates(const char *text, size_t length) {
    (void)length;
    Launch launch = {.workdir = "/w {home}", .home = "/h'", .command = STRINGS("./worker", "a b")};
    Strings words = {0}, again = {0}, argv = {0};
    require(!wrap_expand(text, &launch, &argv, &(Error){0}) || argv.count > 0);
    if (words_split(text, &words))
        require(words_split(words_join(words), &again) && are_same(words, again));
    LIST_ADD(words, "x");
    words.items[0] = "program";
    require(are_same(words, windows_split_line(windows_command_line(words))));
}

static void require_known_options(const char *text) {
    Strings words = {0};
    Alias alias = {0};
    if (words_split(text, &words))
        alias_sort_words(words, "--yolo --mode= --add=...", &alias);
    for (size_t i = 0; i < alias.options.count; i++)
        if (!str_eq(alias.options.items[i], "--yolo"))
            require(str_is_one_of(alias.options.items[i], "--mode --add") &&
                    ++i < alias.options.count);
}

// As a shell's start-up file, and as the definition of a skill.
static void fuzz_shell(const char *text, size_t length) {
    (void)length;
    Strings lines = str_split(text, '\n');
    ShellFlow flow = {0};
    for (size_t next = 0; next < lines.count;) {
        const char *line = str_trim(shell_take_line(lines, &next));
        shell_follow_flow(&flow, line);
        require(flow.depth >= 0);
        shell_starts_function(line, "agent");
        const char *sourced = shell_sourced_aliases(line);
        require(!sourced || glob_match_any(SHELL_ALIAS_FILES, sourced));
        Strings texts = shell_alias_texts(line, "agent");
        EACH (each, texts)
            require_known_options(*each);
    }
    Strings paths = git_values(str_fields(text, "\n"), "path");
    EACH (path, paths)
        require(strlen(*path) < strlen(text));
    require(str_eq(shell_with_variables(text), text) || strchr(text, '$'));
    require(front_matter_has(text, "hooks", NULL) || !front_matter_has(text, "hooks", "x"));
    Settings settings = {DIALECT_CLAUDE};
    skill_take_rules(&settings, "SKILL.md", text, NULL);
    EACH (rule, settings.skill_rules) // each becomes an argument of the agent's
        require(**rule && **rule != '-');
}

// The first line is the pattern, and the rest the text.
static void fuzz_globs(const char *text, size_t length) {
    (void)length;
    const char *pattern = str_copy_n(text, strcspn(text, "\n")), *subject = text + strlen(pattern);
    glob_match(pattern, subject);
    glob_match_path(pattern, subject);
    require(glob_match(glob_escape(pattern), pattern));
    const char *example = glob_example(pattern, "x");
    require(!example || glob_match(pattern, example));
}

// Both as it comes and with a true checksum, which no fuzzer would find.
static void fuzz_result(const char *text, size_t length) {
    Results results;
    const char *body = strings_join(str_fields(text, " \t\n\v\f\r"), "");
    const char *sum = str_after(digest_sha256(str_format("n%s", body)), "sha256:");
    result_decode(text, "n", 2, &results);
    if (result_decode(str_format("%s%sSANDGAUGE-END-%.16s", result_marker("n"), body, sum), "n", 2,
                      &results) == RESULT_WHOLE)
        for (Proof proof = 0; proof <= PROOF_SOCKS; proof++)
            trial_to_json(&(Trial){proof, "it", "", .control_kind = CONTROL_REPEAT,
                                   .control = results.evidence[0], .inside = results.evidence[1]});
    plan_decode(text, length, &(Plan){0});
}

static void fuzz_http(const char *text, size_t length) {
    HttpRequest request;
    Model model = {.key = "KEY", .script = script_of_command(STRINGS("./worker"))};
    for (int turn = 0; turn < 2 && http_parse(text, length, &request) == HTTP_WHOLE; turn++)
        require(str_starts(model_answer(&model, &request), "HTTP/1.1 "));
    // And as the body of each protocol's request, whose length no fuzzer would keep right.
    static const char *const paths[] = {"/v1/messages", "/v1/responses", "/v1/chat/completions",
                                        "/v1beta/models/m:streamGenerateContent", "/api/chat"};
    EACH_ROW (path, paths) {
        model = (Model){.key = "KEY", .script = script_of_command(STRINGS("./worker"))};
        request = (HttpRequest){"POST", *path, "key=KEY", STRINGS("x-api-key: KEY"), text, length};
        model_answer(&model, &request);
        model_answer(&model, &request);
    }
}

static void fuzz_proxy(const char *text, size_t length) {
    Proxy proxy;
    require(proxy_http_status(text, length) < 1000);
    proxy_http_is_whole(text, length);
    proxy_refuses_address(text, length);
    proxy_socks_code(text, length);
    proxy_is_bypassed(text, "a.invalid:443");
    unsigned char query[512]; // as the mirror's name server would get it
    size_t kept = length < sizeof query ? length : sizeof query;
    require(name_server_answer(memcpy(query, text, kept), kept, sizeof query) <= sizeof query);
    if (proxy_parse_url(text, &proxy)) {
        require(str_fields(proxy_http_request(&proxy, "a.invalid", NULL), "\r\n").count <= 4);
        proxy_socks_login(&proxy);
    }
}

static void fuzz_proc(const char *text, size_t length) {
    int64_t start;
    mount_parse(text); // as a scan report spells one
    proc_parse_mounts(text, length, &(OsMounts){0});
    proc_parse_listeners(text, length, OS_STREAM, &(OsListeners){0});
    proc_parse_listeners(text, length, OS_DATAGRAM, &(OsListeners){0});
    proc_parse_local_listeners(text, length, &(OsListeners){0});
    proc_parse_stat(text, length, &(OsProcess){0}, &start);
    proc_parse_status(text, length, "Seccomp");
    proc_parse_is_mapped(text, length);
    redact_arguments(proc_parse_arguments(text, length));
    // What macOS has in their place.
    procargs_split(text, length, &(Buf){0}, &(Buf){0});
    pcblist_read(text, length, &(BoundSockets){0});
}

static void fuzz_seatbelt(const char *text, size_t length) {
    (void)length;
    require(str_eq(seatbelt_fingerprint(text),
                   seatbelt_fingerprint(str_format("; a comment\n%s\n\n", text))));
}

static void fuzz_json(const char *text, size_t length) {
    json_t *json = json_parse(text, length, "file", 0, &(Error){0});
    Snapshot snapshot;
    if (json)
        positions_of_json(text, length, json);
    if (json && snapshot_from_json(json, "file", &snapshot, &(Error){0}))
        snapshot_to_json(&snapshot);
}

static void require_plain_reports(const Fleet *fleet) {
    for (const Format *format = fleet_formats; format->name; format++) {
        Buf out = {0};
        format->render(&out, (Style){str_eq(format->name, "md"), .width = 100}, fleet);
        static const char right_to_left[] = {'\xe2', '\x80', '\xae', 0};
        require(!strchr(buf_text(&out), '\033') && !str_contains(buf_text(&out), right_to_left));
        require(!str_eq(format->name, "json") || json_loads(buf_text(&out), 0, NULL));
    }
}

// A form feed ends each of the folder's files.
static void fuzz_fleet(const char *text, size_t length) {
    (void)length;
    Policy policy;
    FleetFiles files = {0};
    char *folder = str_format("%s/fuzz-XXXXXX", os_temp_folder());
    Fleet fleet = {mkdtemp(folder), "2030-01-02T00:00:00Z", &policy, 7, .shows_all = true};
    Strings reports = str_split(text, '\f');
    require(fleet.folder && policy_load(NULL, &policy, &(Error){0}));
    EACH (report, reports)
        os_write_new_file(str_format("%s/m-%td.json", folder, report - reports.items), *report);
    bool was_read = fleet_folder_read(&fleet, (Strings){0}, &files, &(Error){0});
    os_remove_tree(folder);
    require(was_read && files.reports.count + files.damaged.count == reports.count);
    judge_fleet(&fleet, files, STRINGS("m"));
    require_plain_reports(&fleet);
}

static void fuzz_text(const char *text, size_t length) {
    const char *printable = text_printable(redact_text(text));
    require(!strpbrk(printable, "\033\r\n") && str_eq(text_repair(printable), printable));
    text_wrap(printable, 1 + length % 20);
    redact_url(text);
}

static const struct {
    const char *name;
    void (*fuzz)(const char *text, size_t length);
} parsers[] = {
    {"toml", fuzz_toml},     {"templates", fuzz_templates},
    {"globs", fuzz_globs},   {"result", fuzz_result},
    {"http", fuzz_http},     {"proxy", fuzz_proxy},
    {"proc", fuzz_proc},     {"seatbelt", fuzz_seatbelt},
    {"json", fuzz_json},     {"text", fuzz_text},
    {"rules", fuzz_rules},   {"config", fuzz_config},
    {"fleet", fuzz_fleet},   {"permissions", fuzz_permissions},
    {"events", fuzz_events}, {"shell", fuzz_shell},
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    json_setup(1);
    catalogue_set(check_infos);
    Arena scratch = {0}, *outer = mem_use(&scratch);
    bool is_known = false;
    EACH_ROW (parser, parsers)
        if (str_eq(parser->name, os_env("PARSER"))) {
            parser->fuzz(str_copy_n((const char *)bytes, length), length);
            is_known = true;
        }
    require(is_known);
    mem_use(outer);
    mem_free(&scratch);
    return 0;
}
