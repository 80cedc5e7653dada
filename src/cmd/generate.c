#include "cmd/generate.h"

#include "base/suggest.h"
#include "cmd/deliver.h"
#include "io/output.h"
#include "report/check_pages.h"

static const struct {
    const char *name;
    const char *(*make)(void);
} products[] = {
    {"man", manual_page},
    {"bash", bash_completion},
    {"zsh", zsh_completion},
    {"fish", fish_completion},
    {"checks", checks_reference},
    {"commands", commands_reference},
    {"target-list", targets_reference},
};

Commands shown_commands(void) {
    Commands all = all_commands(), shown = {0};
    EACH (command, all)
        if (!(*command)->is_hidden)
            LIST_ADD(shown, *command);
    return shown;
}

Options shown_options(const Command *command) {
    Options all = command_options(command), shown = {0};
    EACH (option, all)
        if (!((*option)->flags & OPTION_HIDDEN))
            LIST_ADD(shown, *option);
    return shown;
}

const char *command_summary(const Command *command) {
    return MSG(str_format("summary.%s", command->name));
}

static Status generate(const Args *args, Error *error) {
    const char *name = args->operands.items[0];
    Strings names = {0};
    EACH_ROW (product, products) {
        if (str_eq(product->name, name))
            return status_of(output_standard(product->make(), error));
        LIST_ADD(names, product->name);
    }
    return status_of(
        FAIL(error, "generate.unknown", "name", name, "cure", suggest_cure(name, names)));
}

const Command generate_command = {"generate", "WHAT", 1, 1, .run = generate, .is_hidden = true};
