#include "base/text.h"
#include "cmd/deliver.h"

enum { HELP_WIDTH = 100, COMMAND_COLUMN = 16, OPTION_COLUMN = 28 };

const char *command_usage(const Command *command) {
    return str_trim(
        str_format("sandgauge %s [OPTIONS] %s", command->name, str_or(command->operands, "")));
}

const char *option_help(const Command *command, const Option *option) {
    const char *own =
        msg_template(msg_language(), str_format("option.%s.%s", command->name, option->name));
    return own ? own
               : MSG(str_format("option.%s", option->name), "endings",
                     strings_join(command_endings(command), ", "));
}

static void add_entry(Buf *out, const char *term, const char *meaning, size_t column) {
    buf_format(out, "  %s", term);
    size_t used = 2 + text_width(term);
    if (used + 2 > column) {
        buf_add_char(out, '\n');
        used = 0;
    }
    Strings lines = text_wrap(meaning, HELP_WIDTH - column);
    EACH (line, lines) {
        buf_repeat(out, ' ', line == lines.items ? column - used : column);
        buf_line(out, *line);
    }
}

static void add_prose(Buf *out, const char *text) {
    Strings paragraphs = str_split(text, '\n');
    EACH (paragraph, paragraphs)
        buf_format(out, "%s\n\n", strings_join(text_wrap(*paragraph, HELP_WIDTH), "\n"));
}

const char *option_term(const Option *option) {
    if (!option->value)
        return str_format("--%s", option->name);
    return str_format(option->flags & OPTION_VALUE_OPTIONAL ? "--%s[=%s]" : "--%s %s", option->name,
                      option->value);
}

const char *command_help(const Command *command) {
    Buf out = {0};
    buf_format(&out, "%s %s\n\n", MSG("help.usage"), command_usage(command));
    add_prose(&out, MSG(str_format("about.%s", command->name)));
    buf_line(&out, MSG("help.options"));
    Options options = command_options(command);
    EACH (option, options)
        if (!((*option)->flags & OPTION_HIDDEN))
            add_entry(&out, option_term(*option), option_help(command, *option), OPTION_COLUMN);
    const char *examples = msg_template(msg_language(), str_format("examples.%s", command->name));
    if (examples)
        buf_format(&out, "\n%s\n  %s\n", MSG("help.examples"), str_replace(examples, "\n", "\n  "));
    return buf_text(&out);
}

const char *program_help(void) {
    Buf out = {0};
    buf_format(&out, "%s sandgauge COMMAND [OPTIONS]\n\n", MSG("help.usage"));
    add_prose(&out, MSG("help.about"));
    buf_line(&out, MSG("help.commands"));
    Commands commands = all_commands();
    EACH (command, commands)
        if (!(*command)->is_hidden)
            add_entry(&out, (*command)->name, MSG(str_format("summary.%s", (*command)->name)),
                      COMMAND_COLUMN);
    buf_add_char(&out, '\n');
    add_prose(&out, MSG("help.closing"));
    return str_format("%s\n", str_trim(buf_text(&out)));
}
