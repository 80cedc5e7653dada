#include "workflow/installed.h"

#include "base/path.h"
#include "target/failure.h"
#include "target/project_programs.h"

// Settings that can't be read count, so that the audit says so.
static bool has_own_settings(const Target *target, const char *project) {
    Settings *settings = NULL;
    return target->find_settings &&
           (!target->find_settings(project, &settings, &(Error){0}) || settings);
}

Targets installed_targets(const char *project) {
    Targets all = all_targets(), found = {0};
    EACH (target, all)
        if (target_is_installed(*target) &&
            ((*target)->kind == TARGET_AGENT || has_own_settings(*target, project)))
            LIST_ADD(found, *target);
    return found;
}

Strangers installed_strangers(void) {
    // Only names that no other well-known program has.
    static const char *const programs[] = {"aider",    "auggie",    "cursor-agent",
                                           "kiro-cli", "openhands", "qwen"};
    Strangers found = {0};
    EACH_ROW (program, programs)
        if (os_find_program(*program))
            LIST_ADD(found, (Stranger){*program, PHRASE("audit.stranger", "target", *program)});
    return found;
}

bool can_audit(const Target *target, Error *why_not) {
    bool is_ours_to_start = target->kind != TARGET_AGENT && target->kind != TARGET_MANUAL;
    return is_ours_to_start || target->find_settings ||
           FAIL(why_not, "audit.no_own_settings", "target", target->name);
}

bool is_safe_to_start(const Target *target, const char *project, Error *why_not) {
    const char *program = os_find_program(target->program);
    return !program || !is_projects_folder(path_parent(program), project) ||
           FAIL(why_not, "audit.in_project", "path", program, "target", target->name);
}
