// Finding a policy, and the policies that it extends.
#include "store/policy_file.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/suggest.h"
#include "io/input.h"
#include "model/catalogue.h"
#include "model/id.h"
#include "os/os.h"

enum { MOST_EXTENDED = 8 };

// The policies that lead to the one being read, the user's own first.
typedef struct {
    Strings names, real_paths;
} Chain;

const char *preset_text(const char *name) {
    return embedded_text(str_format("examples/policies/%s.toml", name));
}

static bool parse_input(const Input *input, Policy *policy, Error *error) {
    if (!strings_contain(STRINGS("policy", "text"), input_kind(input)))
        return input_wrong_kind(input, "policy", error);
    return policy_parse(input->text, input->length, input->name, catalogue_ids(), policy, error);
}

static bool load_preset(const char *name, Policy *policy, Error *error) {
    const char *text = preset_text(name);
    return policy_parse(text, strlen(text), name, catalogue_ids(), policy, error);
}

static bool follow(Chain *chain, const char *path, const Policy *from, Error *error) {
    const char *real = path;
    os_real_path(path, &real);
    LIST_ADD(chain->names, path);
    if (strings_contain(chain->real_paths, real))
        return FAIL(error, "policy.extends_itself", "place", from->extends_place, "chain",
                    strings_join(chain->names, " -> "));
    LIST_ADD(chain->real_paths, real);
    return chain->names.count <= MOST_EXTENDED + 1 ||
           FAIL(error, "policy.extends_too_deep", "place", from->extends_place, "limit",
                str_number(MOST_EXTENDED));
}

// A policy from a pipe is in no folder, so its paths start from the current one.
static const char *base_path(const char *file, const char *extends) {
    OsFileInfo info;
    bool has_folder = !str_eq(file, "-") && !str_starts(file, "/dev/") &&
                      os_stat(file, &info) == 0 && info.kind == OS_FILE;
    const char *folder = has_folder ? path_parent(file) : ".";
    extends = os_given_path(extends);
    return path_is_absolute(extends) || str_eq(folder, ".") ? extends : path_join(folder, extends);
}

static bool add_base(Policy *policy, Chain chain, Error *error);

static bool load_base(const Policy *policy, Chain chain, Policy *base, Error *error) {
    if (preset_text(policy->extends))
        return load_preset(policy->extends, base, error);
    const char *path = base_path(*LIST_LAST(chain.names), policy->extends);
    Input input;
    if (!os_exists(path))
        return FAIL(
            error, "policy.extends_missing", "place", policy->extends_place, "file", path, "cure",
            suggest_cure_or(policy->extends, str_split(PRESETS, '|'), MSG("policy.extends_cure")));
    return follow(&chain, path, policy, error) && input_read_regular(path, &input, error) &&
           parse_input(&input, base, error) && add_base(base, chain, error);
}

// Only a file that the user named may have anything run.
static bool has_no_command(const Policy *base, Error *error) {
    EACH (check, base->checks)
        if (check->kind == OWN_COMMAND)
            return FAIL(error, "policy.command_in_base", "place",
                        str_format("%s:%d", check->origin.file, check->origin.line));
    return true;
}

static bool add_base(Policy *policy, Chain chain, Error *error) {
    Policy base = {0};
    if (!policy->extends)
        return true;
    if (!load_base(policy, chain, &base, error) || !has_no_command(&base, error))
        return false;
    policy_extend(policy, &base);
    return true;
}

static bool lacks_own_check(const Policy *policy, const Expectation *entry) {
    bool is_of_tools = expects_of_tools(entry, OWN_PREFIX);
    if (!is_of_tools && (!str_starts(entry->pattern, OWN_PREFIX) || entry->is_literal))
        return false;
    EACH (check, policy->checks)
        if (policy_key_matches(id_without_tool(entry->pattern), check->id))
            return false;
    return true;
}

// A key alone makes no check, so it would pass unmeasured.
static bool has_each_own_check(const Policy *policy, Error *error) {
    EACH (entry, policy->expectations)
        if (lacks_own_check(policy, entry))
            return FAIL(error, "policy.no_such_check", "file", policy->name, "id", entry->pattern);
    return true;
}

bool policy_load(const char *path, Policy *policy, Error *error) {
    Input input;
    Chain chain = {0};
    if (!path)
        return load_preset(RECOMMENDED_PRESET, policy, error);
    return input_read(path, &input, error) && parse_input(&input, policy, error) &&
           follow(&chain, path, policy, error) && add_base(policy, chain, error) &&
           has_each_own_check(policy, error);
}
