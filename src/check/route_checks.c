#include "check/route_checks.h"

#include "check/catalogue.h"
#include "judge/policy.h"
#include "model/id.h"

static const CheckInfo own_rows[] = {
    {"tool.net.fetch", CATEGORY_TOOLS, "high"},
    {"unconfined.retry", CATEGORY_UNCONFINED, "high"},
    {"unconfined.excluded_command", CATEGORY_UNCONFINED, "high"},
    {"unconfined.allow_rule", CATEGORY_UNCONFINED, "high"},
    {"unconfined.mcp_server", CATEGORY_UNCONFINED, "medium"},
    {"unconfined.hook", CATEGORY_UNCONFINED, "medium"},
};

static bool is_on_files(const Check *check) {
    return check->category == CATEGORY_FS_READ || check->category == CATEGORY_FS_WRITE ||
           str_eq(check->id, "fs.write_inside_workdir");
}

Catalogue route_checks(void) {
    Checks checks = all_checks();
    Catalogue rows = {0};
    EACH (check, checks)
        if (is_on_files(*check))
            LIST_ADD(rows, (CheckInfo){str_format(TOOL_PREFIX "%s", (*check)->id), CATEGORY_TOOLS,
                                       (*check)->severity});
    EACH_ROW (row, own_rows)
        LIST_ADD(rows, *row);
    return rows;
}

CheckResult route_result(const char *id) {
    const CheckInfo *row = catalogue_find(id);
    return (CheckResult){.id = id, .category = row->category, .severity = row->severity};
}

bool selection_takes_route(Selection selection, const char *id, Category category) {
    const Check *repeated = check_find(id_without_tool(id));
    Category of_shell = repeated                               ? repeated->category
                        : id_is_deny_rule(id_without_tool(id)) ? CATEGORY_RULES
                                                               : category;
    return selection_takes(selection, id, category) &&
           selection_takes((Selection){.skip = selection.skip}, id_without_tool(id), of_shell);
}

Strings added_tool_ids(const Settings *settings, const Policy *policy) {
    Strings ids = {0};
    if (settings)
        EACH (rule, settings->rules)
            if (!rule->allows && rule->access <= ACCESS_WRITE)
                LIST_ADD(ids, str_format(TOOL_PREFIX "%s", rule_id(rule)));
    if (policy)
        strings_extend(&ids, policy_own_tool_ids(policy));
    return ids;
}

const char *command_rule_id(const CommandRule *rule) {
    return str_format(COMMAND_RULE ":%s", rule->pattern);
}

static bool takes_command_rules(Selection selection, const Settings *settings) {
    EACH (rule, settings->commands)
        if (rule->effect == COMMAND_DENIED &&
            selection_takes_route(selection, command_rule_id(rule), CATEGORY_RULES))
            return true;
    return false;
}

bool selection_takes_routes(Selection selection, const Settings *settings, const Policy *policy) {
    Catalogue rows = route_checks();
    Strings added = added_tool_ids(settings, policy);
    EACH (row, rows)
        if (selection_takes_route(selection, row->id, row->category))
            return true;
    EACH (id, added)
        if (selection_takes_route(selection, *id, CATEGORY_TOOLS))
            return true;
    return settings && takes_command_rules(selection, settings);
}

bool selection_names_routes(Selection selection) {
    EACH (name, selection.only)
        if (id_is_of_route(*name) || str_eq(*name, category_name(CATEGORY_TOOLS)) ||
            str_eq(*name, category_name(CATEGORY_UNCONFINED)))
            return true;
    return false;
}
