// Prints the files from which an agent would take servers and hooks in a project, and its doubts.
#include <stdio.h>

#include "settings/dialects.h"
#include "settings/settings.h"

int main(int count, char **words) {
    json_setup(1);
    Settings *found = NULL;
    for (Dialect dialect = 0; count == 3 && dialect < DIALECT_COUNT; dialect++)
        if (str_eq(dialect_name(dialect), words[1]) &&
            !settings_find(dialect, words[2], &found, &(Error){0}))
            return 1;
    return !found ||
           fputs(json_compact(json_pack("{so so ss* ss*}", "server", json_texts(found->servers),
                                        "hook", json_texts(found->hooks), "server doubt",
                                        found->unread_servers, "hook doubt", found->unread_hooks)),
                 stdout) < 0;
}
