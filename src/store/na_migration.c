#include "store/na_migration.h"

#include "base/glob.h"

// The codes that sandbox-drift and sandgauge 0.1.0 wrote. Newer files give the kind themselves.
static const char *const codes[NA_KIND_COUNT] = {
    [NA_NOTHING_TO_BLOCK] =
        "no_directory no_listener no_proxy no_socks_proxy no_docker_socket no_route no_socket "
        "no_file no_repository no_host_address already_exists macos_only windows_only "
        "not_root no_capabilities no_new_privs_outside control_failed ordinary_refusal "
        "rule_overridden rule_matches_nothing",
    [NA_NOT_TRIED] =
        "offline self_no_home self_no_outside no_canary_files detached metadata_not_asked "
        "rule_real_path rule_names_home rule_needs_real_home rule_names_project "
        "rule_steering_variable rule_real_domain rule_needs_resolving rule_not_a_domain "
        "rule_partial_mask rule_special_path rule_unknown_form rule_choices unsupported",
    [NA_CANNOT_TELL] =
        "control_fault no_control unplanted real_one_in_view real_one_named no_mount_table "
        "unknown_mount folder_is_ours cannot_see another_file address_refused rule_real_project "
        "rule_place_taken rule_disturbs rule_overlaps_untried rule_reaches_project "
        "rule_meets_other",
};

// Where the user could make no decoy for one of these reasons, they had no real one either.
static const char cannot_exist[] =
    "Permission denied|Operation not permitted|Read-only file system|"
    "Not a directory|Address family not supported*|"
    "Address not available|Can*t assign requested address";

NaKind na_kind_of_detail(Detail detail) {
    const char *code = str_or(detail_code(detail), "-");
    if (str_eq(code, "unplanted") &&
        glob_match_any(cannot_exist, json_text_in(detail.args, "text")))
        return NA_NOTHING_TO_BLOCK;
    for (NaKind kind = NA_NOTHING_TO_BLOCK; kind < NA_KIND_COUNT; kind++)
        if (str_is_one_of(code, codes[kind]))
            return kind;
    return NA_UNSAID;
}
