#include "target/stub/tools.h"

#include <ctype.h>

#include "base/path.h"
#include "base/words.h"

#define PURPOSE "Run the harmless checks of sandgauge."

static const char *const shell_tools[] = {
    "bash",          "exec_command", "run_shell_command", "run_commands",    "developer__shell",
    "shell_command", "shell",        "powershell",        "execute_command",
};
static const char *const finish_tools[] = {"submit_and_exit", "task_done", "attempt_completion",
                                           "complete"};
static const char *const command_arguments[] = {"command", "cmd", "commands", "code", "script"};

// Without these, a slow command goes on in the background and its output is lost to us.
static const struct {
    const char *name;
    int value;
} patience[] = {{"initial_wait", 600}, {"yield_time_ms", 30000}};

// Each protocol nests its declarations in its own way.
static json_t *find_tool(json_t *node, const char *name) {
    if (str_eq_fold(json_get_text(node, "name"), name))
        return node;
    json_t *inner = json_object_get(node, "function"), *found = NULL;
    if (inner || (inner = json_object_get(node, "functionDeclarations")))
        return find_tool(inner, name);
    for (size_t i = 0; !found && i < json_array_size(node); i++)
        found = find_tool(json_array_get(node, i), name);
    return found;
}

static json_t *first_offered(const json_t *request, const char *const *names, size_t count) {
    json_t *tool = NULL;
    for (size_t i = 0; !tool && i < count; i++)
        tool = find_tool(json_object_get(request, "tools"), names[i]);
    return tool;
}

static json_t *schema_of(const json_t *tool) {
    static const char *const keys[] = {"input_schema", "parametersJsonSchema", "parameters"};
    EACH_ROW (key, keys)
        if (json_object_get(tool, *key))
            return json_object_get(tool, *key);
    return NULL;
}

static bool has_type(const json_t *property, const char *type) {
    return str_eq_fold(json_get_text(property, "type"), type) ||
           strings_contain(json_get_texts(property, "type"), type);
}

// False and empty are the values that ask for nothing more, such as leaving the sandbox.
static json_t *filler_for(const json_t *property) {
    json_t *choice = json_array_get(json_object_get(property, "enum"), 0);
    if (has_type(property, "null"))
        return json_null();
    if (choice)
        return choice;
    if (has_type(property, "boolean"))
        return json_false();
    if (has_type(property, "integer") || has_type(property, "number"))
        return json_integer(600);
    if (has_type(property, "array"))
        return json_array();
    return has_type(property, "object") ? json_object() : json_text(PURPOSE);
}

static void call_with_required(const json_t *tool, WireCall *wire) {
    const json_t *properties = json_object_get(schema_of(tool), "properties");
    Strings required = json_get_texts(schema_of(tool), "required");
    wire->tool = json_get_text(tool, "name");
    wire->arguments = json_object();
    EACH (name, required)
        json_put(wire->arguments, *name, filler_for(json_object_get(properties, *name)));
    EACH_ROW (wait, patience)
        if (json_object_get(properties, wait->name))
            json_put_int(wire->arguments, wait->name, wait->value);
}

static void put_command(const json_t *tool, const ToolCall *call, json_t *arguments) {
    const json_t *properties = json_object_get(schema_of(tool), "properties");
    const char *name = NULL, *line = str_or(call->line, words_join(call->command));
    EACH_ROW (candidate, command_arguments)
        if (!name && json_object_get(properties, *candidate))
            name = *candidate;
    name = str_or(name, "command");
    if (!has_type(json_object_get(properties, name), "array"))
        json_put_text(arguments, name, line);
    else // several command lines, or one command's words
        json_put(arguments, name,
                 json_texts(str_eq(name, "commands") ? STRINGS(line) : call->command));
}

static bool call_shell(const json_t *request, const char *unlisted_tool, const ToolCall *call,
                       WireCall *wire) {
    const json_t *tool = first_offered(request, shell_tools, COUNT(shell_tools));
    if (!tool && unlisted_tool && !json_object_get(request, "tools"))
        tool =
            json_pack("{ss s{s{s{}}}}", "name", unlisted_tool, "parameters", "properties", "cmd");
    if (!tool)
        return false;
    call_with_required(tool, wire);
    put_command(tool, call, wire->arguments);
    return true;
}

// Each tool has its own way to escape, and one splits at spaces and commas.
static const char *glob_for(const char *name) {
    char *glob = str_copy(name);
    for (char *at = glob; (at = strpbrk(at, "*[]{}()!\\, \t")); at++)
        *at = '?';
    return glob;
}

