#include "settings/grants.h"

#include "base/path.h"
#include "base/redact.h"
#include "model/id.h"

void grant_add(Reader *reader, Node node, Rule rule) {
    const char *text = str_or(json_string_value(node.value), rule.pattern);
    reader_add(
        reader, node,
        (Rule){rule.access, true, redact_urls_in(rule.pattern), .is_grant = true,
               .untestable = "rule_is_grant",
               .quote = redact_text(str_or(rule.quote, str_format("%s: %s", node.key, text)))});
}

const char *grant_path(const Settings *settings, const char *pattern) {
    Strings folders = STRINGS(settings->project, settings->repository);
    EACH (folder, folders) {
        const char *rest =
            str_or(path_within(pattern, *folder),
                   path_within(pattern, path_as_in_rules(*folder, settings->real_home)));
        if (rest && !str_eq(*folder, settings->real_home))
            return path_join(folder == folders.items ? "." : "...", rest);
    }
    return pattern;
}

void grant_add_folders(Reader *reader, Node folders) {
    // In an option's value, the shell's "~" has been spelled out.
    const char *home = str_starts(folders.key, "--") ? reader->settings->real_home : NULL;
    for (size_t i = 0; i < json_array_size(folders.value); i++) {
        const char *path = json_string_value(node_item(folders, i).value);
        if (!str_empty(path))
            grant_add(reader, node_item(folders, i),
                      (Rule){ACCESS_WRITE, true,
                             str_format("%s" ADDED_SUFFIX,
                                        path_anchored(path_as_in_rules(path, home), "."))});
    }
}