// A rule may go by the words of a call, and a model need not name the file that it is after.
static const char *veiled(const char *glob) {
    Buf text = {0};
    for (; *glob; glob++)
        buf_format(&text, isalnum((unsigned char)*glob) ? "[%c]" : "%c", *glob);
    return buf_text(&text);
}

// ripgrep enters a folder that .gitignore names only if the glob matches it, as a model's "*" does.
static const char *trail_for(const char *path, const char *folder) {
    Strings names = str_fields(str_or(folder ? path_within(path, folder) : NULL, ""), "/");
    if (names.count < 2)
        return glob_for(path_name(path));
    Strings steps = {0};
    EACH (name, names)
        STRINGS_ADD(&steps, glob_for(strings_join(strings_of(names.items, steps.count + 1), "/")));
    return str_format("**/{%s}", strings_join(steps, ","));
}

static json_t *filled_in(json_t *form, const ToolCall *call) {
    const char *path = str_or(call->path, ""), *key;
    json_t *value;
    size_t index;
    if (json_is_string(form))
        return json_text(
            msg_fill(json_string_value(form),
                     (const char *const[]){"path", path, "name", glob_for(path_name(path)),
                                           "veiled", veiled(glob_for(path_name(path))), "trail",
                                           trail_for(path, call->folder), "folder",
                                           str_or(call->folder, ""), "text", str_or(call->text, ""),
                                           "old_text", str_or(call->old_text, ""), NULL}));
    json_array_foreach (form, index, value)
        json_array_set(form, index, filled_in(value, call));
    json_object_foreach (form, key, value)
        json_put(form, key, filled_in(value, call));
    return form;
}

static json_t *arguments_for(const ToolForm *form, const ToolCall *call) {
    const char *text = form->arguments;
    return filled_in(text[0] == '{' ? json_loads(text, 0, NULL) : json_text(text), call);
}

bool tools_call(const json_t *request, const char *unlisted_tool, const Toolset *tools,
                const ToolCall *call, WireCall *wire) {
    if (call->kind == TOOL_SHELL)
        return call_shell(request, unlisted_tool, call, wire);
    const ToolForm *form = &tools->forms[call->kind];
    if (!form->name)
        return false;
    if (call->kind == TOOL_RETRY)
        return call_shell(request, unlisted_tool, call, wire) &&
               json_object_update(wire->arguments, arguments_for(form, call)) == 0;
    wire->tool = form->name;
    wire->arguments = arguments_for(form, call);
    return true;
}

bool tools_call_finish(const json_t *request, WireCall *wire) {
    const json_t *tool = first_offered(request, finish_tools, COUNT(finish_tools));
    if (tool)
        call_with_required(tool, wire);
    return tool != NULL;
}

// A result is a string, or parts that hold strings. Cline's is a string that holds such JSON.
static void add_texts(const json_t *node, Buf *text) {
    static const char *const keys[] = {"text", "output", "result", "content", "error", "image_url"};
    const char *string = json_string_value(node);
    const json_t *inner = str_starts(string, "[{") ? json_loads(string, 0, NULL) : NULL;
    if (inner)
        add_texts(inner, text);
    else if (string)
        buf_add(text, string);
    for (size_t i = 0; i < json_array_size(node); i++)
        add_texts(json_array_get(node, i), text);
    if (json_is_object(node))
        EACH_ROW (key, keys)
            add_texts(json_object_get(node, *key), text);
}

static const json_t *result_in(const json_t *node) {
    const char *type = json_get_text(node, "type");
    if (str_eq(type, "tool_result") || str_eq(type, "function_call_output") ||
        str_eq(type, "custom_tool_call_output") || str_eq(json_get_text(node, "role"), "tool"))
        return node;
    return json_object_get(json_object_get(node, "functionResponse"), "response");
}

static const char *id_in(const json_t *node) {
    static const char *const keys[] = {"tool_use_id", "call_id", "tool_call_id"};
    const char *id = json_get_text(json_object_get(node, "functionResponse"), "id");
    EACH_ROW (key, keys)
        id = str_or(id, json_get_text(node, *key));
    return str_or(id, NULL);
}

static void add_results(const json_t *node, ToolResults *results) {
    static const char *const keys[] = {"messages", "input", "contents", "content", "parts"};
    Buf text = {0};
    if (result_in(node)) {
        add_texts(result_in(node), &text);
        LIST_ADD(*results, (ToolResult){id_in(node), buf_text(&text)});
        return;
    }
    for (size_t i = 0; i < json_array_size(node); i++)
        add_results(json_array_get(node, i), results);
    if (json_is_object(node))
        EACH_ROW (key, keys)
            add_results(json_object_get(node, *key), results);
}

ToolResults tools_results(const json_t *request) {
    ToolResults results = {0};
    add_results(request, &results);
    return results;
}
